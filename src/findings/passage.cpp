#include "findings/passage.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/hash.h"
#include "base/text.h"

namespace forelink {
namespace {

constexpr std::size_t kLongestHeading = 6;
/// Reading a sentence takes time in proportion to its length squared.
constexpr std::size_t kLongestSentence = 300;

bool is_sign(const Word& word, std::string_view signs) {
  return word.cue == Cue::kPunctuation && signs.find(word.initial) != kNotFound;
}

/// Whether a sentence ends with the word at `last`, which is not the text's last.
bool ends_sentence(const Passage& passage, std::size_t last) {
  static const auto kAbbreviations = data_list("words/abbreviations.txt");
  const Word& word = passage.words[last];
  const Word& next = passage.words[last + 1];
  const std::string_view gap = passage.text.substr(word.end, next.begin - word.end);
  if (gap.find('\n') != kNotFound) return true;
  // Some exports put ".; " between the sections of an abstract.
  if (word.initial == ';' && last > 0 && is_sign(passage.words[last - 1], "."))
    return is_capital(passage.text[next.begin]);
  if (!is_sign(word, ".?!") || next.initial == ';') return false;
  // Some abstracts have lost the space: "after treatment.The".
  if (gap.empty())
    return is_capital(passage.text[next.begin]) && last > 0 && word.begin - passage.words[last - 1].begin > 3;
  // A sentence may begin with "p53", "mRNA" or "β-Amyloid".
  const std::string_view opening = passage.text.substr(next.begin, next.end - next.begin);
  if (next.cue == Cue::kPunctuation || (word.is_in_brackets && !is_capital(opening[0])) ||
      std::ranges::all_of(opening, [](char c) { return is_letter(c) && !is_capital(c); }))
    return false;
  const std::string_view before = passage.text.substr(0, word.begin);
  const std::string_view shortened = before.substr(before.find_last_of(" (") + 1);
  // "The U.S. Food and Drug Administration" goes on, and "in the U.S. We" does not.
  if (shortened.size() == 3 && shortened[1] == '.' && is_capital(shortened[0]))
    return next.cue == Cue::kFunction;
  return !list_has(kAbbreviations, shortened);
}

/// If the sentence begins with a heading such as "MAIN RESULTS:", removes it and keeps its last stem.
void take_heading(const Passage& passage, Sentence& sentence) {
  const auto words = passage.in(sentence);
  const auto colon = std::ranges::find_if(words, [](const Word& word) { return is_sign(word, ":"); });
  const auto length = static_cast<std::size_t>(colon - words.begin());
  if (length == 0 || length > kLongestHeading || length + 1 >= words.size()) return;
  const bool is_shouted = std::ranges::all_of(
      words.first(length), [](const Word& word) { return word.is_symbol || is_sign(word, ","); });
  if (!is_shouted && (length > 3 || !is_capital(passage.text[words[length + 1].begin]))) return;
  sentence.heading = words[length - 1].stem;
  sentence.first += length + 1;
}

}  // namespace

Passage::Passage(std::string_view paper) : text(paper), words(words_in(paper)) {
  const std::size_t title_end = text.find('\n');
  for (std::size_t first = 0, end = 1; end <= words.size(); ++end) {
    if (end < words.size() && end - first < kLongestSentence && !ends_sentence(*this, end - 1)) continue;
    Sentence sentence{
        {first, end}, sentences.empty() ? 0 : sentences.back().heading, words[first].begin < title_end};
    if (words[end - 1].initial == ';' && end - first > 1) --sentence.end;
    if (!sentence.is_title) take_heading(*this, sentence);
    sentences.push_back(sentence);
    first = end;
  }
  compares_groups = std::ranges::any_of(words, [](const Word& word) {
    return word.stem == hash_text("random") || word.stem == hash_text("trial");
  });
}

}  // namespace forelink
