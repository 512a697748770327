#include "base/message.h"

namespace forelink {
namespace {

/// Spells the notation from `at` to the next of `ends` at its own depth, and leaves `at` after that.
std::string spell_until(std::string_view ends, std::string_view marked, std::size_t& at, Wording wording) {
  std::string text;
  while (at < marked.size()) {
    const char c = marked[at++];
    if (ends.find(c) != std::string_view::npos) break;
    if (c == '<') {
      const std::string name = spell_until(" >", marked, at, wording);
      const std::string value = marked[at - 1] == ' ' ? spell_until(">", marked, at, wording) : "";
      text += wording != nullptr ? wording(name, value)
                                 : fmt::format("--{}{}{}", name, value.empty() ? "" : " ", value);
    } else if (c == '[') {
      const std::string typed = spell_until("|]", marked, at, nullptr);
      const std::string other = marked[at - 1] == '|' ? spell_until("]", marked, at, wording) : typed;
      text += wording != nullptr ? other : typed;
    } else {
      text += c == '\\' && at < marked.size() ? marked[at++] : c;
    }
  }
  return text;
}

}  // namespace

Message::Message(std::string_view plain) {
  for (const char c : plain) {
    if (std::string_view("\\<>[|]").find(c) != std::string_view::npos) marked += '\\';
    marked += c;
  }
}

std::string Message::text(Wording wording) const {
  std::size_t at = 0;
  return spell_until("", marked, at, wording);
}

}  // namespace forelink
