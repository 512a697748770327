#include "read/given_terms.h"

#include <algorithm>
#include <unordered_set>

#include "base/data_file.h"
#include "base/text.h"
#include "read/values.h"

namespace forelink {
namespace {

std::unordered_set<std::string> set_of_lines(std::string_view file) {
  const auto lines = data_list(file);
  return {lines.begin(), lines.end()};
}

bool is_placeholder(std::string_view name) {
  static const auto kMarks = set_of_lines("words/placeholders.txt");
  // Few terms begin as one of them does.
  static const std::string kInitials = [] {
    std::string initials;
    for (const auto& mark : kMarks) initials += mark[0];
    return initials;
  }();
  name = trim(name);
  return !name.empty() && kInitials.find(lower_case(name[0])) != kNotFound &&
         kMarks.contains(fold_case(name));
}

std::string_view unstarred(std::string_view text) {
  text = trim(text);
  return text.starts_with('*') ? trim(text.substr(1)) : text;
}

bool is_mesh_qualifier(const std::string& word) {
  static const auto kQualifiers = set_of_lines("mesh/qualifiers.txt");
  return kQualifiers.contains(word);
}

bool is_emtree_qualifier(const std::string& word) {
  static const auto kQualifiers = set_of_lines("mesh/emtree_qualifiers.txt");
  return kQualifiers.contains(word);
}

/// Vendors write "Prevention and Control" for "prevention & control".
std::string qualifier_spelling(std::string_view text) {
  std::string word = fold_case(unstarred(text));
  if (const auto at = word.find(" and "); at != kNotFound) word.replace(at + 1, 3, "&");
  return word;
}

/// Takes "[drug therapy, blood]" or "(drug therapy)" off the name.
void take_bracketed_qualifiers(std::string_view& name, std::vector<std::string>& qualifiers) {
  const bool is_round = name.ends_with(')');
  const auto open = is_round || name.ends_with(']') ? name.rfind(is_round ? " (" : " [") : kNotFound;
  if (open == kNotFound) return;
  const auto items = split(name.substr(open + 2, name.size() - open - 3), ',');
  const bool are_qualifiers = std::ranges::any_of(items, [&](const std::string& item) {
    const std::string word = qualifier_spelling(item);
    if (!is_round) return is_mesh_qualifier(word) || is_emtree_qualifier(word);
    // "Retention (Psychology)" and "Polymorphism (Genetics)" are names.
    return is_emtree_qualifier(word) || (is_mesh_qualifier(word) && word.find(' ') != kNotFound);
  });
  // Ovid abbreviates them first: "Asthma/dt, bl [Drug Therapy, Blood]".
  const std::string_view rest = trim(name.substr(0, open));
  const auto slash = is_round ? kNotFound : rest.rfind('/');
  const auto codes = split(slash == kNotFound ? "" : rest.substr(slash + 1), ',');
  const bool has_codes = codes.size() == items.size() && std::ranges::all_of(codes, [](const auto& code) {
                           return code.size() == 2 && code == fold_case(code) && is_letter(code[1]);
                         });
  if (items.empty() || !(are_qualifiers || (has_codes && items[0].size() > 4 && is_capital(items[0][0]))))
    return;
  name = has_codes ? rest.substr(0, slash) : rest;
  std::ranges::transform(items, std::back_inserter(qualifiers), qualifier_spelling);
}

/// Takes "/*therapeutic use/blood" or " -- Therapeutic Use" off the name.
void take_trailing_qualifiers(std::string_view& name, std::string_view mark,
                              std::vector<std::string>& qualifiers) {
  for (auto at = name.rfind(mark); at != kNotFound && at > 0; at = name.rfind(mark)) {
    std::string word = qualifier_spelling(name.substr(at + mark.size()));
    if (!word.empty() && !is_mesh_qualifier(word)) return;
    if (!word.empty()) qualifiers.insert(qualifiers.begin(), std::move(word));
    name = trim(name.substr(0, at));
  }
}

/// "0", a CAS number, an enzyme's number, or the ten characters of an FDA ingredient code.
bool is_registry_number(std::string_view text) {
  const auto has_only = [&](std::string_view characters) {
    return !text.empty() && text.find_first_not_of(characters) == kNotFound;
  };
  if (text == "0" || (text.starts_with("EC ") && text.size() > 3 && is_digit(text[3]))) return true;
  if (has_only("0123456789-")) return std::ranges::count(text, '-') == 2;
  return text.size() == 10 && has_only("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
         std::ranges::any_of(text, is_digit);
}

std::string_view without_registry_number(std::string_view text) {
  const auto open = text.ends_with(')') ? text.find(" (") : kNotFound;
  return open != kNotFound && is_registry_number(text.substr(0, open))
             ? text.substr(open + 2, text.size() - open - 3)
             : text;
}

}  // namespace

void add_exact_term(GivenTerm term, Paper& paper) {
  if (!paper.terms) paper.terms.emplace();
  if (is_placeholder(term.name)) {
    ++paper.placeholders;
  } else if (!trim(term.name).empty()) {
    paper.terms->push_back(std::move(term));
  }
}

void add_heading(std::string_view value, bool is_certain, Paper& paper) {
  const auto is_special = [](char c) {
    return c == '*' || c == '/' || c == ')' || c == ']' || c == '<' || c == '&';
  };
  if (std::ranges::none_of(value, is_special) && value.find("--") == kNotFound)
    return add_exact_term({std::string(value), ""}, paper);
  const std::string plain = from_html(value);
  std::string_view name = without_registry_number(unstarred(plain));
  std::vector<std::string> qualifiers;
  take_bracketed_qualifiers(name, qualifiers);
  take_trailing_qualifiers(name, " -- ", qualifiers);
  if (is_certain || plain.find('*') != kNotFound || name.ends_with('/') ||
      (!name.empty() && (name[0] < 'a' || name[0] > 'z')))
    take_trailing_qualifiers(name, "/", qualifiers);
  add_exact_term({std::string(name), ""}, paper);
  for (const auto& qualifier : qualifiers)
    paper.qualified_terms.push_back(std::string(name).append("/").append(qualifier));
}

void add_term_list(std::string_view cell, std::optional<char> separator, Paper& paper) {
  if (!paper.terms) paper.terms.emplace();
  if (is_missing(cell)) {
    paper.placeholders += trim(cell).empty() ? 0 : 1;
    return;
  }
  // An entity ends in a semicolon, which would cut the term.
  const std::string plain = cell.find('&') != kNotFound ? from_html(cell) : "";
  const auto items = split_list(plain.empty() ? cell : plain, separator);
  if (paper.terms->empty()) paper.terms->reserve(items.size());
  for (const auto& item : items) add_heading(item, false, paper);
}

void add_substance(std::string_view value, Paper& paper) {
  const auto open = value.ends_with(')') ? value.find(" (") : kNotFound;
  const bool has_number = open != kNotFound && value.substr(0, open).find(' ') == kNotFound &&
                          std::ranges::any_of(value.substr(0, open), is_digit);
  const auto name =
      has_number ? value.substr(open + 2, value.size() - open - 3) : without_registry_number(value);
  if (!is_registry_number(name)) add_exact_term({std::string(name), ""}, paper);
}

std::string vocabulary_id(std::string_view id) {
  if (id.starts_with("MESH:")) return std::string(id.substr(5));
  return (parse_whole(id) ? "NCBIGene:" : "") + std::string(id);
}

}  // namespace forelink
