#include "base/spool.h"

#include "forelink/error.h"

namespace forelink {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw Error("cannot use a temporary file. Check that /tmp has room.");
}

}  // namespace

Spool::Spool() : file_(std::tmpfile(), &std::fclose) {
  require(file_ != nullptr);
}

void Spool::write(std::string_view text) {
  const std::size_t size = text.size();
  require(std::fwrite(&size, sizeof(size), 1, file_.get()) == 1);
  require(size == 0 || std::fwrite(text.data(), size, 1, file_.get()) == 1);
}

void Spool::rewind() {
  require(std::fseek(file_.get(), 0, SEEK_SET) == 0);
}

std::string Spool::read() {
  std::size_t size = 0;
  require(std::fread(&size, sizeof(size), 1, file_.get()) == 1);
  std::string text(size, '\0');
  require(std::fread(text.data(), 1, size, file_.get()) == size);
  return text;
}

}  // namespace forelink
