#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/cache.h"
#include "compute/matrix.h"
#include "forelink/context.h"
#include "terms/corpus.h"

namespace forelink {

using TermId = std::uint32_t;

/// Counts the papers dated `month` or earlier. `months` holds the papers' dates, which ascend.
inline std::size_t papers_until(std::span<const Month> months, Month month) {
  return static_cast<std::size_t>(std::ranges::upper_bound(months, month) - months.begin());
}

/// Counts the numbers that two ascending lists share, but stops at `most`.
std::size_t count_shared(std::span<const std::uint32_t> first, std::span<const std::uint32_t> second,
                         std::size_t most = SIZE_MAX);

/// Records which terms had shared a paper, or the corpus's `min_papers`, by a cut-off.
/// It shows nothing later, and never changes.
///
/// Its terms are those with a link, numbered by falling degree and then by name. Its papers are those that
/// mention such a term, oldest first. The corpus must outlive it.
class Graph {
 public:
  /// The cache, if any, must be for this corpus and cut-off alone.
  Graph(const Context& context, const Corpus& corpus, Month cutoff, Cache cache = {});

  /// The same literature at a cut-off no later than this one's.
  [[nodiscard]] Graph as_of(const Context& context, Month cutoff) const;

  [[nodiscard]] const Corpus& corpus() const { return *corpus_; }
  /// What is computed from the graph may be kept here.
  [[nodiscard]] const Cache& cache() const { return cache_; }
  [[nodiscard]] Month cutoff() const { return cutoff_; }
  [[nodiscard]] TermId size() const { return static_cast<TermId>(corpus_terms_.size()); }
  [[nodiscard]] const Term& term(TermId id) const { return corpus_->terms[corpus_terms_[id]]; }
  /// What identifies the term in any corpus of the study.
  [[nodiscard]] const std::string& key(TermId id) const { return corpus_->keys[corpus_terms_[id]]; }
  /// The term's number in the corpus, which graphs of different dates share.
  [[nodiscard]] std::uint32_t corpus_term(TermId id) const { return corpus_terms_[id]; }
  /// Returns nothing for a term of the corpus that has no link yet.
  [[nodiscard]] std::optional<TermId> find(std::uint32_t corpus_term) const;
  [[nodiscard]] std::optional<TermId> find(const std::string& key) const;

  /// How many papers two terms must share to be linked.
  [[nodiscard]] std::size_t min_papers() const { return corpus_->min_papers; }
  /// Returns the corpus's terms that have no link, although they have `min_papers` papers by the cut-off.
  [[nodiscard]] std::vector<const Term*> unlinked_terms() const;

  /// Whether some term has a vector of the user's.
  [[nodiscard]] bool has_vectors() const;

  /// The links are symmetric. Values that belong to links are indexed like their entries.
  [[nodiscard]] const SparsityPattern& links() const { return links_; }
  [[nodiscard]] std::size_t link_count() const { return links_.columns.size() / 2; }
  [[nodiscard]] std::size_t degree(TermId id) const { return links_.row(id).size(); }
  [[nodiscard]] std::span<const Month> first_linked() const { return first_linked_; }
  /// Returns a link's entry in `links`, or nothing if the two terms are unlinked.
  [[nodiscard]] std::optional<std::size_t> link(TermId a, TermId b) const;
  /// A candidate is a pair of terms that is not linked.
  [[nodiscard]] std::uint64_t candidate_count() const;

  /// Counts all the study's papers up to the cut-off, whatever their terms.
  [[nodiscard]] std::size_t papers_at_large() const;
  [[nodiscard]] std::span<const Month> months() const { return months_; }
  /// The text is empty if the paper has none, or the corpus was loaded without texts.
  [[nodiscard]] std::string_view text(std::size_t paper) const {
    return corpus_->texts.empty() ? std::string_view() : corpus_->texts[corpus_papers_[paper]];
  }
  /// The paper's number in the corpus.
  [[nodiscard]] std::uint32_t corpus_paper(std::size_t paper) const { return corpus_papers_[paper]; }
  [[nodiscard]] const SparsityPattern& paper_terms() const { return paper_terms_; }
  [[nodiscard]] const SparsityPattern& term_papers() const { return term_papers_; }
  /// Counts the term's papers among the graph's first `end` papers.
  [[nodiscard]] double papers_before(TermId id, std::size_t end) const {
    return static_cast<double>(std::ranges::lower_bound(term_papers_.row(id), end) -
                               term_papers_.row(id).begin());
  }
  [[nodiscard]] std::size_t papers_with(std::span<const TermId> terms) const;

  /// For each link, the sum of a value over the papers that make it.
  [[nodiscard]] std::vector<float> sum_over_links(const Context& context,
                                                  std::span<const float> paper_values) const;

  /// Returns the candidates that share `least` papers within the horizon, sorted and with a < b. `later` is a
  /// corpus that reaches past the cut-off.
  [[nodiscard]] std::vector<Pair> new_links(const Context& context, const Corpus& later, Span horizon,
                                            std::size_t least = 1) const;
  [[nodiscard]] std::vector<Pair> new_links(const Context& context, const Graph& later, Span horizon) const;

  /// The fingerprint changes with any of the papers, texts, names or descriptions.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  void build(const Context& context);
  /// Calls `visit(entry, paper)` for each paper of each link, the oldest first.
  template <typename Visit>
  void visit_link_papers(const Context& context, Visit visit) const;

  const Corpus* corpus_;
  Month cutoff_;
  Cache cache_;
  std::vector<std::uint32_t> corpus_terms_;
  std::vector<TermId> ids_;
  FlatArray<std::uint32_t> corpus_papers_;
  FlatArray<Month> months_;
  SparsityPattern paper_terms_;
  SparsityPattern term_papers_;
  SparsityPattern links_;
  FlatArray<Month> first_linked_;
};

/// Returns the corpus's papers that have both terms, the oldest first.
std::vector<std::uint32_t> shared_papers(const Graph& graph, Pair pair);

}  // namespace forelink
