#include "models/embeddings/node_vectors.h"

#include <algorithm>

#include "compute/dense.h"
#include "models/trp/graph_sage.h"
#include "support.h"

namespace forelink::test {
namespace {

constexpr TermId kNodes = 60;
constexpr TermId kGroups = 3;

/// A term is linked to others of its own group alone, and to more of them in each window.
SparsityPattern window(std::uint64_t tenths) {
  SparsityPattern links;
  for (TermId a = 0; a < kNodes; ++a, links.end_row()) {
    for (TermId b = a % kGroups; b < kNodes; b += kGroups) {
      const bool adjacent = std::max(a, b) - std::min(a, b) == kGroups;
      if (a != b && (adjacent || derive_seed(a + b, std::uint64_t{a} * b) % 10 < tenths))
        links.columns.push_back(b);
    }
  }
  return links;
}

void expect_groups(const char* name, const Matrix& vectors) {
  std::array<double, 2> means{};
  for (TermId a = 0; a < kNodes; ++a) {
    for (TermId b = 0; b < kNodes; ++b) {
      const bool same = a % kGroups == b % kGroups;
      means[same ? 1 : 0] +=
          dot(vectors.row(a), vectors.row(b)) * kGroups / (same ? 1.0 : kGroups - 1.0) / kNodes / kNodes;
    }
  }
  EXPECT_GT(means[1], means[0] + 0.2) << name;
}

TEST(NodeVectors, PutTheTermsOfAGroupTogether) {
  const std::vector windows{window(1), window(3), window(5)};
  Random random(0);
  expect_groups("node2vec", node2vec({}, windows.back(), 0));
  expect_groups("dyn_ae", dyn_ae({}, windows, 0));
  expect_groups("graph_sage", graph_sage({}, windows.back(), random_matrix(kNodes + 2, 16, random), 0));
}

}  // namespace
}  // namespace forelink::test
