#include "terms/known_genes.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/embedded.h"
#include "base/text.h"
#include "terms/tagging/gene_index.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

/// An alias without a number is mostly some other abbreviation too, as ALS and MRI are.
bool is_symbol_or_numbered_alias(std::string_view text) {
  const GeneIndex& index = GeneIndex::bundled();
  const bool is_numbered = std::ranges::any_of(text, is_digit) && std::ranges::count_if(text, is_letter) >= 3;
  for (const auto* each = index.find(symbol_key(text)); each != nullptr; each = index.after(*each)) {
    if (each->form == GeneIndex::Form::kSymbol || is_numbered) return true;
  }
  return false;
}

/// The order of the words and the word "protein" do not count, so "Receptors, Dopamine D2" is "dopamine
/// receptor D2".
bool is_full_name_of_gene(std::string_view name) {
  thread_local Tokenizer tokenizer;
  const auto key_of_name = [](std::string_view words) {
    std::uint64_t key = 0;
    for (const Token& word : tokenizer.tokens(words)) key += name_key(word);
    return key;
  };
  static const std::uint64_t kProtein = key_of_name("protein");
  const GeneIndex& index = GeneIndex::bundled();
  const std::uint64_t own = key_of_name(name);
  for (const auto key : {own, own - kProtein, own + kProtein}) {
    for (const auto* each = index.find(key); each != nullptr; each = index.after(*each)) {
      if (key == key_of_name(index.genes()[each->gene].full_name)) return true;
    }
  }
  return false;
}

/// Whether the text is written as a symbol is, with a number or several capitals, and is no ordinary word.
bool has_symbol_shape(std::string_view text) {
  if (text.size() < 3 || text.find(' ') != kNotFound) return false;
  if (std::ranges::any_of(text, is_digit)) return is_letter(text[0]);
  return std::ranges::count_if(text, is_capital) > 1 && !is_everyday_acronym(text) &&
         word_class(plain_form(fold_case(text))) == WordClass::kOther && !is_check_tag(text);
}

bool is_known_gene(std::string_view name) {
  if (is_full_name_of_gene(name)) return true;
  for (const std::string_view tail : {" protein", " Protein", " gene", " Gene"}) {
    if (name.ends_with(tail)) name.remove_suffix(tail.size());
  }
  return has_symbol_shape(name) && is_symbol_or_numbered_alias(name);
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
