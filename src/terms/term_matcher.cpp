#include "terms/term_matcher.h"

#include <algorithm>

#include "terms/tagging/words.h"

namespace forelink {
namespace {

/// "D003920" and "D008687" come from one database, and "D003920" and "7157" do not.
bool are_rival_ids(std::string_view a, std::string_view b) {
  const auto prefix = [](std::string_view id) { return id.substr(0, id.find_first_of("0123456789")); };
  return !a.empty() && !b.empty() && a != b && prefix(a) == prefix(b);
}

}  // namespace

TermMatcher::TermMatcher(std::span<const Term> terms) : terms_(terms) {
  for (std::uint32_t k = 0; k < terms.size(); ++k) {
    if (!terms[k].id.empty()) by_id_[terms[k].id].push_back(k);
    by_name_[plain_name(terms[k].name)].push_back(k);
    for (const auto& spelling : terms[k].spellings) by_name_[plain_name(spelling)].push_back(k);
    for (const auto& synonym : terms[k].synonyms) by_synonym_[plain_name(synonym)].push_back(k);
  }
  // A name of nothing but punctuation has no plain form.
  by_name_.erase("");
  by_synonym_.erase("");
}

std::vector<std::uint32_t> TermMatcher::same_as(const Term& term) const {
  std::vector<std::uint32_t> found;
  const auto add = [&](const Lookup& lookup, const std::string& key) {
    const auto entry = lookup.find(key);
    if (entry == lookup.end()) return;
    for (const auto k : entry->second) {
      const bool fits = terms_[k].name == term.name || !are_rival_ids(terms_[k].id, term.id);
      if (fits && std::ranges::find(found, k) == found.end()) found.push_back(k);
    }
  };
  add(by_id_, term.id);
  add(by_name_, plain_name(term.name));
  for (const auto& spelling : term.spellings) add(by_name_, plain_name(spelling));
  // The alias of one gene is often the symbol of another, so aliases are a last resort.
  if (found.empty() || std::ranges::count(term.kinds, "gene") == 0) {
    for (const auto& synonym : term.synonyms) add(by_name_, plain_name(synonym));
  }
  if (found.empty()) {
    add(by_synonym_, plain_name(term.name));
    if (found.size() > 1) found.clear();
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace forelink
