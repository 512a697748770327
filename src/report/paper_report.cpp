#include <fmt/format.h>

#include "base/text.h"
#include "forelink/report.h"
#include "report/chart.h"
#include "report/html.h"

namespace forelink {
namespace {

std::string describe_group(const PaperMetrics& metrics) {
  return fmt::format("{}, of which {} ({}) were linked", counted(metrics.pairs, "pair"),
                     grouped(metrics.positives), percent(metrics.positives, metrics.pairs));
}

void add_group(Page& page, const PaperBacktest& backtest, std::size_t group) {
  constexpr std::array kHeadings{"All pairs", "Pairs of known terms", "Pairs with a new term"};
  page.heading(kHeadings[group]);
  if (!backtest.rows[0].groups[group]) {
    page.paragraph("The test has too few such pairs to measure.");
    return;
  }
  page.paragraph(describe_group(*backtest.rows[0].groups[group]) + ".");
  TextTable table{{"Model", "F1-S", "F1-M", "F1-P", "LRAP", "AUC"}};
  if (group == 0) table[0].insert(table[0].end(), {"Prior", "Labeled in training"});
  if (group == 2) table[0].emplace_back("Mean AUC of a new term");
  for (const PaperRow& row : backtest.rows) {
    const PaperMetrics& metrics = *row.groups[group];
    auto& cells = table.emplace_back(1, row.model);
    for (const double value : {metrics.f1_s, metrics.f1_m, metrics.f1_p, metrics.lrap, metrics.auc})
      cells.push_back(decimals(value));
    if (group == 0) cells.insert(cells.end(), {decimals(row.prior), decimals(row.labeled_share)});
    if (group == 2) cells.push_back(decimals(row.new_term_auc));
  }
  page.table(table);
}

void add_incremental(Page& page, const PaperBacktest& backtest) {
  page.heading("Window by window");
  if (backtest.incremental.empty()) {
    page.paragraph("The test was not repeated on earlier windows, as it is in the paper's figure 3.");
    return;
  }
  Chart chart{"F1-P in each test window", {"Last date of the test window"}, {"F1-P", false, {}, {1}}};
  for (const PaperRow& row : backtest.incremental) {
    chart.add(row.model, {static_cast<double>(row.until), row.groups[0]->f1_p});
    if (chart.x.ticks.empty() || chart.x.ticks.back().first != row.until)
      chart.x.ticks.emplace_back(row.until, format_cutoff(row.until + backtest.horizon.months));
  }
  page.figure({draw(chart)},
              "Each model is trained afresh on the papers before each window. The share of positives differs "
              "between windows, and F1-P with it.");
}

void add_stability(Page& page, const PaperBacktest& backtest) {
  page.heading("Stability of training");
  if (backtest.stability.empty()) {
    page.paragraph("The risks were not tested after each epoch, as they are in the paper's figure 2.");
    return;
  }
  std::vector<Chart> charts;
  std::vector<double> all;
  for (const PaperRow& row : backtest.stability) {
    if (charts.empty() || charts.back().title != row.model)
      charts.push_back({row.model, {"Epoch"}, {"F1-S"}});
    const auto epoch = static_cast<double>(*row.epoch);
    charts.back().add(fmt::format("rate {}", *row.learning_rate),
                      {epoch, all.emplace_back(row.groups[0]->f1_s)});
    if (auto& ticks = charts.back().x.ticks; ticks.size() < *row.epoch)
      ticks.emplace_back(epoch, std::to_string(*row.epoch));
  }
  std::vector<std::string> drawings;
  for (Chart& chart : charts) {
    chart.y.spans = all;
    drawings.push_back(draw(chart));
  }
  page.figure(drawings,
              "These are test figures, so choose no setting by them, but on an earlier window. A line ends "
              "where its training diverged.");
}

void add_map(Page& page, const PaperBacktest& backtest) {
  if (backtest.map.empty()) return;
  Chart chart{"t-SNE of " + counted(backtest.map.size(), "test pair"),
              {},
              {},
              {{"not linked, predicted no", {}, "#d55e00"},
               {"not linked, predicted yes", {}, "#009e73"},
               {"linked, predicted no", {}, "#999999"},
               {"linked, predicted yes", {}, "#0072b2"}},
              true};
  for (const MappedPair& pair : backtest.map) {
    chart.series[(pair.linked ? 2 : 0) + (pair.predicted ? 1 : 0)].points.push_back(
        {pair.x, pair.y, pair.term_a + " ~ " + pair.term_b});
  }
  page.heading("TRP's pair embeddings");
  page.figure({draw(chart)},
              "As in the paper's figure 4. The green pairs are hypotheses: they look like links, and no "
              "paper has linked them. Point at a dot for its terms.");
}

}  // namespace

std::string describe_backtest(const PaperBacktest& backtest) {
  return fmt::format(
      "Trained up to {}, with {} known and {} new in {}. The test has {}: far more than among all unlinked "
      "pairs, so read each figure beside always_yes.",
      format_cutoff(backtest.until), counted(backtest.known_terms, "term"), grouped(backtest.new_terms),
      describe_window(backtest.until, backtest.horizon), describe_group(*backtest.rows[0].groups[0]));
}

std::string html_report(const PaperBacktest& backtest) {
  Page page("Backtest on " + describe_window(backtest.until, backtest.horizon) +
            ", by the TRP paper's protocol");
  page.paragraph(describe_backtest(backtest));
  page.paragraph(
      "F1-S is the F1 of the linked pairs, and F1-M the mean F1 of both classes. F1-P is recall squared over "
      "the share predicted positive. LRAP is average precision. A link is a co-mention, whether as cure, as "
      "harm or in passing.");
  for (std::size_t group = 0; group < kPairGroups.size(); ++group) add_group(page, backtest, group);
  add_incremental(page, backtest);
  add_stability(page, backtest);
  add_map(page, backtest);
  return page.html();
}

}  // namespace forelink
