// Which result lines have been written or exported, so that they can be named if the work behind
// them is withdrawn.
#pragma once

#include <string>
#include <vector>

#include "coordinator/store/sql.h"

namespace bydiv {

struct WrittenResult {
  Block block;              // what one line reports, or what all the lines of an export lie in
  std::string destination;  // such as a file's path
  Seconds written_at{};
};

// The same block and destination is kept once, with the latest time.
void record_written(Connection& db, Seconds now, const Block& block,
                    const std::string& destination);

// Those whose span of exponents meets the block's. Their lists and ranges may still miss it.
[[nodiscard]] std::vector<WrittenResult> written_near(Connection& db, const Block& block);

}  // namespace bydiv
