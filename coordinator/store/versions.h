// The steps from one version of the schema to the next. docs/database.md describes the result.
#pragma once

#include <string>

#include "coordinator/store/sql.h"

namespace bydiv {

struct Migration {
  std::string script;
  void (*convert_rows)(Connection&) =
      nullptr;  // runs after the script, for what SQL cannot compute
};

[[nodiscard]] Migration version_1();
[[nodiscard]] Migration version_2();

}  // namespace bydiv
