#pragma once

#include <fstream>

#include "coordinator/store/store.h"

namespace bydiv {

// A consistent copy of the database in which no lease or session is open, so that a coordinator
// restored from it honours no old token. The file has no name left, and goes with the stream. It
// lies beside the database or, if that is open read-only, in the temporary folder. Throws
// StorageError.
[[nodiscard]] std::ifstream open_snapshot(Store& store, Seconds now);

}  // namespace bydiv
