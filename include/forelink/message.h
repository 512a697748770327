#pragma once

#include <string>
#include <string_view>

namespace forelink {

/// Gives a program's words for an option, such as "as-of", with a value that may be empty.
using Wording = std::string (*)(std::string_view option, std::string_view value);

/// The text of an error, a note or a warning. It knows which of its words name an option.
struct Message {
  Message() = default;
  /// These take the text as it is, whatever it looks like.
  Message(std::string_view plain);
  Message(const std::string& plain) : Message(std::string_view(plain)) {}
  Message(const char* plain) : Message(std::string_view(plain)) {}

  /// Without a wording, it names the flags and commands of the command line.
  [[nodiscard]] std::string text(Wording wording = nullptr) const;

  /// The text in the library's own notation.
  std::string marked;
};

}  // namespace forelink
