#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/message.h"
#include "forecast/default_cutoff.h"
#include "forecast/target_kind.h"
#include "forecast/targets/relation.h"
#include "forecast/targets/shared_papers.h"
#include "graph/cutoff.h"
#include "models/relation/relation.h"
#include "options/model_settings.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"

namespace forelink {
namespace {

class SharedPapersKind : public TargetKind {
 public:
  SharedPapersKind()
      : TargetKind({"shared papers", "papers", "", "was newly linked", "had no link", "has both terms",
                    "Both terms are"}) {}

  void check(const Context& context, const TrainOptions& options) const override {
    check_model_settings(context, options, {options.model});
  }
  [[nodiscard]] std::optional<std::string> chosen_model(const ModelChoice& choice) const override {
    return choice.model;
  }
  [[nodiscard]] std::string title_of(const Model& model) const override { return std::string(model.name); }
  [[nodiscard]] Versions versions(const Model& model) const override {
    return {model.version, model.version};
  }

  [[nodiscard]] LastRealDate last_real_date(const Store& /*store*/, const Corpus& all) const override {
    const Month real = PaperDates(all).last_real();
    // Without links, the caller's error needs all the papers.
    const Month month = real > 0 || all.months.empty() ? real : all.months.back();
    return {month, all.months.size() - papers_until(all.months, month)};
  }

  [[nodiscard]] std::unique_ptr<Target> at(const Store& /*store*/, const Graph& graph,
                                           Span horizon) const override {
    return std::make_unique<SharedPapers>(graph, horizon);
  }

  [[nodiscard]] FreshModel train_later(const Context& context, const Store& store, const TrainOptions& old,
                                       std::optional<Month> until) const override {
    TrainOptions options = old;
    options.until = until;
    return train_model(context, store, options, Training::kForRenewal);
  }
};

class RelationKind : public TargetKind {
 public:
  explicit RelationKind(const std::string& name)
      : TargetKind({"'" + name + "'", "statements", " stating '" + name + "'", "first had '" + name + "'",
                    "was in no statement", "states it", "It is stated"}),
        name_(name) {}

  void check(const Context& /*context*/, const TrainOptions& options) const override {
    if (options.model != "walk")
      throw UsageError(
          message("only the walk model forecasts a relation. Leave out <model {}>.", options.model));
    if (options.min_papers != 1 || options.max_links != 0)
      throw UsageError(message(
          "<min-papers>, <rising> and <max-links> are about shared papers. Leave them out with <relation>."));
  }

  [[nodiscard]] std::optional<std::string> chosen_model(const ModelChoice& choice) const override {
    check({}, {{.min_papers = min_papers_for(choice, 1)}, choice.model.value_or("walk")});
    return std::nullopt;
  }

  [[nodiscard]] std::string title_of(const Model& /*model*/) const override {
    return "the model of " + words.name;
  }
  [[nodiscard]] Versions versions(const Model& /*model*/) const override {
    return {kRelationModelVersion, kOldestRepeatableRelationModel};
  }

  [[nodiscard]] LastRealDate last_real_date(const Store& store, const Corpus& all) const override {
    const Statements statements = load_statements(store, all);
    const std::uint32_t number = require_relation(store, statements, name_, {});
    PaperDates dates;
    std::vector<Month> months;
    std::optional<std::uint32_t> last_paper;
    for (const Claim& claim : statements.claims) {
      if (claim.relation != number || std::exchange(last_paper, claim.paper) == claim.paper) continue;
      dates.add(months.emplace_back(statements.month_of(claim)), all.has_month[claim.paper]);
    }
    const Month month = dates.last_real();
    return {month, months.size() - papers_until(months, month)};
  }

  [[nodiscard]] std::unique_ptr<Target> at(const Store& store, const Graph& graph,
                                           Span horizon) const override {
    const Statements statements = statements_of(store, graph);
    return std::make_unique<Relation>(StatementGraph(
        graph, statements, require_relation(store, statements, name_, graph.cutoff()), horizon));
  }

  /// The model never moves back, and stays at its cut-off if the latest statements are too few to learn from.
  [[nodiscard]] FreshModel train_later(const Context& context, const Store& store, const TrainOptions& old,
                                       std::optional<Month> until) const override {
    TrainOptions options = old;
    options.until = until ? *until
                          : std::max(old.until.value_or(0),
                                     choose_cutoff(context, store, load_corpus(context, store), name_));
    try {
      return train_model(context, store, options, Training::kForRenewal);
    } catch (const ShortHistory&) {
      context.warn(fmt::format("'{}' has too few new statements to learn from, so its model stays at {}.",
                               name_, format_cutoff(old.until.value_or(0))));
      return train_model(context, store, old, Training::kForRenewal);
    }
  }

 private:
  std::string name_;
};

}  // namespace

std::unique_ptr<const TargetKind> kind_of(const std::string& relation) {
  if (relation.empty()) return std::make_unique<SharedPapersKind>();
  return std::make_unique<RelationKind>(relation);
}

}  // namespace forelink
