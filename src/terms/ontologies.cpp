#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

#include "base/data_file.h"
#include "base/text.h"
#include "read/tagged.h"
#include "terms/vocabulary_formats.h"

namespace forelink {
namespace {

std::string unescaped(std::string_view value) {
  std::string text;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const bool escaped = value[at] == '\\' && at + 1 < value.size();
    at += escaped ? 1 : 0;
    text += escaped && std::string_view("ntW").find(value[at]) != kNotFound ? ' ' : value[at];
  }
  return squeeze_spaces(text);
}

/// The text between a value's first two quotes, and what follows them.
std::pair<std::string, std::string_view> quoted_part(std::string_view value) {
  value.remove_prefix(value.starts_with('"') ? 1 : 0);
  std::size_t end = 0;
  while (end < value.size() && value[end] != '"') end += value[end] == '\\' ? 2 : 1;
  return {unescaped(value.substr(0, end)), trim(value.substr(std::min(end + 1, value.size())))};
}

/// A name may be followed by {key="value"} and by a comment. Chemical names have braces of their own.
std::string obo_name(std::string_view value) {
  value = value.substr(0, value.find(" ! "));
  const auto brace = value.ends_with('}') ? value.rfind(" {") : kNotFound;
  return unescaped(brace != kNotFound && value.find('=', brace) != kNotFound ? value.substr(0, brace)
                                                                             : value);
}

/// `scope` is what follows a synonym, such as "RELATED INN [ChEBI]". ChEBI marks nearly all its synonyms
/// RELATED, a drug's usual names among them. Elsewhere that means something else than the term.
bool means_the_term(std::string_view scope, const std::string& id) {
  auto words = split(scope.substr(0, scope.find('[')), ' ');
  words.resize(2);
  if (words[0] != "RELATED" && !words[0].empty()) return words[0] == "EXACT";
  if (words[1] == "INN" || words[1] == "BRAND_NAME") return true;
  return id.starts_with("CHEBI:") && words[1] != "FORMULA" && words[1] != "SMILES" &&
         !words[1].starts_with("InChI");
}

std::vector<std::string> ontology_kinds(const std::string& id, const std::string& name_space) {
  static const DataMap kKinds = data_map("words/ontology_kinds.tsv");
  for (const auto& key : {id.substr(0, id.find(':')), name_space}) {
    if (kKinds.contains(key)) return kKinds.at(key);
  }
  return {};
}

using Parents = std::unordered_map<std::string, std::vector<std::string>>;

/// The ids from a root down to this one, by each term's first parent.
std::string path_to(std::string id, const Parents& parents) {
  constexpr int kDeepest = 64;
  std::string path;
  for (int depth = 0; depth < kDeepest; ++depth) {
    path.insert(0, replace_all(id, ".", "_") + (depth == 0 ? "" : "."));
    const auto found = parents.find(id);
    if (found == parents.end()) break;
    id = found->second[0];
  }
  return path;
}

}  // namespace

void read_obo(TextStream& text, VocabularyEntries& entries) {
  const auto split_line = [](std::string_view line, std::string_view /*open_tag*/) -> TagAndValue {
    const auto colon = line.find(':');
    if (line.starts_with('[') || line.starts_with('!') || colon == std::string_view::npos)
      return std::pair(trim(line), "");
    return std::pair(line.substr(0, colon), line.substr(colon + 1));
  };
  const std::size_t first = entries.terms.size();
  Parents parents;
  read_tagged(text, {split_line, "[Term]", TaggedSyntax::End::kEmptyLine}, [&](const TaggedRecord& record) {
    const auto first_word = [](const std::string& value) { return value.substr(0, value.find(' ')); };
    Term term;
    term.id = first_word(record.first({"id"}));
    term.name = obo_name(record.first({"name"}));
    if (term.name.empty() || record.first({"is_obsolete"}) == "true") {
      ++entries.skipped[term.name.empty() ? "without a name" : "obsolete"];
      return;
    }
    term.description = quoted_part(record.first({"def"})).first;
    term.kinds = ontology_kinds(term.id, record.first({"namespace"}));
    for (const auto& value : record.all({"exact_synonym"})) term.synonyms.push_back(quoted_part(value).first);
    for (const auto& value : record.all({"synonym"})) {
      auto [synonym, scope] = quoted_part(value);
      means_the_term(scope, term.id) ? term.synonyms.push_back(std::move(synonym))
                                     : void(++entries.loose_synonyms);
    }
    for (const auto& parent : record.all({"is_a"})) parents[term.id].push_back(first_word(parent));
    entries.terms.push_back(std::move(term));
  });
  for (Term& term : std::span(entries.terms).subspan(first)) {
    const std::string own = path_to(term.id, {});
    if (!parents.contains(term.id)) term.tree_numbers = {own};
    for (const auto& parent : parents.contains(term.id) ? parents.at(term.id) : std::vector<std::string>())
      term.tree_numbers.push_back(path_to(parent, parents) + "." + own);
  }
}

void read_mrconso(TextStream& text, VocabularyEntries& entries) {
  enum Column : std::uint8_t {
    kConcept,
    kLanguage,
    kStatus,
    kType = 4,
    kPreferred = 6,
    kString = 14,
    kSuppressed = 16,
    kColumns = 18
  };
  std::unordered_map<std::string, std::size_t> places;
  while (auto line = text.read_line()) {
    if (trim(*line).empty()) continue;
    std::array<std::string_view, kColumns> cells;
    if (std::ranges::count(*line, '|') != kColumns) {
      if (trim(text.peek(2)).empty()) text.fail(text.line() - 1, kTruncated);
      ++entries.skipped["without MRCONSO's 18 columns"];
      continue;
    }
    for (auto& cell : cells) cell = take_field(*line, '|');
    if (cells[kLanguage] != "ENG" || cells[kSuppressed] != "N" || trim(cells[kString]).empty()) {
      ++entries.skipped["suppressed or not in English"];
      continue;
    }
    const auto [place, is_new] = places.try_emplace(std::string(cells[kConcept]), entries.terms.size());
    if (is_new) entries.terms.emplace_back().id = cells[kConcept];
    Term& term = entries.terms[place->second];
    std::string name(trim(cells[kString]));
    if (is_new || (cells[kStatus] == "P" && cells[kType] == "PF" && cells[kPreferred] == "Y"))
      std::swap(term.name, name);
    std::erase(term.synonyms, term.name);
    if (!name.empty() && name != term.name && std::ranges::count(term.synonyms, name) == 0)
      term.synonyms.push_back(std::move(name));
  }
}

}  // namespace forelink
