#include "terms/tagging/word_usage.h"

#include <algorithm>
#include <unordered_map>

#include "terms/kinds.h"

namespace forelink {
namespace {

/// A word is judged only once it would have been indexed in this many papers at the usual rate.
constexpr double kLeastExpected = 8;
// These two are shares of the usual rate.
constexpr double kTooRare = 0.1;
constexpr double kVouchedFor = 0.75;

constexpr std::uint64_t kFewestKeywordMentions = 10;
constexpr std::uint64_t kMostMentionsPerKeyword = 20;

}  // namespace

void keep_surest(std::vector<std::uint32_t>& tags) {
  std::ranges::sort(tags);
  tags.erase(std::ranges::unique(tags, {}, [](auto packed) { return Tag::unpack(packed).term; }).begin(),
             tags.end());
}

WordUsage::WordUsage(std::span<const Term> terms, bool are_learned)
    : terms_(terms), are_learned_(are_learned), counts_(terms.size()) {
  std::unordered_map<std::string, std::size_t> prefixes;
  for (const Term& term : terms)
    vocabulary_of_.push_back(
        prefixes.emplace(term.id.substr(0, term.id.find_first_of("0123456789:")), prefixes.size())
            .first->second);
  usual_.resize(prefixes.size());
}

void WordUsage::count(std::span<const std::uint32_t> given, std::span<const std::uint32_t> tags) {
  if (given.empty()) return;
  for (const auto packed : tags) {
    const Tag tag = Tag::unpack(packed);
    add(tag, {1, std::ranges::binary_search(given, tag.term) ? 1U : 0U});
  }
}

void WordUsage::add(Tag tag, Counts more) {
  const auto [term, certainty] = tag;
  if (certainty == Certainty::kOtherSense) return;
  const auto add_to = [&](Counts& counts) {
    counts = {counts.mentioned + more.mentioned, counts.indexed + more.indexed};
  };
  add_to(certainty == Certainty::kEveryday ? counts_[term].second : usual_[vocabulary_of_[term]]);
  if (certainty == Certainty::kOneWord) add_to(counts_[term].first);
}

/// One author's keyword "Trajectories" must not make a term of every use of that word. Its first use as a
/// keyword is no evidence, since that is why the dictionary has it.
bool WordUsage::is_stray_keyword(std::uint32_t term) const {
  const Counts& word = counts_[term].first;
  const Term& named = terms_[term];
  return are_learned_ && word.mentioned >= kFewestKeywordMentions &&
         kMostMentionsPerKeyword * word.indexed < word.mentioned + kMostMentionsPerKeyword &&
         named.id.empty() && named.kinds.empty() && kinds_by_name(named.name).empty();
}

Certainty WordUsage::accepted(std::uint32_t term) const {
  const Counts& usual = usual_[vocabulary_of_[term]];
  const double rate = static_cast<double>(usual.indexed) / static_cast<double>(usual.mentioned + 1);
  const auto expected = [&](const Counts& counts) { return rate * static_cast<double>(counts.mentioned); };
  const auto& [word, everyday] = counts_[term];
  const bool is_too_rare =
      expected(word) >= kLeastExpected && static_cast<double>(word.indexed) < kTooRare * expected(word);
  if (is_too_rare || is_stray_keyword(term)) return Certainty::kSure;
  return static_cast<double>(everyday.indexed) >= kVouchedFor * std::max(expected(everyday), kLeastExpected)
             ? Certainty::kEveryday
             : Certainty::kOneWord;
}

}  // namespace forelink
