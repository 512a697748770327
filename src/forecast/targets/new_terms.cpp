#include "forecast/targets/new_terms.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/memory.h"
#include "base/message.h"
#include "base/parallel.h"
#include "base/text.h"
#include "study/stored_vocabulary.h"

namespace forelink {
namespace {

/// The term with what the vocabulary says of it, under the user's name and description.
Term complete_term(const Context& context, const NewTerm& asked, StoredVocabulary& vocabulary) {
  const Term* entry = vocabulary.find(asked.name);
  Term term = entry != nullptr ? *entry : Term{};
  term.name = trim(asked.name);
  if (!trim(asked.description).empty()) {
    term.description = asked.description;
  } else if (entry == nullptr || term.description.empty()) {
    if (!asked.like.empty() || !term.vector.empty()) return term;
    context.warn(
        message("'{}' has no description, so it is placed by its name alone. Give one with <description>, or "
                "name related terms with <like>.",
                term.name));
  } else {
    context.note(fmt::format("Describing '{}' by the vocabulary's entry for {}.", term.name, entry->name));
  }
  return term;
}

std::vector<TermId> related_terms(const Context& context, const TermFinder& finder, const NewTerm& asked) {
  std::vector<TermId> terms;
  for (const std::string& name : asked.like) {
    const TermId term = finder.require(context, name);
    if (std::ranges::count(terms, term) == 0) terms.push_back(term);
  }
  return terms;
}

/// A text can be near some term by one stray word, so this goes by the mean of the nearest few, and by how
/// much of the text is familiar at all.
bool is_unlike_all(const Likeness& likeness, const Term& term, Month cutoff) {
  constexpr std::size_t kNearest = 5;
  constexpr float kLeastResemblance = 0.12F;
  const Comparison comparison = likeness.compare(term, cutoff);
  float resemblance = 0;
  for (const TermId other : places_of_largest(comparison.similarities, kNearest))
    resemblance += comparison.familiarity * comparison.similarities[other] / kNearest;
  return resemblance < kLeastResemblance;
}

/// The model reads only text, so the related terms lend theirs.
void place_by_model(const Context& context, InductiveScorer& scorer, const Graph& graph,
                    std::vector<Term> terms, std::span<const std::vector<TermId>> related) {
  for (std::size_t k = 0; k < terms.size(); ++k) {
    for (const TermId other : related[k]) terms[k].description += " " + describe(graph.term(other));
  }
  const auto placed = scorer.place_terms(context, terms);
  for (std::size_t k = 0; k < placed.size(); ++k) {
    if (placed[k]) continue;
    throw Error(
        message("the model knows no word of the name or description of '{}', so it cannot place it. Give a "
                "<description> in the words that the study's papers use.",
                terms[k].name));
  }
}

}  // namespace

std::unique_ptr<TargetScores> NewTerms::place(const Context& context, const Store& store,
                                              const TermFinder& finder, std::span<const NewTerm> asked,
                                              const TargetScores& known) {
  std::vector<std::vector<TermId>> related;
  StoredVocabulary vocabulary(store);
  for (const NewTerm& each : asked) {
    if (trim(each.name).empty()) throw UsageError("a new term needs a name.");
    if (find_new(each.name)) throw UsageError(fmt::format("the new term '{}' is named twice.", each.name));
    if (const auto found = finder.find(each.name); found.id) {
      throw Error(message(
          "'{}' is not new: {} has {} by {}. Ask about it with <term>, or give the new term another name.",
          each.name, found.term->name, counted(graph().degree(*found.id), "link"),
          format_cutoff(graph().cutoff())));
    }
    terms_.push_back(complete_term(context, each, vocabulary));
    related.push_back(related_terms(context, finder, each));
  }

  const auto warn_by = [&](const Likeness& likeness) {
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      if (!related[k].empty() || !is_unlike_all(likeness, terms_[k], graph().cutoff())) continue;
      context.warn(warnings_.emplace_back(
          message("'{}' resembles no term of this study, so its partners are little more than the popular "
                  "ones. Describe it in the field's own words, or name related terms with <like>.",
                  terms_[k].name)));
    }
  };
  if (InductiveScorer* scorer = known.scorer(context)->inductive()) {
    place_by_model(context, *scorer, graph(), terms_, related);
    warn_by(Likeness(context, graph()));
  } else {
    require_memory(context, "placing " + counted(asked.size(), "new term"),
                   sizeof(float) * asked.size() * graph().size());
    const Placer& placer = placer_.emplace(context, graph(), horizon());
    placed_.resize(asked.size());
    parallel_for(context, asked.size(),
                 [&](std::size_t k, std::size_t) { placed_[k] = placer.place(terms_[k], related[k]); });
    warn_by(placer.likeness());
  }
  return std::make_unique<FunctionScores>(
      *this, known.order(), [this, &known](const Context& own, auto pairs) {
        return borrows_links() ? borrowed_scores(own, known, pairs) : known.score(own, pairs);
      });
}

std::vector<float> NewTerms::borrowed_scores(const Context& context, const TargetScores& known,
                                             std::span<const Pair> pairs) const {
  std::vector<Pair> old;
  std::ranges::copy_if(pairs, std::back_inserter(old), [&](Pair pair) { return !is_new(pair.sorted().b); });
  const auto old_scores = known.score(context, old);
  auto next_old = old_scores.begin();
  std::vector<float> scores(pairs.size());
  std::ranges::transform(pairs, scores.begin(), [&](Pair pair) {
    const auto [a, b] = pair.sorted();
    if (!is_new(b)) return *next_old++;
    const PlacedTerm& added = placed_[b - graph().size()];
    return is_new(a) ? placer_.value().score_between(placed_[a - graph().size()], added) : added.scores[a];
  });
  return scores;
}

std::optional<TermId> NewTerms::find_new(std::string_view name) const {
  const auto found =
      std::ranges::find(terms_, fold_case(trim(name)), [](const Term& each) { return fold_case(each.name); });
  if (found == terms_.end()) return std::nullopt;
  return graph().size() + static_cast<TermId>(found - terms_.begin());
}

std::vector<TermId> NewTerms::first_terms() const {
  std::vector<TermId> ids(terms_.size());
  std::iota(ids.begin(), ids.end(), graph().size());
  return ids;
}

Query NewTerms::query(const Context& context, const TermFinder& finder, const PredictOptions& options) const {
  if (!options.group.empty() || options.with_subtypes || options.candidates ||
      options.sort == Sort::kSurprise)
    throw UsageError(
        message("a new term takes no group, subtypes or candidates, and has no surprise. Score chosen pairs[ "
                "with <pairs>| instead]."));
  Query query{options};
  query.shortlist.reset();
  // A new term shares no papers with its bridges, so its rows cannot crowd.
  query.keep.insert(Filter::kCrowd);
  if (!options.term) return query;
  const auto added = find_new(*options.term);
  query.terms = {added ? *added : finder.require(context, *options.term)};
  if (!added) std::tie(query.listed, query.types) = std::pair(first_terms(), std::vector<std::string>());
  return query;
}

std::vector<TermId> NewTerms::lenders(Pair pair) const {
  const auto [partner, added] = pair.sorted();
  std::vector<TermId> terms;
  if (!borrows_links() || is_new(partner)) return terms;
  for (const NearTerm& near : placed_[added - graph().size()].similar) {
    if (graph().link(near.term, partner)) terms.push_back(near.term);
  }
  return terms;
}

std::vector<TermId> NewTerms::bridges(Pair pair) const {
  auto terms = is_new(pair.sorted().b) ? lenders(pair) : SharedPapers::bridges(pair);
  terms.resize(std::min(terms.size(), kListedBridges));
  return terms;
}

void NewTerms::describe(const Context& context, Forecast& forecast, bool is_list) const {
  constexpr std::size_t kNamed = 5;
  forecast.warnings = warnings_;
  for (std::size_t k = 0; k < placed_.size(); ++k) {
    forecast.placements.push_back({terms_[k].name, {}});
    std::size_t found = 0;
    for (const auto& [id, similarity] : placed_[k].similar) {
      if (!similarity || ++found <= kNamed)
        forecast.placements.back().similar.push_back({term(id).name, similarity});
    }
  }
  // Borrowed links do not go by the model's forecast of the volume.
  if (is_list && borrows_links()) forecast.model.expected_papers = 0;
  SharedPapers::describe(context, forecast, is_list);
}

}  // namespace forelink
