#include "forecast/stories.h"

#include <algorithm>

#include "terms/kinship.h"

namespace forelink {
namespace {

/// Later rows are not held to the limit, so that a long list neither runs dry nor slows down.
constexpr std::size_t kSpreadRows = 20;
constexpr std::size_t kMostRowsPerStory = 5;
/// After so many refusals the field has no other story, and searching on could take a sweep of every pair.
constexpr std::size_t kMostRefusals = 10'000;

}  // namespace

bool Stories::goes_with_named(TermId bridge, Pair pair) const {
  return std::ranges::any_of(std::array{pair.a, pair.b}, [&](TermId term) {
    const auto papers = graph_->term_papers().row(term);
    return filter_->is_named(term) &&
           2 * count_shared(papers, graph_->term_papers().row(bridge)) >= papers.size();
  });
}

bool Stories::try_add(Pair pair) {
  if (rows_ == kSpreadRows || refused_ == kMostRefusals) return true;
  auto listed = bridges_->listed(pair);
  std::erase_if(listed, [&](TermId bridge) { return goes_with_named(bridge, pair); });
  const bool pairs_medicines =
      query_->is_open() && is_medicine(graph_->term(pair.a)) && is_medicine(graph_->term(pair.b));
  const auto is_full = [&](TermId bridge) { return rows_by_bridge_[bridge] == kMostRowsPerStory; };
  if ((pairs_medicines && medicine_rows_ == kMostRowsPerStory) || std::ranges::any_of(listed, is_full)) {
    ++refused_;
    return false;
  }
  ++rows_;
  medicine_rows_ += pairs_medicines ? 1 : 0;
  for (const TermId bridge : listed) ++rows_by_bridge_[bridge];
  return true;
}

}  // namespace forelink
