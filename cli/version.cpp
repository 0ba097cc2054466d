#include "cli/version.h"

namespace bydiv {

std::string version_text() { return "bydiv " BYDIV_VERSION; }

}  // namespace bydiv
