#include "base/temporary_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "base/environment.h"
#include "forelink/error.h"

namespace forelink {
namespace {

std::string temporary_folder() {
  return setting("", "TMPDIR", "/tmp");
}

}  // namespace

TemporaryFile::TemporaryFile() {
  std::string name = temporary_folder() + "/forelink-XXXXXX";
  const int descriptor = mkstemp(name.data());
  require(descriptor >= 0);
  unlink(name.c_str());
  file_.reset(fdopen(descriptor, "w+b"));
  require(file_ != nullptr);
}

void TemporaryFile::require(bool succeeded) {
  if (succeeded) return;
  throw Error(fmt::format(
      "cannot use a temporary file in {}. Free some space there, or set TMPDIR to another folder.",
      temporary_folder()));
}

void TemporaryFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = pwrite(fileno(handle()), bytes.data(), bytes.size(), static_cast<off_t>(size_));
    require(written > 0);
    bytes.remove_prefix(static_cast<std::size_t>(written));
    size_ += static_cast<std::uint64_t>(written);
  }
}

void TemporaryFile::read_at(std::uint64_t offset, std::span<char> out) const {
  require(std::cmp_equal(pread(fileno(handle()), out.data(), out.size(), static_cast<off_t>(offset)),
                         out.size()));
}

std::string TemporaryFile::path() const {
  return fmt::format("/dev/fd/{}", fileno(handle()));
}

}  // namespace forelink
