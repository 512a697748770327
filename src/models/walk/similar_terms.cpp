#include "models/walk/similar_terms.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compute/dense.h"
#include "compute/nearest.h"
#include "terms/lineage.h"

namespace forelink {
namespace {

constexpr std::size_t kLookalikesPerTerm = 20;
constexpr std::size_t kLookalikeRank = 32;
/// Only the best-linked terms are searched, which keeps the time linear on a very large graph.
constexpr std::size_t kMostTermsSearched = 16'384;
constexpr std::size_t kRelativesPerTerm = 12;
/// More relatives are stored than used, since an earlier graph lacks some of them.
constexpr std::size_t kRelativesPerTermListed = 2 * kRelativesPerTerm;
constexpr std::size_t kMostTermsWithWord = 400;

SparseMatrix side_by_side(const SparseMatrix& left, const SparseMatrix& right) {
  SparseMatrix both;
  both.columns = left.columns + right.columns;
  const auto append = [&](const SparseMatrix& part, std::size_t row, std::size_t shift) {
    for (auto entry = part.pattern.starts[row]; entry < part.pattern.starts[row + 1]; ++entry) {
      both.pattern.columns.push_back(static_cast<std::uint32_t>(part.pattern.columns[entry] + shift));
      both.values.push_back(part.values[entry]);
    }
  };
  for (std::size_t row = 0; row < left.pattern.rows(); ++row) {
    append(left, row, 0);
    append(right, row, left.columns);
    both.pattern.end_row();
  }
  normalize_rows(both);
  return both;
}

ProductSum borrow(SparseMatrix shares, const std::shared_ptr<const SparseMatrix>& links) {
  auto borrowers = std::make_shared<SparseMatrix>(transpose(shares));
  return {{std::make_shared<SparseMatrix>(std::move(shares)), links}, {links, std::move(borrowers)}};
}

}  // namespace

Matrix find_lookalikes(const Context& context, const Matrix& graph_vectors) {
  Matrix leading(graph_vectors.rows(), std::min(kLookalikeRank, graph_vectors.columns()));
  for (std::size_t term = 0; term < leading.rows(); ++term) {
    std::ranges::copy(graph_vectors.row(term).first(leading.columns()), leading.row(term).begin());
    normalize(leading.row(term));
  }
  return nearest_rows(context, leading, kLookalikesPerTerm, kMostTermsSearched);
}

Matrix find_relatives(const Context& context, const Graph& graph, const SparseMatrix& descriptions) {
  std::vector<WordCounts> lineages(graph.size());
  for (TermId term = 0; term < graph.size(); ++term) lineages[term] = lineage_of(graph.term(term));
  return nearest_rows(context, side_by_side(descriptions, tf_idf(lineages).matrix), kRelativesPerTermListed,
                      kMostTermsWithWord);
}

Matrix find_relatives(const Context& context, const Matrix& vectors) {
  return nearest_rows(context, vectors, kRelativesPerTermListed, kMostTermsSearched);
}

Matrix relatives_in(const Graph& earlier, const Graph& graph, const Matrix& relatives) {
  const std::size_t listed = relatives.columns() / 2;
  Matrix lists(earlier.size(), relatives.columns());
  for (TermId term = 0; term < earlier.size(); ++term) {
    const auto now = graph.find(earlier.corpus_term(term));
    std::size_t kept = 0;
    for (std::size_t k = 0; now && k < listed; ++k) {
      const auto then = earlier.find(graph.corpus_term(static_cast<TermId>(relatives(*now, k))));
      if (!then) continue;
      lists(term, kept) = static_cast<float>(*then);
      lists(term, listed + kept++) = relatives(*now, listed + k);
    }
  }
  return lists;
}

std::array<ProductSum, kProductSums> borrowed_walks(const Matrix& lookalikes, const Matrix& relatives,
                                                    const std::shared_ptr<const SparseMatrix>& links) {
  return {borrow(shares_of_nearest(lookalikes, kLookalikesPerTerm, 3), links),
          borrow(shares_of_nearest(relatives, kRelativesPerTerm, 2), links)};
}

}  // namespace forelink
