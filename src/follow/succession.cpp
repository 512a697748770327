#include "follow/succession.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace forelink {
namespace {

constexpr std::uint32_t kUnmatched = UINT32_MAX;

/// A term keeps its key, unless it has become a part of another concept.
std::uint32_t successor_of(const std::string& key, const Term& term, const Forecaster& now) {
  const Corpus& corpus = now.corpus;
  const auto joined = corpus.joined_keys.find(key);
  for (const std::string& each : {key, joined != corpus.joined_keys.end() ? joined->second : key}) {
    const auto found = std::ranges::lower_bound(corpus.keys, each);
    if (found != corpus.keys.end() && *found == each)
      return static_cast<std::uint32_t>(found - corpus.keys.begin());
  }
  const Term* named = now.finder.find(term.name).term;
  return named != nullptr ? static_cast<std::uint32_t>(named - corpus.terms.data()) : kUnmatched;
}

std::optional<Pair> pair_in(const Graph& to, const Graph& from, const std::vector<std::uint32_t>& terms,
                            Pair pair) {
  const auto find = [&](TermId id) {
    const std::uint32_t term = terms[from.corpus_term(id)];
    return term != kUnmatched ? to.find(term) : std::nullopt;
  };
  const auto a = find(pair.a);
  const auto b = find(pair.b);
  return a && b ? std::optional(Pair{*a, *b}) : std::nullopt;
}

}  // namespace

Succession::Succession(const Forecaster& earlier, const Forecaster& now)
    : earlier_(&earlier),
      now_(&now),
      earlier_terms_(now.corpus.terms.size(), kUnmatched),
      earlier_papers_(now.corpus.months.size(), kUnmatched) {
  const Corpus& old = earlier.corpus;
  for (std::uint32_t term = 0; term < old.terms.size(); ++term) {
    const std::uint32_t successor =
        terms_now_.emplace_back(successor_of(old.keys[term], old.terms[term], now));
    if (successor == kUnmatched) continue;
    if (earlier_terms_[successor] == kUnmatched || now.corpus.keys[successor] == old.keys[term])
      earlier_terms_[successor] = term;
  }
  const auto& ids = old.records.columns;
  std::vector<std::uint32_t> paper_of_record(ids.empty() ? 0 : std::ranges::max(ids) + std::size_t{1},
                                             kUnmatched);
  for (std::uint32_t paper = 0; paper < old.months.size(); ++paper) {
    for (const auto record : old.records.row(paper)) paper_of_record[record] = paper;
  }
  for (std::size_t paper = 0; paper < earlier_papers_.size(); ++paper) {
    for (const auto record : now.corpus.records.row(paper)) {
      if (record < paper_of_record.size())
        earlier_papers_[paper] = std::min(earlier_papers_[paper], paper_of_record[record]);
    }
  }
}

std::optional<Pair> Succession::to_now(Pair earlier) const {
  return pair_in(now_->graph, earlier_->graph, terms_now_, earlier);
}

std::optional<Pair> Succession::to_earlier(Pair now) const {
  return pair_in(earlier_->graph, now_->graph, earlier_terms_, now);
}

std::size_t Succession::new_papers() const {
  return static_cast<std::size_t>(std::ranges::count(earlier_papers_, kUnmatched));
}

bool Succession::knew(std::uint32_t paper, std::uint32_t term) const {
  return earlier_papers_[paper] != kUnmatched &&
         std::ranges::any_of(earlier_->corpus.mentions.row(earlier_papers_[paper]),
                             [&](std::uint32_t old) { return terms_now_[old] == term; });
}

std::vector<SharedPaper> Succession::new_papers_of(Pair pair) const {
  // Several of the earlier terms may have become one.
  const auto parts_of = [&](TermId term) {
    std::vector<TermId> parts;
    for (TermId id = 0; id < earlier_->graph.size(); ++id) {
      if (terms_now_[earlier_->graph.corpus_term(id)] == now_->graph.corpus_term(term)) parts.push_back(id);
    }
    return parts;
  };
  std::set<std::uint32_t> known;
  for (const TermId a : parts_of(pair.a)) {
    for (const TermId b : parts_of(pair.b))
      std::ranges::copy(earlier_->target().papers_of({a, b}), std::inserter(known, known.end()));
  }
  auto papers = now_->target().papers_of(pair);
  std::erase_if(papers, [&](std::uint32_t paper) { return known.contains(earlier_papers_[paper]); });
  return papers_on(now_->graph, pair, papers);
}

std::vector<SharedPaper> Succession::new_papers_around(Pair pair) const {
  const Graph& graph = now_->graph;
  std::vector<std::uint32_t> places(graph.size(), kUnmatched);
  std::uint32_t place = 0;
  for (const auto& bridge : now_->target().bridge_finder({}).find(pair, SIZE_MAX))
    places[bridge.term] = place++;

  std::vector<std::pair<std::uint32_t, SharedPaper>> found;
  for (const TermId term : {pair.a, pair.b}) {
    for (const auto paper : graph.term_papers().row(term)) {
      // A rising pair, or a relation's candidate, may have papers with both terms.
      const bool is_met =
          term == pair.b && std::ranges::binary_search(graph.term_papers().row(pair.a), paper);
      if (is_met || knew(graph.corpus_paper(paper), graph.corpus_term(term))) continue;
      const TermId best =
          std::ranges::min(graph.paper_terms().row(paper), {}, [&](TermId other) { return places[other]; });
      const TermId quoted = places[best] != kUnmatched ? best : term;
      found.push_back(
          {places[best], {graph.corpus_paper(paper), graph.corpus_term(term), graph.corpus_term(quoted)}});
    }
  }
  std::ranges::stable_sort(found, {},
                           [](const auto& each) { return std::pair(each.first, ~each.second.paper); });
  std::vector<SharedPaper> papers;
  for (const auto& each : found) papers.push_back(each.second);
  return papers;
}

}  // namespace forelink
