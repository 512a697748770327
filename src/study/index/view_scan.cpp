#include "study/index/view_scan.h"

#include "base/message.h"
#include "base/progress.h"
#include "forelink/error.h"
#include "study/index/scope.h"

namespace forelink {
namespace {

/// Leaves the corpus with the terms that have these ascending keys, and returns their former numbers.
std::vector<std::uint32_t> keep_terms(const std::vector<std::string>& keys, Corpus& corpus) {
  std::vector<std::uint32_t> kept;
  std::vector<std::uint32_t> numbers(corpus.keys.size(), kNotInCorpus);
  for (std::uint32_t term = 0; term < numbers.size(); ++term) {
    if (!std::ranges::binary_search(keys, corpus.keys[term])) continue;
    const std::size_t place = numbers[term] = static_cast<std::uint32_t>(kept.size());
    kept.push_back(term);
    std::swap(corpus.terms[place], corpus.terms[term]);
    std::swap(corpus.keys[place], corpus.keys[term]);
  }
  corpus.terms.resize(kept.size());
  corpus.terms.shrink_to_fit();
  corpus.keys.resize(kept.size());
  for (auto& term : corpus.spelling_terms) term = term != kNotInCorpus ? numbers[term] : term;
  std::erase_if(corpus.joined_keys,
                [&](const auto& each) { return !std::ranges::binary_search(keys, each.second); });
  std::erase_if(corpus.learned_usage,
                [&](const auto& each) { return !std::ranges::binary_search(keys, each.first); });
  return kept;
}

}  // namespace

Corpus scan_view(const Context& context, const Store& store, const ScanOptions& options,
                 const std::function<void(ScannedPaper&)>& visit) {
  if (options.texts == Texts::kWith) {
    throw UsageError(
        message("a topic of {} is forecast from its terms alone, since it has too many titles to read. Use "
                "<model walk>, without <export-split>.",
                store.name()));
  }
  const View& view = store.view().value();
  const auto keys = scope_of_view(context, store, options.learned_by);
  const Literature literature(context, store, options.until, options.learned_by);
  Corpus corpus = literature.read_terms(context, store).corpus;
  const auto terms = keep_terms(keys, corpus);
  corpus.papers_at_large = count_by_month(literature.segments());
  corpus.papers_at_large.erase(corpus.papers_at_large.upper_bound(options.until),
                               corpus.papers_at_large.end());

  Progress progress(context, "Loading the field's papers", literature.segments().size());
  std::vector<std::uint32_t> found;
  std::vector<std::uint32_t> records;
  for (const IndexSegment& segment : literature.segments()) {
    const std::uint32_t end = segment.papers_until(options.until);
    SparsityPattern papers;
    for (const std::uint32_t& term : terms) {
      literature.find_papers(segment, std::span(&term, 1), end, found);
      papers.columns.insert(papers.columns.end(), found.begin(), found.end());
      papers.end_row();
    }
    const SparsityPattern mentions = transpose(papers, end);
    auto run = segment.runs.begin();
    for (std::uint32_t paper = 0; paper < end; ++paper) {
      if (paper == run->end) ++run;
      if (mentions.row(paper).empty() || segment.records[paper] > view.last_record) continue;
      records.assign(1, segment.records[paper]);
      for (const Pair more : std::ranges::equal_range(segment.more_records, paper, {}, &Pair::a))
        records.push_back(more.b);
      ScannedPaper scanned{run->month,
                           (run->flags & IndexSegment::kHasMonth) != 0,
                           mentions.row(paper),
                           records,
                           segment.tie_breakers[paper],
                           ""};
      corpus.papers_with_month += scanned.has_month ? 1 : 0;
      visit(scanned);
    }
    progress.advance();
  }
  return corpus;
}

}  // namespace forelink
