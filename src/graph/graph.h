#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compute/matrix.h"
#include "forelink/context.h"
#include "terms/corpus.h"

namespace forelink {

using TermId = std::uint32_t;

/// Which terms had shared a paper, or the corpus's `min_papers`, by a cut-off.
/// It shows nothing later, and never changes.
///
/// Its terms are those with a link, numbered by falling degree and then by name. Its papers are those that
/// mention such a term, oldest first. The corpus must outlive it.
class Graph {
 public:
  Graph(const Context& context, const Corpus& corpus, Month cutoff);

  /// The same literature at a cut-off no later than this one's.
  [[nodiscard]] Graph as_of(const Context& context, Month cutoff) const;

  [[nodiscard]] Month cutoff() const { return cutoff_; }
  [[nodiscard]] TermId size() const { return static_cast<TermId>(corpus_terms_.size()); }
  [[nodiscard]] const Term& term(TermId id) const { return corpus_->terms[corpus_terms_[id]]; }
  /// What identifies the term in any corpus of the study.
  [[nodiscard]] const std::string& key(TermId id) const { return corpus_->keys[corpus_terms_[id]]; }
  /// The term's number in the corpus, which graphs of different dates share.
  [[nodiscard]] std::uint32_t corpus_term(TermId id) const { return corpus_terms_[id]; }
  /// Nothing for a term of the corpus that has no link yet.
  [[nodiscard]] std::optional<TermId> find(std::uint32_t corpus_term) const;
  [[nodiscard]] std::optional<TermId> find(const std::string& key) const;

  /// Whether some term has a vector of the user's.
  [[nodiscard]] bool has_vectors() const;

  /// Symmetric. Values that belong to links are indexed like its entries.
  [[nodiscard]] const Pattern& links() const { return links_; }
  [[nodiscard]] std::size_t link_count() const { return links_.columns.size() / 2; }
  [[nodiscard]] std::size_t degree(TermId id) const { return links_.row(id).size(); }
  [[nodiscard]] std::span<const Month> first_linked() const { return first_linked_; }
  /// The entry of a link; nothing if the two are unlinked.
  [[nodiscard]] std::optional<std::size_t> link(TermId a, TermId b) const;
  /// The number of unlinked pairs.
  [[nodiscard]] std::uint64_t candidate_count() const;

  [[nodiscard]] std::span<const Month> months() const { return months_; }
  /// Empty if the paper has none, or the corpus was loaded without texts.
  [[nodiscard]] std::string_view text(std::size_t paper) const {
    return corpus_->texts.empty() ? std::string_view() : corpus_->texts[corpus_papers_[paper]];
  }
  [[nodiscard]] std::span<const std::uint32_t> records(std::size_t paper) const {
    return corpus_->records.row(corpus_papers_[paper]);
  }
  [[nodiscard]] const Pattern& paper_terms() const { return paper_terms_; }
  [[nodiscard]] const Pattern& term_papers() const { return term_papers_; }
  /// How many papers have any of these terms.
  [[nodiscard]] std::size_t papers_with(std::span<const TermId> terms) const;

  /// For each link, the sum of a value over the papers that make it.
  [[nodiscard]] std::vector<float> sum_over_links(const Context& context,
                                                  std::span<const float> paper_values) const;

  /// The candidates that share a paper within the horizon, by `later`: a corpus that reaches past the
  /// cut-off. Sorted, with a < b. With `least`, only those that then share so many.
  [[nodiscard]] std::vector<Pair> new_links(const Context& context, const Corpus& later, Span horizon,
                                            std::size_t least = 1) const;
  /// The same by the papers of a later graph.
  [[nodiscard]] std::vector<Pair> new_links(const Context& context, const Graph& later, Span horizon) const;

  /// Changes with any of the papers, texts, names or descriptions.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  /// Calls `visit(entry, paper)` for each paper of each link, the oldest first.
  template <typename Visit>
  void visit_link_papers(const Context& context, Visit visit) const;

  const Corpus* corpus_;
  Month cutoff_;
  std::vector<std::uint32_t> corpus_terms_;
  std::vector<TermId> ids_;
  std::vector<std::uint32_t> corpus_papers_;
  std::vector<Month> months_;
  Pattern paper_terms_;
  Pattern term_papers_;
  Pattern links_;
  std::vector<Month> first_linked_;
};

}  // namespace forelink
