// The table of factors that `search`, `submit --wait` and `results` print.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/output/output.h"
#include "common/block.h"

namespace bydiv {

// Its columns are exponent, factor, k and bits, then the caller's own. Any form but Mersenne's adds
// the number's name, and Fermat's adds the n of k * 2^n + 1.
class FactorTable {
 public:
  FactorTable(Output& output, Form form, const std::vector<std::string>& own_columns,
              const std::string& if_empty);

  // Factors come in the order of Hit, each with the form that it is stored under.
  void add(Form form, const Hit& factor);
  // In decimal, since an imported factor may pass 2^256. `k` is empty if the factor has none.
  void add(Form form, u64 exponent, const std::string& factor, const std::string& k, int bits,
           const std::vector<Cell>& own_cells);
  void finish();

 private:
  Output& output_;
  Form form_;
  // Fermat factors come in the order of n, and are printed in that of m. Some hundreds are known.
  std::map<Hit, std::vector<Cell>> held_;
};

}  // namespace bydiv
