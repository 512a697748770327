#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "forecast/field.h"
#include "forelink/forecast.h"
#include "graph/graph.h"

namespace forelink {

/// A term with fewer papers is thin.
inline constexpr std::size_t kFewestTermPapers = 3;

/// Decides whether a pair may be the next row of a list. Pairs are put to it from the best on.
class RowFilter {
 public:
  virtual ~RowFilter() = default;

  /// Returns why it may not, if there is a reason.
  virtual std::optional<Filter> refusal(Pair pair) = 0;
  /// Learns that the pair has become a row.
  virtual void accept(Pair /*pair*/) {}
  /// Whether it can judge no more pairs, which ends the list.
  [[nodiscard]] virtual bool is_spent() const { return false; }
};

class PubmedAnswers;

/// A query's options, with its terms found in a graph.
struct Query : PredictOptions {
  /// The terms that are asked about as one.
  std::vector<TermId> terms = {};
  /// The user's own candidates.
  std::optional<std::vector<TermId>> listed = {};
  /// The pairs that the user has set aside, each as `Target::key_of` gives it, with the filter for its mark.
  std::map<Pair, Filter> marks = {};
  /// The field of `within`, or else that of the topic that the study was fetched for.
  std::shared_ptr<const TopicField> field = {};
  /// The latter field, whether or not the query keeps to it.
  std::shared_ptr<const TopicField> fetched = {};
  /// These filter the lists of a fetched topic.
  PubmedAnswers* answers = nullptr;

  [[nodiscard]] bool applies(Filter filter) const { return rank == Rank::kUseful && !keep.contains(filter); }
  /// Whether its rows have only terms of the field, apart from those that the user named.
  [[nodiscard]] bool keeps_to_field() const { return field && !field->info.looks_beyond; }
  /// Whether the user left it open what the pairs are about, by naming no term and no kind.
  [[nodiscard]] bool is_open() const { return terms.empty() && !listed && types.empty(); }
};

/// Tells the query of the topic that the study was fetched for, if there is one. A default list keeps to its
/// field.
void add_fetched_topic(const Store& store, const Graph& graph, Query& query);

/// Which terms of a graph a useful ranking leaves out.
class TermFlaws {
 public:
  explicit TermFlaws(const Graph& graph);
  /// For a check tag, a generic term, a thin term, or a hub: one of the 2% with the most papers. Terms tied
  /// with the last of those count too, unless that would more than double them.
  [[nodiscard]] bool has(TermId term, Filter flaw) const { return (flaws_[term] & bit(flaw)) != 0; }

 private:
  void find(const Graph& graph);
  static std::uint16_t bit(Filter flaw) {
    return static_cast<std::uint16_t>(1U << static_cast<unsigned>(flaw));
  }
  std::vector<std::uint16_t> flaws_;
};

/// Counts what was left out, and keeps the first few of each kind.
class Omissions {
 public:
  void add(Filter filter, const Term& a, const Term* b = nullptr);
  [[nodiscard]] std::vector<Omission> list() const;

 private:
  std::array<Omission, kFilterNames.size()> by_filter_;
};

/// The candidates that a query admits by their terms alone. A term that it asks about always is.
class PairFilter {
 public:
  /// Throws if no term of the graph is of a kind that the query names. If there are new terms, which are
  /// numbered after the graph's, each pair has one.
  PairFilter(const Graph& graph, const TermFlaws& flaws, const Query& query, TermId new_terms = 0);

  [[nodiscard]] bool admits(TermId term) const { return (sides_[term] & kBothSides) != 0; }
  [[nodiscard]] bool admits(Pair pair) const {
    return admits(pair.a) && admits(pair.b) &&
           ((sides_[pair.a] | sides_[pair.b]) & kBothSides) == kBothSides && rises(pair);
  }
  /// Whether the pair shares a paper, if the query asks for rising pairs.
  [[nodiscard]] bool rises(Pair pair) const {
    return term_papers_ == nullptr ||
           count_shared(term_papers_->row(pair.a), term_papers_->row(pair.b), 1) > 0;
  }
  /// Whether the user named the term.
  [[nodiscard]] bool is_named(TermId term) const { return (sides_[term] & kNamed) != 0; }
  /// An admitted pair with its terms in the order of the query's kinds, or with the listed one first.
  [[nodiscard]] Pair oriented(Pair pair) const;
  /// Admits the term no longer.
  void exclude(TermId term) { sides_[term] = 0; }
  /// The same for a term that has turned out to lie outside the query's field.
  void disown(TermId term) { sides_[term] = kDisowned; }
  [[nodiscard]] bool is_disowned(TermId term) const { return sides_[term] == kDisowned; }
  /// Filters with the same hash admit the same pairs.
  [[nodiscard]] std::uint64_t hash() const;
  /// The terms that only a flaw keeps out.
  [[nodiscard]] const Omissions& omissions() const { return omissions_; }

 private:
  // A pair needs a term for each of two sides.
  static constexpr std::uint8_t kFirstSide = 1;
  static constexpr std::uint8_t kSecondSide = 2;
  static constexpr std::uint8_t kBothSides = 3;
  static constexpr std::uint8_t kNamed = 4;
  static constexpr std::uint8_t kDisowned = 8;
  std::vector<std::uint8_t> sides_;
  /// This is null unless the query asks for rising pairs.
  const SparsityPattern* term_papers_;
  Omissions omissions_;
};

/// Those that some term of the graph has.
std::set<std::string> kinds_in(const Graph& graph);

}  // namespace forelink
