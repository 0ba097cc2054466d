#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/block.h"
#include "formats/claims/claim_check.h"

namespace bydiv {

struct SpooledRange {
  u64 line = 0;
  u64 exponent = 0;
  Claim::Bits bits;
  std::vector<Hit> factors;  // ascending
};

struct SpooledRefusal {
  u64 line = 0;
  u64 exponent = 0;
  Refusal refusal;
};

// Holds a file's checked claims in a temporary file until all of it has been read, so that an
// unreadable line leaves the database untouched. Memory does not grow with the claims.
//
// The visitors get their items by exponent, in batches of at most `most`. No factor comes twice.
class ImportSpool {
 public:
  template <class Item>
  using Visit = std::function<void(const std::vector<Item>&)>;
  using WideFactor = std::pair<u64, std::string>;

  ImportSpool();
  ~ImportSpool();

  void add(const Claim& claim, const CheckedClaim& checked);
  void add(const SpooledRefusal& refused);

  void visit_factors(size_t most, const Visit<Hit>& visit);
  void visit_wide_factors(size_t most, const Visit<WideFactor>& visit);
  void visit_ranges(size_t most, const Visit<SpooledRange>& visit);
  void visit_refusals(const Visit<SpooledRefusal>& visit);  // by line

 private:
  struct Database;
  std::unique_ptr<Database> database_;
};

}  // namespace bydiv
