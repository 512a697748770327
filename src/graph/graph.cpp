#include "graph/graph.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/hash.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/progress.h"

namespace forelink {
namespace {

constexpr TermId kNoTerm = std::numeric_limits<TermId>::max();
constexpr Month kNever = std::numeric_limits<Month>::max();
constexpr std::size_t kTermsPerTask = 32;

/// Returns the papers in (after, until] that have a term with an id, with their terms renumbered by `ids`.
SparsityPattern select_papers(const Context& context, const Corpus& corpus, Month after, Month until,
                              std::span<const TermId> ids, FlatArray<std::uint32_t>* sources = nullptr) {
  const std::size_t begin = papers_until(corpus.months, after);
  const std::size_t end = std::max(begin, papers_until(corpus.months, until));
  const std::size_t mentions = corpus.mentions.starts[end] - corpus.mentions.starts[begin];
  // The size includes the transpose, which the caller builds next.
  require_memory(context, "building the graph", (8 * mentions) + (16 * (end - begin)));
  SparsityPattern papers;
  papers.columns.reserve(mentions);
  papers.starts.reserve(end - begin + 1);
  for (auto paper = begin; paper < end; ++paper) {
    if ((paper + 1) % 65'536 == 0) throw_if_cancelled(context);
    for (const auto term : corpus.mentions.row(paper)) {
      if (ids[term] != kNoTerm) papers.columns.push_back(ids[term]);
    }
    if (papers.columns.size() == papers.starts.back()) continue;
    std::ranges::sort(std::span(papers.columns).subspan(papers.starts.back()));
    papers.end_row();
    if (sources != nullptr) sources->push_back(static_cast<std::uint32_t>(paper));
  }
  return papers;
}

/// Calls `visit(paper, terms)` for each paper. They lie far apart in memory, so it prefetches.
template <typename Visit>
void visit_papers(const SparsityPattern& paper_terms, std::span<const std::uint32_t> papers, Visit visit) {
  constexpr std::size_t kAhead = 8;
  for (std::size_t k = 0; k < papers.size(); ++k) {
    if (k + (2 * kAhead) < papers.size()) {
      __builtin_prefetch(&paper_terms.starts[papers[k + (2 * kAhead)]]);
      const auto ahead = paper_terms.row(papers[k + kAhead]);
      __builtin_prefetch(&ahead.front());
      __builtin_prefetch(&ahead.back());
    }
    visit(papers[k], paper_terms.row(papers[k]));
  }
}

/// Calls `visit(term, partners)`, in parallel, with the terms that share `least` papers with it, in no order.
template <typename Visit>
void visit_partners(const Context& context, const SparsityPattern& paper_terms,
                    const SparsityPattern& term_papers, std::size_t least, Visit visit) {
  const std::size_t terms = term_papers.rows();
  std::vector<std::vector<std::uint32_t>> counts_by(worker_count(context));
  Progress progress(context, "Linking terms", term_papers.columns.size());
  parallel_blocks(context, terms, kTermsPerTask, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    auto& counts = counts_by[worker];
    counts.resize(terms);
    std::vector<TermId> partners;
    for (auto term = static_cast<TermId>(begin); term < end; ++term) {
      partners.clear();
      visit_papers(paper_terms, term_papers.row(term), [&](std::size_t, std::span<const TermId> others) {
        for (const auto other : others) {
          if (counts[other]++ == 0) partners.push_back(other);
        }
      });
      std::erase_if(partners,
                    [&](TermId other) { return std::exchange(counts[other], 0) < least || other == term; });
      visit(term, std::span(partners));
    }
    progress.advance(term_papers.starts[end] - term_papers.starts[begin]);
  });
}

/// For each term of the corpus, how many others it was linked to by the cut-off.
std::vector<std::size_t> degrees_of(const Context& context, const Corpus& corpus, Month cutoff) {
  std::vector<TermId> ids(corpus.terms.size());
  std::iota(ids.begin(), ids.end(), 0);
  const SparsityPattern papers = select_papers(context, corpus, -1, cutoff, ids);
  std::vector<std::size_t> degrees(ids.size());
  visit_partners(context, papers, transpose(papers, ids.size()), corpus.min_papers,
                 [&](TermId term, std::span<TermId> partners) { degrees[term] = partners.size(); });
  return degrees;
}

}  // namespace

std::size_t count_shared(std::span<const std::uint32_t> first, std::span<const std::uint32_t> second,
                         std::size_t most) {
  if (first.size() > second.size()) std::swap(first, second);
  std::size_t count = 0;
  auto rest = second.begin();
  for (const auto number : first) {
    rest = std::lower_bound(rest, second.end(), number);
    if (rest == second.end() || (*rest == number && ++count == most)) break;
  }
  return count;
}

template <typename Visit>
void Graph::visit_link_papers(const Context& context, Visit visit) const {
  std::vector<std::vector<std::size_t>> entries_by(worker_count(context));
  parallel_blocks(context, size(), kTermsPerTask,
                  [&](std::size_t begin, std::size_t end, std::size_t worker) {
                    auto& entries = entries_by[worker];
                    entries.resize(size(), SIZE_MAX);
                    for (auto term = begin; term < end; ++term) {
                      for (auto entry = links_.starts[term]; entry < links_.starts[term + 1]; ++entry) {
                        entries[links_.columns[entry]] = entry;
                      }
                      const std::size_t first = links_.starts[term];
                      const std::size_t count = degree(static_cast<TermId>(term));
                      visit_papers(paper_terms_, term_papers_.row(term),
                                   [&](std::size_t paper, std::span<const TermId> others) {
                                     for (const auto other : others) {
                                       // A term that is not linked to this one has a stale entry, or none.
                                       if (entries[other] - first < count) visit(entries[other], paper);
                                     }
                                   });
                    }
                  });
}

Graph::Graph(const Context& context, const Corpus& corpus, Month cutoff, Cache cache)
    : corpus_(&corpus), cutoff_(cutoff), cache_(std::move(cache)) {
  cache_.keep(
      "graph", [&] { build(context); }, corpus_terms_, ids_, corpus_papers_, months_, paper_terms_,
      term_papers_, links_, first_linked_);
}

void Graph::build(const Context& context) {
  const Corpus& corpus = *corpus_;
  ids_.resize(corpus.terms.size());
  std::iota(ids_.begin(), ids_.end(), 0);
  const auto degrees = degrees_of(context, corpus, cutoff_);
  std::ranges::copy_if(ids_, std::back_inserter(corpus_terms_), [&](auto term) { return degrees[term] > 0; });
  std::ranges::stable_sort(corpus_terms_, std::greater(), [&](auto term) { return degrees[term]; });
  std::ranges::fill(ids_, kNoTerm);
  for (TermId id = 0; id < size(); ++id) {
    ids_[corpus_terms_[id]] = id;
    links_.starts.push_back(links_.starts.back() + degrees[corpus_terms_[id]]);
  }

  paper_terms_ = select_papers(context, corpus, -1, cutoff_, ids_, &corpus_papers_);
  months_.reserve(corpus_papers_.size());
  for (const auto paper : corpus_papers_) months_.push_back(corpus.months[paper]);
  term_papers_ = transpose(paper_terms_, size());
  require_memory(context, "building the graph", (corpus.min_papers > 1 ? 12 : 8) * links_.starts.back());
  links_.columns.resize(links_.starts.back());
  visit_partners(context, paper_terms_, term_papers_, corpus.min_papers,
                 [&](TermId term, std::span<TermId> partners) {
                   std::ranges::sort(partners);
                   std::ranges::copy(partners, &links_.columns[links_.starts[term]]);
                 });
  first_linked_.assign(links_.columns.size(), kNever);
  std::vector<std::uint32_t> counts(corpus.min_papers > 1 ? first_linked_.size() : 0);
  visit_link_papers(context, [&](std::size_t entry, std::size_t paper) {
    if (counts.empty() || ++counts[entry] >= corpus.min_papers)
      first_linked_[entry] = std::min(first_linked_[entry], months_[paper]);
  });
}

Graph Graph::as_of(const Context& context, Month cutoff) const {
  return {context, *corpus_, std::min(cutoff, cutoff_)};
}

std::optional<TermId> Graph::find(std::uint32_t corpus_term) const {
  return ids_[corpus_term] == kNoTerm ? std::nullopt : std::optional(ids_[corpus_term]);
}

std::optional<TermId> Graph::find(const std::string& key) const {
  const auto found = std::ranges::equal_range(corpus_->keys, key);
  return found.empty() ? std::nullopt
                       : find(static_cast<std::uint32_t>(found.begin() - corpus_->keys.begin()));
}

std::vector<const Term*> Graph::unlinked_terms() const {
  std::vector<const Term*> terms;
  std::vector<std::size_t> papers(ids_.size());
  const SparsityPattern& mentions = corpus_->mentions;
  const std::size_t end = mentions.starts[papers_until(corpus_->months, cutoff_)];
  for (const auto term : std::span(mentions.columns).first(end)) {
    if (ids_[term] == kNoTerm && ++papers[term] == min_papers()) terms.push_back(&corpus_->terms[term]);
  }
  return terms;
}

bool Graph::has_vectors() const {
  return std::ranges::any_of(corpus_terms_, [&](auto term) { return !corpus_->terms[term].vector.empty(); });
}

std::optional<std::size_t> Graph::link(TermId a, TermId b) const {
  const auto row = links_.row(a);
  const auto found = std::ranges::lower_bound(row, b);
  if (found == row.end() || *found != b) return std::nullopt;
  return links_.starts[a] + static_cast<std::size_t>(found - row.begin());
}

std::size_t Graph::papers_at_large() const {
  if (!corpus_->is_view()) return papers_until(corpus_->months, cutoff_);
  std::size_t papers = 0;
  for (const auto& [month, count] : corpus_->papers_at_large) papers += month <= cutoff_ ? count : 0;
  return papers;
}

std::size_t Graph::papers_with(std::span<const TermId> terms) const {
  std::vector<bool> has_one(months_.size());
  std::size_t papers = 0;
  for (const TermId term : terms) {
    for (const auto paper : term_papers_.row(term)) {
      papers += has_one[paper] ? 0 : 1;
      has_one[paper] = true;
    }
  }
  return papers;
}

std::uint64_t Graph::candidate_count() const {
  const std::uint64_t terms = size();
  return terms == 0 ? 0 : (terms * (terms - 1) / 2) - link_count();
}

std::vector<float> Graph::sum_over_links(const Context& context, std::span<const float> paper_values) const {
  std::vector<float> sums(links_.columns.size());
  visit_link_papers(context,
                    [&](std::size_t entry, std::size_t paper) { sums[entry] += paper_values[paper]; });
  return sums;
}

std::vector<Pair> Graph::new_links(const Context& context, const Corpus& later, Span horizon,
                                   std::size_t least) const {
  std::vector<TermId> ids(later.keys.size(), kNoTerm);
  for (TermId id = 0; id < size(); ++id) {
    const auto found = std::ranges::lower_bound(later.keys, key(id));
    if (found != later.keys.end() && *found == key(id))
      ids[static_cast<std::size_t>(found - later.keys.begin())] = id;
  }
  least = std::max(least, corpus_->min_papers);
  const SparsityPattern papers =
      select_papers(context, later, corpus_->min_papers > 1 ? -1 : cutoff_, cutoff_ + horizon.months, ids);
  std::vector<std::vector<TermId>> gained(size());
  visit_partners(context, papers, transpose(papers, size()), least,
                 [&](TermId term, std::span<TermId> partners) {
                   std::ranges::copy_if(partners, std::back_inserter(gained[term]),
                                        [&](TermId other) { return other > term && !link(other, term); });
                   std::ranges::sort(gained[term]);
                 });
  std::vector<Pair> pairs;
  for (TermId a = 0; a < size(); ++a) {
    for (const TermId b : gained[a]) pairs.push_back({a, b});
  }
  return pairs;
}

std::vector<Pair> Graph::new_links(const Context& context, const Graph& later, Span horizon) const {
  return new_links(context, *later.corpus_, {std::min(horizon.months, later.cutoff_ - cutoff_)});
}

std::uint64_t Graph::fingerprint() const {
  std::uint64_t hash = hash_values(months());
  hash = hash_values(std::span(paper_terms_.starts), hash);
  hash = hash_values(std::span(paper_terms_.columns), hash);
  for (TermId id = 0; id < size(); ++id) {
    hash = hash_text(term(id).description, hash_text(term(id).name, hash));
    // The walk model reads the kinds. Those that the tree alone implies are left out, so that a stored model
    // stays valid unless they differ.
    if (term(id).kinds != inferred_kinds(term(id))) {
      for (const auto& kind : term(id).kinds) hash = hash_text(kind, hash);
    }
    if (!term(id).vector.empty()) hash = hash_values(std::span(term(id).vector), hash);
  }
  for (std::size_t paper = 0; paper < months_.size(); ++paper) {
    if (!text(paper).empty()) hash = hash_text(text(paper), hash + paper);
  }
  return hash;
}

std::vector<std::uint32_t> shared_papers(const Graph& graph, Pair pair) {
  std::vector<std::uint32_t> papers;
  std::ranges::set_intersection(graph.term_papers().row(pair.a), graph.term_papers().row(pair.b),
                                std::back_inserter(papers));
  for (auto& paper : papers) paper = graph.corpus_paper(paper);
  return papers;
}

}  // namespace forelink
