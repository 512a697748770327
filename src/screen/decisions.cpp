#include "screen/decisions.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/message.h"
#include "base/text.h"
#include "read/decoder.h"
#include "read/documents.h"
#include "read/values.h"
#include "screen/decision_times.h"

namespace forelink {
namespace {

std::optional<bool> means_include(std::string_view decision) {
  static const DataMap kWords = data_map("words/decisions.tsv");
  if (list_has(kWords.at("include"), fold_case(decision))) return true;
  if (list_has(kWords.at("exclude"), fold_case(decision))) return false;
  return std::nullopt;
}

class DecisionTable {
 public:
  explicit DecisionTable(const std::filesystem::path& path)
      : text_(open_text(path)), table_(text_, decision_columns()) {
    for (const auto& [field, names] : decision_columns()) columns_[field] = table_.find(names);
    const auto has = [&](const char* field) { return columns_[field] != Table::kAbsent; };
    if (!has("decision") || !std::ranges::any_of(std::array{"id", "key", "pmid", "doi", "title"}, has)) {
      throw Error(
          fmt::format("{} needs the column decision, and one of key, id, pmid, doi and title (found: {}). "
                      "Add a header that names them.",
                      text_.name(), table_.describe_header()));
    }
  }

  /// Adds to `decisions`. Each starts as a copy of `blank`.
  void read(const Context& context, const ScreenInput& input, const PaperIndex& index, LoggedDecision blank,
            std::vector<LoggedDecision>& decisions) {
    std::size_t by_number = 0;
    std::size_t on_known = 0;
    std::vector<std::string> times;
    for (; table_.next(); ++blank.place) {
      // --list screened has the word until someone writes a decision over it.
      if (cell("decision").empty() || cell("decision") == "conflict") continue;
      const auto includes = means_include(cell("decision"));
      if (!includes) {
        text_.fail(table_.line(),
                   fmt::format("'{}' is no decision. Write include or exclude, or leave it empty.",
                               cell("decision")));
      }
      const PaperMatch match = index.find({fold_case(cell("key")), cell("id"), cell("pmid"), cell("doi"),
                                           is_missing(cell("title")) ? "" : cell("title"), cell("abstract")});
      if (match.problem) text_.fail(table_.line(), *match.problem);
      const std::size_t row = input.names[match.record].row;
      if (input.standings[row] == Standing::kPositive && !*includes) {
        ++on_known;
        continue;
      }
      by_number += match.is_by_number ? 1 : 0;
      LoggedDecision& decision = decisions.emplace_back(blank);
      if (!cell("reviewer").empty()) decision.reviewer = cell("reviewer");
      decision.includes = *includes;
      decision.note = cell("note");
      decision.row = row;
      decision.record = match.record;
      times.push_back(is_missing(cell("time")) ? "" : cell("time"));
    }
    add_times(context, times, std::span(decisions).last(times.size()));
    if (on_known > 0) {
      context.warn(fmt::format("{}: skipped {} to exclude a known positive, which stays relevant.",
                               text_.name(), counted(on_known, "decision")));
    }
    if (by_number > 0) {
      context.warn(
          message("{}: matched {} by row number alone, which is wrong if the pile has been exported again in "
                  "another order. Keep the column key; <list screened> writes the decisions with it.",
                  text_.name(), counted(by_number, "decision")));
    }
  }

 private:
  void add_times(const Context& context, std::span<const std::string> cells,
                 std::span<LoggedDecision> decisions) const {
    const auto times = parse_decision_times(cells);
    std::vector<std::string> unread;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      decisions[k].time = times[k];
      if (!times[k] && !cells[k].empty()) unread.push_back(cells[k]);
    }
    if (unread.empty()) return;
    context.warn(fmt::format(
        "{}: ignored {} that cannot be read for certain, such as '{}'. Write times as 2024-05-03 14:30:00.",
        text_.name(), counted(unread.size(), "time"), unread[0]));
  }

  /// Without the mark that keeps a spreadsheet from running it as a formula.
  [[nodiscard]] std::string cell(const char* field) const {
    const std::string text(table_.cell(columns_.at(field)));
    return text.starts_with('\'') && guard_formula(text.substr(1)) == text ? text.substr(1) : text;
  }

  TextStream text_;
  Table table_;
  std::map<std::string, std::size_t> columns_;
};

}  // namespace

const DataMap& decision_columns() {
  static const DataMap kColumns = data_map("columns/decisions.tsv");
  return kColumns;
}

std::string reviewer_of_file(const std::vector<std::filesystem::path>& paths, std::size_t file) {
  const bool is_shared = std::ranges::any_of(
      paths, [&](const auto& other) { return other != paths[file] && other.stem() == paths[file].stem(); });
  return as_utf8((is_shared ? paths[file] : paths[file].stem()).string());
}

std::vector<LoggedDecision> read_decisions(const Context& context,
                                           const std::vector<std::filesystem::path>& paths,
                                           const ScreenInput& input, const PaperIndex& index) {
  std::vector<LoggedDecision> decisions;
  for (std::size_t file = 0; file < paths.size(); ++file) {
    const auto& path = paths[file];
    std::error_code error;
    if (path != "-" &&
        (!std::filesystem::exists(path, error) || std::filesystem::file_size(path, error) == 0)) {
      context.warn(fmt::format("{} does not exist yet or is empty, so it adds no decisions.", path.string()));
      continue;
    }
    LoggedDecision blank;
    blank.reviewer = reviewer_of_file(paths, file);
    blank.file = file;
    DecisionTable(path).read(context, input, index, blank, decisions);
  }
  return decisions;
}

std::vector<const LoggedDecision*> in_order_of_screening(std::span<const LoggedDecision> decisions) {
  std::vector<std::pair<double, const LoggedDecision*>> timeline;
  double latest = 0;
  for (auto first = decisions.begin(), last = first; first != decisions.end(); first = last) {
    std::vector<double> times;
    for (; last != decisions.end() && last->file == first->file; ++last) {
      if (last->time) times.push_back(*last->time);
    }
    const bool were_moved = !std::ranges::is_sorted(times);
    double above = times.empty() ? latest : times[0];
    for (const LoggedDecision& each : std::span(first, last)) {
      above = each.time.value_or(were_moved ? 0 : above);
      latest = std::max(latest, above);
      timeline.emplace_back(above, &each);
    }
  }
  std::ranges::stable_sort(timeline, {}, &std::pair<double, const LoggedDecision*>::first);
  std::vector<const LoggedDecision*> ordered;
  for (const auto& each : timeline) ordered.push_back(each.second);
  return ordered;
}

}  // namespace forelink
