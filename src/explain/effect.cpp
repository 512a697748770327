#include "explain/effect.h"

#include <algorithm>
#include <set>
#include <span>
#include <vector>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

using Words = std::span<const std::string>;

/// Terms that lie further apart are seldom the subject and object of one verb.
constexpr std::size_t kMostWordsBetween = 14;
/// A negation reaches this many words ahead, and a word this near before or after the pair may belong to it.
constexpr std::size_t kReach = 4;

bool means(const std::string& word, const std::string& meaning) {
  static const DataMap kMeanings = data_map("words/effects.tsv");
  return list_has(kMeanings.at(meaning), word);
}

bool any_means(Words words, const std::string& meaning) {
  return std::ranges::any_of(words, [&](const std::string& word) { return means(word, meaning); });
}

/// What the words from `begin` to `end` say.
std::set<std::string> effects_among(Words words, std::size_t begin, std::size_t end) {
  std::set<std::string> effects;
  for (std::size_t k = begin; k < end; ++k) {
    const Words before = words.first(k).last(std::min(k, kReach));
    const bool is_negated =
        any_means(before, "negation") && !list_has({before.begin(), before.end()}, "only");
    for (const std::string meaning : {"raises", "lowers", "changes", "no effect"}) {
      if (!means(words[k], meaning)) continue;
      if (is_negated || meaning != "changes") effects.insert(is_negated ? "no effect" : meaning);
    }
  }
  return effects;
}

}  // namespace

std::string effect_in(std::string_view sentence, std::size_t first_end, std::size_t second_begin,
                      std::size_t second_end) {
  // The second term's own words are left out, since "ACE inhibition" says nothing of the first.
  auto words = words_of(sentence.substr(0, first_end));
  const std::size_t gap_begin = words.size();
  const auto gap = sentence.substr(first_end, second_begin - first_end);
  std::ranges::copy(words_of(gap), std::back_inserter(words));
  const std::size_t gap_end = words.size();
  const Words between = Words(words).subspan(gap_begin);
  if (sentence.ends_with('?') || any_means(words, "hedge") || any_means(between, "clause") ||
      gap.find(';') != kNotFound || between.size() > kMostWordsBetween)
    return "";
  // "A and B lowered C" relates neither term to the other.
  if (!between.empty() && (between.back() == "and" || between.back() == "or")) return "";
  if (trim(sentence.substr(0, second_begin)).ends_with(',')) return "";
  // A lone comma begins another clause, where two enclose an aside.
  if (std::ranges::count(gap, ',') == 1) return "";
  auto effects = effects_among(words, gap_begin, gap_end);
  // A word far from the second term is about something else, as in "A raised the pulse of the old rats with
  // B".
  if (effects_among(words, gap_end - std::min(between.size(), kReach + 1), gap_end).empty()) effects.clear();
  // "Inhibition of A by B" and "no effect of A on B" have their word before the pair.
  if (effects.empty() && between.size() == 1 && (between[0] == "by" || between[0] == "on")) {
    const auto of = std::find(words.rend() - static_cast<std::ptrdiff_t>(gap_begin), words.rend(), "of");
    const auto place = static_cast<std::size_t>(words.rend() - of);
    if (place >= 2 && gap_begin - place <= kReach) effects = effects_among(words, place - 2, place - 1);
  }
  // In "A reduced B-induced pain", A acts on the pain and not on B.
  const auto after = words_of(sentence.substr(second_end));
  if (effects.size() != 1 || (!after.empty() && after[0] == "induced")) return "";
  return *effects.begin();
}

}  // namespace forelink
