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
/// From the first of these log odds a mention counts, and below the second it has another sense.
constexpr float kSupportedOdds = -0.3F;
constexpr float kOtherSenseOdds = -3;

bool is_below_branch(const std::string& number, const std::string& branch) {
  return number.size() > branch.size() && branch.size() >= kBranchLengths[0] && number.starts_with(branch);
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

SenseJudge::Relation SenseJudge::relation_to(const AmbiguousMention& mention,
                                             std::uint32_t other_term) const {
  if (other_term == mention.term) return Relation::kSame;
  const Term& term = dictionary_->terms()[mention.term];
  const Term& other = dictionary_->terms()[other_term];
  if (std::ranges::any_of(term.actions,
                          [&](const auto& id) { return id == other.id || list_has(other.actions, id); }))
    return Relation::kSameLineOrClass;
  Relation relation = Relation::kNone;
  for (const auto& a : term.tree_numbers) {
    // Two levels say little of a chemical: D02.241 holds all the carboxylic acids.
    const std::size_t length = kBranchLengths[a.starts_with('D') ? 1 : 0];
    for (const auto& b : other.tree_numbers) {
      if (a.size() < length || !b.starts_with(std::string_view(a).substr(0, length))) continue;
      if (is_below_branch(a, b) || is_below_branch(b, a)) return Relation::kSameLineOrClass;
      relation = Relation::kSameBranch;
    }
  }
  return relation;
}

int SenseJudge::doubt_of(const AmbiguousMention& mention) const {
  const Sense& sense = sense_by_id(mention.sense);
  const Token& token = paper_.tokens[mention.first];
  if (token.capitals == 0) return sense.doubt_in_lower_case;
  const bool is_in_title_case =
      std::ranges::none_of(tokens_around(paper_.tokens, mention, 4), [](const Token& each) {
        return each.capitals == 0 && each.length > 3 && each.word_class != WordClass::kFunction;
      });
  const bool marks_name = token.capitals > 1 || (token.gap != Gap::kBreak && !is_in_title_case) ||
                          paper_.text.substr(token.end).starts_with("\u00AE");
  return marks_name ? sense.doubt_as_name : sense.doubt_with_opening_capital;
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

void SenseJudge::describe_words(const AmbiguousMention& mention) {
  const Sense& sense = sense_by_id(mention.sense);
  const auto nearby = tokens_around(paper_.tokens, mention, kNearbyTokens);
  const std::uint64_t own = paper_.tokens[mention.first].hash;
  const int signs_for = count_different(nearby, sense.signs_for, own, 2);
  add("signs for, beside it",
      count_different(tokens_around(paper_.tokens, mention, 2), sense.signs_for, 0, 1));
  add("signs for, nearby", signs_for);
  add("signs for, farther off", count_different(paper_.tokens, sense.signs_for, own, 2) - signs_for);
  add("signs against, nearby", count_different(nearby, sense.signs_against, own, 2));
  add("cues nearby", count_different(nearby, sense.topic->cues, own, 1));
  add("words of other fields nearby", count_different(nearby, sense.topic->foreign_words, own, 3) +
                                          (is_in_compound(mention, sense.topic->foreign_words) ? 2 : 0));
  const bool is_on_topic = count_different(paper_.tokens, sense.topic->cues, 0, 4) >
                           count_different(paper_.tokens, sense.topic->foreign_words, 0, 4) / 2;
  add("paper is on topic", is_on_topic ? 1 : 0);
}

SenseJudge::Relation SenseJudge::closest_in_text(const AmbiguousMention& mention) const {
  Relation closest = Relation::kNone;
  for (const Mention& other : paper_.mentions) {
    if (other.certainty <= Certainty::kOneWord) closest = std::max(closest, relation_to(mention, other.term));
  }
  return closest;
}

SenseJudge::Relation SenseJudge::closest_heading(const AmbiguousMention& mention) {
  const Sense& sense = sense_by_id(mention.sense);
  Relation closest = Relation::kNone;
  for (const auto heading : paper_.headings) {
    const auto& tokens = tokenizer_.tokens(heading);
    if (count_different(tokens, sense.signs_for, 0, 1) > 0)
      closest = std::max(closest, Relation::kSameBranch);
    const Dictionary::Entry* entry = dictionary_->find(key_of(tokens));
    if (entry == nullptr || entry->count == 0) continue;
    const Dictionary::Phrase& phrase = dictionary_->phrases(*entry)[0];
    // The keyword "soma" is as ambiguous as the word.
    if (phrase.term != kNoMeaning &&
        (phrase.sense == kUnambiguous || phrase.origin <= Dictionary::Origin::kName))
      closest = std::max(closest, relation_to(mention, phrase.term));
  }
  return closest;
}

/// The labeled texts have no headings, so a related heading counts as a related term beside the mention does.
void SenseJudge::describe_terms(const AmbiguousMention& mention, Relation in_text, Relation in_headings) {
  static const std::vector<std::string> kCauses{"drug"};
  const auto nearby = tokens_around(paper_.tokens, mention, kNearbyTokens);
  const auto closest = tokens_around(paper_.tokens, mention, 2);
  bool has_relative = in_headings != Relation::kNone;
  bool has_companion = has_relative;
  bool has_cause = false;
  for (auto other = std::ranges::lower_bound(paper_.mentions, nearby.front().begin, {}, &Mention::begin);
       other != paper_.mentions.end() && other->begin < nearby.back().end; ++other) {
    if (other->certainty > Certainty::kOneWord) continue;
    const Term& term = dictionary_->terms()[other->term];
    has_relative = has_relative || relation_to(mention, other->term) != Relation::kNone;
    if (!is_of_any_kind(term, sense_by_id(mention.sense).topic->companion_kinds)) continue;
    has_companion = true;
    // A drug is often named as the cause: "cisplatin toxicity", "amphetamine-induced hyperactivity".
    has_cause =
        has_cause || (other->end >= closest.front().end &&
                      other->begin < paper_.tokens[mention.first].begin && is_of_any_kind(term, kCauses));
  }
  add("related term nearby", has_relative ? 1 : 0);
  add("companion nearby", has_companion ? 1 : 0);
  add("drug before it", has_cause ? 1 : 0);
  add("term of its line or class in paper",
      std::max(in_text, in_headings) == Relation::kSameLineOrClass ? 1 : 0);
}

Certainty SenseJudge::certainty_of(const AmbiguousMention& mention, Finding& finding) {
  const Sense& sense = sense_by_id(mention.sense);
  const Certainty supported = std::min(mention.certainty, Certainty::kOneWord);
  if (sense.is_adjective) {
    const bool is_plural = lower_case(paper_.text[paper_.tokens[mention.end - 1].end - 1]) == 's';
    return is_plural || is_in_compound(mention, sense.signs_for) ? supported : Certainty::kOtherSense;
  }
  if (is_in_compound(mention, sense.signs_against)) return Certainty::kOtherSense;
  const int doubt = doubt_of(mention);
  if (doubt == 0 || finding.is_supported) return supported;
  if (!finding.closest) finding.closest.emplace(closest_in_text(mention), closest_heading(mention));
  const auto [in_text, in_headings] = *finding.closest;
  // The paper has the term in other words.
  if (std::max(in_text, in_headings) == Relation::kSame) return supported;
  features_.clear();
  add("", 1);
  add("doubt", doubt);
  describe_words(mention);
  describe_terms(mention, in_text, in_headings);
  const float odds = model_->log_odds(
      {mention.term, paper_.tokens[mention.first].begin, paper_.tokens[mention.end - 1].end, features_});
  finding.is_supported = odds >= kSupportedOdds;
  if (finding.is_supported) return supported;
  return odds < kOtherSenseOdds ? Certainty::kOtherSense : Certainty::kEveryday;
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
