#include "models/listed_scores.h"

#include <algorithm>

namespace forelink {
namespace {

struct Entry {
  TermId partner;
  float score;
};

class ListedScores : public Scorer {
 public:
  ListedScores(std::size_t terms, std::span<const Pair> pairs, std::span<const float> scores, float otherwise)
      : rows_(terms), otherwise_(otherwise) {
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      rows_[pairs[k].a].push_back({pairs[k].b, scores[k]});
      rows_[pairs[k].b].push_back({pairs[k].a, scores[k]});
    }
    for (auto& row : rows_) std::ranges::sort(row, {}, &Entry::partner);
  }

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override {
    return std::make_unique<Block>(*this);
  }

 private:
  class Block : public BlockScorer {
   public:
    explicit Block(const ListedScores& owner) : owner_(&owner) {}

    void start(std::span<const TermId> rows, TermId /*first_column*/) override {
      rows_.assign(rows.begin(), rows.end());
    }

    void score(TermId column, TileValues& scores) override {
      scores.fill(owner_->otherwise_);
      for (std::size_t r = 0; r < rows_.size(); ++r) {
        const auto& row = owner_->rows_[rows_[r]];
        auto entry = std::ranges::lower_bound(row, column, {}, &Entry::partner);
        for (; entry != row.end() && entry->partner < column + kTileColumns; ++entry) {
          scores[((entry->partner - column) * kBlockRows) + r] = entry->score;
        }
      }
    }

   private:
    const ListedScores* owner_;
    std::vector<TermId> rows_;
  };

  std::vector<std::vector<Entry>> rows_;
  float otherwise_;
};

}  // namespace

std::unique_ptr<Scorer> listed_scores(std::size_t terms, std::span<const Pair> pairs,
                                      std::span<const float> scores, float otherwise) {
  return std::make_unique<ListedScores>(terms, pairs, scores, otherwise);
}

}  // namespace forelink
