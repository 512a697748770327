#include <fmt/format.h>

#include "output/results.h"

namespace forelink {
namespace {

Fields bin_fields(const CalibrationBin& bin) {
  return {{"from", bin.from},
          {"to", bin.to},
          {"pairs", bin.pairs},
          {"expected", bin.expected},
          {"linked", bin.linked}};
}

Fields group_fields(const BacktestGroup& group) {
  return {{"measure", group.measure},   {"split", group.split},         {"group", group.name},
          {"size", group.size},         {"precision", group.precision}, {"low", group.interval.low},
          {"high", group.interval.high}};
}

/// `window` is null for a mean.
Fields backtest_fields(const BacktestRow& row, const BacktestWindow* window, const Backtest& backtest) {
  const auto of_window = [&](auto member) {
    return window != nullptr ? std::optional(window->*member) : std::nullopt;
  };
  const auto depth = [](std::size_t k) { return fmt::format("p@{}", kBacktestDepths[k]); };
  Fields fields{{"model", row.model}};
  for (std::size_t k = 0; k < kBacktestDepths.size(); ++k) fields.update({{depth(k), row.precision[k]}});
  fields.update({{"term_p@10", row.term_precision},
                 {"average_precision", row.average_precision},
                 {"auc", row.auc},
                 {"expected_p@10000", row.expected_precision},
                 {"until", window != nullptr ? format_cutoff(window->until) : "mean"},
                 {"horizon", format_span(backtest.horizon)},
                 {"terms", of_window(&BacktestWindow::terms)},
                 {"candidates", of_window(&BacktestWindow::candidates)},
                 {"new_links", of_window(&BacktestWindow::new_links)},
                 {"window_papers", of_window(&BacktestWindow::papers)},
                 {"expected_papers", row.expected_papers},
                 {"rare_term_p@10", row.rare_term_precision}});
  for (std::size_t k = 0; k < kBacktestDepths.size(); ++k)
    fields.update({{"strong_" + depth(k), row.strong_precision[k]}});
  fields.update({{"lead", row.lead}});
  const auto add_interval = [&](const std::string& name, Interval interval) {
    fields.update({{name + "_low", interval.low}, {name + "_high", interval.high}});
  };
  for (std::size_t k = 0; k < kBacktestDepths.size(); ++k) add_interval(depth(k), row.intervals[k]);
  add_interval("term_p@10", row.term_interval);
  add_interval("lead", row.lead_interval);
  const auto likely = window != nullptr ? window->likely_record : std::nullopt;
  const auto share_of = [&](std::size_t LikelyRecord::* right) {
    return likely ? std::optional(static_cast<double>((*likely).*right) / static_cast<double>(likely->pairs))
                  : std::nullopt;
  };
  return fields.update({{"new_term_p@10", row.new_term_precision},
                        {"new_terms", of_window(&BacktestWindow::new_terms)},
                        {"relation", null_if_empty(backtest.relation)},
                        {"likely_as_right", share_of(&LikelyRecord::right)},
                        {"commonest_right", share_of(&LikelyRecord::commonest_right)},
                        {"calibration", rows_of(row.calibration, bin_fields)},
                        {"groups", rows_of(row.groups, group_fields)}});
}

Fields paper_test_fields(const PaperRow& row, std::size_t group, Span horizon, std::string_view section) {
  const PaperMetrics metrics = row.groups[group].value_or(PaperMetrics{.pairs = 1});
  return {{"model", row.model},
          {"group", kPairGroups[group]},
          {"f1_s", metrics.f1_s},
          {"f1_m", metrics.f1_m},
          {"f1_p", metrics.f1_p},
          {"lrap", metrics.lrap},
          {"auc", metrics.auc},
          {"new_term_auc", group == 2 ? row.new_term_auc : std::nullopt},
          {"base_rate", static_cast<double>(metrics.positives) / static_cast<double>(metrics.pairs)},
          {"pairs", metrics.pairs},
          {"positives", metrics.positives},
          {"prior", row.prior},
          {"labeled_share", row.labeled_share},
          {"learning_rate", row.learning_rate},
          {"epoch", row.epoch},
          {"until", format_cutoff(row.until)},
          {"horizon", format_span(horizon)},
          {"section", section}};
}

}  // namespace

Rows paper_backtest_rows(const PaperBacktest& backtest) {
  Rows all{paper_test_fields({}, 0, {}, "")};
  for (const auto& [section, rows] : {std::pair("test", &backtest.rows),
                                      {"incremental", &backtest.incremental},
                                      {"stability", &backtest.stability}}) {
    for (std::size_t group = 0; group < kPairGroups.size(); ++group) {
      for (const PaperRow& row : *rows) {
        if (row.groups[group])
          all.json.emplace_back(paper_test_fields(row, group, backtest.horizon, section));
      }
    }
  }
  return all;
}

Rows backtest_rows(const Backtest& backtest) {
  Rows rows{backtest_fields({}, nullptr, backtest)};
  for (const BacktestWindow* window : backtest.windows()) {
    for (const BacktestRow& row : window->rows)
      rows.json.emplace_back(backtest_fields(row, window, backtest));
  }
  for (const BacktestRow& row : backtest.means)
    rows.json.emplace_back(backtest_fields(row, nullptr, backtest));
  return rows;
}

}  // namespace forelink
