#include "findings/term_places.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/kinds.h"
#include "terms/text_symbols.h"

namespace forelink {
namespace {

constexpr std::size_t kMostParts = 32;
/// The words of one name lie this near to each other.
constexpr std::size_t kNameReach = 4;
/// An arm is described within this many words of its first mention.
constexpr std::size_t kArmReach = 10;
constexpr float kFillerWeight = 0.25F;

bool is_content(const Word& word) {
  return word.cue != Cue::kFunction && word.cue != Cue::kPunctuation && word.cue != Cue::kContrast &&
         word.cue != Cue::kThan && word.cue != Cue::kBoth && !is_statistic(word.cue);
}

std::vector<Word> content_of(std::string_view text) {
  auto words = words_in(text);
  std::erase_if(words, std::not_fn(is_content));
  return words;
}

/// The long forms of the abbreviations that two texts define, by the abbreviations' stems.
std::map<std::uint64_t, std::vector<Word>> long_forms_in(std::string_view paper, std::string_view name) {
  std::map<std::uint64_t, std::vector<Word>> long_forms;
  for (const auto text : {paper, name}) {
    for (const auto& [symbol, long_form] : find_symbols(text)) {
      if (long_form.empty()) continue;
      if (const auto own = content_of(symbol); own.size() == 1)
        long_forms[own[0].stem] = content_of(long_form);
    }
  }
  return long_forms;
}

}  // namespace

std::string main_kind(const std::vector<std::string>& kinds) {
  if (list_has(kinds, "disease")) return "disease";
  return kinds.empty() ? "" : kinds[0];
}

AskedTerm free_text(const std::string& name) {
  return {.name = name, .kind = main_kind(kinds_by_name(name))};
}

TermPlaces::TermPlaces(const Passage& passage, const AskedTerm& term)
    : name(content_of(term.name)),
      kind(hash_text(term.kind)),
      is_disease(term.kind == "disease"),
      is_tagged(term.mentions.has_value()),
      passage_(&passage),
      parts_(passage.words.size()),
      strengths_(passage.words.size()) {
  if (!term.mentions) {
    find_parts(term.name);
  } else {
    weights_ = {1};
    telling_ = 1;
    for (const auto& [begin, end] : *term.mentions) {
      auto word = std::ranges::upper_bound(passage.words, begin, {}, &Word::end);
      for (; word != passage.words.end() && word->begin < end; ++word)
        parts_[static_cast<std::size_t>(word - passage.words.begin())] = 1;
    }
  }
  find_arm_names();
  for (const Sentence& sentence : passage.sentences) {
    best_share_ = std::max(best_share_, share_in(sentence));
    is_named_ = is_named_ || (telling_ != 0 && (parts_in(sentence) & telling_) == telling_);
    for (std::size_t k = sentence.first; k < sentence.end; ++k) {
      if ((parts_[k] & telling_) == 0) continue;
      strengths_[k] = share_in({std::max(k, sentence.first + kNameReach) - kNameReach,
                                std::min(k + kNameReach + 1, sentence.end)});
      names_a_group_ = names_a_group_ || comes_before_group(k);
    }
  }
  describe_part();
}

void TermPlaces::describe_part() {
  const auto& words = passage_->words;
  std::set<std::pair<int, std::uint64_t>> neighbors;
  std::size_t sentences = 0;
  for (const Sentence& sentence : passage_->sentences) {
    if (best_share_ == 0 || share_in(sentence) < best_share_ / 2) continue;
    if (sentences++ == 0)
      part_in_paper.add(0.5, "first named", 4 * sentence.first / words.size(), sentence.is_title);
    for (std::size_t k = sentence.first; k < sentence.end; ++k) {
      if (strengths_[k] < best_share_ / 2) continue;
      if (k > sentence.first && strengths_[k - 1] == 0) neighbors.emplace(0, words[k - 1].stem);
      if (k + 1 < sentence.end && strengths_[k + 1] == 0) neighbors.emplace(1, words[k + 1].stem);
    }
  }
  for (const auto& [side, stem] : neighbors)
    part_in_paper.add(1 / std::sqrt(static_cast<float>(neighbors.size() + 2)), "neighbor", side, stem);
  part_in_paper.add(0.5, "sentences", std::bit_width(sentences));
  part_in_paper.add(0.5, "is", names_a_group_ || has_arm_, is_disease);
  part_in_paper.add(best_share_, "share");
  part_in_paper.add(1, "whole", is_named_, std::min(std::popcount(telling_), 4));
}

bool TermPlaces::comes_before_group(std::size_t word) const {
  const auto& words = passage_->words;
  if (word + 1 < words.size() && words[word + 1].form == hash_text("treated")) return true;
  return word + 1 < words.size() &&
         (words[word + 1].form == hash_text("group") || words[word + 1].form == hash_text("arm"));
}

void TermPlaces::find_parts(const std::string& spelling) {
  const auto long_forms = long_forms_in(passage_->text, spelling);
  std::vector<Word> parts;
  std::map<std::uint64_t, Parts> by_stem;
  const auto add_part = [&](const Word& word) {
    if (parts.size() < kMostParts && by_stem.emplace(word.stem, Parts{1} << parts.size()).second)
      parts.push_back(word);
  };
  for (const Word& word : name) {
    const auto defined = long_forms.find(word.stem);
    std::ranges::for_each(defined == long_forms.end() ? std::span(&word, 1) : defined->second, add_part);
  }
  for (const auto& [symbol, long_form] : long_forms) {
    for (const Word& word : long_form) by_stem[symbol] |= by_stem[word.stem];
  }
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    const auto found = by_stem.find(passage_->words[k].stem);
    if (found != by_stem.end() && is_content(passage_->words[k])) parts_[k] = found->second;
  }
  find_initials(parts);

  const auto is_weak = [](const Word& word) {
    return word.cue == Cue::kFiller || word.cue == Cue::kPeople || word.cue == Cue::kNumber;
  };
  const bool is_all_weak = std::ranges::all_of(parts, is_weak);
  weights_.resize(parts.size());
  for (const Sentence& sentence : passage_->sentences) {
    const Parts present = parts_in(sentence);
    for (std::size_t k = 0; k < parts.size(); ++k) weights_[k] += static_cast<float>((present >> k) & 1U);
  }
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const bool is_telling = is_all_weak || !is_weak(parts[k]);
    weights_[k] = (is_telling ? 1 : kFillerWeight) / std::sqrt(weights_[k] == 0 ? 3 : weights_[k]);
    telling_ |= (is_telling ? Parts{1} : 0) << k;
  }
}

/// "BMI" names "body mass index" even in a text that does not say so.
void TermPlaces::find_initials(const std::vector<Word>& parts) {
  std::string initials;
  for (const Word& part : parts) initials += part.initial;
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    if (!passage_->words[k].is_symbol || parts_[k] != 0) continue;
    std::string letters(passage_->text_of({k, k + 1}));
    if (letters.ends_with('s')) letters.pop_back();
    std::ranges::transform(letters, letters.begin(), lower_case);
    const std::size_t at = initials.find(letters);
    for (std::size_t part = 0; at != kNotFound && part < letters.size(); ++part)
      parts_[k] |= Parts{1} << (at + part);
  }
}

/// Gives the term's parts to the arm that is best described by them: "group B received aspirin", or "aspirin
/// (group B)".
void TermPlaces::find_arm_names() {
  const auto& words = passage_->words;
  std::map<std::uint64_t, Parts> arms;
  for (const Sentence& sentence : passage_->sentences) {
    for (std::size_t k = sentence.first; k < sentence.end; ++k) {
      if (words[k].cue != Cue::kArm || arms.contains(words[k].stem)) continue;
      WordRange near{k, k + 1};
      if (k > sentence.first && words[k - 1].initial == '(') {
        while (near.first > sentence.first && k - near.first < kArmReach &&
               words[near.first - 1].cue != Cue::kArm)
          --near.first;
      } else {
        while (near.end < sentence.end && near.end - k < kArmReach && words[near.end].cue != Cue::kArm)
          ++near.end;
      }
      if (const Parts found = parts_in(near); (found & telling_) != 0) arms[words[k].stem] = found;
    }
  }
  if (arms.empty()) return;
  const auto best = std::ranges::max_element(arms, {}, [&](const auto& arm) { return share_of(arm.second); });
  has_arm_ = true;
  for (std::size_t k = 0; k < words.size(); ++k) parts_[k] |= words[k].stem == best->first ? best->second : 0;
}

bool TermPlaces::is_other_arm(std::size_t word) const {
  if (parts_[word] != 0) return false;
  const Cue cue = passage_->words[word].cue;
  if (cue == Cue::kArm) return has_arm_;
  return names_a_group_ && cue == Cue::kNone && comes_before_group(word) &&
         (word == 0 || parts_[word - 1] == 0);
}

TermPlaces::Parts TermPlaces::parts_in(WordRange range) const {
  const auto parts = std::span(parts_).subspan(range.first, range.end - range.first);
  return std::reduce(parts.begin(), parts.end(), Parts{0}, std::bit_or());
}

float TermPlaces::share_of(Parts parts) const {
  if (parts == 0) return 0;
  float named = 0;
  for (std::size_t k = 0; k < weights_.size(); ++k) named += ((parts >> k) & 1U) != 0 ? weights_[k] : 0;
  return named / std::accumulate(weights_.begin(), weights_.end(), 0.0F);
}

std::vector<WordRange> TermPlaces::mentions_in(WordRange range) const {
  std::vector<WordRange> runs;
  for (std::size_t k = range.first; k < range.end; ++k) {
    if (strengths_[k] <= best_share_ / 2) continue;
    if (runs.empty() || runs.back().end != k) runs.push_back({k, k});
    ++runs.back().end;
  }
  return runs;
}

float TermPlaces::share_in(WordRange range) const {
  return share_of(parts_in(range));
}

bool is_trial_of(const Passage& passage, const TermPlaces& a, const TermPlaces& b) {
  const auto abstract = std::ranges::find(passage.sentences, false, &Sentence::is_title);
  return passage.compares_groups &&
         std::any_of(passage.sentences.begin(), abstract,
                     [&](const Sentence& each) { return a.share_in(each) > 0 && b.share_in(each) > 0; });
}

}  // namespace forelink
