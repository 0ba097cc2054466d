// Tables of exponents with their factors, or with the k of their factors.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/claims/claims.h"
#include "formats/text/table_reader.h"

namespace bydiv {

// Whether a line with these fields is a row, or the header, of such a table.
[[nodiscard]] bool is_factor_row(std::span<const std::string_view> fields);
[[nodiscard]] bool is_factor_header(std::span<const std::string_view> fields);

// The columns to read, given the table's header or first row. Throws InputError, naming `file`, if
// that shows the table to hold no factors.
[[nodiscard]] std::vector<TableColumn> factor_columns(std::span<const std::string_view> first_row,
                                                      std::string_view file);

// Throws InputError for an unreadable row, and for a table without rows.
ClaimCounts read_factor_table(TableReader& table, Form form, const ClaimSink& sink);

}  // namespace bydiv
