#include "graph/link_counter.h"

#include <algorithm>
#include <bit>

#include "base/progress.h"

namespace forelink {

void LinkCounter::add(std::span<const std::uint32_t> terms) {
  if (terms.size() < 2) return;
  if (terms.back() >= partners_.size()) {
    partners_.resize(terms.back() + 1);
    is_linked_.resize(terms.back() + 1);
  }
  for (std::size_t k = 0; k < terms.size(); ++k) {
    partners_[terms[k]] += terms.size() - k - 1;
    is_linked_[terms[k]] = true;
  }
  papers_.write(terms);
  ++paper_count_;
}

std::size_t LinkCounter::linked_terms() const {
  return static_cast<std::size_t>(std::count(is_linked_.begin(), is_linked_.end(), true));
}

std::size_t LinkCounter::links_from(std::size_t begin, std::size_t end) {
  std::vector<std::size_t> places{0};
  for (auto term = begin; term < end; ++term) places.push_back(places.back() + words(term));
  std::vector<std::uint32_t> space(places.back());
  auto next = places;
  papers_.rewind();
  for (std::size_t paper = 0; paper < paper_count_; ++paper) {
    const auto terms = papers_.read_numbers();
    for (std::size_t k = 0; k < terms.size() && terms[k] < end; ++k) {
      const std::uint32_t term = terms[k];
      if (term < begin) continue;
      std::size_t& place = next[term - begin];
      if (has_bitmap(term)) {
        for (const auto other : terms.subspan(k + 1))
          space[place + ((other - term) / 32)] |= 1U << ((other - term) % 32);
      } else {
        for (const auto other : terms.subspan(k + 1)) space[place++] = other;
      }
    }
  }
  std::size_t links = 0;
  for (auto term = begin; term < end; ++term) {
    const auto own = std::span(space).subspan(places[term - begin], words(term));
    if (has_bitmap(term)) {
      for (const auto word : own) links += static_cast<std::size_t>(std::popcount(word));
    } else {
      std::ranges::sort(own);
      links += own.size() - std::ranges::unique(own).size();
    }
  }
  return links;
}

std::size_t LinkCounter::links(const Context& context) {
  constexpr std::size_t kPasses = 16;
  std::size_t total = 0;
  for (std::size_t term = 0; term < partners_.size(); ++term) total += words(term);
  const std::size_t most = std::max(memory_ / sizeof(std::uint32_t), total / kPasses);
  Progress progress(context, "Counting links", total);
  std::size_t links = 0;
  for (std::size_t begin = 0, end = 0; begin < partners_.size(); begin = end) {
    std::size_t taken = words(end++);
    while (end < partners_.size() && taken + words(end) <= most) taken += words(end++);
    links += links_from(begin, end);
    progress.advance(taken);
  }
  return links;
}

}  // namespace forelink
