#include "screen/decisions.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "read/documents.h"
#include "read/table.h"

namespace forelink {
namespace {

std::optional<Standing> standing_for(std::string_view decision) {
  static const DataMap kWords = data_map("words/decisions.tsv");
  if (list_has(kWords.at("include"), fold_case(decision))) return Standing::kIncluded;
  if (list_has(kWords.at("exclude"), fold_case(decision))) return Standing::kExcluded;
  return std::nullopt;
}

class DecisionReader {
 public:
  explicit DecisionReader(ScreenInput& input) : input_(&input) {
    for (std::size_t row = 0; row < input.papers.size(); ++row) {
      if (input.standings[row] == Standing::kUndecided)
        pile_.emplace(guard_formula(input.papers[row].id), row);
    }
  }

  void read(const Context& context, const std::filesystem::path& path) {
    static const DataMap kColumns = data_map("columns/decisions.tsv");
    TextStream text = open_text(path);
    Table table(text,
                [](const std::string& key) { return key == "id" || list_has(kColumns.at("decision"), key); });
    const std::size_t id = table.find(kColumns.at("id"));
    const std::size_t decision = table.find(kColumns.at("decision"));
    if (id == Table::kAbsent || decision == Table::kAbsent) {
      throw Error(
          fmt::format("{} needs the columns id and decision (found: {}). Add a header that names them.",
                      text.name(), table.describe_header()));
    }
    std::size_t unknown = 0;
    std::string first_unknown;
    while (table.next()) {
      if (table.cell(decision).empty()) continue;
      const auto standing = standing_for(table.cell(decision));
      if (!standing)
        text.fail(table.line(),
                  fmt::format("'{}' is no decision. Write include or exclude, or leave it empty.",
                              table.cell(decision)));
      const auto [first, last] = pile_.equal_range(guard_formula(std::string(table.cell(id))));
      if (first == last) {
        if (unknown++ == 0) first_unknown = fmt::format("'{}' on line {}", table.cell(id), table.line());
        continue;
      }
      if (std::next(first) != last)
        text.fail(table.line(), fmt::format("several papers of the pile have the id '{}'. Give each its own.",
                                            table.cell(id)));
      if (std::exchange(input_->standings[first->second], *standing) == Standing::kUndecided)
        order_.push_back(first->second);
    }
    if (unknown > 0)
      context.warn(fmt::format("{}: skipped {} on papers that are not in the pile, such as {}.", text.name(),
                               counted(unknown, "decision"), first_unknown));
  }

  [[nodiscard]] std::vector<std::uint8_t> decisions() const {
    std::vector<std::uint8_t> included(order_.size());
    std::ranges::transform(order_, included.begin(),
                           [&](std::size_t row) { return input_->standings[row] == Standing::kIncluded; });
    return included;
  }

 private:
  ScreenInput* input_;
  std::unordered_multimap<std::string, std::size_t> pile_;
  std::vector<std::size_t> order_;
};

}  // namespace

std::vector<std::uint8_t> apply_decisions(const Context& context,
                                          const std::vector<std::filesystem::path>& paths,
                                          ScreenInput& input) {
  DecisionReader reader(input);
  for (const auto& path : paths) {
    std::error_code error;
    if (path != "-" && !std::filesystem::exists(path, error)) {
      context.warn(fmt::format("{} does not exist yet, so it adds no decisions.", path.string()));
    } else {
      reader.read(context, path);
    }
  }
  return reader.decisions();
}

}  // namespace forelink
