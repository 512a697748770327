#include "base/spool.h"

#include <cstdio>

namespace forelink {

void Spool::flush() {
  if (!file_) file_.emplace();
  const std::size_t size = words_.size();
  TemporaryFile::require(std::fwrite(&size, sizeof(size), 1, file_->handle()) == 1);
  TemporaryFile::require(std::fwrite(words_.data(), sizeof(words_[0]), size, file_->handle()) == size);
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
  TemporaryFile::require(std::fseek(file_->handle(), 0, SEEK_SET) == 0);
}

std::span<const std::uint32_t> Spool::read_numbers() {
  if (next_ == words_.size()) {
    std::size_t size = 0;
    TemporaryFile::require(file_ && std::fread(&size, sizeof(size), 1, file_->handle()) == 1);
    words_.resize(size);
    TemporaryFile::require(std::fread(words_.data(), sizeof(words_[0]), size, file_->handle()) == size);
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
