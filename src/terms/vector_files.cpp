#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "terms/vocabulary_formats.h"

namespace forelink {
namespace {

std::vector<std::string> cells_of(std::string_view line) {
  const auto at = std::min(line.find('\t'), line.find_first_of(",;"));
  auto cells = split(line, at != std::string_view::npos ? line[at] : ' ');
  // The numbers may share one cell.
  if (cells.size() == 2 && at != std::string_view::npos) {
    auto numbers = split(cells[1], ' ');
    cells.pop_back();
    cells.insert(cells.end(), numbers.begin(), numbers.end());
  }
  return cells;
}

/// Returns the numbers after the first cell, or none if any of those cells is no number.
std::vector<float> vector_in(const std::vector<std::string>& cells) {
  std::vector<float> values;
  for (std::size_t k = 1; k < cells.size(); ++k) {
    const auto number = parse_number(cells[k]);
    if (!number || std::abs(*number) > 1e15) return {};
    values.push_back(static_cast<float>(*number));
  }
  return values;
}

}  // namespace

bool is_vector_line(std::string_view line) {
  return vector_in(cells_of(line)).size() > 1 && line.find('.') != std::string_view::npos;
}

void read_vectors(TextStream& text, VocabularyEntries& entries) {
  std::size_t width = 0;
  bool is_first = true;
  while (const auto line = text.read_line()) {
    const auto cells = cells_of(trim(*line));
    // The first line may name the columns, or count the rows and columns.
    if (cells.empty() || (std::exchange(is_first, false) && !is_vector_line(*line))) continue;
    auto values = vector_in(cells);
    if (width == 0) width = values.size();
    if (values.size() != width || width == 0) {
      text.fail(text.line() - 1, fmt::format("this is not a name and {}, as the lines above are. Mend it.",
                                             counted(width, "number")));
    }
    entries.vectors[cells[0]] = std::move(values);
  }
}

}  // namespace forelink
