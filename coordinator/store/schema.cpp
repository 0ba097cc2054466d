#include "coordinator/store/schema.h"

#include <fmt/format.h>

#include <array>

#include "common/base/errors.h"

namespace bydiv {
namespace {

constexpr i64 kApplicationId = 0x62796476;  // "bydv"

}  // namespace

Migrations migrations() {
  static const std::array steps{version_1(), version_2()};
  return steps;
}

size_t schema_version(Connection& db, Migrations steps) {
  const i64 application = db.find<i64>("PRAGMA application_id").value_or(0);
  if (application == 0 && !db.exists("SELECT 1 FROM sqlite_schema")) return 0;
  if (application != kApplicationId) throw InputError("it belongs to another program");
  const size_t version = db.find<u64>("PRAGMA user_version").value_or(0);
  if (version > steps.size()) {
    throw InputError(fmt::format(
        "a newer bydiv wrote it: its schema is version {}, and this one knows up to version {}",
        version, steps.size()));
  }
  return version;
}

void migrate(Connection& db, Migrations steps) {
  const size_t version = schema_version(db, steps);
  if (version == steps.size()) return;
  db.run("BEGIN IMMEDIATE");
  try {
    for (const Migration& step : steps.subspan(version)) {
      db.run_script(step.script);
      if (step.convert_rows != nullptr) step.convert_rows(db);
    }
    db.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                              kApplicationId, steps.size()));
  } catch (...) {
    if (db.in_transaction()) db.run("ROLLBACK");
    throw;
  }
}

}  // namespace bydiv
