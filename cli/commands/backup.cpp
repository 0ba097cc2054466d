#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/running/endpoint.h"
#include "cli/running/signals.h"
#include "client/operator_client.h"
#include "common/base/errors.h"
#include "formats/text/durable_file.h"
#include "formats/text/scratch_folder.h"

namespace bydiv {
namespace {

void check_backup_target(const std::filesystem::path& target, const Source& source,
                         bool overwrite) {
  const std::filesystem::path folder = target.has_parent_path() ? target.parent_path() : ".";
  std::error_code unknown;
  if (!target.has_filename() || access(folder.c_str(), W_OK | X_OK) != 0) {
    throw InputError(
        fmt::format("cannot create '{}': give a file in a writable folder", target.string()));
  }
  if (!std::filesystem::exists(target, unknown)) return;
  // A target with a write-ahead log beside it is refused: SQLite would replay that into the copy.
  if (std::filesystem::equivalent(target, source.database, unknown) ||
      std::filesystem::exists(target.string() + "-wal", unknown) ||
      !std::filesystem::is_regular_file(target, unknown)) {
    throw InputError(
        fmt::format("{} is a database in use, or no plain file; name another", target.string()));
  }
  if (!overwrite) {
    throw InputError(fmt::format("{} exists; give --overwrite to replace it", target.string()));
  }
}

// The target appears only once it is whole and on the disk.
void save_backup(const OperatorClient& client, const std::filesystem::path& target) {
  const ScratchFolder folder(absolute(target).parent_path(), ".bydiv-backup-");
  const OpenFile file(folder / "partial", O_WRONLY | O_CREAT);
  client.backup([&](std::string_view bytes) { file.write(bytes); });
  file.sync();
  std::filesystem::rename(folder / "partial", target);
  sync_folder_of(target);
}

void run_backup(const Arguments& arguments) {
  const std::filesystem::path target = arguments.text("FILE");
  const Source source = read_source(arguments);
  check_backup_target(target, source, arguments.given("--overwrite"));
  const Endpoint endpoint(source, Endpoint::Access::kRead);
  save_backup(OperatorClient(endpoint.connection(), stop_on_signals()), target);
  spdlog::info("wrote {} ({} bytes)", target.string(), std::filesystem::file_size(target));
}

}  // namespace

Command backup_command() {
  return {
      .name = "backup",
      .summary = "Write a consistent copy of a database, also while it is in use",
      .options = join({{{.name = "FILE", .help = "The copy to write", .required = true},
                        {"--overwrite", "", "Replace FILE if it exists"}},
                       source_options()}),
      .examples = {"bydiv backup monday.db --db fleet.db",
                   "bydiv backup latest.db --overwrite --coordinator localhost:7467"},
      .run = run_backup,
  };
}

}  // namespace bydiv
