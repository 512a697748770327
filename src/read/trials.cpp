#include "read/trials.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "read/field_values.h"
#include "read/given_terms.h"
#include "read/readers.h"
#include "read/table.h"

namespace forelink {
namespace {

const DataMap& arm_words() {
  static const DataMap kWords = data_map("words/trial_arms.tsv");
  return kWords;
}

const DataMap& trial_columns() {
  static const DataMap kColumns = data_map("columns/trials.tsv");
  return kColumns;
}

bool is_control_arm(const std::string& name) {
  const std::string words = " " + join(words_of(name), " ") + " ";
  return words == " control " || std::ranges::any_of(arm_words().at("control"), [&](const auto& phrase) {
           return words.find(" " + phrase + " ") != kNotFound;
         });
}

/// "Aspirin 81 mg daily", "Aspirin (81mg)" and "Low dose 81 mg Aspirin" are Aspirin. "Interleukin 2" stays
/// whole.
std::string without_dose(std::string_view name) {
  for (auto space = name.find(' '); space != kNotFound; space = name.find(' ', space + 1)) {
    const std::size_t number = space + (name.substr(space).starts_with(" (") ? 2 : 1);
    if (number == name.size() || !is_digit(name[number])) continue;
    const auto end = std::min(name.find_first_not_of("0123456789.,-", number), name.size());
    const std::string_view rest = trim(name.substr(end));
    if (!list_has(arm_words().at("unit"), fold_case(rest.substr(0, rest.find_first_of(" /),"))))) continue;
    const std::string_view before = name.substr(0, name.find_last_not_of(" ,", space) + 1);
    const auto after = rest.find(' ');
    return std::string(fold_case(before).ends_with(" dose") && after != kNotFound ? rest.substr(after + 1)
                                                                                  : before);
  }
  return std::string(name);
}

/// "Comparator: Aspirin 81 mg plus placebo" is Aspirin, and "Aspirin + Clopidogrel" is both.
std::vector<std::string> treatments_in(std::string_view intervention) {
  std::string name = squeeze_spaces(intervention);
  if (const auto colon = name.find(": ");
      colon != kNotFound && list_has(arm_words().at("label"), fold_case(name.substr(0, colon))))
    name.erase(0, colon + 2);
  for (const std::string_view joint : {" + ", " plus ", " or "}) {
    for (auto at = name.find(joint); at != kNotFound; at = name.find(joint, at + 1)) {
      // Inside brackets, the words only gloss one name.
      const std::string_view before = std::string_view(name).substr(0, at);
      if (std::ranges::count(before, '(') == std::ranges::count(before, ')'))
        name.replace(at, joint.size(), "\n");
    }
  }
  std::vector<std::string> treatments;
  for (const std::string& part : split(name, '\n')) {
    // "10 mg" in "Aspirin 5 or 10 mg" names nothing.
    const std::string own = without_dose(" " + part);
    const bool is_only_dose = own.empty() && part.find_first_of(' ') == part.find_last_of(' ');
    if (!is_control_arm(part) && !is_only_dose) treatments.push_back(without_dose(part));
  }
  return treatments;
}

/// The CSV writes "DRUG: Aspirin|OTHER: Diet".
std::vector<std::string> interventions_in(std::string_view cell) {
  auto names = split(cell, '|');
  for (auto& name : names) {
    if (const auto colon = name.find(": "); colon != kNotFound) name.erase(0, colon + 2);
  }
  return names;
}

}  // namespace

Paper paper_of_trial(const TrialEntry& trial) {
  Paper paper = paper_from({{Field::kId, trial.number},
                            {Field::kDate, trial.first_posted},
                            {Field::kTitle, squeeze_spaces(trial.title)},
                            {Field::kAbstract, squeeze_spaces(trial.summary)}});
  const auto& terms = paper.terms.emplace();
  for (const auto& condition : trial.conditions) add_exact_term({squeeze_spaces(condition), ""}, paper);
  const std::size_t conditions = terms.size();
  for (const auto& intervention : trial.interventions) {
    for (const std::string& name : treatments_in(intervention)) {
      if (std::ranges::count(terms, name, &GivenTerm::name) == 0) add_exact_term({name, ""}, paper);
    }
  }
  if (fold_case(trial.type).starts_with("observational")) return paper;
  paper.publication_types = {"Clinical Trial"};
  // A record with so many terms makes no links, and their pairs would be without number.
  for (std::size_t subject = conditions; subject < terms.size() && terms.size() <= kDefaultMaxTerms;
       ++subject) {
    for (std::size_t object = 0; object < conditions; ++object)
      paper.statements.push_back({subject, "tested_for", object});
  }
  return paper;
}

bool is_trials_table(std::string_view head) {
  return has_header(head, [](const std::string& line) {
    const auto has = [&](const char* field) { return names_a_column(line, trial_columns().at(field)); };
    return has("id") && has("conditions") && has("interventions") && !has("of_papers");
  });
}

void read_trials_table(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  Table table(text, trial_columns());
  std::map<std::string, std::size_t> places;
  for (const auto& [field, keys] : trial_columns()) places[field] = table.find(keys);
  if (!options.year_column.empty()) places["date"] = table.find({column_key(options.year_column)});
  if (places["date"] != Table::kAbsent) {
    sink.note(fmt::format("trials of ClinicalTrials.gov, dated by {}.", table.header()[places["date"]]));
  } else if (options.needs_dates) {
    throw Error(
        message("{} has trials, but no dates (found: {}). Download it again with the column First Posted, or "
                "name another with <year-column>.",
                text.name(), table.describe_header()));
  }
  const auto cell = [&](const char* field) { return std::string(table.cell(places[field])); };
  while (table.next_whole(sink)) {
    Paper paper = paper_of_trial({cell("id"), cell("title"), cell("summary"), cell("date"), cell("type"),
                                  split(cell("conditions"), '|'), interventions_in(cell("interventions"))});
    for (std::size_t k = 0; !options.needs_dates && k < table.header().size(); ++k)
      paper.fields.emplace_back(table.header()[k], table.cell(k));
    paper.line = table.line();
    sink.paper(paper);
  }
}

}  // namespace forelink
