#include "base/safe_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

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
  }
  stream_.open(draft_.empty() ? path_ : draft_,
               std::ios::binary | (is_stream ? std::ios::app : std::ios::out));
  if (!stream_) fail(errno);
}

SafeFile::~SafeFile() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void SafeFile::commit() {
  stream_.close();
  if (!stream_) fail(errno);
  if (draft_.empty()) return;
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
