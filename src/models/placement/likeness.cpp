#include "models/placement/likeness.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "compute/dense.h"
#include "terms/text_vectors.h"

namespace forelink {
namespace {

using GramCounts = std::vector<std::pair<std::uint64_t, float>>;

/// A word's ends count as characters: "statin" gives "<stat", "stati", "tatin" and "atin>".
GramCounts count_grams(std::string_view text) {
  constexpr std::size_t kLength = 5;
  GramCounts all;
  for (const auto& [word, count] : count_words(text)) {
    const std::string marked = "<" + word + ">";
    for (std::size_t at = 0; at == 0 || at + kLength <= marked.size(); ++at) {
      std::uint64_t gram = 0;
      for (const char byte : std::string_view(marked).substr(at, kLength))
        gram = (gram << 8U) | static_cast<unsigned char>(byte);
      all.emplace_back(gram, static_cast<float>(count));
    }
  }
  std::ranges::sort(all);
  GramCounts merged;
  for (const auto& [gram, count] : all) {
    if (merged.empty() || merged.back().first != gram) merged.emplace_back(gram, 0);
    merged.back().second += count;
  }
  return merged;
}

}  // namespace

Likeness::Likeness(const Context& context, const Graph& graph) : graph_(&graph), arrivals_(graph.size()) {
  std::vector<GramCounts> texts(graph.size());
  std::vector<GramCounts> names(graph.size());
  parallel_blocks(context, graph.size(), 256, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto term = static_cast<TermId>(begin); term < end; ++term) {
      texts[term] = count_grams(describe(graph.term(term)));
      names[term] = count_grams(graph.term(term).name);
      arrivals_[term] =
          std::ranges::min(graph.first_linked().subspan(graph.links().starts[term], graph.degree(term)));
    }
  });
  std::vector<std::size_t> text_counts;
  for (TermId term = 0; term < graph.size(); ++term) {
    for (const auto& [gram, count] : texts[term]) {
      const auto [found, is_first] = numbers_.try_emplace(gram, static_cast<std::uint32_t>(numbers_.size()));
      if (is_first) {
        text_counts.push_back(0);
        first_used_.push_back(kEndOfTime);
      }
      ++text_counts[found->second];
      first_used_[found->second] = std::min(first_used_[found->second], arrivals_[term]);
    }
  }
  for (const std::size_t count : text_counts) rarities_.push_back(rarity(count, graph.size()));

  const auto invert = [&](const std::vector<GramCounts>& rows) {
    SparseMatrix by_term{.pattern = {}, .columns = numbers_.size(), .values = {}};
    for (const GramCounts& row : rows) {
      for (const auto& [gram, count] : row) {
        by_term.pattern.columns.push_back(numbers_.at(gram));
        by_term.values.push_back(word_weight(count, rarities_[by_term.pattern.columns.back()]));
      }
      by_term.pattern.end_row();
    }
    normalize_rows(by_term);
    return transpose(by_term);
  };
  texts_ = invert(texts);
  names_ = invert(names);
}

Comparison Likeness::compare(const Term& term, Month until) const {
  Comparison result{std::vector<float>(graph_->size()), std::vector<float>(graph_->size())};
  float squares = 0;
  float all_grams = 0;
  float known_grams = 0;
  for (const auto& [gram, count] : count_grams(describe(term))) {
    ++all_grams;
    const auto found = numbers_.find(gram);
    if (found == numbers_.end() || first_used_[found->second] > until) continue;
    ++known_grams;
    const std::uint32_t row = found->second;
    // The IDF counts twice on this side, so that a description's few telling words outweigh its many others.
    const float weight = word_weight(count, rarities_[row] * rarities_[row]);
    squares += weight * weight;
    for (auto entry = texts_.pattern.starts[row]; entry < texts_.pattern.starts[row + 1]; ++entry)
      result.similarities[texts_.pattern.columns[entry]] += weight * texts_.values[entry];
    for (auto entry = names_.pattern.starts[row]; entry < names_.pattern.starts[row + 1]; ++entry)
      result.mentions[names_.pattern.columns[entry]] += names_.values[entry] * names_.values[entry];
  }
  const float scale = squares > 0 ? 1 / std::sqrt(squares) : 0;
  for (float& similarity : result.similarities) similarity *= scale;
  if (term.vector.empty()) {
    result.familiarity = known_grams / std::max(all_grams, 1.0F);
  } else {
    compare_vectors(term, result.similarities);
  }
  for (TermId other = 0; other < graph_->size(); ++other) {
    if (arrivals_[other] > until) result.similarities[other] = result.mentions[other] = 0;
  }
  return result;
}

void Likeness::compare_vectors(const Term& term, std::vector<float>& similarities) const {
  const float length = std::sqrt(dot(term.vector, term.vector));
  for (TermId other = 0; other < graph_->size(); ++other) {
    const auto& vector = graph_->term(other).vector;
    if (vector.size() != term.vector.size()) continue;
    const float lengths = length * std::sqrt(dot(vector, vector));
    similarities[other] = lengths > 0 ? std::max(0.0F, dot(term.vector, vector) / lengths) : 0;
  }
}

std::vector<std::uint32_t> places_of_largest(std::span<const float> values, std::size_t count) {
  std::vector<std::pair<float, std::uint32_t>> best;
  // Whenever the list has doubled it is cut back, and its last value becomes the bar for the rest.
  float bar = 0;
  const auto cut_back = [&] {
    if (best.size() <= count) return;
    std::ranges::nth_element(best, best.begin() + static_cast<std::ptrdiff_t>(count));
    bar = -best[count].first;
    best.resize(count);
  };
  for (std::uint32_t place = 0; place < values.size(); ++place) {
    if (values[place] <= bar) continue;
    best.emplace_back(-values[place], place);
    if (best.size() > 2 * count) cut_back();
  }
  cut_back();
  std::ranges::sort(best);
  std::vector<std::uint32_t> places(best.size());
  std::ranges::transform(best, places.begin(), [](const auto& each) { return each.second; });
  return places;
}

}  // namespace forelink
