#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "forelink/report.h"
#include "output/tables.h"

namespace forelink {
namespace {

Json rows_with(const Json& rows, const char* column, const std::string& value) {
  Json chosen = Json::array();
  std::ranges::copy_if(rows, std::back_inserter(chosen),
                       [&](const Json& row) { return row[column] == value; });
  return chosen;
}

void write_group(std::ostream& out, std::string_view heading, const Json& rows, const std::string& section,
                 const std::string& group, std::vector<std::string> columns,
                 const std::vector<std::string>& more = {}) {
  const Json chosen = rows_with(rows_with(rows, "section", section), "group", group);
  if (chosen.empty()) return;
  columns.insert(columns.end(), {"f1_s", "f1_m", "f1_p", "lrap", "auc", "base_rate"});
  columns.insert(columns.end(), more.begin(), more.end());
  out << '\n' << heading << ":\n\n";
  write_rows(out, Format::kTable, columns, chosen);
}

/// `window` is null for the means.
void write_window(std::ostream& out, const Backtest& backtest, const Json& all_rows,
                  const BacktestWindow* window) {
  const Json rows = rows_with(all_rows, "until", window != nullptr ? format_cutoff(window->until) : "mean");
  write_rows(
      out, Format::kTable,
      split("model p@100 p@1000 p@10000 strong_p@10000 term_p@10 rare_term_p@10 average_precision auc", ' '),
      rows);
  out << '\n';
  for (const BacktestRow& row : window != nullptr ? window->rows : backtest.means) {
    if (row.expected_precision) out << describe_verdict(row, window) << '\n';
  }
  Json tested = Json::array();
  std::ranges::copy_if(rows, std::back_inserter(tested),
                       [](const Json& row) { return !row["new_term_p@10"].is_null(); });
  if (tested.empty()) return;
  out << "\nNew terms, known by their descriptions alone, and the share of their ten best useful partners "
         "that came:\n\n";
  write_rows(out, Format::kTable, {"model", "new_term_p@10", "new_terms"}, tested);
}

void write_calibration(std::ostream& out, const BacktestRow& row) {
  out << "\nNew links that " << row.model << " expected, and that came, by its probability:\n\n";
  Json bins = Json::array();
  for (const auto& bin : row.calibration) {
    bins.push_back({{"probability", fmt::format("{} to {}", bin.from, bin.to)},
                    {"pairs", bin.pairs},
                    {"expected", static_cast<std::uint64_t>(std::llround(bin.expected))},
                    {"linked", bin.linked}});
  }
  write_rows(out, Format::kTable, keys_of(bins[0]), bins);
}

}  // namespace

void write_backtest(std::ostream& out, Format format, const Backtest& backtest) {
  if (format != Format::kTable) return write_all(out, format, backtest_rows(backtest));
  const Json rows = backtest_rows(backtest);
  for (const BacktestWindow* window : backtest.windows()) {
    out << printable(describe_backtest(*window)) << "\n\n";
    write_window(out, backtest, rows, window);
    if (window->likely_record)
      out << '\n' << printable(describe_likely_record(*window->likely_record)) << '\n';
    if (!backtest.means.empty()) out << '\n';
  }
  if (!backtest.means.empty()) {
    out << "The mean over these " << counted(backtest.windows().size(), "cut-off") << ":\n\n";
    return write_window(out, backtest, rows, nullptr);
  }
  for (const BacktestRow& row : backtest.rows) {
    if (!row.calibration.empty()) write_calibration(out, row);
  }
}

void write_backtest_groups(std::ostream& out, Format format, const Backtest& backtest) {
  if (format == Format::kTable || format == Format::kJson) write_backtest(out, format, backtest);
  if (format == Format::kJson) return;
  Json groups = Json::array();
  for (const Json& row : backtest_rows(backtest).json) {
    for (const Json& group : row["groups"]) {
      groups.push_back({{"until", row["until"]}, {"model", row["model"]}});
      groups.back().update(group);
    }
  }
  if (format == Format::kTable)
    out << "\nBy group, with 95% intervals. A pair is as popular as its less studied term.\n\n";
  write_rows(out, format, keys_of(groups[0]), groups);
}

void write_paper_backtest(std::ostream& out, Format format, const PaperBacktest& backtest) {
  if (format != Format::kTable) return write_all(out, format, paper_backtest_rows(backtest));
  const Json rows = paper_backtest_rows(backtest);
  out << describe_backtest(backtest) << '\n';
  write_group(out, "All pairs", rows, "test", "all", {"model"}, {"prior", "labeled_share"});
  write_group(out, "Pairs of known terms", rows, "test", "known", {"model"});
  write_group(out, "Pairs with a new term, which is known by its description alone", rows, "test", "new",
              {"model"}, {"new_term_auc"});
  write_group(out, "Window by window", rows, "incremental", "all", {"until", "model"});
  write_group(out, "Stability of training", rows, "stability", "all", {"model", "learning_rate", "epoch"});
}

}  // namespace forelink
