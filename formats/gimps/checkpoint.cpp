#include "formats/gimps/checkpoint.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "common/math/numbers.h"
#include "formats/text/durable_file.h"
#include "formats/text/line_reader.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// The count of classes that a progress file states, in place of mfaktc's 420 or 4620 classes, so
// that mfaktc does not resume from a progress file.
constexpr int kProgressSteps = 1'000'000;

bool is_progress_file(const std::filesystem::path& file) {
  return file.string().ends_with(fmt::format("_{}.ckp", kProgressSteps));
}

// Such as M86000063_67-68_4620.ckp, or M86000063.ckp up to mfaktc 0.23.
std::vector<std::filesystem::path> ckp_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(".ckp") && name.find_first_of("MW") == 0 && absl::ascii_isdigit(name[1])) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

// M<p> <lo> <hi> <classes> <version>: <last class> <factor count> [<factors> <ms>] <CRC>
// The CRC differs between versions, and is not needed: each factor is verified by itself.
Checkpoint parse_checkpoint(std::string_view line) {
  const std::vector<std::string> fields =
      absl::StrSplit(to_absl(line), absl::ByAnyChar(" \t"), absl::SkipEmpty());
  const auto version =
      std::ranges::find_if(fields, [](const std::string& field) { return field.ends_with(':'); });
  if (version - fields.begin() < 4 || fields.end() - version < 4) {
    throw InputError("it is not a checkpoint of mfaktc");
  }
  Checkpoint checkpoint;
  Assignment& stage = checkpoint.stage;
  std::string_view number = fields[0];
  if (starts_ignoring_case(number, "W")) stage.form = Form::kWagstaff;
  if (!absl::ascii_isdigit(number[0])) number.remove_prefix(1);
  stage.exponent = static_cast<u64>(parse_number(number, "exponent", kMaxU64));
  stage.bit_lo = static_cast<int>(parse_number(fields[1], "bit level", kMaxDivisorBits));
  stage.bit_hi = static_cast<int>(parse_number(fields[2], "bit level", kMaxDivisorBits));
  if (version[2] != "0" && fields.end() - version > 4) {
    checkpoint.divisors =
        absl::StrSplit(to_absl(version[3]), absl::ByAnyChar(",\""), absl::SkipEmpty());
  }
  return checkpoint;
}

}  // namespace

std::vector<std::filesystem::path> find_checkpoints(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files = ckp_files(folder);
  std::erase_if(files, is_progress_file);
  return files;
}

Checkpoint read_checkpoint(const std::filesystem::path& file) {
  LineReader lines(file.string());
  std::optional<std::string_view> line = lines.next();
  while (line && trim(*line).empty()) line = lines.next();
  try {
    return parse_checkpoint(line.value_or(""));
  } catch (const InputError& fault) {
    throw InputError(fmt::format("{}: {}", file.string(), fault.what()));
  }
}

ProgressFile::ProgressFile(std::filesystem::path folder) : folder_(std::move(folder)) {
  for (const std::filesystem::path& file : ckp_files(folder_)) {
    if (is_progress_file(file)) std::filesystem::remove(file);
  }
}

void ProgressFile::write(const Assignment& line, double done, std::optional<Seconds> whole) {
  // AutoPrimeNet divides the milliseconds by the share that is done, to get the time of the whole
  // line. So they are computed from `whole`: the time that has really passed would be distorted by
  // a restart or a batch. The share is then adjusted to make up for their rounding.
  const auto steps_of = [](double share) {
    return std::clamp(std::round(share * kProgressSteps), 1.0, kProgressSteps - 1.0);
  };
  double steps = steps_of(done);
  double milliseconds = 0;  // an unknown speed
  if (whole) {
    milliseconds = std::max(1.0, std::round(steps / kProgressSteps * whole->count() * 1000));
    steps = steps_of(milliseconds / 1000 / whole->count());
  }
  const std::string fields =
      fmt::format("M{} {} {} {} bydiv-{}: {:.0f} 0 0 {:.0f}", line.exponent, line.bit_lo,
                  line.bit_hi, kProgressSteps, BYDIV_VERSION, steps - 1, milliseconds);
  const auto crc = crc32_z(0, reinterpret_cast<const Bytef*>(fields.data()), fields.size());

  const std::filesystem::path file =
      folder_ /
      fmt::format("M{}_{}-{}_{}.ckp", line.exponent, line.bit_lo, line.bit_hi, kProgressSteps);
  const std::filesystem::path scratch = folder_ / ".progress.bydiv-new";
  OpenFile(scratch, O_WRONLY | O_CREAT | O_TRUNC).write(fmt::format("{} {:08X}", fields, crc));
  std::filesystem::rename(scratch, file);
  if (file != written_) remove();
  written_ = file;
}

void ProgressFile::remove() {
  if (!written_.empty()) std::filesystem::remove(written_);
  written_.clear();
}

}  // namespace bydiv
