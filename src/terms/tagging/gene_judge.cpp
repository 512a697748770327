#include "terms/tagging/gene_judge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/name_forms.h"

namespace forelink {
namespace {

using GeneForm = GeneIndex::Form;

/// The least log odds of a mention that is sure, that counts, and that is returned at all.
constexpr float kSureGene = 2;
constexpr float kLikelyGene = -0.5F;
constexpr float kPossibleGene = -4;
/// A cue is near a mention if at most this many tokens away.
constexpr std::size_t kNearGene = 6;
constexpr std::size_t kLongestTitle = 40;
constexpr std::size_t kManyCues = 5;
/// These keep the work on a huge text from growing with the square of its length.
constexpr std::size_t kMostUsesRead = 32;
constexpr std::size_t kMostSpotsSearched = 2000;

std::string_view share_bucket(std::size_t part, std::size_t whole) {
  if (part == 0) return "none";
  if (part == whole) return "all";
  return 2 * part < whole ? "some" : "most";
}

/// Returns "capitals" for "APOE", "capitals and number" for "TREM2", and so on.
std::string_view shape_of(std::string_view written) {
  constexpr std::array<std::array<std::string_view, 2>, 4> kShapes{{{"small", "small and number"},
                                                                    {"initial", "initial and number"},
                                                                    {"mixed", "mixed and number"},
                                                                    {"capitals", "capitals and number"}}};
  const auto capitals = std::ranges::count_if(written, is_capital);
  const std::size_t letter_case = capitals == 0                                           ? 0
                                  : capitals == std::ranges::count_if(written, is_letter) ? 3
                                  : capitals == 1 && is_capital(written[0])               ? 1
                                                                                          : 2;
  return kShapes[letter_case][std::ranges::any_of(written, is_digit) ? 1 : 0];
}

/// How closely the text follows the list's spelling.
std::string_view likeness_of(std::string_view written, std::string_view listed) {
  if (written == listed) return "same";
  bool has_same_case = true;
  const auto is_mark = [](char c) { return c == '-' || c == ' '; };
  for (;; written.remove_prefix(1), listed.remove_prefix(1)) {
    while (!written.empty() && is_mark(written[0])) written.remove_prefix(1);
    while (!listed.empty() && is_mark(listed[0])) listed.remove_prefix(1);
    if (written.empty() && listed.empty()) return has_same_case ? "but for hyphens" : "but for case";
    if (written.empty() || listed.empty() || lower_case(written[0]) != lower_case(listed[0]))
      return written.size() < listed.size() ? "shorter" : "other";
    has_same_case = has_same_case && written[0] == listed[0];
  }
}

/// Whether the words end as the names of proteins do, unlike "fission" and "neuronal differentiation".
bool ends_like_protein(std::string_view words) {
  if (words.ends_with('s')) words.remove_suffix(1);
  return std::ranges::any_of(std::array{"in", "ase", "can", "ogen", "kine", "or", "er", "one"},
                             [&](const char* ending) { return words.ends_with(ending); });
}

std::size_t alias_count(const GeneNames::Gene& gene) {
  return gene.aliases.empty() ? 0 : 1 + static_cast<std::size_t>(std::ranges::count(gene.aliases, '|'));
}

bool is_full_name(const GeneIndex::Spelling& spelling) {
  return spelling.form >= GeneForm::kName;
}

}  // namespace

/// A count tells less with each step, and nothing more from 12 on.
void GeneJudge::add_count(std::string_view name, std::size_t count) {
  add(count == 0 ? SenseFeature(name, "none")
                 : SenseFeature(name, "", std::log2(static_cast<float>(std::min<std::size_t>(count, 12)))));
}

const AcronymDefinition* GeneJudge::definition_of(const GeneSpot& spot) const {
  if (paper_.definitions.empty()) return nullptr;
  const auto found =
      std::ranges::find(paper_.definitions, key_of(paper_.tokens.subspan(spot.first, spot.end - spot.first)),
                        &AcronymDefinition::key);
  return found != paper_.definitions.end() ? &*found : nullptr;
}

/// After "butyrylcholinesterase (BuChE)", that acronym is one more use of the name.
void GeneJudge::add_defined_acronyms() {
  const auto tokens = paper_.tokens;
  for (const AcronymDefinition& definition : paper_.definitions) {
    const auto named = std::ranges::find_if(spots_, [&](const GeneSpot& spot) {
      return spot.first <= definition.long_first && spot.end == definition.long_end &&
             is_full_name(*spot.spelling);
    });
    if (named == spots_.end()) continue;
    const GeneSpot name = *named;
    const auto is_alias = [&](const GeneSpot& spot) {
      for (const Spelling* each = spot.spelling; each != nullptr; each = dictionary_->genes()->after(*each)) {
        if (each->gene == name.spelling->gene) return true;
      }
      return false;
    };
    for (std::size_t first = 0, end = definition.tokens; end <= tokens.size(); ++first, ++end) {
      const auto own = tokens.subspan(first, definition.tokens);
      if (own[0].gap == Gap::kNone || (own[0].capitals == 0 && own.size() == 1) ||
          key_of(own) != definition.key || (end < tokens.size() && tokens[end].gap == Gap::kNone))
        continue;
      if (spots_.size() > kMostSpotsSearched) return;
      const auto known = std::ranges::find_if(
          spots_, [&](const GeneSpot& spot) { return spot.first < end && first < spot.end; });
      if (known == spots_.end()) {
        spots_.push_back({first, end, name.spelling, name.written});
      } else if (known->first == first && known->end == end && !is_alias(*known)) {
        *known = {first, end, name.spelling, name.written};
      }
    }
  }
}

void GeneJudge::read_topic() {
  static const WordSet kGenetic = cue_words("genetics");
  static const WordSet kForeign = cue_words("engineering|computing|earth|society");
  static const WordSet kAll = cue_words("genetics|clinic|biology|engineering|computing|earth|society");
  words_.reset();
  cue_places_.clear();
  cues_seen_.clear();
  genetic_cues_ = medical_cues_ = foreign_cues_ = 0;
  for (std::size_t k = 0; k < paper_.tokens.size(); ++k) {
    const std::uint64_t hash = paper_.tokens[k].hash;
    words_.set(hash % words_.size());
    if (!kAll.has(hash)) continue;
    const bool is_genetic = kGenetic.has(hash);
    if (is_genetic) cue_places_.push_back(k);
    if (std::ranges::count(cues_seen_, hash) > 0) continue;
    cues_seen_.push_back(hash);
    ++(is_genetic ? genetic_cues_ : kForeign.has(hash) ? foreign_cues_ : medical_cues_);
  }
  // Whoever brings a list of genes has papers on biology, and so has a record with MeSH's check tags.
  const auto is_check_tag = [](std::string_view heading) {
    return heading == "Humans" || heading == "Animals";
  };
  if (!dictionary_->adds_genes() || std::ranges::any_of(paper_.headings, is_check_tag))
    medical_cues_ = std::max(medical_cues_, kManyCues);
}

void GeneJudge::describe_paper() {
  const std::size_t cues = genetic_cues_ + medical_cues_;
  const bool is_short = paper_.tokens.size() <= kLongestTitle;
  add({"gene", ""});
  add_count(is_short ? "gene: title's words of genetics" : "gene: words of genetics", genetic_cues_);
  add_count(is_short ? "gene: title's words of biomedicine" : "gene: words of biomedicine", cues);
  add({"gene: words of other fields", share_bucket(foreign_cues_, foreign_cues_ + cues)});
}

void GeneJudge::describe_uses(Spots uses) {
  const auto tokens = paper_.tokens;
  const auto spelled = [&](std::size_t k) {
    return tokens[k].is_number ? "0" : paper_.text.substr(tokens[k].begin, tokens[k].end - tokens[k].begin);
  };
  const float each = 1 / std::sqrt(static_cast<float>(uses.size()));
  const float share = each * each;
  std::size_t most_cues = 0;
  for (const GeneSpot& use : uses) {
    const Gap before = tokens[use.first].gap;
    // What follows a slash is no part of the name: "GPNMB/7p15".
    const bool is_last = use.end == tokens.size() || paper_.text[tokens[use.end].begin - 1] == '/';
    const Gap after = is_last ? Gap::kBreak : tokens[use.end].gap;
    if (before <= Gap::kSpace) add({"gene: word before", spelled(use.first - 1), each});
    if (after <= Gap::kSpace) add({"gene: word after", spelled(use.end), each});
    if (before == Gap::kHyphen) add({"gene: hyphen before", shape_of(spelled(use.first - 1)), share});
    if (after == Gap::kHyphen) add({"gene: hyphen after", shape_of(spelled(use.end)), share});
    if (after <= Gap::kSpace && (tokens[use.end].length <= 2 || spells_greek_letter(spelled(use.end))) &&
        (tokens[use.end].word_class != WordClass::kFunction || tokens[use.end].capitals > 0))
      add({"gene: number or letter after", "", share});
    if (const auto mark = paper_.text.substr(tokens[use.end - 1].end, 1);
        mark == "(" || mark == "+" || mark == ":" || mark == "=" || mark == ".")
      add({"gene: mark after", mark, share});
    const auto first = std::ranges::lower_bound(cue_places_, use.first - std::min(use.first, kNearGene));
    most_cues = std::max(most_cues, static_cast<std::size_t>(
                                        std::ranges::lower_bound(cue_places_, use.end + kNearGene) - first));
  }
  add_count("gene: words of genetics nearby", most_cues);
  const auto is_listed_with = [&](const GeneSpot& other) {
    return other.spelling != uses[0].spelling && other.spelling->form != GeneForm::kAlias &&
           other.spelling->form <= GeneForm::kUsualName && other.written.size() > 3 &&
           std::ranges::any_of(uses, [&](const GeneSpot& use) {
             return other.first <= use.end + 1 && use.first <= other.end + 1;
           });
  };
  if (std::ranges::any_of(spots_, is_listed_with)) add({"gene: beside another", ""});
  add_count("gene: uses", uses.size());
  if (tokens[uses[0].first].begin < paper_.text.find('\n')) add({"gene: in title", ""});

  const std::string_view written = uses[0].written;
  add({"gene: spelled", written});
  const Token& last = tokens[uses[0].end - 1];
  if (last.length > 4 && last.capitals < 2 && !spells_greek_letter(spelled(uses[0].end - 1)))
    add({uses[0].end - uses[0].first > 1 ? "gene: last word" : "gene: only word",
         ends_like_protein(written) ? "like a protein" : "plain"});
  if (is_full_name(*uses[0].spelling)) {
    add_count("gene: tokens of name", uses[0].end - uses[0].first);
    return;
  }
  const auto letters = static_cast<std::size_t>(std::ranges::count_if(written, is_letter));
  constexpr std::array<std::string_view, 7> kLetters{
      "gene: 1 letter",  "gene: 1 letter",  "gene: 2 letters",   "gene: 3 letters",
      "gene: 4 letters", "gene: 5 letters", "gene: more letters"};
  add({kLetters[std::min(letters, kLetters.size() - 1)], ""});
  add({kLetters[std::min(letters, kLetters.size() - 1)], shape_of(written)});
  if (written.find(' ') != kNotFound) add({"gene: has space", ""});
  if (tokens[uses[0].first].word_class != WordClass::kOther && tokens[uses[0].first].length > 1)
    add({"gene: is English", ""});
  if (is_everyday_acronym(written) || (written.size() > 2 && is_ambiguous_symbol(written)))
    add({"gene: is listed as ambiguous", ""});
}

/// Returns the best of the gene's other spellings in the paper, or null.
const GeneIndex::Spelling* GeneJudge::other_spelling_of(const Spelling& spelling) const {
  const Spelling* best = nullptr;
  for (const Spelling* each : spellings_) {
    if (each->gene == spelling.gene && each != &spelling &&
        (best == nullptr || best->form == GeneForm::kAlias))
      best = each;
  }
  return best;
}

void GeneJudge::describe_gene(const Spelling& spelling, const GeneSpot& spot,
                              const AcronymDefinition* definition) {
  constexpr std::array<std::string_view, 7> kForms{
      "gene: symbol",     "gene: alias",        "gene: usual alias",        "gene: name",
      "gene: usual name", "gene: part of name", "gene: name without number"};
  const GeneIndex& index = *dictionary_->genes();
  const GeneNames::Gene& gene = index.genes()[spelling.gene];
  const std::string_view form = kForms[static_cast<std::size_t>(spelling.form)];
  add({form, ""});
  add({form, likeness_of(spot.written, spelling.text)});
  if (!is_full_name(spelling)) add({form, shape_of(spot.written)});
  if (spelling.form == GeneForm::kAlias && gene.symbol.size() > 2 &&
      std::ranges::equal(gene.symbol.substr(0, 3), spelling.text.substr(0, 3), {}, lower_case, lower_case))
    add({form, "begins as symbol"});

  // The genes that were known early have low numbers, and those that are much studied have many aliases.
  const auto number = parse_whole(gene.id.substr(gene.id.find(':') + 1)).value_or(INT64_MAX);
  add({"gene: number", number < 8000     ? "lowest"
                       : number < 12'000 ? "low"
                       : number < 60'000 ? "high"
                                         : "highest"});
  add_count("gene: aliases", alias_count(gene));
  add({"gene: is", gene.symbol});

  std::size_t rivals = 0;
  for (const Spelling* rival = spot.spelling; rival != nullptr; rival = index.after(*rival)) {
    if (rival == &spelling) continue;
    ++rivals;
    if (rival->form != GeneForm::kAlias)
      add({"gene: rival has it as", kForms[static_cast<std::size_t>(rival->form)].substr(6)});
    if (other_spelling_of(*rival) != nullptr) add({"gene: rival is spelled otherwise too", ""});
  }
  add_count(spelling.form == GeneForm::kAlias ? "gene: rivals of alias" : "gene: rivals", rivals);
  if (const Spelling* other = other_spelling_of(spelling))
    add({"gene: also by", kForms[static_cast<std::size_t>(other->form)].substr(6)});

  const auto name = index.name_words(spelling.gene);
  if (is_full_name(spelling) || name.empty()) return;
  if (definition == nullptr) {
    // The hash of a single letter or digit is its code.
    const auto is_word = [](std::uint64_t hash) { return hash > UINT8_MAX; };
    const auto found =
        std::ranges::count_if(name, [&](auto hash) { return is_word(hash) && words_[hash % words_.size()]; });
    const auto all = std::ranges::count_if(name, is_word);
    add({"gene: words of name in paper",
         share_bucket(static_cast<std::size_t>(found), static_cast<std::size_t>(all))});
    return;
  }
  std::size_t shared = 0;
  std::size_t all = 0;
  for (const Token& word :
       paper_.tokens.subspan(definition->long_first, definition->long_end - definition->long_first)) {
    if (word.length < 3 || name_key(word) == 0) continue;
    ++all;
    shared += std::ranges::count(name, word.hash) > 0 ? 1 : 0;
  }
  add({"gene: words of long form in name", share_bucket(shared, all)});
  add({std::ranges::any_of(spot.written, is_digit) ? "gene: defined, with number" : "gene: defined",
       share_bucket(shared, all)});
  const Token& head = paper_.tokens[definition->long_end - 1];
  const std::string_view head_word = paper_.text.substr(head.begin, head.end - head.begin);
  if (head_word.size() > 2 && std::ranges::all_of(head_word, is_letter))
    add({"gene: long form's ending", head_word.substr(head_word.size() - 3)});
  const auto cue = std::ranges::lower_bound(cue_places_, definition->long_first);
  if (cue != cue_places_.end() && *cue < definition->long_end)
    add({"gene: long form has word of genetics", ""});
}

/// Whether the words are already part of another term's mention.
bool GeneJudge::is_settled(const GeneSpot& use) const {
  const std::uint32_t begin = paper_.tokens[use.first].begin;
  const auto other = std::ranges::upper_bound(paper_.mentions, begin, {}, &Mention::end);
  return other != paper_.mentions.end() && other->begin <= begin &&
         other->end >= paper_.tokens[use.end - 1].end && other->certainty <= Certainty::kOneWord;
}

void GeneJudge::judge_spelling(Spots uses) {
  static const auto kNotGenes = data_list("senses/not_genes.txt");
  const std::string_view written = uses[0].written;
  const AcronymDefinition* definition = definition_of(uses[0]);
  // Two letters stand for too many things.
  const bool is_too_short =
      written.size() < 3 && definition == nullptr && uses[0].spelling->form == GeneForm::kAlias;
  if (is_too_short || std::ranges::all_of(uses, [&](const GeneSpot& use) { return is_settled(use); }) ||
      list_has(kNotGenes, written))
    return;
  if (!std::exchange(has_topic_, true)) read_topic();
  // The labeled texts are of few other fields, so a paper must show its own. A bare title may have no room
  // for that.
  const bool is_title = paper_.tokens.size() <= kLongestTitle;
  const bool shows_field = genetic_cues_ + medical_cues_ >= (is_title ? 1 : 3) + foreign_cues_;
  if (!shows_field && (!is_title || foreign_cues_ > 0) && dictionary_->adds_genes()) return;
  features_.clear();
  describe_paper();
  describe_uses(uses.first(std::min(uses.size(), kMostUsesRead)));
  const std::size_t shared = features_.size();
  const auto mention_of = [&](std::uint32_t term, const GeneSpot& use, Certainty certainty) {
    return Mention{term, paper_.tokens[use.first].begin, paper_.tokens[use.end - 1].end, certainty};
  };
  const bool opens_in_greek = find_greek_letter(written) < (is_capital(written[0]) ? 2U : 3U);
  // "COX-2" is PTGS2, though COX2 is another gene's symbol.
  const Spelling* usual = uses[0].spelling;
  while (usual != nullptr && usual->form != GeneForm::kUsualAlias)
    usual = dictionary_->genes()->after(*usual);
  std::pair<float, std::uint32_t> best{kPossibleGene, kNoMeaning};
  for (const Spelling* each = uses[0].spelling; each != nullptr; each = dictionary_->genes()->after(*each)) {
    if (usual != nullptr && each != usual) continue;
    // "IFN-gamma" is IFNG, but "epsilon4" is not E4.
    if (opens_in_greek && !is_full_name(*each) && find_greek_letter(each->text) == kNotFound) continue;
    features_.erase(features_.begin() + static_cast<std::ptrdiff_t>(shared), features_.end());
    describe_gene(*each, uses[0], definition);
    const auto [term, begin, end, certainty] = mention_of(dictionary_->term_of_gene(each->gene), uses[0], {});
    if (const float odds = model_->log_odds({term, begin, end, features_}); odds >= best.first)
      best = {odds, term};
  }
  if (best.second == kNoMeaning) return;
  if (best.first < kSureGene && !shows_field && dictionary_->adds_genes()) return;
  const Certainty certainty = best.first >= kSureGene     ? Certainty::kSure
                              : best.first >= kLikelyGene ? Certainty::kOneWord
                                                          : Certainty::kEveryday;
  for (const GeneSpot& use : uses) mentions_.push_back(mention_of(best.second, use, certainty));
}

const std::vector<Mention>& GeneJudge::judge(const TaggedPaper& paper) {
  paper_ = paper;
  mentions_.clear();
  spot_genes(*dictionary_->genes(), paper.text, paper.tokens, spots_);
  if (spots_.empty()) return mentions_;
  add_defined_acronyms();
  has_topic_ = false;
  // "CAT" and "cat" are two spellings, but a name in words is one in any case.
  const auto spelling_of = [](const GeneSpot& spot) {
    return std::pair(spot.spelling,
                     !is_full_name(*spot.spelling) && std::ranges::any_of(spot.written, is_capital));
  };
  std::ranges::sort(spots_, {},
                    [&](const GeneSpot& spot) { return std::pair(spelling_of(spot), spot.first); });
  spellings_.clear();
  for (std::size_t k = 0; k < spots_.size(); ++k) {
    if (k > 0 && spots_[k].spelling == spots_[k - 1].spelling) continue;
    for (const Spelling* each = spots_[k].spelling; each != nullptr;
         each = dictionary_->genes()->after(*each))
      spellings_.push_back(each);
  }
  for (auto begin = spots_.begin(), end = begin; begin != spots_.end(); begin = end) {
    while (end != spots_.end() && spelling_of(*end) == spelling_of(*begin)) ++end;
    judge_spelling(Spots(begin, end));
  }
  std::ranges::sort(mentions_, {}, &Mention::begin);
  return mentions_;
}

}  // namespace forelink
