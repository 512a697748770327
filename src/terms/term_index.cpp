#include "terms/term_index.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/hash.h"
#include "base/text.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

enum class Match : std::uint8_t {
  kNameAndId,
  kName,
  kId,
  kSpelling,
  kFoldedName,
  kSynonym,
  kFoldedSynonym,
  kNone
};

Match match(const Term& term, std::string_view text, const std::string& folded, std::string_view id) {
  const bool same_id = !term.id.empty() && (term.id == id || fold_case(term.id) == folded);
  if (term.name == text) return same_id ? Match::kNameAndId : Match::kName;
  if (same_id) return Match::kId;
  if (std::ranges::find(term.spellings, text) != term.spellings.end()) return Match::kSpelling;
  if (fold_case(term.name) == folded) return Match::kFoldedName;
  if (std::ranges::find(term.synonyms, text) != term.synonyms.end()) return Match::kSynonym;
  return std::ranges::find(term.synonyms, folded, fold_case) != term.synonyms.end() ? Match::kFoldedSynonym
                                                                                    : Match::kNone;
}

/// Counts insertions, deletions, replacements and swaps of neighbors.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

/// How far a name is from what was typed: twice the edits, plus one if only its beginning matches, or 3
/// if it merely contains the text.
std::optional<std::size_t> remoteness(std::string_view typed, std::string_view name) {
  const std::size_t allowed = std::min<std::size_t>(1 + (typed.size() / 5), 4);
  if (name.size() + allowed < typed.size()) return std::nullopt;
  if (name.size() <= typed.size() + allowed) {
    if (const auto edits = edit_distance(typed, name); edits <= allowed) return 2 * edits;
  }
  if (typed.size() >= 3 && name.starts_with(typed)) return 1;
  if (typed.size() >= 4 && name.find(typed) != std::string_view::npos) return 3;
  const auto word_end = name.find_first_of(" ,", typed.size() - std::min<std::size_t>(typed.size(), 1));
  if (typed.size() >= 5 && word_end <= typed.size() + allowed) {
    if (const auto edits = edit_distance(typed, name.substr(0, word_end)); edits <= allowed)
      return (2 * edits) + 1;
  }
  return std::nullopt;
}

}  // namespace

TermIndex::TermIndex(std::span<const Term> terms, const Cache& cache) : terms_(terms) {
  const auto make = [&] {
    for (std::uint32_t k = 0; k < terms.size(); ++k) {
      const auto add = [&](const std::string& text) { keys_.push_back({hash_text(fold_case(text)), k}); };
      add(terms[k].name);
      if (!terms[k].id.empty()) add(terms[k].id);
      std::ranges::for_each(terms[k].synonyms, add);
    }
    std::ranges::sort(keys_);
  };
  cache.keep("names", make, keys_);
}

TermIndex::PlainKeys::PlainKeys(std::span<const Term> terms) {
  for (std::uint32_t k = 0; k < terms.size(); ++k) {
    emplace_back(hash_text(plain_name(terms[k].name)), false, k);
    for (const auto& synonym : terms[k].synonyms) {
      if (synonym.find(", ") == std::string::npos) emplace_back(hash_text(plain_name(synonym)), true, k);
    }
  }
  std::ranges::sort(*this);
  erase(std::ranges::unique(*this).begin(), end());
}

std::vector<std::uint32_t> TermIndex::matches(std::string_view text, std::string_view id) const {
  const std::string folded = fold_case(text);
  std::vector<std::uint32_t> found;
  Match best = Match::kFoldedSynonym;
  for (const auto& key : {folded, fold_case(id)}) {
    for (const auto& [hash, term] : std::ranges::equal_range(keys_, hash_text(key), {}, &Key::hash)) {
      const Match quality = match(terms_[term], text, folded, id);
      if (quality < best) found.clear();
      best = std::min(best, quality);
      if (quality == best && std::ranges::find(found, term) == found.end()) found.push_back(term);
    }
  }
  std::ranges::sort(found);
  if (!found.empty() || text == id) return found;
  const auto alike = std::ranges::equal_range(plain_keys_.get(terms_), hash_text(plain_name(text)), {},
                                              [](const auto& key) { return std::get<0>(key); });
  for (const auto& [hash, is_synonym, term] : alike) {
    if (is_synonym == std::get<1>(alike.front())) found.push_back(term);
  }
  return found;
}

std::optional<std::uint32_t> TermIndex::resolve(std::string_view text, std::string_view id) const {
  const auto found = matches(text, id);
  if (found.empty() || (found.size() > 1 && terms_[found[0]].name != text)) return std::nullopt;
  return found[0];
}

std::vector<std::uint32_t> TermIndex::suggestions(std::string_view text) const {
  constexpr std::size_t kMost = 5;
  const std::string typed = fold_case(trim(text));
  // The closer name comes first, then a name before a synonym, and then the shorter name.
  using Closeness = std::tuple<std::size_t, bool, std::size_t, std::uint32_t>;
  std::vector<Closeness> ranks;
  for (std::uint32_t k = 0; k < terms_.size(); ++k) {
    const auto consider = [&](const std::string& name, bool is_synonym) {
      if (const auto far = remoteness(typed, fold_case(name)))
        ranks.emplace_back(*far, is_synonym, name.size(), k);
    };
    consider(terms_[k].name, false);
    for (const auto& synonym : terms_[k].synonyms) consider(synonym, true);
  }
  std::ranges::sort(ranks);
  std::vector<std::uint32_t> found;
  for (const auto& rank : ranks) {
    const auto term = std::get<3>(rank);
    if (found.size() < kMost && std::ranges::find(found, term) == found.end()) found.push_back(term);
  }
  return found;
}

}  // namespace forelink
