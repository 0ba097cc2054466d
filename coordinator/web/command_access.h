// How a command reaches the coordinator, so that the page can show commands that run as they stand.
#pragma once

#include <string>

namespace bydiv {

struct CommandAccess {
  std::string host;  // as --coordinator takes it; empty if it listens on every address
  int port = 0;      // 0 if it does not listen, as in a search
  // Where `bydiv credentials` wrote the coordinator's file; empty without TLS.
  std::string credentials_folder;
  bool insecure = false;
};

}  // namespace bydiv
