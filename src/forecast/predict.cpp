#include "forecast/predict.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/hash.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/parallel.h"
#include "base/shard_roll.h"
#include "base/text.h"
#include "forecast/history.h"
#include "forecast/named_together.h"
#include "forecast/pubmed_answers.h"
#include "forecast/pubmed_filter.h"
#include "forecast/ranking.h"
#include "forecast/score_shards.h"
#include "options/read.h"

namespace forelink {
namespace {

constexpr std::size_t kFailuresExplained = 5;
/// As a hypothesis, and then as the fields that are written.
constexpr std::size_t kBytesPerRow = 3'000;

void mark_background(const Background* background, const Term& a, const Term& b, Hypothesis& row) {
  if (const auto shared = background != nullptr ? background->shared(a, b) : std::nullopt) {
    row.background_papers = shared->papers;
    row.background_year = shared->first_year;
    row.checked = Check::kBackground;
    row.checked_on = background->pubmed_day();
  }
}

/// One hypothesis for each pair, in order and without its rank. `background` may be null.
std::vector<Hypothesis> describe_pairs(const Context& context, const Forecaster& forecaster,
                                       std::span<const ScoredPair> pairs, const Background* background) {
  require_memory(context, "listing " + counted(pairs.size(), "row"), kBytesPerRow * pairs.size());
  std::vector<Hypothesis> hypotheses(pairs.size());
  const Target& target = forecaster.target();
  target.prepare(context);
  parallel_blocks(context, pairs.size(), 256, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto k = begin; k < end; ++k) {
      hypotheses[k] = forecaster.describe(pairs[k]);
      mark_background(background, target.term(pairs[k].pair.a), target.term(pairs[k].pair.b), hypotheses[k]);
    }
  });
  return hypotheses;
}

/// Whether the query could have had a row with the term.
bool could_list(const Forecaster& forecaster, const PredictOptions& options, TermId term) {
  if (!options.term || !options.candidates) return true;
  const auto is_term = [&](const std::string& name) { return forecaster.finder.find(name).id == term; };
  return is_term(*options.term) || std::ranges::any_of(options.group, is_term) ||
         std::ranges::any_of(*options.candidates, is_term);
}

Forecast forecast_of(const Context& context, const Forecaster& forecaster, const Query& options,
                     const Ranking& ranking) {
  const Target& target = forecaster.target();
  const auto& ranked = ranking.pairs;
  const auto background = target.background(context, options.background);
  if (background) background->report_coverage(context);
  Forecast forecast{forecaster.model.info, describe_pairs(context, forecaster, ranked, background.get()),
                    ranking.left_out.list(), forecaster.hindsight.has_value(), background != nullptr};
  target.describe(context, forecast, true);
  for (std::size_t k = 0; k < ranked.size(); ++k) forecast.hypotheses[k].rank = k + 1;
  forecast.is_rising = options.rising;
  if (options.field) forecast.field = options.field->info;
  const SparsityPattern& papers = forecaster.graph.term_papers();
  for (std::size_t k = 0; options.rising && k < ranked.size(); ++k)
    forecast.hypotheses[k].papers = count_shared(papers.row(ranked[k].pair.a), papers.row(ranked[k].pair.b));
  if (const auto topic = target.blind_spot(); topic && could_list(forecaster, options, *topic))
    context.warn(forecast.warnings.emplace_back(describe_topic(forecaster.graph, *topic)));
  if (ranked.empty() && options.top > 0) {
    const bool filtered =
        !(options.term && options.candidates) && (options.rank == Rank::kUseful || !options.types.empty());
    context.warn(message("no unlinked pair fits this query{}.",
                         filtered ? message("; <rank likely>, without <types>, filters nothing") : ""));
  }
  return forecast;
}

/// Finds the query's terms, and the pairs that its marks leave out.
Query marked_query(const Context& context, const Store& store, const Forecaster& forecaster,
                   const PredictOptions& options, std::span<const MarkedPair> marks) {
  Query query = forecaster.target().query(context, forecaster.finder.with_texts(store), options);
  if (forecaster.target().size() > forecaster.graph.size()) query.keep.insert(Filter::kField);
  add_fetched_topic(store, forecaster.graph, query);
  for (const MarkedPair& each : marks) {
    const Filter filter = each.mark == Mark::kKnown ? Filter::kKnown : Filter::kDismissed;
    for (const auto pair : pairs_marked(forecaster, {each.term_a, each.term_b, "", each.relation})) {
      if (pair && query.applies(filter)) query.marks.emplace(forecaster.target().key_of(*pair), filter);
    }
  }
  return query;
}

/// Returns a hash of all that decides the pairs of a query's shards. Throws if it can have none.
std::uint64_t job_of(const Context& context, const Forecaster& forecaster, const Query& query) {
  if (query.term || query.shortlist || forecaster.target().size() > forecaster.graph.size())
    throw UsageError(
        message("only a query over all pairs has shards. One with <term>, <new-term> or <shortlist> is quick "
                "without."));
  Arguments arguments;
  arguments.predict = static_cast<const PredictOptions&>(query);
  // Two spellings of one query have the same shards.
  arguments.predict.prune = forecaster.scores().prunes(context, query.prune);
  arguments.predict.candidates.reset();
  // Only the merge reads the background.
  arguments.predict.background.reset();
  const auto listed = query.listed.value_or(std::vector<TermId>());
  return hash_text(describe_values(kPredict, kQuery, arguments) + (query.rising ? "rising" : "") +
                       join(query.within, "\n"),
                   hash_values(std::span(listed), hash_training(forecaster.model) + forecaster.checksum));
}

/// Why two terms are no candidate; empty if they are one.
std::string objection(const Forecaster& forecaster, TermFinder::Found a, TermFinder::Found b) {
  if (a.term == nullptr || b.term == nullptr) return a.term == nullptr ? "unknown term_a" : "unknown term_b";
  if (!a.id || !b.id) return a.id ? "term_b has no links" : "term_a has no links";
  return forecaster.target().objection({*a.id, *b.id});
}

void report_unknown(const Context& context, const TermFinder& finder, std::vector<std::string> unknown,
                    bool all_rows) {
  if (all_rows)
    throw Error(message("no pair has two known terms; for one, {}", finder.explain_failure(unknown[0])));
  std::ranges::sort(unknown);
  unknown.erase(std::ranges::unique(unknown).begin(), unknown.end());
  for (const auto& text : std::span(unknown).first(std::min(unknown.size(), kFailuresExplained))) {
    context.warn(finder.explain_failure(text));
  }
}

}  // namespace

std::optional<Pair> pair_named(const Forecaster& forecaster, const std::string& a, const std::string& b) {
  const auto first = forecaster.find(a).id;
  const auto second = forecaster.find(b).id;
  return first && second ? std::optional(forecaster.target().as_listed({*first, *second})) : std::nullopt;
}

std::vector<std::optional<Pair>> pairs_marked(const Forecaster& forecaster, const SavedPair& pair) {
  if (!pair.holds_for(forecaster.model.info.relation)) return {};
  std::vector pairs{pair_named(forecaster, pair.term_a, pair.term_b)};
  if (!pair.is_directed()) pairs.push_back(pair_named(forecaster, pair.term_b, pair.term_a));
  return pairs;
}

Forecast predict(const Context& context, const Store& store, const Forecaster& forecaster,
                 const PredictOptions& options, std::span<const MarkedPair> marks,
                 std::span<const ScoredShard> shards) {
  const Target& target = forecaster.target();
  Query query = marked_query(context, store, forecaster, options, marks);
  PubmedAnswers answers(context, store, forecaster.model.info.until, options.check);
  // Two terms that share papers are still a candidate for a relation.
  if (query.fetched && query.applies(Filter::kPubmed) && !target.is_directed()) query.answers = &answers;
  std::optional<std::vector<ScoredPair>> swept;
  if (!shards.empty())
    swept = unpack_shards(job_of(context, forecaster, query), shards, forecaster.graph.size());
  const Ranking ranking = rank(context, forecaster.scores(), query, std::move(swept));
  const bool is_cut_short = ranking.pairs.size() < query.top && answers.is_over_budget();
  Forecast forecast = forecast_of(context, forecaster, query, ranking);
  answers.mark(forecaster, forecast.hypotheses, options.check.asking == Asking::kAlways);
  std::ranges::move(answers.report(is_cut_short), std::back_inserter(forecast.warnings));
  if (const auto named = describe_named_together(context, store, forecaster, ranking.pairs))
    context.warn(forecast.warnings.emplace_back(*named));
  for (std::size_t k = 0; query.answers != nullptr && k < ranking.pairs.size(); ++k) {
    const auto [a, b] = ranking.pairs[k].pair;
    forecast.awaits_check =
        forecast.awaits_check || (forecast.hypotheses[k].checked != Check::kPubmed &&
                                  is_public(target, query, a) && is_public(target, query, b));
  }
  return forecast;
}

ScoredShard score_shard(const Context& context, const Store& store, const Forecaster& forecaster,
                        const PredictOptions& options, Shard shard) {
  check_shard(shard);
  const Query query = marked_query(context, store, forecaster, options, {});
  const std::uint64_t job = job_of(context, forecaster, query);
  return {fmt::format("shard {}/{}", shard.number, shard.count),
          pack_shard(job, shard, search_shard(context, forecaster.scores(), query, shard))};
}

Forecast predict_pairs(const Context& context, const Forecaster& forecaster,
                       const std::vector<TermPair>& pairs,
                       const std::optional<std::filesystem::path>& background_path, const Store* texts) {
  const Target& target = forecaster.target();
  const auto background = target.background(context, background_path);
  if (background) background->report_coverage(context);
  Forecast forecast{forecaster.model.info, {}, {}, forecaster.hindsight.has_value(), background != nullptr};
  target.describe(context, forecast, false);
  std::vector<Pair> candidates;
  std::vector<std::size_t> rows;
  std::vector<std::string> unknown;
  const auto topic = target.blind_spot();
  bool warns_of_topic = true;
  for (const auto& [text_a, text_b] : pairs) {
    const auto a = forecaster.find(text_a);
    const auto b = forecaster.find(text_b);
    Hypothesis& row = forecast.hypotheses.emplace_back();
    std::tie(row.term_a, row.id_a) =
        a.term != nullptr ? std::pair(a.term->name, a.term->id) : std::pair(text_a, std::string());
    std::tie(row.term_b, row.id_b) =
        b.term != nullptr ? std::pair(b.term->name, b.term->id) : std::pair(text_b, std::string());
    row.note = objection(forecaster, a, b);
    if (topic && (a.id == topic || b.id == topic) && std::exchange(warns_of_topic, false))
      context.warn(forecast.warnings.emplace_back(describe_topic(forecaster.graph, *topic)));
    if (!row.note.empty() && a.term != nullptr && b.term != nullptr && a.term != b.term)
      mark_background(background.get(), *a.term, *b.term, row);
    if (!a.id || !b.id) {
      unknown.push_back(a.id ? text_b : text_a);
    } else if (row.note.empty()) {
      candidates.push_back({*a.id, *b.id});
      rows.push_back(forecast.hypotheses.size() - 1);
    }
  }
  if (!unknown.empty()) {
    report_unknown(context, texts != nullptr ? forecaster.finder.with_texts(*texts) : forecaster.finder,
                   unknown, unknown.size() == pairs.size());
  }
  if (candidates.size() < pairs.size()) {
    context.warn(fmt::format("no probability for {} of {}; the note column says why.",
                             grouped(pairs.size() - candidates.size()), counted(pairs.size(), "pair")));
  }

  const auto scores = forecaster.scores().score(context, candidates);
  std::vector<ScoredPair> scored(candidates.size());
  for (std::size_t k = 0; k < candidates.size(); ++k) scored[k] = {scores[k], candidates[k]};
  auto described = describe_pairs(context, forecaster, scored, background.get());
  std::vector<std::size_t> order(scored.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, RankOrder(forecast.model.seed), [&](std::size_t k) { return scored[k]; });
  for (std::size_t place = 0; place < order.size(); ++place) {
    described[order[place]].rank = place + 1;
    forecast.hypotheses[rows[order[place]]] = std::move(described[order[place]]);
  }
  return forecast;
}

}  // namespace forelink
