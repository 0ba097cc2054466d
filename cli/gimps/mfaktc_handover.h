// What bydiv takes over from mfaktc in a work folder: its settings, and the factors in its
// checkpoints.
#pragma once

#include <filesystem>
#include <vector>

#include "cli/options/command.h"
#include "client/operator_client.h"
#include "formats/gimps/line_rules.h"

namespace bydiv {

struct FolderSettings {
  LineRules rules;
  Credit credit;
};

// From --form, --stages, --after-factor, --user and --computer, and else from the folder's
// mfaktc.ini. Logs one line that says what applies.
[[nodiscard]] FolderSettings read_folder_settings(const Arguments& arguments,
                                                  const std::filesystem::path& folder);

// Verifies and stores the factors in mfaktc's checkpoints. The checkpoint of one of `lines` then
// gets the ending .old, or AutoPrimeNet would go on reading it for progress.
void take_over_checkpoints(const std::filesystem::path& folder,
                           const std::vector<Assignment>& lines, const OperatorClient& client);

}  // namespace bydiv
