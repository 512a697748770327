#include "study/load_corpus.h"

#include <algorithm>

#include "base/memory.h"
#include "base/message.h"
#include "base/progress.h"
#include "base/text.h"
#include "forelink/error.h"
#include "study/guess_kinds.h"
#include "study/index/view_scan.h"
#include "study/paper_scan.h"

namespace forelink {
namespace {

/// The papers, in the order in which they were read.
struct Papers {
  void add(ScannedPaper& paper, Texts wanted) {
    const auto month = static_cast<std::uint64_t>(paper.month);
    order.push_back({(month << 32U) + (paper.terms.empty() ? 0 : paper.terms[0]), order.size()});
    append(paper.terms, terms);
    append(paper.records, records);
    tie_breakers.push_back(paper.tie_breaker);
    has_month.push_back(paper.has_month);
    if (wanted == Texts::kWith) texts.push_back(std::move(paper.text));
  }

  static void append(std::span<const std::uint32_t> row, SparsityPattern& rows) {
    rows.columns.insert(rows.columns.end(), row.begin(), row.end());
    rows.end_row();
  }

  struct Place {
    /// The month and the first term, which settle most comparisons.
    std::uint64_t head;
    std::size_t paper;
  };

  std::vector<Place> order;
  SparsityPattern terms;
  SparsityPattern records;
  std::vector<std::uint64_t> tie_breakers;
  std::vector<bool> has_month;
  std::vector<std::string> texts;
};

/// Sorts the papers by date, terms and text.
void arrange(const Context& context, Papers& papers, Corpus& corpus) {
  const auto precedes = [&](const Papers::Place& a, const Papers::Place& b) {
    const auto own = papers.terms.row(a.paper);
    const auto other = papers.terms.row(b.paper);
    if (!std::ranges::equal(own, other)) return std::ranges::lexicographical_compare(own, other);
    if (!papers.texts.empty() && papers.texts[a.paper] != papers.texts[b.paper])
      return papers.texts[a.paper] < papers.texts[b.paper];
    return papers.tie_breakers[a.paper] < papers.tie_breakers[b.paper];
  };
  auto& order = papers.order;
  Progress progress(context, "Sorting papers", order.size());
  std::ranges::sort(order, {}, &Papers::Place::head);

  require_memory(context, "loading the papers", (4 * papers.terms.columns.size()) + (24 * order.size()));
  corpus.months.reserve(order.size());
  corpus.mentions.columns.reserve(papers.terms.columns.size());
  corpus.mentions.starts.reserve(order.size() + 1);
  corpus.records.starts.reserve(order.size() + 1);
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    while (end != order.end() && end->head == begin->head) ++end;
    std::sort(begin, end, precedes);
    for (const auto& [head, paper] : std::span(begin, end)) {
      corpus.months.push_back(static_cast<Month>(head >> 32U));
      corpus.has_month.push_back(papers.has_month[paper]);
      Papers::append(papers.terms.row(paper), corpus.mentions);
      Papers::append(papers.records.row(paper), corpus.records);
      if (!papers.texts.empty()) corpus.texts.push_back(std::move(papers.texts[paper]));
      if (corpus.months.size() % 65'536 == 0) progress.reach(corpus.months.size());
    }
  }
}

Corpus load(const Context& context, const Store& store, ScanOptions options, std::size_t min_papers) {
  options.spills = context.memory > 0;
  Papers papers;
  if (!store.view() && store.needs_topic()) fail_without_topic(store);
  Corpus corpus = (store.view() ? scan_view : scan_papers)(context, store, options, [&](ScannedPaper& paper) {
    papers.add(paper, options.texts);
    if (papers.order.size() % 65'536 == 0) require_memory(context, "loading the papers", 0);
  });
  arrange(context, papers, corpus);
  guess_kinds(store, options.learned_by, corpus);
  corpus.min_papers = min_papers;
  return corpus;
}

}  // namespace

void fail_without_topic(const Store& store) {
  throw Untrained(
      message("{} is lean and has over {} papers, so it is forecast one topic at a time. Name a topic[ with "
              "<within TERM>|, as <within>].",
              store.name(), grouped(static_cast<std::size_t>(most_whole_records()))));
}

CountedTerms load_terms(const Context& context, const Store& store, Month until) {
  if (store.needs_topic()) return Literature(context, store, until, until).read_terms(context, store);
  CountedTerms terms{load_corpus(context, store, until), {}};
  terms.papers.resize(terms.corpus.terms.size());
  for (const auto term : terms.corpus.mentions.columns) ++terms.papers[term];
  return terms;
}

Corpus load_corpus(const Context& context, const Store& store, Month until, Texts texts,
                   std::size_t min_papers) {
  return load(context, store, {until, until, texts}, min_papers);
}

Corpus load_outcome(const Context& context, const Store& store, Month cutoff, Month until) {
  return load(context, store, {until, cutoff}, 1);
}

}  // namespace forelink
