#include "terms/tagging/dictionary.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/data_file.h"
#include "base/hash.h"
#include "base/text.h"
#include "terms/tagging/name_variants.h"
#include "terms/tagging/version.h"

namespace forelink {
namespace {

constexpr std::size_t kMostTokens = 24;
/// A longer run of capitals is no acronym, but a word that a database wrote in upper case.
constexpr std::size_t kMostAcronymLetters = 6;

}  // namespace

class Dictionary::Builder {
 public:
  explicit Builder(bool is_biomedical) : is_biomedical_(is_biomedical) {}

  void add_term(const Term& term, std::uint32_t number, bool is_users) {
    // Indexers pass over the side effects and drugs that an abstract merely lists, so their silence does
    // not show that such a word means something else.
    const bool is_trusted = std::ranges::any_of(term.kinds, [](const auto& kind) {
      return kind == "disease" || kind == "chemical" || kind == "drug";
    });
    // "Acute Disease" and the other disease attributes name no organ's disease, so "acute injury" is no
    // variant.
    const bool has_variants =
        list_has(term.kinds, "disease") && std::ranges::none_of(term.tree_numbers, [](const auto& each) {
          return each.starts_with("C23.550.291");
        });
    term_ = is_users ? nullptr : &term;
    const auto add_name = [&](const std::string& name, Origin origin) {
      const std::string direct = uninverted(name);
      // A permuted synonym such as "Pain, Back" is left out, since it would match a list of two things.
      if (direct.empty() || origin != Origin::kSynonym || std::ranges::any_of(name, is_digit))
        add(name, number, origin, is_trusted);
      if (!direct.empty())
        add(direct, number, std::max(origin, is_users ? origin : Origin::kSynonym), is_trusted);
      if (!has_variants || !direct.empty()) return;
      for (const auto& variant : disease_variants(name)) add(variant, number, Origin::kVariant, true);
    };
    if (is_users || !has_gene_symbols(term)) {
      add_name(term.name, is_users ? Origin::kUser : Origin::kName);
      for (const auto& synonym : term.synonyms)
        add_name(synonym, is_users ? Origin::kUser : Origin::kSynonym);
      for (const auto& word : clinical_shorthand(term.name)) add(word, number, Origin::kShorthand, true);
    } else {
      genes.push_back(number);
      hash = hash_text(join(term.synonyms, "|"), hash_text(term.name, hash));
    }
    hash = hash_text(term.description, hash_text(term.id, hash));
    for (const auto* list : {&term.tree_numbers, &term.actions, &term.kinds}) {
      for (const auto& each : *list) hash = hash_text(each, hash);
    }
    term_ = nullptr;
  }

  void add(std::string_view name, std::uint32_t term, Origin origin, bool is_trusted) {
    hash = hash_text(
        name, hash + term + (static_cast<std::uint64_t>(origin) << 32U) + (is_trusted ? 1ULL << 40U : 0));
    const auto& tokens = tokenizer_.tokens(name);
    std::size_t letters = 0;
    std::size_t longest = 0;
    bool has_acronym = false;
    Phrase phrase{.key = key_of(tokens), .term = term, .origin = origin};
    for (const Token& token : tokens) {
      if (token.is_number) continue;
      letters += token.length;
      longest = std::max<std::size_t>(longest, token.length);
      phrase.capitals += token.capitals;
      has_acronym = has_acronym || token.capitals > (is_capital(name[token.begin]) ? 1 : 0);
      phrase.is_inverted = phrase.is_inverted || token.gap == Gap::kComma;
    }
    if (letters == 0 || (letters == 1 && tokens.size() == 1) || tokens.size() > kMostTokens) return;
    phrase.tokens = static_cast<std::uint8_t>(tokens.size());
    phrase.is_acronym =
        letters <= kMostAcronymLetters && phrase.capitals > 0 && (has_acronym || longest <= 2);
    phrase.opens_with_symbol = tokens.size() == 2 && tokens[1].gap == Gap::kSpace && tokens[0].length >= 3 &&
                               tokens[0].capitals >= tokens[0].length && tokens[1].capitals <= 1 &&
                               !tokens[1].is_number && tokens[1].word_class != WordClass::kOther;
    phrase.is_numbered = (letters >= 3 || (letters == 1 && name.size() >= 3)) &&
                         std::ranges::any_of(tokens, &Token::is_number);
    if (tokens.size() > 1 && tokens.back().gap == Gap::kSpace && tokens.back().length == 1 &&
        is_capital(name.back()))
      phrase.final_capital = name.back();
    if (origin > Origin::kUser) phrase.certainty = certainty_of(name, tokens, phrase.is_acronym, is_trusted);
    // MeSH has the synonyms "After-Treatment" and "A Gene".
    if (origin > Origin::kName && tokens.size() == 2 && tokens[0].word_class == WordClass::kFunction &&
        (name.starts_with("A ") || tokens[1].word_class != WordClass::kOther))
      phrase.certainty = Certainty::kEveryday;
    if (term_ != nullptr) {
      phrase.sense = sense_of(*term_, {name, tokens, origin == Origin::kName, phrase.is_acronym,
                                       is_biomedical_ || origin == Origin::kShorthand});
    }
    phrases.push_back(phrase);
    for (std::size_t size = 1; size < tokens.size(); ++size)
      beginnings.push_back(key_of(std::span(tokens).first(size)));
  }

  std::vector<Phrase> phrases;
  std::vector<std::uint64_t> beginnings;
  /// The terms that are genes.
  std::vector<std::uint32_t> genes;
  std::uint64_t hash = kTaggerVersion;

 private:
  static Certainty certainty_of(std::string_view name, std::span<const Token> tokens, bool is_acronym,
                                bool is_trusted) {
    const bool all_function = std::ranges::all_of(
        tokens, [](const Token& token) { return token.word_class == WordClass::kFunction; });
    if (is_acronym) {
      if (is_everyday_acronym(name) || (all_function && tokens[0].capitals < 2)) return Certainty::kEveryday;
      return name.size() <= 3 ? Certainty::kOneWord : Certainty::kSure;
    }
    if (all_function || (tokens.size() == 1 && tokens[0].word_class != WordClass::kOther))
      return Certainty::kEveryday;
    return tokens.size() > 1 || is_trusted ? Certainty::kSure : Certainty::kOneWord;
  }

  bool is_biomedical_;
  Tokenizer tokenizer_;
  /// The term whose names are being added. It is null for the user's own, which need no support.
  const Term* term_ = nullptr;
};

Dictionary::OwnGenes::OwnGenes(std::span<const Term> terms, std::span<const std::uint32_t> chosen) {
  // The views need the texts to stay where they are.
  texts.reserve(4 * chosen.size());
  for (const auto k : chosen) {
    const Term& term = terms[k];
    genes.push_back({texts.emplace_back(term.id), texts.emplace_back(term.name),
                     texts.emplace_back(join(term.synonyms, "|")),
                     without_remark(texts.emplace_back(term.description))});
  }
  index = GeneIndex(genes);
}

GivenTerm Dictionary::spelling_of(std::uint32_t term) const {
  if (term < terms_.size()) return {terms_[term].name, terms_[term].id};
  const GeneNames::Gene& gene = genes()->genes()[term - terms_.size()];
  return {std::string(gene.symbol), std::string(gene.id)};
}

Dictionary::Dictionary(std::vector<Term> terms, std::span<const Term> extra,
                       std::span<const std::string> stop_list, Genes genes)
    : terms_(std::move(terms)) {
  // Terms that were learned from MeSH headings have no kinds, but one of them is this check tag.
  Builder builder(std::ranges::any_of(terms_, [](const Term& term) { return term.name == "Humans"; }));
  std::unordered_map<std::string, std::uint32_t> named;
  for (std::uint32_t k = 0; k < terms_.size(); ++k) {
    builder.add_term(terms_[k], k, false);
    if (!extra.empty()) named.emplace(fold_case(terms_[k].name), k);
  }
  for (const Term& term : extra) {
    const auto [found, is_new] = named.emplace(fold_case(term.name), terms_.size());
    if (is_new) terms_.push_back(term);
    builder.add_term(term, found->second, true);
  }
  for (const auto& phrase : stop_list) builder.add(phrase, kNoMeaning, Origin::kStopList, true);
  static const auto kIdioms = data_list("words/idioms.txt");
  for (const auto& idiom : kIdioms) builder.add(idiom, kNoMeaning, Origin::kVariant, true);

  gene_terms_ = std::move(builder.genes);
  if (!gene_terms_.empty()) own_genes_ = std::make_shared<const OwnGenes>(terms_, gene_terms_);
  adds_genes_ = gene_terms_.empty() && genes == Genes::kBundled;
  fingerprint_ = builder.hash + (adds_genes_ ? 1 : 0);
  phrases_ = std::move(builder.phrases);
  const auto order = [](const Phrase& each) {
    return std::tuple(each.key, each.origin, each.term, each.certainty, each.capitals, each.tokens,
                      each.is_inverted, each.final_capital, each.sense);
  };
  std::ranges::sort(phrases_, {}, order);
  phrases_.erase(std::ranges::unique(phrases_, {}, order).begin(), phrases_.end());
  auto& beginnings = builder.beginnings;
  std::ranges::sort(beginnings);
  beginnings.erase(std::ranges::unique(beginnings).begin(), beginnings.end());
  table_.resize(std::bit_ceil(kPlacesPerWord + (4 * (phrases_.size() + beginnings.size()) / 3)));
  filter_.resize(table_.size() / kPlacesPerWord);
  for (const auto key : beginnings) table_[place_of(key)] = {key, 0, 0, true};
  for (std::uint32_t k = 0; k < phrases_.size(); ++k) {
    Entry& entry = table_[place_of(phrases_[k].key)];
    entry.key = phrases_[k].key;
    if (entry.count == 0) entry.first = k;
    if (entry.count < UINT16_MAX) ++entry.count;
  }
  const auto remember = [&](std::uint64_t key) {
    filter_[first_place(key) / kPlacesPerWord] |= bits_of(key);
  };
  for (const Entry& entry : table_) remember(entry.key);
  for (const Phrase& phrase : phrases_) remember(~phrase.key);
}

}  // namespace forelink
