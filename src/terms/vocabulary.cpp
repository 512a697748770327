#include "terms/vocabulary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "read/inputs.h"
#include "read/table.h"
#include "read/values.h"
#include "terms/known_genes.h"
#include "terms/vocabulary_formats.h"

namespace forelink {
namespace {

const DataMap& vocabulary_columns() {
  static const DataMap kColumns = data_map("columns/vocabulary.tsv");
  return kColumns;
}

/// Names hold commas and now and then a semicolon, so "|" alone separates them in a file that uses it.
void split_synonyms(std::vector<Term>& entries, const std::vector<std::string>& cells) {
  const bool uses_bars =
      std::ranges::any_of(cells, [](const auto& cell) { return cell.find('|') != std::string::npos; });
  for (std::size_t k = 0; k < entries.size(); ++k)
    entries[k].synonyms = split_list(cells[k], uses_bars ? '|' : ';');
}

std::vector<Term> read_table(const Context& context, TextStream& text) {
  Table table(text, vocabulary_columns());
  std::map<std::string_view, std::size_t> columns;
  for (const auto& [field, keys] : vocabulary_columns()) columns[field] = table.find(keys);
  // The nodes of an edge list may have only ids.
  if (columns["name"] == Table::kAbsent && columns["description"] != Table::kAbsent)
    columns["name"] = columns["id"];
  if (columns["name"] == Table::kAbsent) {
    throw Error(
        fmt::format("the vocabulary {} has no name column (found: {}). Give a CSV or TSV table with the "
                    "columns id, name, synonyms and description.",
                    text.name(), table.describe_header()));
  }
  // Beside a gene's symbol, its "name" is what describes it.
  if (columns["description"] == Table::kAbsent && table.find({"name"}) != columns["name"]) {
    columns["description"] = table.find({"name"});
  }

  // The table that `fetch --mesh` writes has this header. Older copies hold inferred kinds in it.
  const bool is_fetched_mesh =
      join(table.header(), " ") == "id name synonyms tree_numbers description semantic_types actions kinds";

  std::vector<Term> entries;
  std::vector<std::string> synonym_cells;
  std::vector<std::size_t> skipped;
  while (table.next()) {
    const auto cell = [&](std::string_view field) { return table.cell(columns.at(field)); };
    if (cell("name").empty() || table.width() > table.header().size()) {
      skipped.push_back(table.line());
      continue;
    }
    Term& entry = entries.emplace_back();
    entry.name = cell("name");
    entry.id = clean_id(cell("id"));
    entry.description = is_missing(cell("description")) ? "" : cell("description");
    entry.tree_numbers = split_list(cell("tree_numbers"));
    entry.semantic_types = split_list(cell("semantic_types"));
    entry.actions = split_list(cell("actions"));
    entry.kinds = split_list(cell("kind"));
    std::ranges::transform(entry.kinds, entry.kinds.begin(), fold_case);
    if (is_fetched_mesh && entry.kinds == inferred_kinds(entry)) entry.kinds.clear();
    synonym_cells.emplace_back(cell("synonyms"));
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

/// A name on each line: no early line is a header, and the lines are not all cut by one delimiter.
bool is_list(std::span<const std::string> lines) {
  const auto all_have = [&](char delimiter) {
    return std::ranges::all_of(lines,
                               [&](const auto& line) { return line.find(delimiter) != std::string::npos; });
  };
  const auto is_header = [](const auto& line) {
    return names_a_column(line, vocabulary_columns().at("name"));
  };
  return std::ranges::none_of(lines, is_header) && std::ranges::none_of(std::string_view("\t,;|"), all_have);
}

void read_list(TextStream& text, VocabularyEntries& entries) {
  while (const auto line = text.read_line()) {
    if (!trim(*line).empty() && !line->starts_with('#')) entries.terms.emplace_back().name = trim(*line);
  }
}

using Reader = void (*)(TextStream&, VocabularyEntries&);

/// Returns null for a table.
Reader reader_for(std::string_view head) {
  auto lines = split(head, '\n');
  if (lines.empty()) return nullptr;
  const std::string& first = lines[0];
  if (first.starts_with('<')) return read_mesh_xml;
  if (first == "*NEWRECORD") return read_mesh_ascii;
  if (first.starts_with("format-version:") || std::ranges::count(lines, "[Term]") > 0) return read_obo;
  if (first.starts_with('C') && first.ends_with('|') && std::ranges::count(first, '|') == 18)
    return read_mrconso;
  if (std::ranges::count(first, ';') == 1 && is_mesh_tree_number(first.substr(first.find(';') + 1)))
    return read_mesh_trees;
  if (is_vector_line(lines[std::min<std::size_t>(1, lines.size() - 1)])) return read_vectors;
  lines.resize(std::min<std::size_t>(lines.size(), 10));
  return !first.starts_with('{') && is_list(lines) ? read_list : nullptr;
}

void read_vocabulary(const Context& context, const Document& document, VocabularyEntries& entries) {
  constexpr std::size_t kHeadBytes = 1 << 16;
  TextStream text(document.open());
  const std::size_t before = entries.terms.size();
  const Reader read = reader_for(text.peek(kHeadBytes).substr(0, kHeadBytes));
  if (read != nullptr) {
    read(text, entries);
  } else {
    std::ranges::move(read_table(context, text), std::back_inserter(entries.terms));
  }
  if (entries.terms.size() == before && read != read_vectors) {
    throw Error(
        fmt::format("the vocabulary {} holds no terms. Give MeSH as XML or ASCII, OBO, MRCONSO, a table, or "
                    "a name on each line.",
                    text.name()));
  }
  for (const auto& [reason, count] : std::exchange(entries.skipped, {}))
    context.warn(fmt::format("{}: skipped {} ({}).", text.name(), counted(count, "record"), reason));
  if (const auto loose = std::exchange(entries.loose_synonyms, 0); loose > 0) {
    context.note(fmt::format("{}: left out {} that it marks as broader, narrower or only related.",
                             text.name(), counted(loose, "synonym")));
  }
  if (const auto& encoding = text.decoder().other_encoding(); !encoding.empty())
    context.note(fmt::format("{} is not UTF-8: read as {}.", text.name(), encoding));
}

/// Gives each vector to the entry of that name or id, or else to a new one.
void join_vectors(VocabularyEntries& entries) {
  for (Term& term : entries.terms) {
    auto found = entries.vectors.extract(term.name);
    if (found.empty()) found = entries.vectors.extract(term.id);
    if (!found.empty()) term.vector = std::move(found.mapped());
  }
  for (auto& [name, vector] : entries.vectors) {
    entries.terms.emplace_back().name = name;
    entries.terms.back().vector = std::move(vector);
  }
}

}  // namespace

const std::string& vocabulary_key(const Term& entry) {
  return entry.id.empty() ? entry.name : entry.id;
}

std::vector<Term> read_vocabularies(const Context& context, const std::vector<std::filesystem::path>& paths) {
  std::vector<Document> documents;
  for (const auto& path : paths) {
    std::error_code ignored;
    if (path == "genes" && !std::filesystem::is_regular_file(path, ignored)) {
      std::ranges::move(bundled_genes(), std::back_inserter(documents));
      continue;
    }
    for (const InputFile& file : list_inputs({path}, {}))
      std::ranges::move(documents_in(file.path), std::back_inserter(documents));
  }
  return read_vocabulary_documents(context, documents);
}

std::vector<Term> read_vocabulary_documents(const Context& context, const std::vector<Document>& documents) {
  VocabularyEntries all;
  for (const Document& document : documents) read_vocabulary(context, document, all);
  join_mesh_entries(all);
  join_vectors(all);
  std::vector<Term> entries = std::move(all.terms);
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
