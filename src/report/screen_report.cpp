#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/message.h"
#include "base/text.h"
#include "forelink/report.h"
#include "options/wording.h"
#include "report/chart.h"
#include "report/html.h"
#include "report/prisma.h"

namespace forelink {
namespace {

constexpr std::size_t kLabelsDrawn = 12;
constexpr std::size_t kPapersListed = 20;

std::string whole(double count) {
  return grouped(static_cast<std::uint64_t>(std::llround(count)));
}

std::string draw_recall(const Screening& screening) {
  Chart chart{"Expected recall",
              {"Papers screened, from the top"},
              {"Share of remaining positives", false, {}, {0, 1}},
              {{"this ranking", {{0, 0}}}, {"random order", {{0, 0}}}}};
  const std::size_t rows = screening.rows.size();
  constexpr std::size_t kPoints = 30;
  for (std::size_t k = 1; k <= kPoints && rows > 0; ++k) {
    const std::size_t depth = std::max<std::size_t>(1, rows * k * k / kPoints / kPoints);
    chart.series[0].points.push_back({static_cast<double>(depth), screening.rows[depth - 1].expected_recall});
  }
  chart.series[1].points.push_back({static_cast<double>(rows), 1});
  return draw(chart);
}

std::string draw_finds(const Screening& screening) {
  Chart chart{
      "Relevant papers found", {"Papers screened"}, {"Included", false, {}, {0}}, {{"found", {{0, 0}}}}};
  const std::size_t screened = screening.screened.size();
  const std::size_t step = (screened / 40) + 1;
  double found = 0;
  for (std::size_t k = 1; k <= screened; ++k) {
    found += screening.entries[screening.screened[k - 1]].verdict == ScreenVerdict::kInclude ? 1 : 0;
    if (k % step == 0 || k == screened) chart.series[0].points.push_back({static_cast<double>(k), found});
  }
  return draw(chart);
}

void add_review(Page& page, const Screening& screening) {
  page.heading("The review so far");
  page.figure({draw_finds(screening)}, "In the order of screening.");
  page.figure({prisma_diagram(screening.prisma)},
              "PRISMA 2020 flow diagram. The counts of the full-text stage are yours to fill in.");
  if (screening.prisma.conflicts == 0) return;
  page.heading("Conflicts");
  TextTable table{{"Paper", "Included by", "Excluded by"}};
  for (const std::size_t paper : screening.screened) {
    if (screening.entries[paper].verdict != ScreenVerdict::kConflict) continue;
    std::array<std::vector<std::string>, 2> sides;
    for (const ScreenDecision& each : screening.entries[paper].decisions)
      sides[each.includes ? 0 : 1].push_back(each.reviewer);
    table.push_back({screening.pile[paper].id + " " + screening.pile[paper].title, join(sides[0], ", "),
                     join(sides[1], ", ")});
  }
  page.table(table);
}

void add_calibration(Page& page, const LabelSummary& label) {
  if (label.calibration.empty()) return;
  Chart reliability{"Calibration",
                    {"Predicted share of known positives", false, {}, {0}},
                    {"Observed share", false, {}, {0}}};
  reliability.diagonal = true;
  Chart plateau{
      "How many positives are known", {"Held-out score"}, {"Share of known positives", false, {}, {0}}};
  for (const ScoreBin& bin : label.calibration) {
    reliability.add("labeling model", {bin.labeling_model, bin.labeled_share});
    reliability.add("plain Elkan-Noto", {bin.plain_model, bin.labeled_share});
    plateau.add("labeling model", {bin.score, bin.labeling_model});
    plateau.add("plain Elkan-Noto", {bin.score, bin.plain_model});
    plateau.add("observed", {bin.score, bin.labeled_share, counted(bin.papers, "paper")});
  }
  for (const ScoreBin* end : {&label.calibration.front(), &label.calibration.back()}) {
    plateau.add("c by e1", {end->score, label.plain_label_frequency});
    plateau.add("c as used", {end->score, label.label_frequency});
  }
  page.heading(label.name.empty() ? "Calibration" : "Calibration of " + label.name);
  page.figure(
      {draw(reliability), draw(plateau)},
      fmt::format(
          "Only being known can be observed, so that is what is plotted. If the positives were known at "
          "random, the observed share could not rise above c, the share of them that are known. Elkan and "
          "Noto's e1 puts c at {}; the estimate used is {}. Observed points above the e1 line show that "
          "their classifier underestimates the typical known positive, and so overcounts what remains.",
          percent(label.plain_label_frequency), percent(label.label_frequency)));
}

}  // namespace

std::vector<std::string> describe_screening(const Screening& screening, Wording wording) {
  std::vector<std::string> lines;
  if (const LabelSummary& label = screening.labels[0]; label.name.empty()) {
    lines.push_back(
        fmt::format("Ranked {} by {}. About {} of them ({}) are positives too; the 95% interval is {} to {}.",
                    counted(screening.undecided, "paper"), counted(label.positives, "known positive"),
                    whole(label.remaining), percent(label.positive_share), whole(label.remaining_low),
                    whole(label.remaining_high)));
  } else {
    lines.push_back(fmt::format("Ranked {} for {}.", counted(screening.undecided, "paper"),
                                counted(screening.labels.size(), "label")));
  }
  lines.emplace_back(
      screening.stopping
          ? "The count is an estimate from the decisions so far, and no rule for stopping a review."
          : "Counts and expected recall take the known positives for a random sample of all, so they are no "
            "rule "
            "for stopping a review.");
  for (const ReviewerAgreement& pair : screening.agreement) {
    lines.push_back(fmt::format("{} and {} agreed on {} of {}; Cohen's kappa is {}.", pair.first, pair.second,
                                grouped(pair.agreed), counted(pair.papers, "paper"),
                                pair.kappa ? fmt::format("{:.2f}", *pair.kappa) : "undefined"));
  }
  if (const auto& test = screening.stopping) {
    lines.push_back(fmt::format(
        "Stopping test, after {} with {} included: p = {:.3f}. {} of at least {} at {} confidence.",
        counted(test->screened, "decision"), grouped(test->included), test->p_value,
        test->may_stop ? "You may stop, with a recall" : "Go on: it does not yet show a recall",
        percent(test->recall), percent(test->confidence)));
    if (!test->withheld.empty()) lines.back() += " " + test->withheld;
  } else if (screening.labels[0].name.empty()) {
    lines.back() += message(" For that, use <decisions>.").text(wording);
  }
  return lines;
}

std::string html_report(const Screening& screening) {
  const bool many = !screening.labels[0].name.empty();
  Page page("Screening");
  for (const auto& line : describe_screening(screening, as_words)) page.paragraph(line);
  if (!many) page.figure({draw_recall(screening)}, "By the papers' probabilities.");
  if (screening.stopping) add_review(page, screening);

  page.heading("The share of positives in the pile, by each estimator");
  TextTable shares{{"Label", "Known", "Remaining"}};
  for (const auto& [name, share] : screening.labels[0].estimates) shares[0].push_back(name);
  for (const LabelSummary& label : screening.labels) {
    auto& cells = shares.emplace_back(
        std::vector{many ? label.name : "relevant", grouped(label.positives),
                    fmt::format("{} ({} to {})", whole(label.remaining), whole(label.remaining_low),
                                whole(label.remaining_high))});
    for (const auto& [name, share] : label.estimates) cells.push_back(percent(share));
  }
  page.table(shares);
  if (std::ranges::any_of(screening.labels, &LabelSummary::estimators_disagree))
    page.paragraph("The estimators disagree widely, so the counts are rough.");
  for (const LabelSummary& label :
       std::span(screening.labels).first(std::min(screening.labels.size(), kLabelsDrawn)))
    add_calibration(page, label);
  if (screening.labels.size() > kLabelsDrawn)
    page.paragraph("The summary file has the figures of the other labels.");

  page.heading("The top of the list");
  TextTable top{{"Paper", "Words that raised its score", "Probability"}};
  for (const ScreenedPaper& row :
       std::span(screening.rows).first(std::min(screening.rows.size(), kPapersListed))) {
    const PaperRecord& paper = screening.pile[row.paper];
    top.push_back({(many ? screening.labels[row.label].name + ": " : "") + paper.id + " " + paper.title,
                   join(row.words, ", "), decimals(row.probability)});
  }
  page.table(top);
  return page.html();
}

}  // namespace forelink
