#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/reports.h"
#include "forelink/report.h"

namespace forelink::cli {
namespace {

Json paper_rows(const PaperBacktest& backtest, const std::string& section,
                const std::vector<PaperRow>& rows) {
  Json all = Json::array();
  for (std::size_t group = 0; group < kPairGroups.size(); ++group) {
    for (const PaperRow& row : rows) {
      const auto& metrics = row.groups[group];
      if (!metrics) continue;
      all.push_back(
          {{"model", row.model},
           {"group", kPairGroups[group]},
           {"f1_s", metrics->f1_s},
           {"f1_m", metrics->f1_m},
           {"f1_p", metrics->f1_p},
           {"lrap", metrics->lrap},
           {"auc", metrics->auc},
           {"new_term_auc", group == 2 ? or_null(row.new_term_auc) : Json()},
           {"base_rate", static_cast<double>(metrics->positives) / static_cast<double>(metrics->pairs)},
           {"pairs", metrics->pairs},
           {"positives", metrics->positives},
           {"prior", or_null(row.prior)},
           {"labeled_share", or_null(row.labeled_share)},
           {"learning_rate", or_null(row.learning_rate)},
           {"epoch", or_null(row.epoch)},
           {"until", format_cutoff(row.until)},
           {"horizon", format_span(backtest.horizon)},
           {"section", section}});
    }
  }
  return all;
}

void write_group(std::ostream& out, std::string_view heading, const Json& rows, std::string_view group,
                 std::vector<std::string> columns, const std::vector<std::string>& more = {}) {
  Json chosen = Json::array();
  for (const Json& row : rows) {
    if (row["group"] == std::string(group)) chosen.push_back(row);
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
  Json rows = paper_rows(backtest, "test", backtest.rows);
  const Json incremental = paper_rows(backtest, "incremental", backtest.incremental);
  const Json stability = paper_rows(backtest, "stability", backtest.stability);
  if (format != Format::kTable) {
    rows.insert(rows.end(), incremental.begin(), incremental.end());
    rows.insert(rows.end(), stability.begin(), stability.end());
    write_rows(out, format, keys_of(rows[0]), rows);
    return;
  }
  out << describe_backtest(backtest) << '\n';
  write_group(out, "All pairs", rows, "all", {"model"}, {"prior", "labeled_share"});
  write_group(out, "Pairs of known terms", rows, "known", {"model"});
  write_group(out, "Pairs with a new term, which is known by its description alone", rows, "new", {"model"},
              {"new_term_auc"});
  write_group(out, "Window by window", incremental, "all", {"until", "model"});
  write_group(out, "Stability of training", stability, "all", {"model", "learning_rate", "epoch"});
}

}  // namespace forelink::cli
