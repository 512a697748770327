#include "terms/tagging/sense_judge.h"

#include <algorithm>
#include <array>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

/// A word is near a mention if at most this many tokens away.
constexpr std::size_t kNearbyTokens = 12;
/// The lengths of MeSH tree numbers with two and three levels, as in "C10.597" and "C10.597.350".
constexpr std::array<std::size_t, 2> kBranchLengths{7, 11};
constexpr int kDecisivePoints = 8;

enum class TermRelation : std::uint8_t { kNone, kSameBranch, kSameLineOrClass, kSame };

bool is_below_branch(const std::string& number, const std::string& branch) {
  return number.size() > branch.size() && branch.size() >= kBranchLengths[0] && number.starts_with(branch);
}

TermRelation relation_between(const Term& term, const Term& other) {
  if (&term == &other) return TermRelation::kSame;
  if (std::ranges::any_of(term.actions,
                          [&](const auto& id) { return id == other.id || list_has(other.actions, id); }))
    return TermRelation::kSameLineOrClass;
  TermRelation relation = TermRelation::kNone;
  for (const auto& a : term.tree_numbers) {
    // Two levels say little of a chemical: D02.241 holds all the carboxylic acids.
    const std::size_t length = kBranchLengths[a.starts_with('D') ? 1 : 0];
    for (const auto& b : other.tree_numbers) {
      if (a.size() < length || !b.starts_with(std::string_view(a).substr(0, length))) continue;
      if (is_below_branch(a, b) || is_below_branch(b, a)) return TermRelation::kSameLineOrClass;
      relation = TermRelation::kSameBranch;
    }
  }
  return relation;
}

/// Counts the different words of `set` among the tokens, up to `most`, which is at most 4.
int count_different(std::span<const Token> tokens, const WordSet& set, std::uint64_t except, int most) {
  std::array<std::uint64_t, 4> seen{};
  int count = 0;
  for (const Token& token : tokens) {
    if (!set.has(token.hash) || token.hash == except || std::ranges::count(seen, token.hash) > 0) continue;
    seen[static_cast<std::size_t>(count)] = token.hash;
    if (++count == most) break;
  }
  return count;
}

std::span<const Token> tokens_around(std::span<const Token> tokens, const AmbiguousMention& mention,
                                     std::size_t reach) {
  const std::size_t first = mention.first - std::min(mention.first, reach);
  return tokens.subspan(first, std::min(mention.end + reach, tokens.size()) - first);
}

}  // namespace

const WordSet& SenseJudge::own_words(const AmbiguousMention& mention) {
  if (const auto known = own_words_.find(mention.term); known != own_words_.end()) return known->second;
  if (!group_names_) {
    group_names_.emplace();
    for (const Term& each : dictionary_->terms()) {
      for (const auto& number : each.tree_numbers) {
        if (number.size() <= kBranchLengths[1]) group_names_->emplace(number, each.name);
        if (number.starts_with("D27")) group_names_->emplace(each.id, each.name);
      }
    }
  }
  std::vector<std::uint64_t> hashes;
  const auto add = [&](std::string_view text) {
    for (const Token& token : tokenizer_.tokens(text)) {
      if (token.word_class == WordClass::kOther && token.length > 3 && !token.is_number)
        hashes.push_back(token.hash);
    }
  };
  const auto add_group = [&](std::string_view key) {
    if (const auto found = group_names_->find(key); found != group_names_->end()) add(found->second);
  };
  const Term& term = dictionary_->terms()[mention.term];
  add(describe(term));
  for (const auto& synonym : term.synonyms) add(synonym);
  for (const auto& id : term.actions) add_group(id);
  for (const std::string_view number : term.tree_numbers) {
    for (const auto length : kBranchLengths) add_group(number.substr(0, length));
  }
  return own_words_.emplace(mention.term, hashes).first->second;
}

int SenseJudge::points_needed(const AmbiguousMention& mention) const {
  const Sense& sense = sense_by_id(mention.sense);
  const Token& token = paper_.tokens[mention.first];
  // The small letter of "cAMP" is a prefix, so its capitals do not mark the gene CAMP.
  const bool has_prefix = token.capitals + 1 == token.length && !is_capital(paper_.text[token.begin]);
  if (token.capitals == 0 || has_prefix) return sense.needed_in_lower_case;
  const bool is_in_title_case =
      std::ranges::none_of(tokens_around(paper_.tokens, mention, 4), [](const Token& each) {
        return each.capitals == 0 && each.length > 3 && each.word_class != WordClass::kFunction;
      });
  const bool marks_name = token.capitals > 1 || (token.gap != Gap::kBreak && !is_in_title_case) ||
                          paper_.text.substr(token.end).starts_with("\u00AE");
  return marks_name ? sense.needed_as_name : sense.needed_with_opening_capital;
}

/// The partner may come before ("foot shock"), after ("shock wave"), or after "of" ("agitation of the
/// flask").
bool SenseJudge::is_in_compound(const AmbiguousMention& mention, const WordSet& partners) const {
  const auto tokens = paper_.tokens;
  const auto is_joined = [&](std::size_t k) { return k < tokens.size() && tokens[k].gap <= Gap::kSpace; };
  if (mention.first > 0 && is_joined(mention.first) && partners.has(tokens[mention.first - 1].hash))
    return true;
  if (!is_joined(mention.end)) return false;
  const Token& next = tokens[mention.end];
  if (paper_.text.substr(next.begin, next.end - next.begin) != "of") return partners.has(next.hash);
  for (auto k = mention.end + 1; k <= mention.end + 3 && is_joined(k); ++k) {
    if (partners.has(tokens[k].hash)) return true;
    if (k > mention.end + 1 && tokens[k].word_class == WordClass::kFunction) break;
  }
  return false;
}

int SenseJudge::nearby_points(const AmbiguousMention& mention) {
  const Sense& sense = sense_by_id(mention.sense);
  const auto nearby = tokens_around(paper_.tokens, mention, kNearbyTokens);
  const auto closest = tokens_around(paper_.tokens, mention, 2);
  const auto count = [&](const WordSet& set, int most) {
    return count_different(nearby, set, paper_.tokens[mention.first].hash, most);
  };
  const int words = (3 * count(sense.signs_for, 2)) + (2 * count_different(closest, sense.signs_for, 0, 1)) +
                    (2 * count(own_words(mention), 2)) - (2 * count(sense.signs_against, 2)) -
                    count(sense.topic->foreign_words, 3) -
                    (is_in_compound(mention, sense.topic->foreign_words) ? 2 : 0);
  const auto& terms = dictionary_->terms();
  static const std::vector<std::string> kCauses{"drug"};
  int companion = 0;
  for (auto other = std::ranges::lower_bound(paper_.mentions, nearby.front().begin, {}, &Mention::begin);
       other != paper_.mentions.end() && other->begin < nearby.back().end; ++other) {
    if (other->certainty > Certainty::kOneWord) continue;
    if (relation_between(terms[mention.term], terms[other->term]) != TermRelation::kNone) {
      companion = std::max(companion, 3);
    } else if (is_of_any_kind(terms[other->term], sense.topic->companion_kinds)) {
      // A drug is often named as the cause: "cisplatin toxicity", "amphetamine-induced hyperactivity".
      const bool is_cause = other->end >= closest.front().end &&
                            other->begin < paper_.tokens[mention.first].begin &&
                            is_of_any_kind(terms[other->term], kCauses);
      companion = std::max(companion, is_cause ? 4 : 2);
    }
  }
  return words + companion + (2 * count(sense.topic->cues, 1));
}

int SenseJudge::text_points(const AmbiguousMention& mention) {
  const Sense& sense = sense_by_id(mention.sense);
  const auto& terms = dictionary_->terms();
  TermRelation closest = TermRelation::kNone;
  for (const Mention& other : paper_.mentions) {
    if (other.certainty <= Certainty::kOneWord)
      closest = std::max(closest, relation_between(terms[mention.term], terms[other.term]));
  }
  if (closest == TermRelation::kSame) return kDecisivePoints;
  // The nearby words have been counted.
  const auto nearby = tokens_around(paper_.tokens, mention, kNearbyTokens);
  const auto count = [&](const WordSet& set, int most) {
    const std::uint64_t own = paper_.tokens[mention.first].hash;
    return count_different(paper_.tokens, set, own, most) - count_different(nearby, set, own, most);
  };
  const bool is_on_topic = count_different(paper_.tokens, sense.topic->cues, 0, 4) >
                           count_different(paper_.tokens, sense.topic->foreign_words, 0, 4) / 2;
  const bool has_nearby_cue = count_different(nearby, sense.topic->cues, 0, 1) > 0;
  return (closest == TermRelation::kSameLineOrClass ? 2 : 0) + count(sense.signs_for, 2) +
         (is_on_topic && !has_nearby_cue ? 1 : 0);
}

int SenseJudge::heading_points(const AmbiguousMention& mention) {
  const Sense& sense = sense_by_id(mention.sense);
  const auto& terms = dictionary_->terms();
  int points = 0;
  for (const auto heading : paper_.headings) {
    const auto& tokens = tokenizer_.tokens(heading);
    if (count_different(tokens, sense.signs_for, 0, 1) > 0) points = std::max(points, 2);
    const Dictionary::Entry* entry = dictionary_->find(key_of(tokens));
    if (entry == nullptr || entry->count == 0) continue;
    const Dictionary::Phrase& phrase = dictionary_->phrases(*entry)[0];
    // The keyword "soma" is as ambiguous as the word.
    if (phrase.term == kNoMeaning ||
        (phrase.sense != kUnambiguous && phrase.origin > Dictionary::Origin::kName))
      continue;
    const TermRelation relation = relation_between(terms[mention.term], terms[phrase.term]);
    if (relation == TermRelation::kSame) return kDecisivePoints;
    if (relation != TermRelation::kNone) {
      points = std::max(points, relation == TermRelation::kSameBranch ? 2 : 3);
    } else if (is_of_any_kind(terms[phrase.term], sense.topic->companion_kinds)) {
      points = std::max(points, 1);
    }
  }
  return points;
}

/// The cheap signs come first, since they settle most mentions.
Certainty SenseJudge::certainty_of(const AmbiguousMention& mention, Finding& finding) {
  const Sense& sense = sense_by_id(mention.sense);
  const Certainty supported = std::min(mention.certainty, Certainty::kOneWord);
  if (sense.is_adjective) {
    const bool is_plural = lower_case(paper_.text[paper_.tokens[mention.end - 1].end - 1]) == 's';
    return is_plural || is_in_compound(mention, sense.signs_for) ? supported : Certainty::kOtherSense;
  }
  if (is_in_compound(mention, sense.signs_against)) return Certainty::kOtherSense;
  const int needed = points_needed(mention);
  if (needed == 0 || finding.is_supported) return supported;
  int points = nearby_points(mention);
  if (points < needed) {
    if (!finding.paper_points) finding.paper_points = text_points(mention) + heading_points(mention);
    points += *finding.paper_points;
  }
  finding.is_supported = points >= needed;
  if (finding.is_supported) return supported;
  return points < 0 ? Certainty::kOtherSense : Certainty::kEveryday;
}

void SenseJudge::judge(const TaggedPaper& paper, std::span<AmbiguousMention> ambiguous) {
  paper_ = paper;
  findings_.clear();
  for (AmbiguousMention& mention : ambiguous) {
    const auto known = std::ranges::find_if(findings_, [&](const Finding& each) {
      return each.term == mention.term && each.sense == mention.sense;
    });
    Finding& finding =
        known != findings_.end() ? *known : findings_.emplace_back(Finding{mention.term, mention.sense});
    mention.certainty = certainty_of(mention, finding);
  }
}

}  // namespace forelink
