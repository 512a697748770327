#include "study/index/literature.h"

#include <mutex>

#include "base/parallel.h"
#include "base/progress.h"
#include "study/corpus_terms.h"
#include "study/study_cache.h"

namespace forelink {
namespace {

struct KeyCount {
  std::uint32_t papers = 0;
  /// Those up to the month that concepts are learned by.
  std::uint32_t known = 0;
};

std::uint32_t count_below(const IndexSegment& segment, std::span<const std::byte> gaps, std::uint32_t end) {
  // Each number has one byte without the top bit.
  if (end == segment.records.size())
    return static_cast<std::uint32_t>(
        std::ranges::count_if(gaps, [](std::byte each) { return each < std::byte{0x80}; }));
  std::uint32_t count = 0;
  visit_gaps(gaps, [&](std::uint32_t) { ++count; }, end);
  return count;
}

std::vector<KeyCount> count_keys(const Context& context, std::span<const IndexSegment> segments, Month until,
                                 Month learned_by) {
  std::vector<KeyCount> counts;
  for (const IndexSegment& segment : segments) {
    if (!segment.keys.empty()) counts.resize(std::max<std::size_t>(counts.size(), segment.keys.back() + 1));
    const std::uint32_t end = segment.papers_until(until);
    const std::uint32_t known_end = segment.papers_until(learned_by);
    if (end == 0) continue;
    parallel_blocks(
        context, segment.keys.size(), 4096, [&](std::size_t first, std::size_t last, std::size_t) {
          for (auto place = first; place < last; ++place) {
            const std::uint32_t papers = count_below(segment, segment.papers_at(place), end);
            KeyCount& count = counts[segment.keys[place]];
            count.papers += papers;
            count.known +=
                known_end == end ? papers : count_below(segment, segment.papers_at(place), known_end);
          }
        });
  }
  return counts;
}

/// Returns each term's keys, from the term of each key.
template <typename TermOf>
SparsityPattern keys_by_term(std::span<const KeyCount> counts, std::size_t terms, TermOf term_of) {
  SparsityPattern terms_of_keys;
  for (std::uint32_t key = 0; key < counts.size(); ++key) {
    if (const std::uint32_t term = counts[key].papers > 0 ? term_of(IndexKey::unpack(key)) : kNotInCorpus;
        term != kNotInCorpus)
      terms_of_keys.columns.push_back(term);
    terms_of_keys.end_row();
  }
  return transpose(terms_of_keys, terms);
}

/// Tells `terms` how often the indexers gave each term to the papers whose texts name it.
void learn_usage(const Context& context, std::span<const IndexSegment> segments, Month learned_by,
                 const SparsityPattern& keys, CorpusTerms& terms) {
  std::mutex learning;
  Progress progress(context, "Judging the tags", segments.size());
  parallel_for(context, segments.size(), [&](std::size_t number, std::size_t) {
    const IndexSegment& segment = segments[number];
    const std::uint32_t end = segment.papers_until(learned_by);
    // These hold the last term that a paper was given, and the last that its text was counted for.
    std::vector<std::uint32_t> given(end, kNotInCorpus);
    std::vector<std::uint32_t> counted(end, kNotInCorpus);
    std::vector<bool> has_own_terms;
    for (const auto& run : segment.runs)
      has_own_terms.resize(run.end, (run.flags & IndexSegment::kHasOwnTerms) != 0);
    std::vector<std::uint32_t> own;
    for (std::uint32_t term = 0; term < keys.rows() && end > 0; ++term) {
      own.assign(keys.row(term).begin(), keys.row(term).end());
      // The papers' own terms come first, and then the surest tags.
      std::ranges::stable_sort(own, {}, [](auto key) { return IndexKey::unpack(key).certainty; });
      if (own.empty() || !IndexKey::unpack(own.back()).certainty) continue;
      for (const auto key : own) {
        const auto certainty = IndexKey::unpack(key).certainty;
        WordUsage::Counts counts;
        visit_gaps(
            segment.papers_of(key),
            [&](std::uint32_t paper) {
              if (!certainty) {
                given[paper] = term;
              } else if (has_own_terms[paper] && std::exchange(counted[paper], term) != term) {
                counts = {counts.mentioned + 1, counts.indexed + (given[paper] == term ? 1 : 0)};
              }
            },
            end);
        if (!certainty || counts.mentioned == 0) continue;
        const std::scoped_lock lock(learning);
        terms.learn({term, *certainty}, counts);
      }
    }
    progress.advance();
  });
}

}  // namespace

Literature::Literature(const Context& context, const Store& store, Month until, Month learned_by)
    : until_(std::min(until, store.last_month())),
      learned_by_(std::min(learned_by, until_)),
      segments_(load_segments(context, store, until_)),
      cache_(cache_of_cutoff(store, until_, learned_by_)) {
  cache_.keep(
      "keys",
      [&] {
        CountedTerms made = make_terms(context, store, keys_);
        cache_.put("terms", made.corpus, made.papers);
      },
      keys_);
}

CountedTerms Literature::read_terms(const Context& context, const Store& store) const {
  CountedTerms terms;
  SparsityPattern same_keys;
  cache_.keep("terms", [&] { terms = make_terms(context, store, same_keys); }, terms.corpus, terms.papers);
  return terms;
}

CountedTerms Literature::make_terms(const Context& context, const Store& store, SparsityPattern& keys) const {
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  CountedTerms made;
  Corpus& corpus = made.corpus;
  corpus.is_tagged = store.settings().terms_from != TermsFrom::kGiven;
  const auto counts = count_keys(context, segments_, until_, learned_by_);
  CorpusTerms terms(store);
  for (std::uint32_t key = 0; key < counts.size(); ++key) {
    const auto [spelling, certainty] = IndexKey::unpack(key);
    if (counts[key].papers > 0) terms.count(spelling, certainty, counts[key].known);
  }
  terms.join_spellings(corpus);
  if (corpus.is_tagged) {
    const auto joined = [&](IndexKey key) { return terms.joined_term(key.spelling); };
    learn_usage(context, segments_, learned_by_, keys_by_term(counts, corpus.terms.size(), joined), terms);
  }
  terms.settle(corpus);
  std::vector<std::uint32_t> found;
  keys = keys_by_term(counts, corpus.terms.size(), [&](IndexKey key) {
    const std::array mention{key.certainty ? Tag{key.spelling, *key.certainty}.packed() : key.spelling};
    key.certainty ? terms.number({}, mention, {}, found) : terms.number(mention, {}, {}, found);
    return found.empty() ? kNotInCorpus : found[0];
  });
  made.papers.resize(corpus.terms.size());
  for (const IndexSegment& segment : segments_) {
    visit_terms(context, segment, [&](std::uint32_t term, std::span<const std::uint32_t> papers) {
      made.papers[term] += static_cast<std::uint32_t>(papers.size());
    });
  }
  return made;
}

void Literature::find_papers(const IndexSegment& segment, std::span<const std::uint32_t> terms,
                             std::uint32_t end, std::vector<std::uint32_t>& papers) const {
  papers.clear();
  for (const auto term : terms) {
    for (const auto key : keys_.row(term)) {
      const auto before = static_cast<std::ptrdiff_t>(papers.size());
      visit_gaps(segment.papers_of(key), [&](std::uint32_t paper) { papers.push_back(paper); }, end);
      if (before == 0 || papers.begin() + before == papers.end()) continue;
      std::ranges::inplace_merge(papers, papers.begin() + before);
      papers.erase(std::ranges::unique(papers).begin(), papers.end());
    }
  }
}

bool Literature::has_papers(std::span<const std::uint32_t> terms, Month until) const {
  for (const IndexSegment& segment : segments_) {
    for (const auto term : terms) {
      for (const auto key : keys_.row(term)) {
        if (auto gaps = segment.papers_of(key);
            !gaps.empty() && take_number(gaps) < segment.papers_until(until))
          return true;
      }
    }
  }
  return false;
}

void Literature::visit_terms(
    const Context& context, const IndexSegment& segment,
    const std::function<void(std::uint32_t, std::span<const std::uint32_t>)>& visit) const {
  const std::uint32_t end = segment.papers_until(until_);
  parallel_blocks(context, end > 0 ? term_count() : 0, 1024,
                  [&](std::size_t first, std::size_t last, std::size_t) {
                    std::vector<std::uint32_t> papers;
                    for (auto term = static_cast<std::uint32_t>(first); term < last; ++term) {
                      find_papers(segment, std::span(&term, 1), end, papers);
                      visit(term, papers);
                    }
                  });
}

std::map<Month, std::size_t> count_by_month(std::span<const IndexSegment> segments, std::uint32_t wanted,
                                            std::uint32_t unwanted) {
  std::map<Month, std::size_t> counts;
  for (const IndexSegment& segment : segments) {
    std::uint32_t begin = 0;
    for (const auto& [month, flags, end] : segment.runs) {
      if ((flags & wanted) == wanted && (flags & unwanted) == 0) counts[month] += end - begin;
      begin = end;
    }
  }
  return counts;
}

std::vector<bool> records_in_use(std::span<const IndexSegment> segments, Month until) {
  std::vector<bool> is_used;
  const auto add = [&](std::uint32_t record) {
    if (record >= is_used.size()) is_used.resize(record + std::size_t{1});
    is_used[record] = true;
  };
  for (const IndexSegment& segment : segments) {
    const std::uint32_t end = segment.papers_until(until);
    std::ranges::for_each(std::span(segment.records).first(end), add);
    for (const auto [paper, record] : segment.more_records) {
      if (paper < end) add(record);
    }
  }
  return is_used;
}

}  // namespace forelink
