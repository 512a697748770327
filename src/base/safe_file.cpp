#include "base/safe_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/privacy.h"
#include "forelink/error.h"

namespace forelink {

namespace fs = std::filesystem;

SafeFile::SafeFile(const fs::path& path) : path_(path) {
  std::error_code ignored;
  const auto status = fs::status(path, ignored);
  const bool is_stream = path.string().starts_with("/dev/") && fs::is_symlink(path, ignored);
  if (!is_stream && (!fs::exists(status) || fs::is_regular_file(status))) {
    if (fs::exists(status)) path_ = fs::canonical(path);
    // Hidden, so that one left by a crash is not read with its folder.
    draft_ = path_.parent_path() / fmt::format(".{}.{}.part", path_.filename().string(), getpid());
    // Whoever opens the draft can read all that goes into it later, so it is private from the start.
    if (fs::exists(status)) close(creat(draft_.c_str(), S_IRUSR | S_IWUSR));
  }
  stream_.open(draft_.empty() ? path_ : draft_,
               std::ios::binary | (is_stream ? std::ios::app : std::ios::out));
  if (!stream_) fail(errno);
}

SafeFile::~SafeFile() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void SafeFile::finish() {
  if (stream_.is_open()) stream_.close();
  if (!stream_) fail(errno);
}

void SafeFile::commit(std::string_view text) {
  if (!text.empty()) stream_ << text;
  finish();
  if (draft_.empty()) return;
  copy_rights(path_, draft_);
  std::error_code error;
  fs::rename(draft_, path_, error);
  if (error) fail(error.value());
  draft_.clear();
}

void SafeFile::fail(int error_number) const {
  throw Error(
      fmt::format("cannot write {}: {}. Name a file in a folder that exists, is writable and has room.",
                  path_.string(), std::generic_category().message(error_number)));
}

}  // namespace forelink
