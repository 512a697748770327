#include "explain/quotes.h"

#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "explain/effect.h"

namespace forelink {
namespace {

struct Sentence {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool has_a = false;
  bool has_b = false;
};

bool ends_sentence(std::string_view text, std::size_t at) {
  if (text[at] == '\n') return true;
  if ((text[at] != '.' && text[at] != '?' && text[at] != '!') || at + 2 >= text.size() || text[at + 1] != ' ')
    return false;
  static const auto kAbbreviations = data_list("words/abbreviations.txt");
  return (is_capital(text[at + 2]) || is_digit(text[at + 2])) &&
         std::ranges::none_of(kAbbreviations, [&](const auto& each) {
           return text.substr(0, at).ends_with(" " + each) || text.substr(0, at).ends_with("(" + each);
         });
}

/// Returns the sentences that mention either term.
std::vector<Sentence> sentences_of(std::string_view text, const std::vector<Mention>& mentions,
                                   std::uint32_t a) {
  std::vector<Sentence> sentences;
  for (const Mention& mention : mentions) {
    if (sentences.empty() || mention.end > sentences.back().end) {
      const std::size_t least = sentences.empty() ? 0 : sentences.back().end;
      Sentence& own = sentences.emplace_back(Sentence{mention.begin, mention.end});
      while (own.begin > least && !ends_sentence(text, own.begin - 1)) --own.begin;
      while (is_space(text[own.begin])) ++own.begin;
      while (own.end < text.size() && text[own.end] != '\n' && !ends_sentence(text, own.end - 1)) ++own.end;
    }
    (mention.term == a ? sentences.back().has_a : sentences.back().has_b) = true;
  }
  return sentences;
}

}  // namespace

Quote quote(Tagger& tagger, std::string_view text, std::uint32_t a, std::uint32_t b) {
  auto mentions = tagger.tag(text);
  std::erase_if(mentions, [&](const Mention& each) {
    return (each.term != a && each.term != b) || each.certainty == Certainty::kOtherSense;
  });
  auto sentences = sentences_of(text, mentions, a);
  if (sentences.empty()) return {};
  const Sentence best = std::ranges::min(sentences, {}, [](const Sentence& each) {
    return each.has_a && each.has_b ? each.end - each.begin : SIZE_MAX;
  });
  const auto other = std::ranges::find(sentences, !best.has_a, &Sentence::has_a);
  std::vector<Sentence> chosen{best};
  Quote result{.text = "", .marks = {}, .strength = best.has_a && best.has_b ? 3 : 1};
  if (result.strength == 1 && other != sentences.end()) {
    chosen.push_back(*other);
    result.strength = 2;
  }
  const Mention* previous = nullptr;
  for (const Mention& each : mentions) {
    if (each.begin < best.begin || each.end > best.end) continue;
    if (previous != nullptr && previous->term != each.term && previous->end <= each.begin &&
        result.effect.empty()) {
      result.effect = effect_in(text.substr(best.begin, best.end - best.begin), previous->end - best.begin,
                                each.begin - best.begin, each.end - best.begin);
    }
    previous = &each;
  }
  for (const Sentence& sentence : chosen) {
    if (!result.text.empty()) result.text += " \u2026 ";
    for (const Mention& each : mentions) {
      if (each.begin >= sentence.begin && each.end <= sentence.end)
        result.marks.emplace_back(result.text.size() + each.begin - sentence.begin,
                                  result.text.size() + each.end - sentence.begin);
    }
    result.text += text.substr(sentence.begin, sentence.end - sentence.begin);
  }
  return result;
}

}  // namespace forelink
