// The .ckp files of a work folder: mfaktc's checkpoints, and the progress file in the same format
// that bydiv writes for AutoPrimeNet.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/base/time.h"
#include "common/gimps/assignment.h"

namespace bydiv {

// mfaktc goes through k by residue classes, so a checkpoint has finished no interval of k. Only its
// factors are of use, and they are in no result line yet.
struct Checkpoint {
  Assignment stage;
  std::vector<std::string> divisors;  // as written, and not yet verified
};

// The files of the folder that are named like mfaktc's checkpoints, in order.
[[nodiscard]] std::vector<std::filesystem::path> find_checkpoints(
    const std::filesystem::path& folder);

// Throws InputError, naming the file, if it is not a checkpoint.
[[nodiscard]] Checkpoint read_checkpoint(const std::filesystem::path& file);

// The file from which AutoPrimeNet takes the progress of the first work line, and the speed by
// which it sizes the queue. The database, not this file, is what a search resumes from.
class ProgressFile {
 public:
  // Removes the progress files of earlier runs.
  explicit ProgressFile(std::filesystem::path folder);

  // `done` is from 0 to 1. `whole` is what all of the line takes at the present speed, if known.
  void write(const Assignment& line, double done, std::optional<Seconds> whole);
  void remove();

 private:
  std::filesystem::path folder_;
  std::filesystem::path written_;
};

}  // namespace bydiv
