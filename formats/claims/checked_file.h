#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "formats/claims/claim_check.h"

namespace bydiv {

struct FileRange {
  u64 line = 0;
  Form form;
  u64 exponent = 0;
  int bit_lo = 0;  // as the line gives them; a window of k can narrow `checked.divisors`
  int bit_hi = 0;
  CheckedRange checked;
};

struct FileRefusal {
  u64 line = 0;
  std::optional<u64> exponent;  // nothing for a damaged line
  Refusal refusal;
};

struct FileCounts : ClaimCounts {
  u64 divisors_split = 0;
  u64 factors = 0;
  u64 ranges = 0;
  u64 refusals = 0;
};

// A whole file of claims, read and checked, so that an import stores nothing of a file that is
// refused. The claims wait in a temporary file: memory does not grow with them.
class CheckedFile {
 public:
  // Takes the arguments of read_claims(), and throws as that does.
  CheckedFile(const std::string& path, Form table_form);
  ~CheckedFile();

  [[nodiscard]] const FileCounts& counts() const { return counts_; }

  // Both go by form, then by exponent. No factor comes twice, and an exponent's factors ascend.
  void visit_factors(const std::function<void(Form, u64 exponent, const mpz_class&)>& visit);
  void visit_ranges(const std::function<void(const FileRange&)>& visit);

  // Refuses a range after all, for a cause that the file did not show.
  void leave_out(const FileRange& range, const std::string& cause);

  // In the order of their lines.
  void visit_refusals(const std::function<void(const FileRefusal&)>& visit);

 private:
  struct Spool;

  void add(const Claim& claim);
  void add_range(const Claim& claim, const CheckedClaim& checked);
  void add(const FileRefusal& refused);
  void check_summaries();

  std::unique_ptr<Spool> spool_;
  FileCounts counts_;
};

}  // namespace bydiv
