#include "formats/text/file_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <thread>

#include "formats/text/durable_file.h"

namespace bydiv {
namespace {

std::filesystem::path lock_path(const std::filesystem::path& file) {
  return file.string() + ".lck";
}

bool try_lock_file(const std::filesystem::path& lock, const std::filesystem::path& token) {
  if (!token.empty() && ::link(token.c_str(), lock.c_str()) == 0) return true;
  if (!token.empty() && errno == EEXIST) return false;
  try {
    const OpenFile created(lock, O_WRONLY | O_CREAT | O_EXCL);
    return true;
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::file_exists) throw;
    return false;
  }
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& file, const std::filesystem::path& token,
                   const std::stop_token& stop)
    : path_(lock_path(file)) {
  using namespace std::chrono_literals;
  constexpr auto kPause = 50ms;
  constexpr auto kFirstNotice = 250ms;  // most locks are held for less
  constexpr auto kNoticePeriod = 5min;
  for (auto waited = 0ms; !try_lock_file(path_, token); waited += kPause) {
    if (stop.stop_requested()) {
      throw std::runtime_error(fmt::format("interrupted while waiting for {}", path_.string()));
    }
    if (waited % kNoticePeriod == kFirstNotice) {
      spdlog::warn("waiting for the lock {}; if no program is using {}, delete the lock",
                   path_.string(), file.filename().string());
    }
    std::this_thread::sleep_for(kPause);
  }
}

FileLock::~FileLock() { ::unlink(path_.c_str()); }

void FileLock::release_abandoned(const std::filesystem::path& file,
                                 const std::filesystem::path& token) {
  std::error_code absent;
  if (std::filesystem::equivalent(lock_path(file), token, absent)) {
    spdlog::info("removing {}, which an earlier run left behind", lock_path(file).string());
    std::filesystem::remove(lock_path(file));
  }
}

}  // namespace bydiv
