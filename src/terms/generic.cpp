#include "terms/generic.h"

#include <algorithm>

#include "base/text.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

/// The branches that hold subjects: anatomy, organisms, diseases, chemicals, treatments, operations, the
/// mind, processes, exercise and food.
constexpr std::string_view kSubjects = "A B C D E02 E03 E04 F01 F02 F03 G I03.350 J02";

/// The parts of those that hold none.
constexpr std::string_view kNoSubjects =
    "A01 A11.251 A11.436 A12 A15.145.693 A15.145.846 "  // Regions, cell lines, specimens.
    "B01.050 "                                          // Animals, which are mostly the model.
    "C23.550.288 C23.550.291 C23.550.260 C22.232 C23.888.592.612.194 "  // Attributes of a disease, and
                                                                        // models.
    "C25.100 C23.550.767 C23.550.505 "      // Unnamed side effects and complications.
    "D26 D27.720 D25 D20 D01.496 D23.101 "  // Dosage forms, reagents, materials, isotopes, markers.
    "E02.319 E02.760 E02.186 E02.183 E02.785 E02.950 E02.887 E02.900 "  // Ways and settings of treatment.
    "E02.148 E02.897 E04.074 E04.614 E04.604 E04.607 E04.030 E04.249 E04.690 "
    "F01.100 F01.145.488 F01.829 F02.463.785  "  // Attitudes, families and decisions.
    "G01 G02 G16 G17 G03.787 G07.690 G05.360.340.024 G05.365.795 G05.380 G05.695";  // Physics, doses,
                                                                                    // sequences.

/// A name that ends in one of these is a method, whatever comes before.
constexpr std::string_view kMethodHeads =
    "study trial method analysis assay test scale score survey questionnaire topic technique model design "
    "review "
    "report index value schedule administration chromatography spectrometry microscopy imaging "
    "radioimmunoassay "
    "ratio project period procedure criteria interval medline survivor pediatric orthopedic cardiology "
    "monitoring assessment evaluation outcome followup metaanalysis tolerability dosing monotherapy tablet "
    "placebo";
/// So is a heading that begins so.
constexpr std::string_view kMethodBeginnings =
    "administration,|injections|infusions|dose-response|dose response|drug therapy|drug combinations|"
    "drug interactions|rats,|mice,|disease models|models,|cells,|cell line|in "
    "vitro|chromatography|microscopy|"
    "statistics|diagnosis,|analysis of|double-blind|double blind|cross-over|follow-up|reference values|side "
    "effect|"
    "adverse|acute disease|chronic disease|patient satisfaction|patient compliance|contraindication";
/// Where studies are most often done.
constexpr std::string_view kPlaces =
    "africa|asia|australia|austria|belgium|brazil|california|canada|china|denmark|england|europe|finland|"
    "france|"
    "germany|greece|india|iran|israel|italy|japan|korea|london|mexico|netherlands|new york|new "
    "zealand|norway|"
    "ontario|poland|russia|scotland|spain|sweden|switzerland|taiwan|turkey|united kingdom|united states";

bool is_subject(const std::string& number) {
  static const auto kInside = split(kSubjects, ' ');
  static const auto kOutside = split(kNoSubjects, ' ');
  const auto holds = [&](const std::string& branch) { return number.starts_with(branch); };
  // A top heading is a whole field, and among chemicals so is the level below it.
  const auto depth = std::ranges::count(number, '.');
  return depth >= (number[0] == 'D' ? 2 : 1) && std::ranges::any_of(kInside, holds) &&
         std::ranges::none_of(kOutside, holds);
}

/// "Piperidines": what indexers write for a drug that has no heading yet.
bool is_chemical_family(const Term& term) {
  const auto is_organic = [](const std::string& number) { return number > "D02" && number < "D05"; };
  return term.actions.empty() && term.name.ends_with('s') &&
         std::ranges::all_of(term.tree_numbers, is_organic);
}

bool is_everyday(const std::vector<std::string>& words) {
  return std::ranges::all_of(
      words, [](const auto& word) { return word_class(plain_form(word)) != WordClass::kOther; });
}

bool names_a_method(const Term& term, const std::vector<std::string>& words) {
  static const auto kHeads = split(kMethodHeads, ' ');
  static const auto kBeginnings = split(kMethodBeginnings, '|');
  static const auto kKnownPlaces = split(kPlaces, '|');
  const std::string name = fold_case(term.name);
  return std::ranges::count(kKnownPlaces, name) > 0 ||
         std::ranges::count(kHeads, plain_form(words.back())) > 0 ||
         std::ranges::any_of(kBeginnings, [&](const auto& start) { return name.starts_with(start); });
}

}  // namespace

bool is_generic(const Term& term) {
  if (std::ranges::count(term.kinds, "gene") > 0) return false;
  const auto words = words_of(term.name);
  const bool is_symbol =
      term.name.size() < 3 || (term.name.size() < 7 && std::ranges::count_if(term.name, is_capital) > 1);
  if (words.empty() || (is_symbol && term.tree_numbers.empty())) return false;
  if (term.tree_numbers.empty() || !is_mesh_tree_number(term.tree_numbers[0]))
    return is_everyday(words) || names_a_method(term, words);
  return std::ranges::none_of(term.tree_numbers, is_subject) || is_chemical_family(term) ||
         (words.size() == 1 && !is_symbol && is_everyday(words));
}

}  // namespace forelink
