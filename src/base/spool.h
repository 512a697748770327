#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/temporary_file.h"

namespace forelink {

/// Items that wait to be read back in order, as often as needed. What exceeds its memory waits in a
/// temporary file, which even a killed program does not leave behind.
class Spool {
 public:
  explicit Spool(std::size_t memory = std::size_t{4} << 20U) : memory_(memory) {}

  void write(std::string_view text);
  void write(std::span<const std::uint32_t> numbers);
  /// Ends the writing, and goes to the first item.
  void rewind();
  std::string read();
  /// Valid until the next read.
  std::span<const std::uint32_t> read_numbers();

 private:
  void flush();

  std::size_t memory_;
  /// Whole items, each after its length.
  std::vector<std::uint32_t> words_;
  std::size_t next_ = 0;
  bool is_writing_ = true;
  std::optional<TemporaryFile> file_;
};

}  // namespace forelink
