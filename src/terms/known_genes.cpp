#include "terms/known_genes.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/embedded.h"
#include "base/hash.h"
#include "base/text.h"
#include "terms/gene_names.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

/// Hashes a name's words in any order, without case, a plural's "s" or the word "protein", so that
/// "Receptors, Dopamine D2" meets "dopamine receptor D2". It is much quicker than `NameWords`, which matters
/// for the 17,000 names of the list.
std::uint64_t full_name_key(std::string_view name) {
  std::uint64_t key = 0;
  std::string word;
  for (std::size_t at = 0; at <= name.size(); ++at) {
    if (at < name.size() && (is_letter(name[at]) || is_digit(name[at]))) {
      word += lower_case(name[at]);
      continue;
    }
    if (word.size() > 4 && word.back() == 's') word.pop_back();
    if (!word.empty() && word != "protein") key += hash_text(word);
    word.clear();
  }
  return key;
}

/// The hashes of the bundled genes' symbols, aliases with a number, and full names.
class KnownGenes {
 public:
  KnownGenes() {
    for (auto [id, symbol, aliases, full_name] : GeneNames::bundled().all()) {
      symbols_.push_back(hash_text(letters_and_digits(symbol)));
      while (!aliases.empty()) {
        const auto alias = take_field(aliases, '|');
        // An alias without a number is mostly some other abbreviation too, as ALS and MRI are.
        if (std::ranges::any_of(alias, is_digit) && std::ranges::count_if(alias, is_letter) >= 3)
          symbols_.push_back(hash_text(letters_and_digits(alias)));
      }
      if (const auto key = full_name_key(full_name); key != 0) full_names_.push_back(key);
    }
    std::ranges::sort(symbols_);
    std::ranges::sort(full_names_);
  }

  [[nodiscard]] bool has_symbol(std::string_view text) const {
    return std::ranges::binary_search(symbols_, hash_text(letters_and_digits(text)));
  }
  [[nodiscard]] bool has_full_name(std::string_view text) const {
    return std::ranges::binary_search(full_names_, full_name_key(text));
  }

 private:
  std::vector<std::uint64_t> symbols_;
  std::vector<std::uint64_t> full_names_;
};

/// Whether the text is written as a symbol is, with a number or several capitals, and is no ordinary word.
bool has_symbol_shape(std::string_view text) {
  if (text.size() < 3 || text.find(' ') != kNotFound) return false;
  if (std::ranges::any_of(text, is_digit)) return is_letter(text[0]);
  return std::ranges::count_if(text, is_capital) > 1 && !is_everyday_acronym(text) &&
         word_class(plain_form(fold_case(text))) == WordClass::kOther && !is_check_tag(text);
}

bool is_known_gene(std::string_view name) {
  static const KnownGenes kGenes;
  if (kGenes.has_full_name(name)) return true;
  for (const std::string_view tail : {" protein", " Protein", " gene", " Gene"}) {
    if (name.ends_with(tail)) name.remove_suffix(tail.size());
  }
  return has_symbol_shape(name) && kGenes.has_symbol(name);
}

}  // namespace

std::vector<Document> bundled_genes() {
  const auto files = example_files();
  const auto file = std::ranges::find(files, std::string_view("genes.tsv.gz"), &EmbeddedFile::name);
  return documents_in(ByteStream::of("the bundled genes", file->content));
}

bool names_one_gene(std::string_view name, const NameWords& parts) {
  // "Fluorescent protein, Bacteria" has the form of a record too, but is a reporter.
  if (name.find(" protein, ") != kNotFound) return std::ranges::count(parts.words, "fluorescent") == 0;
  return is_known_gene(name);
}

bool is_one_gene_product(const Term& heading, const NameWords& parts) {
  if (names_one_gene(heading.name, parts)) return true;
  // The synonyms of a family or a complex include the names of its members.
  const std::string& head = parts.words[parts.head];
  const bool is_numbered = std::ranges::any_of(heading.name, is_digit);
  if ((head.ends_with('s') && !is_numbered) || head == "complex") return false;
  return std::ranges::any_of(heading.synonyms, is_known_gene);
}

}  // namespace forelink
