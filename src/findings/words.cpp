#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/data_file.h"
#include "base/hash.h"
#include "base/text.h"
#include "findings/passage.h"
#include "findings/statistics.h"
#include "terms/name_forms.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

constexpr std::size_t kStemLength = 6;
/// An interval this many words after "odds ratio" or "RR" is that ratio's.
constexpr std::size_t kRatioReach = 12;

struct CueTable {
  CueTable() {
    for (const std::string& word : data_list("words/function_words.txt"))
      by_form[hash_text(word)] = Cue::kFunction;
    auto cue = Cue::kNone;
    std::string name;
    for (const auto& row : data_rows("words/cues.tsv")) {
      if (std::exchange(name, row[0]) != row[0]) cue = static_cast<Cue>(static_cast<int>(cue) + 1);
      for (const std::string& word : split(row[1], '|'))
        (word.ends_with('*') ? by_beginning[hash_text(word.substr(0, kStemLength))]
                             : by_form[hash_text(word)]) = cue;
    }
  }

  [[nodiscard]] Cue of(std::string_view word) const {
    if (const auto found = by_form.find(hash_text(word)); found != by_form.end()) return found->second;
    const auto found = by_beginning.find(hash_text(word.substr(0, kStemLength)));
    return found == by_beginning.end() ? Cue::kNone : found->second;
  }

  std::unordered_map<std::uint64_t, Cue> by_form;
  std::unordered_map<std::uint64_t, Cue> by_beginning;
};

std::uint64_t stem_hash(std::string_view word) {
  if (std::ranges::any_of(word, is_digit)) return hash_text(word);
  // "Haemorrhage" and "oedema" meet their American spellings.
  std::string stem;
  for (std::size_t at = 0; at < word.size() && stem.size() < kStemLength + 3; ++at) {
    if (word.size() < 5 || !(word.substr(at).starts_with("ae") || word.substr(at).starts_with("oe")))
      stem += word[at];
  }
  std::string_view kept = stem;
  for (const std::string_view ending : {"ing", "ies", "ed", "es", "s", "e", "y"}) {
    if (stem.size() < ending.size() + (ending == "s" ? 2 : 3) || !stem.ends_with(ending)) continue;
    kept.remove_suffix(ending.size());
    break;
  }
  return hash_text(kept.substr(0, kStemLength));
}

/// A text as ASCII in lower case, with the place in the original of each character and of the end.
struct PlainText {
  explicit PlainText(std::string_view original) {
    for (std::size_t at = 0, end = 0; at < original.size(); at = end) {
      for (end = at + 1; end < original.size() && (original[end] & 0xC0) == 0x80;) ++end;
      if ((original[at] & 0x80) == 0) {
        text += lower_case(original[at]);
      } else {
        text += spelling_of(original.substr(at, end - at));
      }
      places.resize(text.size(), static_cast<std::uint32_t>(at));
    }
    places.push_back(static_cast<std::uint32_t>(original.size()));
  }

  static std::string spelling_of(std::string_view character) {
    static constexpr std::array<std::pair<std::string_view, char>, 7> kSigns{
        {{"±", '~'}, {"≤⩽＜", '<'}, {"≥⩾＞", '>'}, {"·∙", '.'}, {"×", 'x'}, {"’´", '\''}, {"‐‑‒–−", '-'}}};
    for (const auto& [signs, plain] : kSigns) {
      if (signs.find(character) != kNotFound) return {plain};
    }
    const std::string plain = plain_form(character);
    if (plain.empty() || !std::ranges::all_of(plain, is_letter)) return " ";
    // A Greek letter is a word of its own, so that "TNFα" meets "TNF-alpha".
    return plain.size() > 1 && spells_greek_letter(plain) ? " " + plain : plain;
  }

  std::string text;
  std::vector<std::uint32_t> places;
};

std::size_t length_of_word(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::find_if(text, [](char c) { return !is_letter(c) && !is_digit(c); }) - text.begin());
}

class WordCutter {
 public:
  explicit WordCutter(std::string_view original)
      : original_(original), plain_(original), rest_(plain_.text) {}

  std::vector<Word> cut() && {
    while (!rest_.empty()) {
      const std::size_t begin = at();
      Word word{.begin = plain_.places[begin], .initial = rest_[0]};
      if (!(is_letter(rest_[0]) ? read_word(word) : read_number(word) || read_sign(word))) continue;
      word.end = plain_.places[at()];
      if (is_statistic(word.cue) || word.cue == Cue::kNumber)
        word.form = static_cast<std::uint64_t>(word.cue);
      if (word.stem == 0) word.stem = word.form;
      word.is_in_brackets = depth_ > 0;
      words_.push_back(word);
    }
    return std::move(words_);
  }

 private:
  [[nodiscard]] std::size_t at() const { return plain_.text.size() - rest_.size(); }

  bool read_word(Word& word) {
    static const CueTable kCues;
    std::string spelling(rest_.substr(0, length_of_word(rest_)));
    rest_.remove_prefix(spelling.size());
    const auto written = original_.substr(word.begin, plain_.places[at()] - word.begin);
    word.is_symbol = std::ranges::count_if(written, is_capital) > 1;
    const std::string_view next = rest_.substr(std::min<std::size_t>(1, rest_.size()));
    const std::string_view next_word = next.substr(0, length_of_word(next));
    // These are one word each: "IL-6", "up-regulated", "non-significant" and "group B".
    const bool is_arm = (spelling == "group" || spelling == "arm") && rest_.starts_with(' ') &&
                        names_arm(original_.substr(plain_.places[at() + 1], next_word.size()), next);
    if (is_arm || (rest_.starts_with('-') && !next_word.empty() &&
                   (is_digit(next[0]) ? spelling.size() < 6 && is_capital(written[0])
                                      : list_has({"up", "down", "non", "over"}, spelling)))) {
      spelling += next_word;
      rest_ = next.substr(next_word.size());
    }
    if (rest_.starts_with("'t")) spelling = "not";
    if (rest_.starts_with("'s") || rest_.starts_with("'t")) rest_.remove_prefix(2);
    word.form = hash_text(spelling);
    word.stem = is_arm ? word.form : stem_hash(spelling);
    word.cue = is_arm ? Cue::kArm : kCues.of(spelling);
    if (written.size() > 3 && written.ends_with("KO")) word.cue = Cue::kLoss;
    // The "A" of "vitamin A" is no article.
    const bool is_label =
        written.size() == 1 && is_capital(written[0]) && !words_.empty() && words_.back().cue == Cue::kNone;
    if ((is_label && !is_arm) || written == "NO" || written == "ALL" || written == "OR")
      word.cue = Cue::kNone;
    if (written.ends_with("OR") || written.ends_with("RR") || written.ends_with("HR") ||
        spelling.starts_with("ratio") ||
        (spelling == "risk" && !words_.empty() && words_.back().form == hash_text("relative")))
      ratio_ends_ = words_.size() + kRatioReach;
    std::optional<Cue> statistic;
    if (spelling == "p" || spelling == "ps") statistic = take_p_value(rest_);
    if (spelling == "ci" || spelling == "interval")
      statistic = take_interval(rest_, words_.size() < ratio_ends_);
    if (statistic) std::tie(word.cue, word.stem) = std::pair(*statistic, 0);
    return true;
  }

  static bool names_arm(std::string_view label, std::string_view from_label) {
    if (label.size() == 1 && is_digit(label[0]))
      return !from_label.substr(1).starts_with('.') || from_label.size() < 3 || !is_digit(from_label[2]);
    return !label.empty() && label.size() <= 3 && std::ranges::all_of(label, is_capital);
  }

  bool read_number(Word& word) {
    // The hyphen in "3-5" is no minus.
    if (rest_[0] == '-' && at() > 0 && std::string_view(" (=[").find(plain_.text[at() - 1]) == kNotFound)
      return false;
    const std::string_view before = rest_;
    const auto value = take_number(rest_);
    if (!value) return false;
    word.stem = hash_text(before.substr(0, before.size() - rest_.size()));
    word.cue = Cue::kNumber;
    word.value = *value;
    word.is_measure = take_measure(rest_) && !rest_.starts_with(" ci") && !rest_.starts_with(" confidence");
    return true;
  }

  /// Returns false for a sign that is no word.
  bool read_sign(Word& word) {
    if (rest_.starts_with("-/-")) {
      rest_.remove_prefix(3);
      std::tie(word.form, word.cue) = std::pair(hash_text("knockout"), Cue::kLoss);
      return true;
    }
    const char sign = rest_[0];
    rest_.remove_prefix(1);
    if (sign == '(' || sign == '[') ++depth_;
    if (sign == ')' || sign == ']') depth_ = std::max(depth_ - 1, 0);
    // A bracket that is never closed ends with its line.
    if (sign == '\n') depth_ = 0;
    word.form = hash_text({&sign, 1});
    word.cue = sign == ';' && depth_ == 0 ? Cue::kContrast : Cue::kPunctuation;
    return std::string_view("()[],;:.?!").find(sign) != kNotFound;
  }

  std::string_view original_;
  PlainText plain_;
  std::string_view rest_;
  std::vector<Word> words_;
  int depth_ = 0;
  std::size_t ratio_ends_ = 0;
};

}  // namespace

std::vector<Word> words_in(std::string_view text) {
  return WordCutter(text).cut();
}

}  // namespace forelink
