// Fits the model of study types to the indexers' tags, and prints data/weights/study_types.tsv. Before that,
// it prints figures from cross-validation to standard error.

#include <fmt/format.h>

#include <map>

#include "findings/study_type.h"
#include "shared/clue_table.h"
#include "shared/papers.h"
#include "terms/tagging/tagger.h"

namespace forelink {
namespace {

constexpr std::size_t kFolds = 4;
constexpr double kCost = 2;
constexpr double kReviewWeight = 10;

struct Example {
  std::string text;
  std::string_view type;
};

std::vector<Example> examples_in(const std::filesystem::path& data) {
  std::vector<Example> examples;
  visit_papers({data / "alzheimer.xml.gz", data / "drugs.jsonl.gz"}, [&](const Paper& paper) {
    std::vector<std::string> headings;
    for (const GivenTerm& term : paper.terms.value_or(std::vector<GivenTerm>()))
      headings.push_back(term.name);
    const std::string_view type = indexed_type(paper.publication_types, headings);
    if (!type.empty() && !paper.abstract.empty())
      examples.push_back({paper_text(paper.title, paper.abstract), type});
  });
  return examples;
}

TypeModel fit_without(const std::vector<Example>& examples, std::size_t fold) {
  std::array<ClueTable, kStudyTypes.size()> tables;
  for (std::size_t k = 0; k < examples.size(); ++k) {
    if (k % kFolds == fold) continue;
    const Clues clues = TypeModel::clues_of(Passage(examples[k].text));
    // Few of these papers are reviews, where a fifth of a topic's papers often are.
    const double weight = examples[k].type == "review" ? kReviewWeight : 1;
    for (std::size_t type = 0; type < tables.size(); ++type) {
      const double is_of_type = examples[k].type == kStudyTypes[type] ? 1 : 0;
      tables[type].add(clues, weight * is_of_type, weight * (1 - is_of_type));
    }
  }
  TypeModel model;
  for (std::size_t type = 0; type < tables.size(); ++type)
    model.weights[type] = tables[type].fit(kCost, 0.15F);
  return model;
}

void print_figures(const std::vector<Example>& examples) {
  std::map<std::string_view, std::array<std::size_t, 3>> counts;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    const TypeModel model = fit_without(examples, fold);
    for (std::size_t k = fold; k < examples.size(); k += kFolds) {
      const std::string_view said = model.type_of(Passage(examples[k].text));
      ++counts[examples[k].type][0];
      ++counts[said][1];
      counts[said][2] += said == examples[k].type ? 1 : 0;
    }
  }
  for (const auto& [type, count] : counts)
    fmt::print(stderr, "{:<7} tagged {}, said {}, right {}\n", type.empty() ? "unsure" : type, count[0],
               count[1], count[2]);
}

}  // namespace
}  // namespace forelink

int main(int count, char** values) try {
  using namespace forelink;
  const auto examples = examples_in(std::vector<std::string>(values, values + count).at(1));
  print_figures(examples);
  fmt::print(
      "# The model of study types, as `make fit` writes it. It was fitted to the tags that the indexers of "
      "the National\n"
      "# Library of Medicine gave to papers on Alzheimer's disease, and to those of 14 drug reviews (Cohen "
      "et al. 2006).\nmodel\tweights\n");
  const TypeModel model = fit_without(examples, kFolds);
  for (std::size_t type = 0; type < kStudyTypes.size(); ++type)
    print_weights(kStudyTypes[type], model.weights[type]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
