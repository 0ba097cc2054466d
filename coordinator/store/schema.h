// The tables and views, and the steps that bring an older database up to date.
#pragma once

#include <span>

#include "coordinator/store/versions.h"

namespace bydiv {

// Step i takes a database from version i to version i + 1. A released step never changes.
using Migrations = std::span<const Migration>;

[[nodiscard]] Migrations migrations();

// The version of the database; 0 if it is empty. Throws InputError if it is another program's, or
// newer than `steps` lead to.
[[nodiscard]] size_t schema_version(Connection& db, Migrations steps = migrations());

// Applies the missing steps, all or none.
void migrate(Connection& db, Migrations steps = migrations());

}  // namespace bydiv
