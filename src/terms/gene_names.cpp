#include "terms/gene_names.h"

#include <algorithm>
#include <span>

#include "base/data_file.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "base/text.h"
#include "read/byte_stream.h"

namespace forelink {
namespace {

using GeneKey = std::pair<std::uint64_t, const GeneNames::Gene*>;

/// Removes the text up to the next separator, and returns it.
std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

/// The symbol in lower case and without hyphens or spaces, except between two digits.
std::string bare_symbol(std::string_view symbol) {
  std::string bare;
  for (std::size_t at = 0; at < symbol.size(); ++at) {
    const bool parts_numbers =
        at > 0 && at + 1 < symbol.size() && is_digit(symbol[at - 1]) && is_digit(symbol[at + 1]);
    const bool is_gap = (symbol[at] == '-' || symbol[at] == ' ') && at + 1 < symbol.size();
    if (!is_gap || parts_numbers) bare += lower_case(symbol[at]);
  }
  return bare;
}

std::span<const GeneKey> genes_under(const std::vector<GeneKey>& index, std::uint64_t key) {
  const auto found = std::ranges::equal_range(index, key, {}, &GeneKey::first);
  return {found.begin(), found.end()};
}

const GeneNames::Gene* only_gene(std::span<const GeneKey> found) {
  return !found.empty() && found.front().second == found.back().second ? found.front().second : nullptr;
}

}  // namespace

const GeneNames& GeneNames::bundled() {
  static const GeneNames kGenes;
  return kGenes;
}

GeneNames::GeneNames() {
  const auto file = std::ranges::find(example_files(), "genes.tsv.gz", &EmbeddedFile::name);
  const auto bytes = ByteStream::of("the bundled genes", file->content);
  std::vector<char> piece(std::size_t{1} << 16U);
  while (const std::size_t size = bytes->read(piece)) table_.append(piece.data(), size);
  std::string_view rest = table_;
  take_field(rest, '\n');
  while (!rest.empty()) {
    std::string_view row = take_field(rest, '\n');
    take_field(row, '\t');
    Gene& gene = genes_.emplace_back();
    gene.symbol = take_field(row, '\t');
    gene.aliases = take_field(row, '\t');
    // Some names end in a remark: "acetylcholinesterase (Cartwright blood group)".
    gene.full_name = row.ends_with(')') ? row.substr(0, row.rfind(" (")) : row;
  }
  for (const Gene& gene : genes_) symbols_.emplace_back(hash_text(bare_symbol(gene.symbol)), &gene);
  std::ranges::sort(symbols_);
}

GeneNames::AliasIndex::AliasIndex(const std::vector<Gene>& genes) {
  for (const Gene& gene : genes) {
    for (std::string_view rest = gene.aliases; !rest.empty();)
      emplace_back(hash_text(bare_symbol(take_field(rest, '|'))), &gene);
  }
  std::ranges::sort(*this);
}

GeneNames::NameIndex::NameIndex(const std::vector<Gene>& genes) {
  NameForms forms;
  for (const Gene& gene : genes) emplace_back(forms.signature(gene.full_name), &gene);
  std::ranges::sort(*this);
}

const GeneNames::Gene* GeneNames::with_symbol(std::string_view symbol) const {
  const auto found = genes_under(symbols_, hash_text(bare_symbol(symbol)));
  // Only the hyphen tells MT-TP from MTTP.
  const auto exact =
      std::ranges::find(found, symbol, [](const GeneKey& each) { return each.second->symbol; });
  return exact != found.end() ? exact->second : only_gene(found);
}

const GeneNames::Gene* GeneNames::with_alias(std::string_view alias) const {
  const std::string bare = bare_symbol(alias);
  const Gene* gene = only_gene(genes_under(aliases_.get(genes_), hash_text(bare)));
  if (gene == nullptr || with_symbol(alias) != nullptr) return nullptr;
  return bare.starts_with(bare_symbol(gene->symbol)) && is_digit(bare.back()) ? nullptr : gene;
}

const GeneNames::Gene* GeneNames::with_full_name(Signature name) const {
  return name == 0 ? nullptr : only_gene(genes_under(full_names_.get(genes_), name));
}

bool is_ambiguous_symbol(std::string_view symbol) {
  static const auto kSymbols = data_list("words/ambiguous_symbols.txt");
  return symbol.size() <= 2 || list_has(kSymbols, symbol);
}

}  // namespace forelink
