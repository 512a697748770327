#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace forelink {

/// Safe as an element's text and inside a quoted attribute.
std::string escaped(std::string_view text);

/// Builds one page. It escapes all that it is given but markup and a figure's drawings.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// The first row is the header. The first column is text, and the others are numbers.
  void table(const std::vector<std::vector<std::string>>& rows);
  void markup(std::string_view html) { html_.append(html).append("\n"); }
  /// Drawings side by side, as far as the screen allows.
  void figure(const std::vector<std::string>& drawings, std::string_view caption);

  [[nodiscard]] std::string html() const { return html_ + "</main></body></html>\n"; }

 private:
  std::string html_;
};

}  // namespace forelink
