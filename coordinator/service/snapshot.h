// The copy of the database that `bydiv backup` receives.
#pragma once

#include <fstream>

#include "coordinator/store/store.h"

namespace bydiv {

// A consistent copy of the database in which no lease or session is open, so that a coordinator
// restored from it honours no old token. The copy is made beside the database or, if that is
// open read-only, in the temporary folder. It is deleted at once, so its space is freed when the
// stream closes. Throws StorageError or std::system_error.
[[nodiscard]] std::ifstream open_snapshot(Store& store, Seconds now);

}  // namespace bydiv
