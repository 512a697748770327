#include "models/walk/lenders.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "compute/dense.h"
#include "compute/nearest.h"
#include "terms/lineage.h"
#include "models/walk/knob.h"

namespace forelink {
namespace {

const std::size_t kLookalikes = knob("LK", 20);
const std::size_t kLookalikeRank = knob("LR", 32);
/// The search stays linear in a very large graph, whose best-linked terms have the most to lend.
const std::size_t kMostLenders = knob("ML", 16384);
const std::size_t kRelatives = knob("RK", 12);
/// An earlier graph lacks some of them.
const std::size_t kRelativesListed = 2 * kRelatives;
const std::size_t kMostTermsWithWord = knob("MW", 400);

/// Each row is that of `left` and then that of `right`.
SparseMatrix side_by_side(const SparseMatrix& left, const SparseMatrix& right) {
  SparseMatrix both;
  both.columns = left.columns + right.columns;
  const auto append = [&](const SparseMatrix& part, std::size_t row, std::size_t shift) {
    for (auto entry = part.pattern.starts[row]; entry < part.pattern.starts[row + 1]; ++entry) {
      both.pattern.columns.push_back(static_cast<std::uint32_t>(part.pattern.columns[entry] + shift));
      both.values.push_back(part.values[entry] * (shift ? knob("LW", 1) : 1));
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

/// The first `count` of each list, in proportion to a power of their nearness.
Lenders weigh(const Matrix& lists, std::size_t count, float power) {
  const std::size_t listed = lists.columns() / 2;
  SparseMatrix shares;
  shares.columns = lists.rows();
  std::vector<std::pair<std::uint32_t, float>> row;
  for (std::size_t term = 0; term < lists.rows(); ++term) {
    row.clear();
    float sum = 1e-9F;
    for (std::size_t k = 0; k < std::min(count, listed) && lists(term, listed + k) > 0; ++k)
      sum += row.emplace_back(lists(term, k), std::pow(lists(term, listed + k), power)).second;
    std::ranges::sort(row);
    for (const auto& [lender, weight] : row) {
      shares.pattern.columns.push_back(lender);
      shares.values.push_back(weight / sum);
    }
    shares.pattern.end_row();
  }
  return Lenders(std::move(shares));
}

}  // namespace

Matrix find_lookalikes(const Context& context, const Matrix& graph_vectors) {
  Matrix leading(graph_vectors.rows(), std::min(kLookalikeRank, graph_vectors.columns()));
  for (std::size_t term = 0; term < leading.rows(); ++term) {
    std::ranges::copy(graph_vectors.row(term).first(leading.columns()), leading.row(term).begin());
    normalize(leading.row(term));
  }
  return nearest_rows(context, leading, kLookalikes, kMostLenders);
}

Matrix find_relatives(const Context& context, const Graph& graph, const SparseMatrix& descriptions) {
  std::vector<WordCounts> lineages(graph.size());
  for (TermId term = 0; term < graph.size(); ++term) lineages[term] = lineage_of(graph.term(term));
  return nearest_rows(context, side_by_side(descriptions, tf_idf(lineages).matrix), kRelativesListed,
                      kMostTermsWithWord);
}

Matrix find_relatives(const Context& context, const Matrix& vectors) {
  return nearest_rows(context, vectors, kRelativesListed, kMostLenders);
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

bool are_lenders(const Matrix& lists, std::size_t terms) {
  return lists.rows() == terms && std::ranges::all_of(lists.values(), [&](float value) {
           return value >= 0 && value < static_cast<float>(terms);
         });
}

std::vector<Lenders> lenders_of(const Matrix& lookalikes, const Matrix& relatives) {
  return {weigh(lookalikes, kLookalikes, knob("LP", 3)), weigh(relatives, kRelatives, knob("RP", 2))};
}

}  // namespace forelink
