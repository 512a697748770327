#include "terms/tagging/tagger.h"

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace forelink {
namespace {

constexpr std::size_t kLongestMatch = 32;
constexpr std::size_t kLongestAcronym = 10;
constexpr std::size_t kMostDefinitions = 64;

std::size_t capitals_in(std::span<const Token> tokens) {
  std::size_t capitals = 0;
  for (const Token& token : tokens) capitals += token.capitals;
  return capitals;
}

/// The letters of "types A-D" stand apart, and do not spell "AD".
bool are_single_letters(std::span<const Token> tokens) {
  return tokens.size() > 1 &&
         std::ranges::all_of(tokens, [](const Token& each) { return each.length == 1 && !each.is_number; });
}

/// If an acronym such as "(ACE)" or "(ACE; 5 mg)" begins at `first`, returns the token after it.
std::optional<std::size_t> acronym_end(std::string_view text, std::span<const Token> tokens,
                                       std::size_t first) {
  const std::size_t begin = tokens[first].begin;
  if (begin < 2 || (text[begin - 1] != '(' && text[begin - 1] != '[') || text[begin - 2] != ' ') return {};
  std::size_t end = first + 1;
  while (end < tokens.size() && tokens[end].gap <= Gap::kHyphen && text[tokens[end - 1].end] != ')' &&
         tokens[end].end - begin <= kLongestAcronym)
    ++end;
  const std::size_t after = tokens[end - 1].end;
  const bool closes =
      after < text.size() && std::string_view(")];,").find(text[after]) != std::string_view::npos;
  const std::size_t capitals = capitals_in(tokens.subspan(first, end - first));
  const bool fits =
      after - begin >= 2 && after - begin <= kLongestAcronym && capitals > (after - begin > 4 ? 1U : 0U);
  return closes && fits ? std::optional(end) : std::nullopt;
}

/// Where the words begin that the acronym stands for, by Schwartz and Hearst (2003): its characters occur
/// in them in order, the first at the start of a word.
std::optional<std::size_t> long_form_start(std::string_view text, std::span<const Token> before,
                                           std::string_view acronym) {
  if (acronym.ends_with('s')) acronym.remove_suffix(1);
  std::string wanted;
  for (const char c : acronym) {
    if (is_letter(c)) wanted += lower_case(c);
  }
  const std::size_t most = std::min(wanted.size() + 5, 2 * wanted.size()) + 2;
  for (std::size_t k = before.size(); !wanted.empty() && k > 0 && before.size() - k < most;) {
    --k;
    for (std::size_t at = before[k].end; at-- > before[k].begin;) {
      if (lower_case(text[at]) != wanted.back()) continue;
      if (wanted.size() > 1) {
        wanted.pop_back();
      } else if (at == before[k].begin && before[k].word_class != WordClass::kFunction) {
        return k;
      }
    }
    if (before[k].gap == Gap::kBreak) break;
  }
  return std::nullopt;
}

/// Whether what the vocabulary says of a term has at least half of the long form's words.
bool agrees(const Term& term, std::string_view long_form) {
  std::vector<std::string> known = words_of(describe(term) + " " + join(term.synonyms, " "));
  std::ranges::transform(known, known.begin(), [](const auto& word) { return plain_form(word); });
  int balance = 0;
  for (const auto& word : words_of(long_form)) {
    const std::string form = plain_form(word);
    if (word_class(form) != WordClass::kFunction) balance += std::ranges::count(known, form) > 0 ? 1 : -1;
  }
  return balance >= 0;
}

}  // namespace

/// In "THE AIM WAS" and in "AIMS:", capitals mark no acronym.
bool Tagger::is_shouted(std::size_t token) const {
  const auto is_loud_word = [&](std::size_t k) {
    return tokens_[k].capitals >= tokens_[k].length && tokens_[k].length > 1;
  };
  const auto shouts = [&](std::size_t k) {
    return is_loud_word(k) && (tokens_[k].word_class != WordClass::kOther || tokens_[k].length > 6);
  };
  if (!is_loud_word(token)) return false;
  const bool has_next = token + 1 < tokens_.size() && tokens_[token + 1].gap == Gap::kSpace;
  return (tokens_[token].word_class != WordClass::kOther &&
          text_.substr(tokens_[token].end).starts_with(':')) ||
         (tokens_[token].gap == Gap::kSpace && shouts(token - 1)) || (has_next && shouts(token + 1));
}

Tagger::Match Tagger::choose(const Dictionary::Entry& entry, std::size_t first, std::size_t end) const {
  const auto own = tokens_.subspan(first, end - first);
  const auto rest = own.subspan(1);
  const std::size_t capitals = capitals_in(own);
  const auto spaces = static_cast<std::size_t>(
      std::ranges::count_if(rest, [](const Token& token) { return token.gap >= Gap::kSpace; }));
  const bool has_comma = std::ranges::count(rest, Gap::kComma, &Token::gap) > 0;
  // In "hypertension, renal failure" the word after the comma belongs to the next.
  const bool noun_follows = end < tokens_.size() && tokens_[end].gap <= Gap::kSpace &&
                            tokens_[end].word_class == WordClass::kOther && own.back().length > 2;
  const auto fits = [&](const Dictionary::Phrase& phrase) {
    if (spaces >= phrase.tokens || (has_comma && (!phrase.is_inverted || noun_follows))) return false;
    // "Genesis" is not "Genes, sis".
    if (phrase.is_inverted && own.size() == 1) return false;
    if (phrase.final_capital != 0 && !is_capital(text_[own.back().end - 1]) &&
        (own.back().length == 1 ? phrase.final_capital == 'A' : own.size() == 1 && own[0].length > 4))
      return false;
    // A symbol may be written "Myc protein", but in "Light Protein" the capitals are those of a title.
    if (phrase.opens_with_symbol && own[0].capitals < 2 && own[0].capitals <= own.back().capitals)
      return false;
    if (!phrase.is_acronym) {
      // "CAT" is no cat.
      return own.size() > 1 || capitals < 2 || own[0].length > 5 || phrase.capitals != 1 || is_shouted(first);
    }
    if (own.size() == 1 && own[0].word_class != WordClass::kOther && is_shouted(first)) return false;
    if (phrase.tokens == 1 && are_single_letters(own)) return false;
    return capitals == phrase.capitals || (phrase.is_numbered && spaces == 0);
  };
  const Dictionary::Phrase* best = nullptr;
  for (const auto& phrase : dictionary_->phrases(entry)) {
    if (best != nullptr && phrase.origin != best->origin) break;
    if ((best != nullptr && phrase.term == best->term) || !fits(phrase)) continue;
    // A synonym of several terms means none of them.
    if (best != nullptr && phrase.origin >= Dictionary::Origin::kSynonym) return {end, kNoMeaning};
    if (best == nullptr || (phrase.capitals == capitals && best->capitals != capitals)) best = &phrase;
  }
  return best != nullptr ? Match{end, best->term, best->certainty, best->sense,
                                 best->origin == Dictionary::Origin::kStopList}
                         : Match{};
}

Tagger::Match Tagger::longest(std::size_t first, std::size_t limit) const {
  Match best;
  std::uint64_t key = tokens_[first].hash;
  for (std::size_t end = first + 1;; ++end) {
    const Gap gap = end < limit && end - first < kLongestMatch ? tokens_[end].gap : Gap::kBreak;
    const Dictionary::Entry* entry = dictionary_->find(key);
    if (entry != nullptr && entry->count > 0 && gap != Gap::kNone) {
      if (const Match match = choose(*entry, first, end); match.end > 0) best = match;
    }
    // The dictionary may have as one word what the text joins by a hyphen.
    if (gap == Gap::kBreak || (gap > Gap::kHyphen && (entry == nullptr || !entry->goes_on))) return best;
    key = extend_key(key, tokens_[end - 1], tokens_[end]);
  }
}

Tagger::Match Tagger::defined(std::size_t first) const {
  Match best;
  std::uint64_t key = 0;
  std::size_t capitals = 0;
  for (std::size_t end = first + 1; end - first <= kLongestAcronym; ++end) {
    key = end == first + 1 ? tokens_[first].hash : extend_key(key, tokens_[end - 2], tokens_[end - 1]);
    capitals += tokens_[end - 1].capitals;
    const Gap gap = end < tokens_.size() ? tokens_[end].gap : Gap::kBreak;
    for (std::size_t k = 0; capitals > 0 && gap != Gap::kNone && k < definitions_.size(); ++k) {
      const AcronymDefinition& each = definitions_[k];
      // The first holds until the text defines the acronym anew.
      if (each.key == key && each.capitals == capitals &&
          (each.tokens > 1 || !are_single_letters(tokens_.subspan(first, end - first))) &&
          (best.end != end || each.begin <= tokens_[first].begin))
        best = {end, each.term};
    }
    if (gap > Gap::kHyphen) break;
  }
  return best;
}

std::uint32_t Tagger::meaning(std::size_t long_first, std::size_t long_end, std::size_t first,
                              std::size_t end) const {
  // The name may be longer than the words that gave the letters.
  for (std::size_t start = long_first - std::min<std::size_t>(long_first, 3); start <= long_first; ++start) {
    const Match whole = longest(start, long_end);
    if (whole.end == long_end && whole.term != kNoMeaning) return whole.term;
  }
  const Match usual = longest(first, end);
  if (usual.end != end || usual.term == kNoMeaning) return kNoMeaning;
  const Term& term = dictionary_->terms()[usual.term];
  const bool is_symbol = end - first > 1 && tokens_[end - 1].end - tokens_[first].begin > 3;
  const auto words =
      text_.substr(tokens_[long_first].begin, tokens_[long_end - 1].end - tokens_[long_first].begin);
  return is_symbol || agrees(term, words) ? usual.term : kNoMeaning;
}

/// Reads "MI (motivational interviewing)", where `first` is the token after the bracket. Brackets after an
/// acronym mostly hold a remark, such as "AD (adjusted odds)", so each word must give one of its letters.
void Tagger::read_long_form_in_brackets(std::size_t first) {
  const std::size_t acronym_stop = tokens_[first - 1].end;
  if (tokens_[first].begin != acronym_stop + 2 || !text_.substr(acronym_stop).starts_with(" (")) return;
  std::size_t start = first - 1;
  while (start > 0 && tokens_[start].gap == Gap::kNone) --start;
  const auto own = tokens_.subspan(start, first - start);
  const auto acronym = text_.substr(own[0].begin, acronym_stop - own[0].begin);
  if (capitals_in(own) < 2 || acronym.size() > kLongestAcronym) return;

  std::string_view letters = acronym;
  std::size_t end = first;
  for (bool is_closed = false; !is_closed; ++end) {
    if (end == tokens_.size() || (end > first && tokens_[end].gap > Gap::kSpace)) return;
    const Token& word = tokens_[end];
    const auto letter = std::ranges::find(letters, lower_case(text_[word.begin]), lower_case);
    const bool may_be_silent = word.word_class == WordClass::kFunction || word.gap <= Gap::kHyphen;
    if (letter == letters.end() && !may_be_silent) return;
    if (letter != letters.end() && word.word_class != WordClass::kFunction)
      letters.remove_prefix(static_cast<std::size_t>(letter - letters.begin()) + 1);
    is_closed = text_.substr(word.end).starts_with(')');
  }
  if (long_form_start(text_, tokens_.subspan(first, end - first), acronym) != 0) return;
  const std::uint32_t term = meaning(first, end, start, first);
  // "DA (dopamine)" is a definition, and "MI (mild)" is not.
  if (end - first > 1 || (term != kNoMeaning && longest(first, end).term == term))
    definitions_.push_back({key_of(own), own.size(), capitals_in(own), term, own[0].begin, first, end});
}

void Tagger::read_definitions() {
  definitions_.clear();
  for (std::size_t first = 1; first < tokens_.size() && definitions_.size() < kMostDefinitions; ++first) {
    if (tokens_[first].gap != Gap::kBreak) continue;
    const auto end = acronym_end(text_, tokens_, first);
    if (!end) {
      read_long_form_in_brackets(first);
      continue;
    }
    const auto own = tokens_.subspan(first, *end - first);
    const auto acronym = text_.substr(own[0].begin, own.back().end - own[0].begin);
    const auto long_form = long_form_start(text_, tokens_.first(first), acronym);
    if (!long_form) continue;
    definitions_.push_back({key_of(own), own.size(), capitals_in(own),
                            meaning(*long_form, first, first, *end), own[0].begin, *long_form, first});
    // In "interleukin (IL)-6" the name goes on after the acronym.
    if (text_.substr(own.back().end).starts_with(")-")) {
      std::shift_left(own.begin(), tokens_.end(), static_cast<std::ptrdiff_t>(own.size()));
      tokens_ = tokens_.first(tokens_.size() - own.size());
    }
  }
}

/// An ambiguous mention counts as an everyday word until `judge_senses` has seen it.
Mention Tagger::mention_of(const Match& match, std::size_t first) {
  const bool is_ambiguous = match.sense != kUnambiguous;
  if (is_ambiguous) ambiguous_.push_back({match.term, first, match.end, match.sense, match.certainty});
  return {match.term, tokens_[first].begin, tokens_[match.end - 1].end,
          is_ambiguous ? Certainty::kEveryday : match.certainty};
}

void Tagger::judge_senses(std::span<const std::string_view> headings) {
  judge_.judge({text_, tokens_, mentions_, headings, definitions_}, ambiguous_);
  for (const AmbiguousMention& each : ambiguous_) {
    const auto mention = std::ranges::lower_bound(mentions_, tokens_[each.first].begin, {}, &Mention::begin);
    if (mention != mentions_.end() && mention->begin == tokens_[each.first].begin &&
        mention->term == each.term)
      mention->certainty = each.certainty;
  }
}

/// A gene gives way to a term with the same words, such as its protein's heading, and takes the place of
/// terms that are only parts of its name.
void Tagger::add_genes(std::span<const std::string_view> headings) {
  for (const Mention& gene : gene_judge_.judge({text_, tokens_, mentions_, headings, definitions_})) {
    const auto overlaps = [&](const Mention& other) {
      return other.begin < gene.end && gene.begin < other.end;
    };
    const bool is_likely = gene.certainty <= Certainty::kOneWord;
    if ((!is_likely && dictionary_->adds_genes()) || std::ranges::any_of(stopped_, overlaps)) continue;
    const auto first = std::ranges::upper_bound(mentions_, gene.begin, {}, &Mention::end);
    const auto last = std::find_if_not(first, mentions_.end(), overlaps);
    const bool replaces = std::all_of(first, last, [&](const Mention& other) {
      return is_likely && gene.begin <= other.begin && other.end <= gene.end &&
             (other.end - other.begin < gene.end - gene.begin || other.certainty > Certainty::kOneWord);
    });
    if (replaces) mentions_.insert(mentions_.erase(first, last), gene);
  }
}

/// In "renal, hepatic and cardiac failure" the words before the match share its ending.
void Tagger::add_coordinated(std::size_t first, std::size_t end) {
  const auto spelling = [&](std::size_t k) {
    return text_.substr(tokens_[k].begin, tokens_[k].end - tokens_[k].begin);
  };
  if (first < 2 || end - first < 2 || tokens_[first].gap != Gap::kSpace ||
      tokens_[first + 1].gap != Gap::kSpace ||
      (spelling(first - 1) != "and" && spelling(first - 1) != "or") || tokens_[first - 1].gap == Gap::kBreak)
    return;
  for (std::size_t word = first - 2; tokens_[word].gap >= Gap::kSpace && tokens_[word].length > 2; --word) {
    std::uint64_t key = tokens_[word].hash;
    for (auto k = first + 1; k < end; ++k)
      key = extend_key(key, tokens_[k == first + 1 ? word : k - 1], tokens_[k]);
    const Dictionary::Entry* entry = dictionary_->find(key);
    if (entry == nullptr || entry->count == 0) return;
    const auto& phrase = dictionary_->phrases(*entry)[0];
    if (phrase.term == kNoMeaning || phrase.tokens != end - first) return;
    const Mention mention = mention_of({word + 1, phrase.term, phrase.certainty, phrase.sense}, word);
    const auto place = std::ranges::upper_bound(mentions_, mention.begin, {}, &Mention::end);
    if (place == mentions_.end() || place->begin >= mention.end) {
      mentions_.insert(place, mention);
    } else if (place->begin == mention.begin &&
               std::ranges::count(dictionary_->terms()[place->term].kinds, "anatomy") > 0) {
      *place = mention;
    }
    if (tokens_[word].gap != Gap::kComma) return;
  }
}

bool Tagger::follows(std::string_view prefix, std::size_t token) const {
  if (tokens_[token].gap > Gap::kSpace || tokens_[token - 1].length != prefix.size()) return false;
  return std::ranges::equal(text_.substr(tokens_[token - 1].begin, prefix.size()), prefix, {}, lower_case);
}

/// A growth factor's receptor is another protein, though the vocabulary may not have it in these words.
bool Tagger::names_its_receptor(const Match& match) const {
  if (match.end == tokens_.size() || tokens_[match.end].gap > Gap::kSpace) return false;
  const auto next = text_.substr(tokens_[match.end].begin);
  return (next.starts_with("receptor") || next.starts_with("Receptor")) &&
         std::ranges::any_of(dictionary_->terms()[match.term].tree_numbers, [](const std::string& number) {
           return number.starts_with("D12.644.276.");  // Intercellular Signaling Peptides and Proteins
         });
}

/// Adds the second gene of "BRCA1/2".
void Tagger::add_next_number(std::size_t first, std::size_t end) {
  if (end - first < 2 || end == tokens_.size() || !tokens_[end - 1].is_number || !tokens_[end].is_number ||
      text_[tokens_[end].begin - 1] != '/' || tokens_[end].begin != tokens_[end - 1].end + 1 ||
      (end + 1 < tokens_.size() && tokens_[end + 1].gap == Gap::kNone))
    return;
  const auto* entry = dictionary_->find(
      extend_key(key_of(tokens_.subspan(first, end - first - 1)), tokens_[end - 2], tokens_[end]));
  if (const Match match = entry != nullptr ? choose(*entry, first, end) : Match{}; match.term != kNoMeaning)
    mentions_.push_back(mention_of({end + 1, match.term, match.certainty, match.sense}, end));
}

/// Rules out most tokens without a branch that could be mispredicted.
void Tagger::find_starts() {
  starts_.resize(tokens_.size());
  std::size_t count = 0;
  const unsigned acronyms = definitions_.empty() ? 0 : UINT8_MAX;
  for (std::uint32_t k = 0; k < tokens_.size(); ++k) {
    const Token& token = tokens_[k];
    const Token& next = tokens_[std::min<std::size_t>(k + 1, tokens_.size() - 1)];
    const unsigned reasons =
        (dictionary_->may_begin(token.hash, extend_key(token.hash, token, next)) ? 1U : 0U) |
        (next.gap <= Gap::kHyphen ? 1U : 0U) | (token.capitals & acronyms);
    starts_[count] = k;
    count += reasons != 0 ? 1 : 0;
  }
  starts_.resize(count);
}

const std::vector<Mention>& Tagger::tag(std::string_view text, std::span<const std::string_view> headings) {
  text_ = text;
  tokens_ = tokenizer_.tokens(text);
  read_definitions();
  find_starts();
  mentions_.clear();
  stopped_.clear();
  ambiguous_.clear();
  std::size_t taken = 0;
  for (const std::size_t first : starts_) {
    const Token& token = tokens_[first];
    if (first < taken || token.gap == Gap::kNone ||
        (!mentions_.empty() && token.begin < mentions_.back().end))
      continue;
    Match match = longest(first, tokens_.size());
    if (!definitions_.empty()) {
      if (const Match local = defined(first); local.end > 0 && local.end >= match.end) match = local;
    }
    // "Non-cancer pain" is pain, and "anti-arrhythmic" names no disease.
    if (match.end == 0 || follows("non", first) ||
        (follows("anti", first) && match.end == first + 1 && token.capitals < 2))
      continue;
    if (match.term != kNoMeaning && !names_its_receptor(match)) {
      add_coordinated(first, match.end);
      mentions_.push_back(mention_of(match, first));
      add_next_number(first, match.end);
    }
    if (match.is_stopped) stopped_.push_back(mention_of(match, first));
    taken = match.end;
  }
  if (!ambiguous_.empty()) judge_senses(headings);
  if (dictionary_->genes() != nullptr) add_genes(headings);
  return mentions_;
}

}  // namespace forelink
