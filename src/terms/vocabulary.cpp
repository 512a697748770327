#include "terms/vocabulary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "read/table.h"
#include "read/values.h"

namespace forelink {
namespace {

enum VocabularyField : std::uint8_t {
  kName,
  kId,
  kSynonyms,
  kDescription,
  kTree,
  kKind,
  kTypes,
  kActions,
  kFields
};

/// The column keys of each field, best first.
constexpr std::array<std::string_view, kFields> kKeys{
    "symbol genesymbol approvedsymbol name preferredname preferredlabel term label heading",
    "id ui termid conceptid geneid meshid identifier",
    "synonyms synonym aliases alias aliassymbols entryterms",
    "description definition scopenote fullname approvedname",
    "treenumbers treenumber tree",
    "kinds kind type category",
    "semantictypes",
    "actions pharmacologicalactions",
};

/// Names hold commas and now and then a semicolon, so "|" alone separates them in a file that uses it.
void split_synonyms(std::vector<Term>& entries, const std::vector<std::string>& cells) {
  const bool uses_bars =
      std::ranges::any_of(cells, [](const auto& cell) { return cell.find('|') != std::string::npos; });
  for (std::size_t k = 0; k < entries.size(); ++k)
    entries[k].synonyms = split_list(cells[k], uses_bars ? '|' : ';');
}

std::vector<Term> read_vocabulary(const Context& context, const std::filesystem::path& path) {
  TextStream text(path);
  std::array<std::vector<std::string>, kFields> keys;
  std::ranges::transform(kKeys, keys.begin(), [](auto list) { return split(list, ' '); });
  Table table(text, [&](const std::string& key) {
    return std::ranges::any_of(keys,
                               [&](const auto& list) { return std::ranges::find(list, key) != list.end(); });
  });
  std::array<std::size_t, kFields> columns{};
  std::ranges::transform(keys, columns.begin(), [&](const auto& list) { return table.find(list); });
  if (columns[kName] == Table::kAbsent) {
    throw Error(
        fmt::format("the vocabulary {} has no name column (found: {}). Give a CSV or TSV table with the "
                    "columns id, name, synonyms and description.",
                    text.name(), table.describe_header()));
  }
  // Beside a gene's symbol, its "name" is what describes it.
  if (columns[kDescription] == Table::kAbsent && table.find({"name"}) != columns[kName]) {
    columns[kDescription] = table.find({"name"});
  }

  std::vector<Term> entries;
  std::vector<std::string> synonym_cells;
  std::vector<std::size_t> skipped;
  while (table.next()) {
    const auto cell = [&](VocabularyField field) { return table.cell(columns[field]); };
    if (cell(kName).empty() || table.width() > table.header().size()) {
      skipped.push_back(table.line());
      continue;
    }
    Term& entry = entries.emplace_back();
    entry.name = cell(kName);
    entry.id = clean_id(cell(kId));
    entry.description = is_missing(cell(kDescription)) ? "" : cell(kDescription);
    entry.tree_numbers = split_list(cell(kTree));
    entry.semantic_types = split_list(cell(kTypes));
    entry.actions = split_list(cell(kActions));
    entry.kinds = split_list(cell(kKind));
    std::ranges::transform(entry.kinds, entry.kinds.begin(), fold_case);
    if (entry.kinds.empty()) entry.kinds = inferred_kinds(entry);
    synonym_cells.emplace_back(cell(kSynonyms));
  }
  if (entries.empty()) {
    throw Error(fmt::format("the vocabulary {} has a header but no terms. Export it again.", text.name()));
  }
  if (!skipped.empty()) {
    context.warn(
        fmt::format("{}: skipped {} with no name or with more cells than the header, the first on line {}.",
                    text.name(), counted(skipped.size(), "row"), skipped[0]));
  }
  split_synonyms(entries, synonym_cells);
  return entries;
}

}  // namespace

const std::string& vocabulary_key(const Term& entry) {
  return entry.id.empty() ? entry.name : entry.id;
}

std::vector<Term> read_vocabularies(const Context& context, const std::vector<std::filesystem::path>& paths) {
  std::vector<Term> entries;
  for (const auto& path : paths)
    std::ranges::move(read_vocabulary(context, path), std::back_inserter(entries));
  std::ranges::reverse(entries);
  std::ranges::stable_sort(entries, {}, vocabulary_key);
  const auto replaced = std::ranges::unique(entries, {}, vocabulary_key);
  if (!replaced.empty()) {
    context.warn(fmt::format("the vocabulary has {} whose id a later row repeats; the later row is used.",
                             counted(replaced.size(), "row")));
  }
  entries.erase(replaced.begin(), replaced.end());
  return entries;
}

}  // namespace forelink
