#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace forelink {

/// Strings that wait in a temporary file, to be read back once and in order.
class Spool {
 public:
  Spool();
  void write(std::string_view text);
  /// Ends the writing.
  void rewind();
  std::string read();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace forelink
