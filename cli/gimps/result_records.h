// What goes with result lines as they are written or exported: their proofs, and the coordinator's
// note of where they went.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "client/operator_client.h"
#include "formats/gimps/result_line.h"

namespace bydiv {

// If the work behind one of these results is withdrawn later, an alarm names it and `destination`.
void record_written(const OperatorClient& client, std::span<const Block> results,
                    const std::string& destination);

// Gets the proofs of any number of results, in bounded memory. Short results that are added one
// after the other share a proof.
class ProofCollector {
 public:
  using Sink = std::function<void(std::string line)>;

  // Keeps a reference to the client.
  ProofCollector(const OperatorClient& client, Sink sink);

  // A result whose range is not complete claims nothing that needs a proof.
  void add(const ResultLine& result);
  // Passes on the remaining proofs, and warns of the results that have none.
  void finish();

 private:
  struct Pending {
    u64 exponent = 0;
    u32 kind = 0;  // into `kinds_`
  };

  void ask(std::span<const Pending> results);

  const OperatorClient& client_;
  Sink sink_;
  // A form and a range, as the block of one result that has them.
  std::vector<Block> kinds_;
  std::map<Assignment, u32> kind_of_range_;
  std::vector<Pending> pending_;
  u64 unproved_ = 0;
};

}  // namespace bydiv
