#include "terms/tagging/phrase_mining.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "base/data_file.h"
#include "base/hash.h"
#include "terms/tagging/tokens.h"

namespace forelink {
namespace {

constexpr std::size_t kMostTexts = 30'000;
constexpr std::size_t kMostTerms = 10'000;
constexpr std::size_t kMostWords = 4;
/// At least this share of the papers with a phrase must have it in the title or more than once.
constexpr double kLeastTopical = 0.3;
/// At least this share of a phrase's occurrences must end a noun phrase, which an adjective seldom does.
constexpr double kLeastFinal = 0.25;
constexpr double kLeastFinalIfLikeAdjective = 0.6;
/// A phrase that has this share of its occurrences inside one longer phrase is only a part of that.
constexpr double kMostNested = 0.75;

struct Candidate {
  std::uint32_t occurrences = 0;
  std::uint32_t final_occurrences = 0;
  std::uint32_t papers = 0;
  std::uint32_t topical_papers = 0;
  std::uint32_t last_paper = UINT32_MAX;
  bool last_was_topical = false;
  /// The keys of the phrase without its last word, and without its first; zero for one word.
  std::array<std::uint64_t, 2> parts{};
  /// How often the most frequent phrase occurs that is this one with one more word.
  std::uint32_t nested = 0;
  /// The usual spelling, which is chosen by Boyer and Moore's majority vote.
  std::string_view spelling;
  std::uint32_t votes = 0;
};

using Candidates = std::unordered_map<std::uint64_t, Candidate>;
/// A word is a run of tokens without a space, such as "IL-6".
using Word = std::span<const Token>;

/// Whether the token is unlike ordinary prose: a rare word, an acronym, or the number of "Factor8".
bool is_distinctive(const Token& token) {
  return token.is_number ? token.gap == Gap::kNone
                         : token.word_class == WordClass::kOther || token.capitals > 1;
}

bool is_content(std::string_view text, Word word) {
  const auto spelling = text.substr(word[0].begin, word.back().end - word[0].begin);
  const bool is_verb_or_adverb = spelling.size() > 5 && !spelling.ends_with("eed") &&
                                 (spelling.ends_with("ed") || spelling.ends_with("ly"));
  if (is_verb_or_adverb || std::ranges::all_of(word, [](const Token& each) { return each.is_number; }))
    return false;
  if (word.size() == 1 && word[0].capitals > 1 && word[0].capitals < 5) return !is_everyday_acronym(spelling);
  return std::ranges::any_of(word, [&](const Token& each) {
    return each.word_class == WordClass::kEveryday ||
           (is_distinctive(each) && (each.word_class == WordClass::kOther || word.size() > 1));
  });
}

bool is_like_adjective(std::string_view word) {
  static const auto kEndings = data_list("words/adjective_endings.txt");
  return std::ranges::any_of(kEndings, [&](const auto& ending) { return word.ends_with(ending); });
}

/// Splits the text into runs of consecutive content words.
std::vector<std::vector<Word>> runs_in(std::string_view text, std::span<const Token> tokens) {
  std::vector<std::vector<Word>> runs(1);
  for (std::size_t first = 0, end = 1; first < tokens.size(); first = end++) {
    while (end < tokens.size() && tokens[end].gap <= Gap::kHyphen) ++end;
    Word word = tokens.subspan(first, end - first);
    // In "cocaine-induced" only the first part can be a term.
    const bool has_tail = word.size() > 1 && word.back().word_class == WordClass::kProse;
    if (has_tail) word = word.first(word.size() - 1);
    const bool counts = is_content(text, word);
    if (!runs.back().empty() && (!counts || word[0].gap > Gap::kSpace || text[word[0].begin - 1] == '/'))
      runs.emplace_back();
    if (counts) runs.back().push_back(word);
    if (counts && has_tail) runs.emplace_back();
  }
  return runs;
}

void count_run(std::string_view text, std::uint32_t paper, std::span<const Word> run, bool ends_phrase,
               Candidates& candidates) {
  const auto tokens_of = [&](std::size_t first, std::size_t last) {
    return Word(run[first].data(), run[last].data() + run[last].size());
  };
  for (std::size_t first = 0; first < run.size(); ++first) {
    for (std::size_t last = first; last < std::min(run.size(), first + kMostWords); ++last) {
      const Word tokens = tokens_of(first, last);
      Candidate& each = candidates[key_of(tokens)];
      const auto spelling = text.substr(tokens[0].begin, tokens.back().end - tokens[0].begin);
      if (each.votes == 0) each.spelling = spelling;
      each.spelling == spelling ? ++each.votes : --each.votes;
      if (last > first) each.parts = {key_of(tokens_of(first, last - 1)), key_of(tokens_of(first + 1, last))};
      ++each.occurrences;
      const bool is_final = last + 1 == run.size() && ends_phrase;
      each.final_occurrences += is_final ? 1 : 0;
      const bool is_repeat = std::exchange(each.last_paper, paper) == paper;
      each.papers += is_repeat ? 0 : 1;
      if (is_repeat && each.last_was_topical) continue;
      each.last_was_topical =
          is_repeat || text.substr(0, tokens[0].begin).find('\n') == std::string_view::npos;
      each.topical_papers += each.last_was_topical ? 1 : 0;
    }
  }
}

}  // namespace

void PhraseMiner::add(std::string_view text) {
  constexpr std::size_t kMostBytes = 8192;
  const std::uint64_t hash = hash_text(text);
  if (texts_.size() == kMostTexts && hash > texts_.rbegin()->first) return;
  texts_.try_emplace(hash, text.size() > kMostBytes ? text.substr(0, text.rfind(' ', kMostBytes) + 1) : text);
  if (texts_.size() > kMostTexts) texts_.erase(texts_.rbegin()->first);
}

std::vector<Term> PhraseMiner::terms() const {
  Tokenizer tokenizer;
  Candidates candidates;
  std::uint32_t paper = 0;
  for (const auto& [hash, text] : texts_) {
    const auto& tokens = tokenizer.tokens(text);
    for (const auto& run : runs_in(text, tokens)) {
      if (run.empty()) continue;
      const auto next = static_cast<std::size_t>(&run.back().back() - tokens.data()) + 1;
      const bool noun_follows = next < tokens.size() && tokens[next].gap == Gap::kSpace &&
                                tokens[next].word_class == WordClass::kProse &&
                                !text.substr(0, tokens[next].end).ends_with("ed");
      count_run(text, paper, run, !noun_follows, candidates);
    }
    ++paper;
  }
  for (const auto& [key, each] : candidates) {
    for (const auto part : each.parts) {
      const auto found = candidates.find(part);
      if (found != candidates.end()) found->second.nested = std::max(found->second.nested, each.occurrences);
    }
  }

  const std::uint32_t least_papers = paper < 200 ? 2 : 3;
  std::vector<const Candidate*> kept;
  for (const auto& [key, each] : candidates) {
    if (each.topical_papers < least_papers || each.topical_papers < kLeastTopical * each.papers ||
        each.final_occurrences <
            (is_like_adjective(each.spelling) ? kLeastFinalIfLikeAdjective : kLeastFinal) *
                each.occurrences ||
        each.nested >= kMostNested * each.occurrences || each.spelling.size() < 3)
      continue;
    // "Heart disease" is a term, but "aspirin treatment" is aspirin, and "risk analysis" is prose.
    const auto& tokens = tokenizer.tokens(each.spelling);
    const auto head = candidates.find(each.parts[0]);
    const bool adds_everyday_word = tokens.back().word_class == WordClass::kEveryday &&
                                    head != candidates.end() &&
                                    5 * each.occurrences < head->second.occurrences;
    if (std::ranges::any_of(tokens, is_distinctive) && !adds_everyday_word) kept.push_back(&each);
  }
  std::ranges::sort(kept, {},
                    [](const Candidate* each) { return std::pair(~each->topical_papers, each->spelling); });
  std::vector<Term> terms(std::min(kept.size(), kMostTerms));
  for (std::size_t k = 0; k < terms.size(); ++k) terms[k].name = kept[k]->spelling;
  return terms;
}

}  // namespace forelink
