#include "terms/text_space.h"

#include <algorithm>

#include "base/hash.h"
#include "base/parallel.h"
#include "compute/dense.h"
#include "compute/svd.h"

namespace forelink {
namespace {

constexpr std::size_t kHashPieces = 4;

std::uint64_t hash_at(const Matrix& words, std::size_t row) {
  std::uint64_t hash = 0;
  for (std::size_t piece = 0; piece < kHashPieces; ++piece)
    hash = (hash << 16U) + static_cast<std::uint64_t>(words(row, piece));
  return hash;
}

}  // namespace

TextSpace::TextSpace(const Context& context, std::span<const std::string> texts, std::size_t rank,
                     std::uint64_t seed) {
  const TfIdf weights = tf_idf(context, texts);
  const Matrix leading = svd_basis(context, weights.matrix, rank, seed);
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  for (std::size_t word = 0; word < weights.words.size(); ++word)
    order.emplace_back(hash_text(weights.words[word]), word);
  std::ranges::sort(order);
  words = Matrix(order.size(), kHashPieces + 1);
  basis = Matrix(order.size(), rank);
  for (std::size_t row = 0; row < order.size(); ++row) {
    const auto [hash, word] = order[row];
    for (std::size_t piece = 0; piece < kHashPieces; ++piece) {
      words(row, piece) = static_cast<float>((hash >> (16 * (kHashPieces - 1 - piece))) & 0xFFFFU);
    }
    words(row, kHashPieces) = static_cast<float>(weights.rarities[word]);
    std::ranges::copy(leading.row(word), basis.row(row).begin());
  }
}

Matrix TextSpace::fold_in(const Context& context, std::span<const std::string> texts) const {
  std::vector<std::uint64_t> hashes(words.rows());
  for (std::size_t row = 0; row < hashes.size(); ++row) hashes[row] = hash_at(words, row);
  Matrix vectors(texts.size(), basis.columns());
  parallel_blocks(context, texts.size(), 64, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto k = begin; k < end; ++k) {
      for (const auto& [word, count] : count_words(texts[k])) {
        const auto found = std::ranges::equal_range(hashes, hash_text(word));
        if (found.empty()) continue;
        const auto row = static_cast<std::size_t>(found.begin() - hashes.begin());
        add_scaled(basis.row(row), word_weight(static_cast<float>(count), words(row, kHashPieces)),
                   vectors.row(k));
      }
      normalize(vectors.row(k));
    }
  });
  return vectors;
}

}  // namespace forelink
