#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace forelink {

/// An abbreviation or gene symbol that a text uses.
struct TextSymbol {
  std::string symbol;
  /// What the text says that it stands for. It is empty if the text does not say.
  std::string long_form;

  friend auto operator<=>(const TextSymbol&, const TextSymbol&) = default;
};

/// Returns each symbol of the text once, sorted. Definitions such as "nitric oxide (NO)" are found by the
/// method of Schwartz and Hearst (2003). A symbol that is only part of a longer name, as in "ACE inhibitor",
/// is left out.
std::vector<TextSymbol> find_symbols(std::string_view text);

}  // namespace forelink
