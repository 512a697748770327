#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forelink {

/// Makes any bytes safe inside an element or a quoted attribute, of HTML or XML.
std::string escaped(std::string_view text);
/// Without an address, it is only the text.
std::string html_link(std::string_view url, std::string_view text);

/// Formats a figure as "0.123", and an absent one as an empty cell.
std::string decimals(std::optional<double> value);

using TextTable = std::vector<std::vector<std::string>>;

/// Builds one page. It escapes everything except `markup` and the drawings of `figure`.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text) { markup("<h2>" + escaped(text) + "</h2>"); }
  void paragraph(std::string_view text) { markup("<p>" + escaped(text) + "</p>"); }
  /// The first row is the header. The first column is text, and the others are numbers.
  void table(const TextTable& rows);
  void markup(std::string_view html) { html_.append(html).append("\n"); }
  /// Puts the drawings side by side, as far as the screen allows.
  void figure(const std::vector<std::string>& drawings, std::string_view caption);

  [[nodiscard]] std::string html() const { return html_ + "</main></body></html>\n"; }

 private:
  std::string html_;
};

}  // namespace forelink
