#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/reports.h"
#include "forelink/report.h"

namespace forelink::cli {
namespace {

void write_group(std::ostream& out, std::string_view heading, const Json& rows, const std::string& section,
                 const std::string& group, std::vector<std::string> columns,
                 const std::vector<std::string>& more = {}) {
  Json chosen = Json::array();
  for (const Json& row : rows) {
    if (row["section"] == section && row["group"] == group) chosen.push_back(row);
  }
  if (chosen.empty()) return;
  columns.insert(columns.end(), {"f1_s", "f1_m", "f1_p", "lrap", "auc", "base_rate"});
  columns.insert(columns.end(), more.begin(), more.end());
  out << '\n' << heading << ":\n\n";
  write_rows(out, Format::kTable, columns, chosen);
}

}  // namespace

void write_backtest(std::ostream& out, Format format, const Backtest& backtest) {
  const Json rows = backtest_rows(backtest);
  auto columns = keys_of(rows[0]);
  columns.erase(std::ranges::find(columns, format == Format::kTable ? "expected_p@10000" : "calibration"),
                columns.end());
  if (format == Format::kTable) out << describe_backtest(backtest) << "\n\n";
  write_rows(out, format, columns, rows);
  if (format != Format::kTable) return;
  for (const BacktestRow& row : backtest.rows) {
    if (row.calibration.empty()) continue;
    out << "\nNew links that " << row.model << " expected, and that came, by its probability:\n\n";
    Json bins = Json::array();
    for (const auto& bin : row.calibration) {
      bins.push_back({{"probability", fmt::format("{} to {}", bin.from, bin.to)},
                      {"pairs", bin.pairs},
                      {"expected", static_cast<std::uint64_t>(std::llround(bin.expected))},
                      {"linked", bin.linked}});
    }
    write_rows(out, format, keys_of(bins[0]), bins);
  }
}

void write_paper_backtest(std::ostream& out, Format format, const PaperBacktest& backtest) {
  const Json rows = paper_backtest_rows(backtest);
  if (format != Format::kTable) {
    write_rows(out, format, keys_of(rows[0]), rows);
    return;
  }
  out << describe_backtest(backtest) << '\n';
  write_group(out, "All pairs", rows, "test", "all", {"model"}, {"prior", "labeled_share"});
  write_group(out, "Pairs of known terms", rows, "test", "known", {"model"});
  write_group(out, "Pairs with a new term, which is known by its description alone", rows, "test", "new",
              {"model"}, {"new_term_auc"});
  write_group(out, "Window by window", rows, "incremental", "all", {"until", "model"});
  write_group(out, "Stability of training", rows, "stability", "all", {"model", "learning_rate", "epoch"});
}

}  // namespace forelink::cli
