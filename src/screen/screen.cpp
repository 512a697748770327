#include "forelink/screen.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "options/read.h"
#include "pu/shares.h"
#include "screen/label_screen.h"
#include "screen/learner.h"
#include "screen/many_labels.h"
#include "screen/screening.h"
#include "screen/stopping_verdict.h"

namespace forelink {
namespace {

void check_options(const ScreenOptions& options) {
  if (options.positives.empty() || options.unlabeled.empty())
    throw UsageError(message("screen needs <positives> and <unlabeled>."));
  if (options.many_labels && !options.decisions.empty())
    throw UsageError(message("<decisions> are on one label. Leave out <labels>."));
  Arguments arguments;
  arguments.screen = options;
  check_ranges(kScreen, kScreening, arguments);
  check_estimator(options.estimator);
}

/// Returns each label's known positives. A label with fewer positives than folds is skipped.
LabelMembers find_labels(const Context& context, const ScreenInput& input, const ScreenOptions& options) {
  LabelMembers labels;
  for (std::size_t row = 0; row < input.papers.size(); ++row) {
    if (input.standings[row] != Standing::kPositive) continue;
    for (const auto& name : options.many_labels ? input.papers[row].terms : std::vector<std::string>(1)) {
      auto& members = labels[name];
      if (members.empty() || members.back() != row) members.push_back(row);
    }
  }
  const std::string files = name_files(options.positives);
  if (labels.empty())
    throw Error(message("no paper of {} has a label. Name their column with <label-column>.", files));
  std::size_t most = 0;
  for (const auto& [name, rows] : labels) most = std::max(most, rows.size());
  if (most < options.folds) {
    throw Error(message("{} has {}{}, too few for {} folds. Add positives{}.", files,
                        counted(most, "positive"), options.many_labels ? " of its commonest label" : "",
                        options.folds, most >= 2 ? message(", or use <folds {}>", most) : ""));
  }
  const std::size_t skipped =
      std::erase_if(labels, [&](const auto& label) { return label.second.size() < options.folds; });
  if (skipped > 0)
    context.warn(message("skipped {} with fewer than {} positives, the number that <folds> sets.",
                         counted(skipped, "label"), options.folds));
  return labels;
}

void warn_of_weak_scores(const Context& context, const Screening& screening) {
  constexpr double kLeastAuc = 0.65;
  const auto weak = std::ranges::count_if(screening.labels,
                                          [](const LabelSummary& label) { return label.auc < kLeastAuc; });
  if (weak == 0) return;
  const std::size_t labels = screening.labels.size();
  context.warn((labels > 1 ? fmt::format("for {} of {}, ", weak, counted(labels, "label")) : "") +
               "the positives can hardly be told from the pile. Either most of it is relevant or its text "
               "does not show which is, so trust neither the order nor the count.");
}

LabelScreen screen_from_positives(const Context& context, const ScreenInput& input,
                                  const ScreenOptions& options) {
  find_labels(context, input, options);
  const Features features = input.is_svmlight
                                ? numeric_features(input.svmlight_values)
                                : text_features(context, input.papers, input.has_comparable_terms);
  check_features(context, features);
  Progress progress(context, "Screening", 1);
  LabelScreen result = screen_label(context, features, input.standings, options);
  progress.advance();
  if (result.summary.estimators_disagree) {
    std::vector<std::string> shares;
    for (const auto& [name, share] : result.summary.estimates) shares.push_back(name + " " + percent(share));
    context.warn(fmt::format(
        "the estimators disagree widely on the pile's share of positives ({}), so the count and the "
        "probabilities are rough. The order does not depend on them.",
        join(shares, ", ")));
  }
  return result;
}

LabelScreen screen_from_decisions(const Context& context, const ScreenInput& input, const Tally& tally,
                                  const ScreenOptions& options, StoppingTest& stopping) {
  Progress progress(context, "Screening", 1);
  const ReviewFeatures features(context, input);
  ReviewRanking ranking = rank_review(context, features, tally.standings, options);
  const StoppingVerdict verdict = judge_stopping(input, tally, ranking.chances, options);
  stopping = verdict.test;
  ranking.put_first(verdict.is_late);
  // The other estimators need known positives, so those that were screened too stay known to them.
  auto standings = tally.standings;
  for (const std::size_t row : tally.order) {
    if (input.standings[row] == Standing::kPositive) standings[row] = Standing::kPositive;
  }
  LabelScreen result =
      summarize_count(context, options, ranking.held_out, standings, ranking.order, ranking.count);
  parallel_blocks(context, result.rows.size(), 256, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (ScreenedPaper& each : std::span(result.rows).subspan(begin, end - begin))
      each.words = driving_words(features.own, ranking.model.weights, each.paper);
  });
  progress.advance();
  return result;
}

}  // namespace

ScreenInput read_screen_input(const Context& context, const ScreenOptions& options) {
  check_options(options);
  ScreenInput input(context, options);
  for (const auto& [reason, count] : input.left_out)
    context.warn(fmt::format("left out {} ({}).", counted(count, "record"), reason));
  return input;
}

void record_screening(const ScreenInput& input, const Tally& tally, const ScreenOptions& options,
                      Screening& screening) {
  screening.estimator = options.estimator;
  screening.reviewer = options.reviewer;
  screening.undecided = tally.prisma.not_screened;
  screening.negatives = tally.count(Standing::kNegative);
  screening.left_out = input.left_out;
  screening.duplicates = input.duplicates;
  screening.agreement = tally.agreement;
  screening.prisma = tally.prisma;
  std::vector<std::size_t> places(input.papers.size());
  for (std::size_t row = 0; row < places.size(); ++row) {
    if (!input.is_ranked[row] && !is_in_pile(tally.standings[row])) continue;
    places[row] = screening.pile.size();
    screening.pile.push_back(input.papers[row]);
    PileEntry& entry = screening.entries.emplace_back(input.entries[row]);
    entry.verdict = tally.verdict(row);
    entry.decisions = tally.votes[row];
  }
  for (const std::size_t row : tally.order) screening.screened.push_back(places[row]);
  for (ScreenedPaper& row : screening.rows) row.paper = places[row.paper];
}

Screening screen(const Context& context, const ScreenOptions& options) {
  const ScreenInput input = read_screen_input(context, options);
  const bool is_review = !options.decisions.empty();
  const Tally tally(input, is_review ? read_decisions(context, options.decisions, input, PaperIndex(input))
                                     : std::vector<LoggedDecision>());
  Screening screening;
  if (options.many_labels) {
    if (options.classifier != Classifier::kLogistic || options.em_rounds > 0)
      context.warn(
          message("all labels share one model, so <classifier> and <em> have no effect with <labels>."));
    screen_many_labels(context, input, find_labels(context, input, options), options, screening);
    if (tally.count(Standing::kUndecided) == tally.prisma.not_screened)
      context.note(
          message("To rank the known papers for their other labels too, add their file to <unlabeled>."));
  } else {
    LabelScreen result =
        is_review ? screen_from_decisions(context, input, tally, options, screening.stopping.emplace())
                  : screen_from_positives(context, input, options);
    screening.labels = {std::move(result.summary)};
    screening.rows = std::move(result.rows);
  }
  record_screening(input, tally, options, screening);
  if (tally.prisma.conflicts > 0) {
    context.warn(
        message("the reviewers disagree on {}. <list conflicts> shows them; a third decision settles each.",
                counted(tally.prisma.conflicts, "paper")));
  }
  // Once there are decisions, the few known positives no longer tell how good the order is.
  if (tally.order.empty()) warn_of_weak_scores(context, screening);
  return screening;
}

}  // namespace forelink
