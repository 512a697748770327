#include <fmt/format.h>

#include "base/text.h"
#include "forelink/report.h"
#include "report/chart.h"
#include "report/html.h"

namespace forelink {
namespace {

std::string with_interval(double value, Interval interval) {
  return fmt::format("{:.3f} ({:.3f}\u2013{:.3f})", value, interval.low, interval.high);
}

void add_rows(Page& page, const std::vector<BacktestRow>& rows, const BacktestWindow* window) {
  TextTable table{{"Model", "Top 100", "Top 1,000", "Top 10,000", "Strong links in it", "Each term's top 10",
                   "A rare term's", "A new term's", "Average precision", "AUC"}};
  for (const BacktestRow& row : rows) {
    auto& cells = table.emplace_back(1, row.model);
    for (std::size_t k = 0; k < kBacktestDepths.size(); ++k)
      cells.push_back(with_interval(row.precision[k], row.intervals[k]));
    cells.insert(cells.end(),
                 {decimals(row.strong_precision.back()), with_interval(row.term_precision, row.term_interval),
                  decimals(row.rare_term_precision), decimals(row.new_term_precision),
                  decimals(row.average_precision), decimals(row.auc)});
  }
  page.table(table);
  for (const BacktestRow& row : rows) {
    if (row.expected_precision) page.paragraph(describe_verdict(row, window));
  }
}

void add_charts(Page& page, const BacktestWindow& window) {
  Chart precision{"Precision by depth", {"Top of the list", true}, {"Share that came true", false, {}, {0}}};
  Chart calibration{"Calibration", {"Mean probability", true}, {"Share that came true", true}};
  calibration.diagonal = true;
  for (const BacktestRow& row : window.rows) {
    for (std::size_t k = 0; k < kBacktestDepths.size(); ++k)
      precision.add(row.model, {static_cast<double>(kBacktestDepths[k]), row.precision[k]});
    for (const CalibrationBin& bin : row.calibration) {
      const auto pairs = static_cast<double>(bin.pairs);
      if (bin.linked == 0) continue;
      calibration.add(row.model,
                      {bin.expected / pairs, static_cast<double>(bin.linked) / pairs,
                       fmt::format("{:.0f} expected, {} linked", bin.expected, grouped(bin.linked))});
    }
  }
  page.figure({draw(precision), draw(calibration)},
              "A model whose probabilities are right lies on the dashed line. Ranges of probability in which "
              "no pair was linked are left out.");
}

void add_groups(Page& page, const BacktestRow& row) {
  page.heading("Where " + row.model + " did well");
  for (const bool of_pairs : {true, false}) {
    TextTable table{{of_pairs ? "The top 10,000, by the less studied term and by kinds"
                              : "Each term's top 10, by the term",
                     of_pairs ? "Pairs" : "Terms", "Share that came true"}};
    for (const BacktestGroup& group : row.groups) {
      if ((group.measure == "p@10000") == of_pairs)
        table.push_back({group.name, grouped(group.size), with_interval(group.precision, group.interval)});
    }
    page.table(table);
  }
}

void add_history(Page& page, const Backtest& backtest) {
  Chart chart{"Precision at 10,000 by cut-off", {"Cut-off"}, {"Share that came true", false, {}, {0}}};
  const auto windows = backtest.windows();
  for (std::size_t k = 0; k < windows.size(); ++k) {
    const auto place = static_cast<double>(k);
    if (k % ((windows.size() / 7) + 1) == 0)
      chart.x.ticks.emplace_back(place, format_cutoff(windows[k]->until));
    for (const BacktestRow& row : windows[k]->rows) chart.add(row.model, {place, row.precision.back()});
  }
  page.heading("The mean over " + counted(windows.size(), "cut-off"));
  add_rows(page, backtest.means, nullptr);
  page.figure({draw(chart)}, "Each model was trained afresh for each cut-off.");
  for (const BacktestWindow& window : backtest.earlier) {
    page.heading(describe_window(window.until, window.horizon));
    page.paragraph(describe_backtest(window));
    add_rows(page, window.rows, &window);
  }
}

}  // namespace

std::string describe_backtest(const BacktestWindow& backtest) {
  const bool is_typed = !backtest.relation.empty();
  return (backtest.field ? describe_field(*backtest.field) + " " : "") +
         fmt::format("Up to {}, {} left {} {}; {} of those ({}) {} in {}.", format_cutoff(backtest.until),
                     counted(backtest.terms, "term"), counted(backtest.candidates, "pair"),
                     is_typed ? "without a statement of '" + backtest.relation + "'" : "unlinked",
                     grouped(backtest.new_links), percent(backtest.new_links, backtest.candidates),
                     is_typed ? "had one" : "were linked", describe_window(backtest.until, backtest.horizon));
}

std::string describe_verdict(const BacktestRow& row, const BacktestWindow* window) {
  std::string text = fmt::format(
      "Of {}'s top 10,000, {:.3f} came true (95% interval {:.3f} to {:.3f}): {:+.3f} on the best untrained "
      "score ({:+.3f} to {:+.3f}). It expected {:.3f}",
      row.model, row.precision.back(), row.intervals.back().low, row.intervals.back().high, row.lead,
      row.lead_interval.low, row.lead_interval.high, row.expected_precision.value_or(0));
  if (window != nullptr && row.expected_papers)
    text += fmt::format(", from {}; {} came",
                        window->relation.empty()
                            ? counted(*row.expected_papers, "paper") + " with two terms or more"
                            : counted(*row.expected_papers, "statement"),
                        grouped(window->papers));
  return text + ".";
}

std::string html_report(const Backtest& backtest) {
  Page page("Backtest on " + describe_window(backtest.until, backtest.horizon));
  page.paragraph(
      describe_backtest(backtest) +
      fmt::format(" Each model ranked all of those pairs. A link is {}; a strong one has {} papers or more, "
                  "and a rare term {} or fewer. A new term was first "
                  "linked in the window, and is known by its description alone. In brackets are 95% "
                  "intervals.",
                  backtest.relation.empty() ? "a co-mention, whether as cure, as harm or in passing"
                                            : "a first statement of the relation",
                  kStrongLinkPapers, kRareTermPapers));
  if (backtest.has_trials) page.paragraph(std::string(kTrialsCaveat));
  if (backtest.likely_record) page.paragraph(describe_likely_record(*backtest.likely_record));
  add_rows(page, backtest.rows, &backtest);
  add_charts(page, backtest);
  add_groups(page, backtest.rows[0]);
  if (!backtest.means.empty()) add_history(page, backtest);
  return page.html();
}

}  // namespace forelink
