#include "fetch/neighbors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/progress.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "read/documents.h"
#include "read/inputs.h"
#include "terms/term.h"

namespace forelink {
namespace {

/// A term with more papers than this is too broad to be a neighbor.
constexpr std::size_t kMostPapers = 300'000;
/// Each candidate costs a request.
constexpr std::size_t kCandidatesPerPlace = 2;

struct Neighbor {
  std::string query;
  /// These count the term's papers within the topic, and in all of PubMed.
  std::size_t shared = 0;
  std::size_t papers = 0;

  /// This is proportional to the cosine similarity of the term's papers and the topic's.
  [[nodiscard]] double specificity() const {
    return static_cast<double>(shared) / std::sqrt(static_cast<double>(papers));
  }
};

std::string query_for(const GivenTerm& term) {
  std::string name = term.id.empty() ? fold_case(term.name) : term.name;
  std::erase_if(name, [](char c) { return c == '"' || c == '#'; });
  if (term.id.empty()) return fmt::format("\"{}\"[Title/Abstract]", name);
  // Without "noexp", a heading takes in all the narrower ones.
  return fmt::format("\"{}\"[{}]", name, term.id.starts_with('C') ? "Supplementary Concept" : "mh:noexp");
}

/// Returns the terms of the topic's papers, the most frequent first.
std::vector<Neighbor> terms_of(const DownloadFolder& folder, std::span<const Pmid> topic) {
  std::map<std::string, std::size_t> counts;
  folder.visit_papers([&](const Paper& paper) {
    if (!std::ranges::binary_search(topic, static_cast<Pmid>(parse_whole(paper.pmid).value_or(0)))) return;
    std::set<std::string> own;
    for (const GivenTerm& term : paper.terms.value_or(std::vector<GivenTerm>())) {
      if (!is_check_tag(term.name)) own.insert(query_for(term));
    }
    for (const auto& query : own) ++counts[query];
  });
  std::vector<Neighbor> terms;
  for (const auto& [query, count] : counts) {
    // A term that most of the papers have is the topic itself.
    if (count > 1 && 2 * count <= topic.size()) terms.push_back({query, count});
  }
  std::ranges::stable_sort(terms, std::greater(), &Neighbor::shared);
  return terms;
}

void write_list(const Context& context, Pubmed& pubmed, std::vector<Neighbor> terms,
                const FetchOptions& options, const std::filesystem::path& path) {
  terms.resize(std::min(terms.size(), kCandidatesPerPlace * options.neighbors));
  Progress progress(context, "Comparing the neighbor terms", terms.size());
  for (Neighbor& term : terms) {
    term.papers = pubmed.count(term.query).count;
    progress.advance();
  }
  // A term that lives inside the topic brings no other literature.
  std::erase_if(
      terms, [](const Neighbor& term) { return term.papers > kMostPapers || term.papers < 2 * term.shared; });
  std::ranges::stable_sort(terms, std::greater(), &Neighbor::specificity);
  terms.resize(std::min(terms.size(), options.neighbors));
  SafeFile file(path);
  file.stream() << fmt::format(
      "# The neighbors of: {}\n# One PubMed query on each line. Add, change or remove lines, and repeat "
      "the fetch.\n",
      printable(options.query));
  for (const Neighbor& term : terms)
    file.stream() << fmt::format("{}  # {} of its {} papers are on the topic\n", term.query,
                                 grouped(term.shared), grouped(term.papers));
  file.commit();
}

}  // namespace

std::vector<std::string> neighbor_queries(const Context& context, Pubmed& pubmed,
                                          const DownloadFolder& folder, std::span<const Pmid> topic,
                                          const FetchOptions& options) {
  const auto path = options.folder / kNeighborList;
  if (!std::filesystem::exists(path)) write_list(context, pubmed, terms_of(folder, topic), options, path);
  std::vector<std::string> queries;
  TextStream text = open_text(path);
  while (const auto line = text.read_line()) {
    const std::string query(trim(line->substr(0, line->find('#'))));
    if (!query.empty() && std::ranges::count(queries, query) == 0) queries.push_back(query);
  }
  const std::string message =
      fmt::format("{} lists {}. You may edit it, or remove it to have it drawn again.", path.string(),
                  counted(queries.size(), "neighbor"));
  queries.empty() ? context.warn(message) : context.note(message);
  return queries;
}

}  // namespace forelink
