#include <fmt/format.h>

#include "base/text.h"
#include "forelink/report.h"
#include "report/chart.h"
#include "report/html.h"

namespace forelink {

std::string describe_backtest(const Backtest& backtest) {
  return fmt::format(
      "Up to {}, {} left {} unlinked; {} of those ({}) were linked in {}.", format_cutoff(backtest.until),
      counted(backtest.terms, "term"), counted(backtest.candidates, "pair"), grouped(backtest.new_links),
      percent(static_cast<double>(backtest.new_links) / static_cast<double>(backtest.candidates)),
      describe_window(backtest.until, backtest.horizon));
}

std::string html_report(const Backtest& backtest) {
  std::vector<std::vector<std::string>> table{
      {"Model", "Top 100", "Top 1,000", "Top 10,000", "Each term's top 10", "Average precision", "AUC"}};
  Chart precision{"Precision by depth", {"Top of the list", true}, {"Share that came true", false, {}, {0}}};
  Chart calibration{"Calibration", {"Mean probability", true}, {"Share that came true", true}};
  calibration.diagonal = true;
  for (const BacktestRow& row : backtest.rows) {
    auto& cells = table.emplace_back(1, row.model);
    for (std::size_t k = 0; k < kBacktestDepths.size(); ++k) {
      cells.push_back(fmt::format("{:.3f}", row.precision[k]));
      precision.named(row.model).points.push_back(
          {static_cast<double>(kBacktestDepths[k]), row.precision[k]});
    }
    for (const double value : {row.term_precision, row.average_precision, row.auc})
      cells.push_back(fmt::format("{:.3f}", value));
    for (const CalibrationBin& bin : row.calibration) {
      const auto pairs = static_cast<double>(bin.pairs);
      if (bin.linked == 0) continue;
      calibration.named(row.model).points.push_back(
          {bin.expected / pairs, static_cast<double>(bin.linked) / pairs,
           fmt::format("{:.0f} expected, {} linked", bin.expected, grouped(bin.linked))});
    }
  }
  Page page("Backtest on " + describe_window(backtest.until, backtest.horizon));
  page.paragraph(describe_backtest(backtest) +
                 " Each model ranked all of those pairs. A link is a co-mention, whether as cure, as harm or "
                 "in passing.");
  page.table(table);
  page.figure({draw(precision), draw(calibration)},
              "A model whose probabilities are right lies on the dashed line. Ranges of probability in which "
              "no pair was linked are left out.");
  return page.html();
}

}  // namespace forelink
