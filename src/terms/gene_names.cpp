#include "terms/gene_names.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/data_file.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "base/text.h"
#include "read/byte_stream.h"

namespace forelink {
namespace {

using GeneKey = std::pair<std::uint64_t, const GeneNames::Gene*>;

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

std::vector<GeneKey> index_aliases(std::span<const GeneNames::Gene> genes) {
  std::vector<GeneKey> index;
  for (const auto& gene : genes) {
    for (std::string_view rest = gene.aliases; !rest.empty();)
      index.emplace_back(hash_text(bare_symbol(take_field(rest, '|'))), &gene);
  }
  std::ranges::sort(index);
  return index;
}

std::vector<GeneKey> index_full_names(std::span<const GeneNames::Gene> genes) {
  std::vector<GeneKey> index;
  NameForms forms;
  for (const auto& gene : genes) index.emplace_back(forms.signature(gene.full_name), &gene);
  std::ranges::sort(index);
  return index;
}

}  // namespace

const GeneNames& GeneNames::bundled() {
  static const GeneNames kGenes;
  return kGenes;
}

GeneNames::GeneNames() {
  const auto file = std::ranges::find(example_files(), "genes.tsv.gz", &EmbeddedFile::name);
  ByteStream::of("the bundled genes", file->content)->drain([&](std::string_view piece) { table_ += piece; });
  std::string_view rest = table_;
  take_field(rest, '\n');
  while (!rest.empty()) {
    std::string_view row = take_field(rest, '\n');
    Gene& gene = genes_.emplace_back();
    gene.id = take_field(row, '\t');
    gene.symbol = take_field(row, '\t');
    gene.aliases = take_field(row, '\t');
    gene.full_name = without_remark(row);
  }
  for (const Gene& gene : genes_) symbols_.emplace_back(hash_text(bare_symbol(gene.symbol)), &gene);
  std::ranges::sort(symbols_);
}

const GeneNames::Gene* GeneNames::with_symbol(std::string_view symbol) const {
  const auto found = genes_under(symbols_, hash_text(bare_symbol(symbol)));
  // Only the hyphen tells MT-TP from MTTP.
  const auto exact =
      std::ranges::find(found, symbol, [](const GeneKey& each) { return each.second->symbol; });
  return exact != found.end() ? exact->second : only_gene(found);
}

const GeneNames::Gene* GeneNames::with_alias(std::string_view alias) const {
  static const auto kAliases = index_aliases(genes_);
  const std::string bare = bare_symbol(alias);
  const Gene* gene = only_gene(genes_under(kAliases, hash_text(bare)));
  if (gene == nullptr || with_symbol(alias) != nullptr) return nullptr;
  return bare.starts_with(bare_symbol(gene->symbol)) && is_digit(bare.back()) ? nullptr : gene;
}

const GeneNames::Gene* GeneNames::with_full_name(Signature name) const {
  if (name == 0) return nullptr;
  static const auto kFullNames = index_full_names(genes_);
  return only_gene(genes_under(kFullNames, name));
}

const GeneNames::Gene* bundled_gene(std::string_view symbol, std::string_view id) {
  const auto* gene = id.starts_with("NCBIGene:") ? GeneNames::bundled().with_symbol(symbol) : nullptr;
  return gene != nullptr && gene->symbol == symbol && gene->id == id ? gene : nullptr;
}

Term entry_of_gene(const GeneNames::Gene& gene) {
  Term entry;
  entry.name = gene.symbol;
  entry.id = gene.id;
  entry.synonyms = split(gene.aliases, '|');
  std::ranges::copy(usual_names(gene.symbol), std::back_inserter(entry.synonyms));
  entry.synonyms.emplace_back(gene.full_name);
  entry.description = gene.full_name;
  entry.kinds = {"gene"};
  return entry;
}

std::span<const std::string> usual_names(std::string_view symbol) {
  static const DataMap kNames = data_map("senses/gene_names.tsv");
  static const std::unordered_map<std::string_view, std::span<const std::string>> kBySymbol(kNames.begin(),
                                                                                            kNames.end());
  const auto found = kBySymbol.find(symbol);
  return found != kBySymbol.end() ? found->second : std::span<const std::string>();
}

std::string_view without_remark(std::string_view full_name) {
  return full_name.ends_with(')') ? full_name.substr(0, full_name.rfind(" (")) : full_name;
}

bool is_ambiguous_symbol(std::string_view symbol) {
  static const auto kSymbols = data_list("words/ambiguous_symbols.txt");
  return symbol.size() <= 2 || list_has(kSymbols, symbol);
}

}  // namespace forelink
