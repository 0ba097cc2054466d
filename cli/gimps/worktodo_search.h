#pragma once

#include "cli/options/command.h"

namespace bydiv {

// `search --worktodo`: works through the file until no line is left that can be searched.
void search_worktodo(const Arguments& arguments);

}  // namespace bydiv
