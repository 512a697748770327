#include "graph/subtypes.h"

#include <algorithm>

namespace forelink {

Subtypes::Subtypes(const Graph& graph) : graph_(&graph) {
  std::uint32_t count = 0;
  const auto add = [&](const Term& term) {
    for (const auto& number : term.tree_numbers) places_.emplace_back(number, count);
    ++count;
  };
  const auto make = [&] {
    for (TermId id = 0; id < graph.size(); ++id) add(graph.term(id));
    if (!places_.empty()) {
      for (const Term* term : graph.unlinked_terms()) add(*term);
    }
    std::ranges::sort(places_);
    for (TermId id = 0; id < graph.size(); ++id) {
      std::ranges::copy(members_of(graph.term(id)), std::back_inserter(members_.columns));
      if (graph.term(id).tree_numbers.empty()) members_.columns.push_back(id);
      members_.end_row();
    }
  };
  graph.cache().keep("subtypes", make, places_, members_);
}

std::vector<std::uint32_t> Subtypes::members_of(const Term& term) const {
  std::vector<std::uint32_t> members;
  for (const std::string& number : term.tree_numbers) {
    for (auto place = std::ranges::lower_bound(places_, number, {}, &Place::first);
         place != places_.end() && place->first.starts_with(number); ++place) {
      if (place->first.size() == number.size() || place->first[number.size()] == '.')
        members.push_back(place->second);
    }
  }
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  return members;
}

bool Subtypes::are_linked(std::span<const std::uint32_t> first, std::span<const std::uint32_t> second) const {
  if (first.size() > second.size()) std::swap(first, second);
  return std::ranges::any_of(first, [&](std::uint32_t term) {
    return std::ranges::binary_search(second, term) ||
           (term < graph_->size() && count_shared(graph_->links().row(term), second, 1) > 0);
  });
}

bool Subtypes::imply_link(Pair pair) const {
  return are_linked(members_.row(pair.a), members_.row(pair.b));
}

bool Subtypes::imply_link(const Term& outsider, TermId other) const {
  return are_linked(members_of(outsider), members_.row(other));
}

}  // namespace forelink
