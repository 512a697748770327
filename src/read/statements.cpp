#include "read/statements.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "read/values.h"

namespace forelink {
namespace {

std::size_t place_of_term(GivenTerm term, std::vector<GivenTerm>& terms) {
  // A term that is missed here is only listed twice, so a record with thousands takes no quadratic time.
  constexpr std::size_t kMostSearched = 256;
  for (std::size_t k = terms.size(); k > terms.size() - std::min(terms.size(), kMostSearched); --k) {
    if (terms[k - 1].name == term.name && terms[k - 1].id == term.id) return k - 1;
  }
  terms.push_back(std::move(term));
  return terms.size() - 1;
}

struct QualifierRule {
  std::string relation;
  /// The qualifiers of the subject, and those of the object.
  std::array<std::vector<std::string>, 2> qualifiers;
};

std::vector<QualifierRule> qualifier_rules() {
  std::vector<QualifierRule> rules;
  for (const auto& row : data_rows("mesh/statements.tsv"))
    rules.push_back({row[0], {split(row[1], '|'), split(row[2], '|')}});
  return rules;
}

std::vector<std::string> headings_with(const std::vector<std::string>& qualifiers,
                                       const std::vector<std::string>& qualified_terms) {
  std::vector<std::string> headings;
  for (const std::string_view each : qualified_terms) {
    const auto slash = each.rfind('/');
    const auto is_own = [&](const std::string& known) {
      return std::ranges::equal(each.substr(slash + 1), known, {}, lower_case);
    };
    if (slash != kNotFound && std::ranges::any_of(qualifiers, is_own))
      headings.emplace_back(each.substr(0, slash));
  }
  std::ranges::sort(headings);
  headings.erase(std::ranges::unique(headings).begin(), headings.end());
  return headings;
}

}  // namespace

void add_statement(GivenTerm subject, std::string_view relation, GivenTerm object, Paper& paper) {
  auto& terms = paper.terms ? *paper.terms : paper.terms.emplace();
  const std::size_t first = place_of_term(std::move(subject), terms);
  paper.statements.push_back({first, squeeze_spaces(relation), place_of_term(std::move(object), terms)});
}

std::optional<std::string> relation_with_negation(std::string_view relation, std::string_view negated) {
  const auto is_negated = parse_truth(negated);
  if (!is_negated) return std::nullopt;
  if (!*is_negated) return std::string(relation);
  const auto words = words_of(relation);
  const bool says_so = words.size() > 1 && (words[0] == "neg" || words[0] == "not");
  return (says_so ? "" : "not ") + std::string(relation);
}

std::vector<RecordStatement> statements_of_qualifiers(const std::vector<std::string>& qualified_terms) {
  // No indexer gives a paper so many, and their pairs would be without number.
  constexpr std::size_t kMostHeadings = 100;
  static const auto kRules = qualifier_rules();
  std::vector<RecordStatement> statements;
  for (const auto& [relation, qualifiers] : kRules) {
    const auto objects = headings_with(qualifiers[1], qualified_terms);
    if (objects.empty() || objects.size() > kMostHeadings) continue;
    const auto subjects = headings_with(qualifiers[0], qualified_terms);
    if (subjects.size() > kMostHeadings) continue;
    for (const auto& subject : subjects) {
      for (const auto& object : objects) {
        if (subject != object) statements.push_back({subject, relation, object});
      }
    }
  }
  return statements;
}

std::string_view trial_number(std::string_view text) {
  constexpr std::size_t kLength = 11;
  if (text.size() < kLength) return "";
  const std::size_t start = text.size() - kLength;
  const std::string_view number = text.substr(start);
  const bool stands_alone = start == 0 || std::string_view(" :/").find(text[start - 1]) != kNotFound;
  return stands_alone && number.starts_with("NCT") && std::ranges::all_of(number.substr(3), is_digit) ? number
                                                                                                      : "";
}

}  // namespace forelink
