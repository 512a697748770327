#include "forecast/targets/shared_papers.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "forecast/history.h"
#include "forecast/targets/link_scores.h"
#include "forelink/backtest.h"
#include "forelink/error.h"
#include "models/baselines.h"
#include "study/load_corpus.h"
#include "terms/kinship.h"

namespace forelink {
namespace {

constexpr std::size_t kThinEvidence = 10;

void warn_of_linked(const Context& context, const Graph& graph, const Query& query) {
  constexpr std::size_t kShown = 10;
  std::vector<std::string> linked;
  for (const TermId listed : query.listed.value_or(std::vector<TermId>())) {
    Month first = kEndOfTime;
    for (const TermId term : query.terms) {
      if (const auto link = graph.link(term, listed)) first = std::min(first, graph.first_linked()[*link]);
    }
    if (first != kEndOfTime)
      linked.push_back(fmt::format("{} ({})", graph.term(listed).name, year_of(first)));
  }
  if (linked.empty()) return;
  const std::size_t count = linked.size();
  linked.resize(std::min(count, kShown));
  context.warn(fmt::format("no row for {} already linked to the term: {}{}", counted(count, "candidate"),
                           join(linked, "; "), count > kShown ? "; ..." : "."));
}

void warn_if_thin(const Context& context, const Graph& graph, const Query& query) {
  const std::size_t papers = graph.papers_with(query.terms);
  if (query.terms.empty() || papers >= kThinEvidence) return;
  context.warn(
      fmt::format("the evidence is thin: only {} {} {}. Forecasts for such terms seldom come true; add "
                  "papers, or ask about related terms with it.",
                  counted(papers, "paper"), papers == 1 ? "has" : "have",
                  query.terms.size() == 1 ? graph.term(query.terms[0]).name : "these terms"));
}

/// Scores that are prepared later stay on the device that they were asked for on.
template <typename Make>
std::unique_ptr<TargetScores> later_scores(const Context& context, const Target& target, std::uint64_t seed,
                                           Make make) {
  return std::make_unique<LinkScores>(target, RankOrder(seed),
                                      [device = context.device, maker = std::move(make)](Context own) {
                                        own.device = device;
                                        return maker(own);
                                      });
}

}  // namespace

std::vector<TermId> SharedPapers::first_terms() const {
  std::vector<TermId> terms(graph().size());
  std::iota(terms.begin(), terms.end(), 0);
  return terms;
}

std::optional<Month> SharedPapers::since(Pair pair) const {
  const auto link = pair.sorted().b < graph().size() ? graph().link(pair.a, pair.b) : std::nullopt;
  return link ? std::optional(graph().first_linked()[*link]) : std::nullopt;
}

std::string SharedPapers::objection(Pair pair) const {
  if (pair.a == pair.b) return "the same term";
  const auto linked = since(pair);
  return linked ? fmt::format("already linked in {}", year_of(*linked)) : "";
}

Target::Counts SharedPapers::counts_in(const TopicField& field) const {
  Counts counts{field.info.terms};
  for (TermId a = 0; a < graph().size(); ++a) {
    if (!field.has(a)) continue;
    for (const TermId b : graph().links().row(a)) counts.links += a < b && field.has(b) ? 1 : 0;
  }
  counts.candidates = (std::uint64_t{counts.terms} * (counts.terms - 1) / 2) - counts.links;
  return counts;
}

Query SharedPapers::query(const Context& context, const TermFinder& finder,
                          const PredictOptions& options) const {
  Query query = finder.query(context, options);
  warn_if_thin(context, graph(), query);
  warn_of_linked(context, graph(), query);
  return query;
}

std::optional<Filter> SharedPapers::flaw(const Query& query, Pair pair) const {
  const Term& a = term(pair.a);
  const Term& b = term(pair.b);
  for (const Filter reason : {Filter::kAncestors, Filter::kSiblings, Filter::kClasses, Filter::kSynonyms}) {
    if (query.applies(reason) && are_kin(a, b, reason)) return reason;
  }
  // A new term is `a`, and has no links that could tell anything.
  if (pair.b >= graph().size()) return std::nullopt;
  const auto known = pair.a < graph().size() ? std::optional(pair.a) : std::nullopt;
  // Every pair of a term and its ancestor is implied, so keeping ancestors would otherwise show none.
  if (query.applies(Filter::kImplied) &&
      (query.applies(Filter::kAncestors) || !are_kin(a, b, Filter::kAncestors))) {
    const Subtypes& subtypes = subtypes_.get(graph());
    if (known ? subtypes.imply_link(pair) : subtypes.imply_link(a, pair.b)) return Filter::kImplied;
  }
  if (query.applies(Filter::kClasses) && (!is_medicine(b) || (known && !is_medicine(a)))) {
    const DrugClasses& classes = classes_.get(graph());
    if (classes.inherits(a, known, pair.b) || (known && classes.inherits(b, pair.b, pair.a)))
      return Filter::kClasses;
  }
  if (known && query.applies(Filter::kGeneric) && query.is_open() && is_aspect_of_body(a) &&
      is_aspect_of_body(b))
    return Filter::kGeneric;
  return std::nullopt;
}

std::optional<TermId> SharedPapers::blind_spot() const {
  return dominant_topic(graph());
}

void SharedPapers::describe(const Context& context, Forecast& forecast, bool is_list) const {
  if (!is_list || forecast.model.expected_papers == 0) return;
  if (const auto range =
          graph().cache().get("volume", [&] { return describe_uncertain_volume(graph(), horizon()); }))
    context.note(*range);
}

void SharedPapers::check_training(const Context& context, const Store& store,
                                  const TrainOptions& options) const {
  const Corpus& corpus = graph().corpus();
  require_history(store, require_links(store, corpus, options.until), horizon());
  require_measurable(store, corpus, options);
  require_min_papers(graph(), options.min_papers);
  if (const auto topic = blind_spot()) context.warn(describe_topic(graph(), *topic));
  warn_if_incomplete(context, corpus, graph().cutoff(), horizon());
  warn_of_stray_dates(context, graph(), horizon());
}

std::unique_ptr<TargetScores> SharedPapers::scores(const Context& context, const Model& model,
                                                   Trained trained, std::uint64_t seed) const {
  if (trained.scorer) return std::make_unique<LinkScores>(*this, RankOrder(seed), std::move(trained.scorer));
  // The matrices are copied, since a call that is cancelled must leave them for the next.
  return later_scores(context, *this, seed,
                      [this, &model, matrices = std::move(trained.matrices)](const Context& own) {
                        return model.make_scorer(own, graph(), horizon(), matrices);
                      });
}

Target::Baselines SharedPapers::baselines(const Context& context, std::uint64_t seed) const {
  Baselines all;
  for (const Baseline& each : forelink::baselines())
    all.emplace_back(each.name, later_scores(context, *this, seed, [this, each](const Context& own) {
                       return each.make(own, graph(), horizon());
                     }));
  return all;
}

Outcome SharedPapers::outcome(const Context& context, const Store& /*store*/, const Corpus& later) const {
  return {graph().new_links(context, later, horizon()),
          graph().new_links(context, later, horizon(), kStrongLinkPapers), false,
          linking_papers(later, graph().cutoff(), graph().cutoff() + horizon().months)};
}

Past SharedPapers::past(const Context& context, const Store& store) const {
  const Month until = graph().cutoff() - horizon().months;
  Past past;
  const Cache cache = graph().cache().within("earlier");
  // The terms of a view were chosen with the later papers.
  if (graph().corpus().is_view()) {
    past.corpus = std::make_unique<Corpus>(cache.get(
        "corpus", [&] { return load_corpus(context, store, until, Texts::kWithout, graph().min_papers()); }));
  }
  past.graph = std::make_unique<Graph>(context, past.corpus ? *past.corpus : graph().corpus(), until, cache);
  if (past.graph->size() == 0)
    throw ShortHistory(fmt::format("no link is older than {}.", describe_window(until, horizon())));
  past.target = std::make_unique<SharedPapers>(*past.graph, horizon());
  past.outcome = past.graph->cache().get("outcome", [&] {
    return Outcome{
        past.corpus
            ? past.graph->new_links(context, load_outcome(context, store, until, graph().cutoff()), horizon())
            : past.graph->new_links(context, graph(), horizon())};
  });
  return past;
}

}  // namespace forelink
