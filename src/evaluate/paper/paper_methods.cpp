#include "evaluate/paper/paper_methods.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "forelink/error.h"
#include "models/trp/scorer.h"
#include "models/trp/trp.h"

namespace forelink {
namespace {

constexpr std::array kRisks{Risk::kPn, Risk::kNnpu, Risk::kUpu};
constexpr auto kWalk = "walk";
constexpr auto kDegreeProduct = "degree_product";
constexpr auto kAlwaysYes = "always_yes";

std::string trp_name(Risk risk) {
  return fmt::format("trp_{}", risk_name(risk));
}

/// A model's odds are over all candidates. Among the split's pairs they are higher by the inverse of the rate
/// at which unlinked pairs were sampled, so it says yes above the logarithm of that rate.
float log_sampling_rate(const SampledSplit& split) {
  double unlabeled = 1;
  for (std::size_t k = 0; k < split.pairs.size(); ++k) {
    if (!split.is_new(split.pairs[k].b)) unlabeled += 1 - split.labels[k];
  }
  return static_cast<float>(std::log(unlabeled / static_cast<double>(split.graph->candidate_count() + 1)));
}

/// Returns the names of the rows that are run when no model is named, in order.
std::vector<std::string> paper_table() {
  auto names = PuBaselines::names();
  std::ranges::transform(kRisks, std::back_inserter(names), trp_name);
  names.insert(names.end(), {kWalk, kDegreeProduct, kAlwaysYes});
  return names;
}

}  // namespace

std::vector<std::string> paper_rows(const std::vector<std::string>& models) {
  auto known = paper_table();
  if (models.empty()) return known;
  known.insert(known.begin(), "trp");
  auto wanted = models;
  wanted.insert(wanted.end(), {kDegreeProduct, kAlwaysYes});
  std::vector<std::string> rows;
  for (const auto& typed : wanted) {
    const std::string name = replace_all(fold_case(typed), "-", "_");
    if (std::ranges::count(known, name) == 0) {
      throw UsageError(
          fmt::format("the paper protocol has no model '{}'. Choose from: {}.", typed, join(known, ", ")));
    }
    if (std::ranges::count(rows, name) == 0) rows.push_back(name);
  }
  return rows;
}

bool is_trp_row(std::string_view name) {
  return name.starts_with("trp");
}

PaperMethods::PaperMethods(const Context& context, const SampledSplit& split, TrainRequest request,
                           std::vector<NodeEmbedding> embeddings)
    : context_(&context), split_(&split), request_(std::move(request)), embeddings_(std::move(embeddings)) {}

PaperRow PaperMethods::test(const std::string& name, const TrpVisitor& visit) {
  if (name == kWalk) return judge(name, *split_, walk());
  if (name == kDegreeProduct) return judge(name, *split_, degree_product());
  if (name == kAlwaysYes) return judge(name, *split_, {std::vector(split_->pairs.size(), 1.0F)});
  if (!is_trp_row(name)) {
    if (!baselines_) baselines_.emplace(*context_, *split_, request_, embeddings_);
    return baselines_->test(name);
  }
  TrainRequest request = name == "trp" ? request_ : as_in_paper(request_);
  for (const Risk risk : kRisks) {
    if (name == trp_name(risk)) request.trp.risk = risk;
  }
  return test_trp(name, train_trp(*context_, *split_->graph, request), visit);
}

PaperRow PaperMethods::test_trp(const std::string& name, const Trained& trained,
                                const TrpVisitor& visit) const {
  const auto scorer = make_trp_scorer(*context_, *split_->graph, request_.horizon, trained.matrices);
  InductiveScorer& trp = *scorer->inductive();
  trp.place_terms(*context_, split_->new_terms);
  Verdicts verdicts{trp.decisions(*context_, split_->pairs)};
  const bool follows_paper = trained.trp->prior > 0;
  if (!follows_paper) {
    const float threshold = log_sampling_rate(*split_);
    for (float& score : verdicts.scores) score -= threshold;
  }
  if (visit) visit(trp, verdicts);
  PaperRow row = judge(name, *split_, verdicts);
  if (follows_paper) row.prior = trained.trp->prior;
  row.labeled_share = trained.trp->labeled_share;
  row.learning_rate = trained.trp->learning_rate;
  row.epoch = trained.trp->epochs;
  return row;
}

std::vector<PaperRow> PaperMethods::stability() const {
  constexpr std::size_t kEpochs = 10;
  std::vector<PaperRow> rows;
  TrainRequest request = as_in_paper(request_);
  request.trp.validate = request.trp.rate_grid = false;
  request.trp.epochs = request.trp.epochs.value_or(kEpochs);
  request.after_epoch = [&](const Trained& trained) {
    rows.push_back(test_trp(trp_name(request.trp.risk), trained, {}));
  };
  for (const Risk risk : kRisks) {
    for (const double rate : kPaperRates) {
      request.trp.risk = risk;
      request.trp.learning_rate = rate;
      context_->note(fmt::format("Stability of {} at a learning rate of {}.", trp_name(risk), rate));
      try {
        train_trp(*context_, *split_->graph, request);
      } catch (const Diverged&) {
        context_->warn(fmt::format("{} diverged at a learning rate of {}, so its later epochs have no row.",
                                   trp_name(risk), rate));
      }
    }
  }
  return rows;
}

Verdicts PaperMethods::walk() const {
  std::vector<Pair> known;
  std::ranges::copy_if(split_->pairs, std::back_inserter(known),
                       [&](Pair pair) { return !split_->is_new(pair.b); });
  const Graph& graph = *split_->graph;
  const auto scores =
      train_scorer(*context_, find_model(kWalk), graph, request_)->score_pairs(*context_, known);
  Verdicts verdicts{{}, log_sampling_rate(*split_)};
  auto next = scores.begin();
  for (const Pair pair : split_->pairs)
    verdicts.scores.push_back(split_->is_new(pair.b) ? kUnscored : *next++);
  return verdicts;
}

/// Scores (degree a + 1) * (degree b + 1), so that a new term's partners rank by their own degrees. The
/// threshold is set so that it predicts as many links as there are.
Verdicts PaperMethods::degree_product() const {
  const auto size_of = [&](TermId term) {
    return static_cast<float>(split_->is_new(term) ? 1 : split_->graph->degree(term) + 1);
  };
  Verdicts verdicts;
  for (const auto [a, b] : split_->pairs) verdicts.scores.push_back(size_of(a) * size_of(b));
  auto sorted = verdicts.scores;
  std::ranges::sort(sorted, std::greater());
  const auto last_yes =
      sorted.begin() + std::max<std::ptrdiff_t>(std::ranges::count(split_->labels, 1) - 1, 0);
  const auto tied = std::ranges::equal_range(sorted, *last_yes, std::greater());
  verdicts.threshold = *last_yes;
  verdicts.share_of_ties =
      static_cast<double>(last_yes + 1 - tied.begin()) / static_cast<double>(tied.size());
  return verdicts;
}

}  // namespace forelink
