// What a coordinator needs in order to serve with TLS and tokens.
#pragma once

#include <string>
#include <vector>

namespace bydiv {

// The coordinator knows a token only by its hash, which is sha256_hex() of it.
struct Security {
  std::string certificate_chain_pem;
  std::string private_key_pem;
  std::vector<std::string> worker_token_hashes;       // these may call the worker service only
  std::vector<std::string> operator_token_hashes;     // these may call everything
  std::vector<std::string> reader_token_hashes = {};  // these may query, and change nothing
};

}  // namespace bydiv
