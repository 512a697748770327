#include "base/spool.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "base/environment.h"
#include "forelink/error.h"

namespace forelink {
namespace {

std::string temporary_folder() {
  return setting("", "TMPDIR", "/tmp");
}

void require(bool succeeded) {
  if (succeeded) return;
  throw Error(fmt::format(
      "cannot use a temporary file in {}. Free some space there, or set TMPDIR to another folder.",
      temporary_folder()));
}

std::FILE* nameless_file() {
  std::string name = temporary_folder() + "/forelink-XXXXXX";
  const int descriptor = mkstemp(name.data());
  require(descriptor >= 0);
  unlink(name.c_str());
  return fdopen(descriptor, "w+b");
}

}  // namespace

void Spool::flush() {
  if (!file_) file_.reset(nameless_file());
  const std::size_t size = words_.size();
  require(file_ && std::fwrite(&size, sizeof(size), 1, file_.get()) == 1);
  require(std::fwrite(words_.data(), sizeof(words_[0]), size, file_.get()) == size);
  words_.clear();
}

void Spool::write(std::span<const std::uint32_t> numbers) {
  if (!words_.empty() && (words_.size() + numbers.size() + 1) * sizeof(words_[0]) > memory_) flush();
  words_.push_back(static_cast<std::uint32_t>(numbers.size()));
  words_.insert(words_.end(), numbers.begin(), numbers.end());
}

void Spool::write(std::string_view text) {
  std::vector<std::uint32_t> words((text.size() / sizeof(std::uint32_t)) + 2);
  words[0] = static_cast<std::uint32_t>(text.size());
  text.copy(reinterpret_cast<char*>(&words[1]), text.size());
  write(words);
}

void Spool::rewind() {
  next_ = 0;
  if (!file_) return;
  if (is_writing_) flush();
  is_writing_ = false;
  words_.clear();
  require(std::fseek(file_.get(), 0, SEEK_SET) == 0);
}

std::span<const std::uint32_t> Spool::read_numbers() {
  if (next_ == words_.size()) {
    std::size_t size = 0;
    require(file_ && std::fread(&size, sizeof(size), 1, file_.get()) == 1);
    words_.resize(size);
    require(std::fread(words_.data(), sizeof(words_[0]), size, file_.get()) == size);
    next_ = 0;
  }
  const auto numbers = std::span(words_).subspan(next_ + 1, words_[next_]);
  next_ += numbers.size() + 1;
  return numbers;
}

std::string Spool::read() {
  const auto words = read_numbers();
  return {reinterpret_cast<const char*>(&words[1]), words[0]};
}

}  // namespace forelink
