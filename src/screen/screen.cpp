#include "forelink/screen.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "forelink/error.h"
#include "options/read.h"
#include "pu/shares.h"
#include "pu/stopping.h"
#include "screen/decisions.h"

namespace forelink {
namespace {

void check_options(const ScreenOptions& options) {
  if (options.positives.empty() || options.unlabeled.empty())
    throw UsageError("screen needs --positives and --unlabeled.");
  if (options.many_labels && !options.decisions.empty())
    throw UsageError("--decisions are on one label. Leave out --labels.");
  Arguments arguments;
  arguments.screen = options;
  check_ranges(kScreen, kScreening, arguments);
  check_estimator(options.estimator);
}

/// Returns each label's known positives. A label with fewer positives than folds is skipped.
std::map<std::string, std::set<std::size_t>> find_labels(const Context& context, const ScreenInput& input,
                                                         const ScreenOptions& options) {
  std::map<std::string, std::set<std::size_t>> labels;
  for (std::size_t row = 0; row < input.papers.size(); ++row) {
    if (input.standings[row] != Standing::kPositive) continue;
    for (const auto& name : options.many_labels ? input.papers[row].terms : std::vector<std::string>(1))
      labels[name].insert(row);
  }
  const std::string files = name_files(options.positives);
  if (labels.empty())
    throw Error(fmt::format("no paper of {} has a label. Name their column with --label-column.", files));
  std::size_t most = 0;
  for (const auto& [name, rows] : labels) most = std::max(most, rows.size());
  if (most < options.folds) {
    throw Error(fmt::format("{} has {}{}, too few for {} folds. Add positives{}.", files,
                            counted(most, "positive"), options.many_labels ? " of its commonest label" : "",
                            options.folds, most >= 2 ? fmt::format(", or use --folds {}", most) : ""));
  }
  const std::size_t skipped =
      std::erase_if(labels, [&](const auto& label) { return label.second.size() < options.folds; });
  if (skipped > 0)
    context.warn(fmt::format("skipped {} with fewer than {} positives, which is one for each fold.",
                             counted(skipped, "label"), options.folds));
  return labels;
}

void check_features(const Context& context, const ScreenInput& input) {
  const SparsityPattern& pattern = input.features.matrix.pattern;
  std::size_t blank = 0;
  for (std::size_t row = 0; row < pattern.rows(); ++row) blank += pattern.row(row).empty() ? 1 : 0;
  if (blank == pattern.rows()) {
    throw Error(
        "the papers have no word or feature by which to tell them apart. Name their text with --title-column "
        "and --abstract-column.");
  }
  if (blank > 0)
    context.warn(fmt::format("no word is shared by another paper in {}, whose probability says little.",
                             counted(blank, "paper")));
}

void warn_of_doubts(const Context& context, const Screening& screening) {
  constexpr double kLeastAuc = 0.65;
  const auto weak = std::ranges::count_if(screening.labels,
                                          [](const LabelSummary& label) { return label.auc < kLeastAuc; });
  const auto disputed = std::ranges::count(screening.labels, true, &LabelSummary::estimators_disagree);
  const auto scope = [&](std::ptrdiff_t count) {
    return screening.labels.size() > 1
               ? fmt::format("for {} of {}, ", count, counted(screening.labels.size(), "label"))
               : "";
  };
  if (weak > 0) {
    context.warn(scope(weak) +
                 "the positives can hardly be told from the pile. Either most of it is relevant or its text "
                 "does not show which is, so trust neither the order nor the count.");
  }
  if (disputed == 0) return;
  std::vector<std::string> shares;
  for (const auto& [name, share] : screening.labels[0].estimates)
    shares.push_back(name + " " + percent(share));
  context.warn(
      fmt::format("{}the estimators disagree widely on the pile's share of positives{}, so the count and the "
                  "probabilities are rough. The order does not depend on them.",
                  scope(disputed), screening.labels.size() > 1 ? "" : " (" + join(shares, ", ") + ")"));
}

/// A known positive that lacks a label has been read by a curator, so for that label it is a negative.
void screen_labels(const Context& context, const ScreenInput& input, const ScreenOptions& options,
                   Screening& screening) {
  const auto labels = find_labels(context, input, options);
  Progress progress(context, "Screening", labels.size());
  std::vector<std::vector<ScreenedPaper>> best(input.papers.size());
  const auto keep = [&](ScreenedPaper row) {
    auto& own = best[row.paper];
    const auto place =
        std::ranges::upper_bound(own, row.probability, std::greater(), &ScreenedPaper::probability);
    own.insert(place, std::move(row));
    if (own.size() > options.labels_per_paper) own.pop_back();
  };
  for (const auto& [name, members] : labels) {
    auto standings = input.standings;
    std::ranges::replace(standings, Standing::kPositive, Standing::kNegative);
    for (const std::size_t row : members) standings[row] = Standing::kPositive;
    LabelScreen result = screen_label(context, input.features, standings, options);
    for (ScreenedPaper& row : result.rows) {
      row.label = screening.labels.size();
      keep(std::move(row));
    }
    screening.labels.emplace_back(std::move(result.summary)).name = name;
    progress.advance();
  }
  for (std::size_t row = 0; row < best.size(); ++row) {
    if (input.standings[row] == Standing::kPositive || input.standings[row] == Standing::kNegative) continue;
    for (std::size_t k = 0; k < best[row].size(); ++k) {
      ScreenedPaper& kept = screening.rows.emplace_back(std::move(best[row][k]));
      kept.paper = screening.pile.size();
      kept.label_rank = k + 1;
    }
    screening.pile.push_back(input.papers[row]);
  }
  std::ranges::stable_sort(screening.rows, {}, [](const ScreenedPaper& row) {
    return std::pair(-row.probability, row.expected_recall);
  });
}

}  // namespace

Screening screen(const Context& context, const ScreenOptions& options) {
  check_options(options);
  ScreenInput input(context, options);
  for (const auto& [reason, count] : input.left_out)
    context.warn(fmt::format("left out {} ({}).", counted(count, "record"), reason));
  check_features(context, input);
  const auto decisions = apply_decisions(context, options.decisions, input);
  const auto count = [&](Standing standing) {
    return static_cast<std::size_t>(std::ranges::count(input.standings, standing));
  };

  Screening screening;
  screening.estimator = options.estimator;
  screening.undecided = count(Standing::kUndecided);
  screening.negatives = count(Standing::kNegative);
  screening.left_out = input.left_out;
  screen_labels(context, input, options, screening);
  warn_of_doubts(context, screening);
  if (!options.decisions.empty()) {
    const double p =
        stopping_p_value(decisions, count(Standing::kPositive), screening.undecided, options.recall);
    screening.stopping = {
        decisions.size(),          count(Standing::kIncluded), options.recall, options.confidence, p,
        p < 1 - options.confidence};
  }
  return screening;
}

}  // namespace forelink
