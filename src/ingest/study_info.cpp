#include "ingest/ingest.h"

#include <array>

#include "graph/cutoff.h"
#include "graph/link_counter.h"
#include "graph/vast_dates.h"
#include "study/index/literature.h"
#include "study/load_statements.h"
#include "study/paper_census.h"
#include "study/paper_scan.h"
#include "study/stored_models.h"
#include "study/stored_vocabulary.h"
#include "study/study_cache.h"
#include "study/tags.h"

namespace forelink {

namespace {

/// The counts that need every paper's terms.
constexpr std::array kTermCounts{&StudyInfo::terms,
                                 &StudyInfo::linked_terms,
                                 &StudyInfo::links,
                                 &StudyInfo::papers_without_terms,
                                 &StudyInfo::papers_over_max_terms,
                                 &StudyInfo::everyday_mentions};

StudyInfo info_without_terms(const Store& store, const PaperCensus& census,
                             const std::vector<bool>* records_in_use = nullptr) {
  const StudySettings settings = store.settings();
  StudyInfo info;
  info.format_version = kStudyFormatVersion;
  info.terms_from = settings.terms_from;
  info.max_terms = settings.max_terms;
  info.vocabulary_entries = vocabulary_size(store);
  info.is_lean = settings.is_lean;
  info.is_tagged = settings.is_lean ? settings.terms_from != TermsFrom::kGiven : has_tags(store);
  info.years_estimated = store.years_estimated();
  info.records_left_out = census.records_left_out;
  for (const auto& [month, count] : census.papers_by_month) {
    info.papers += count;
    info.papers_by_year[year_of(month)] += count;
    info.last_month = month;
  }
  for (const auto& [reason, count] : census.joins) {
    info.records_merged += count;
    info.records_merged_by[std::string(name_of(reason))] = count;
  }
  info.relations = count_statements(store, records_in_use);
  return info;
}

StudyInfo with_models(const Store& store, StudyInfo info) {
  for (const auto& model : list_models(store)) info.models.push_back(model.info);
  return info;
}

/// Its index tells all but the links.
StudyInfo count_vast_study(const Context& context, const Store& store) {
  const Literature literature(context, store, kEndOfTime, kEndOfTime);
  const auto& segments = literature.segments();
  const auto count = [&](std::uint32_t flag) {
    std::size_t all = 0;
    for (const auto& [month, papers] : count_by_month(segments, flag)) all += papers;
    return all;
  };
  PaperCensus census;
  census.papers_by_month = count_by_month(segments);
  for (const IndexSegment& segment : segments) census.records_left_out += segment.left_out;
  const auto in_use = records_in_use(segments, kEndOfTime);
  StudyInfo info = info_without_terms(store, census, &in_use);
  for (const IndexSegment& segment : segments) info.records_merged += segment.more_records.size();
  info.needs_topic = true;
  info.terms = literature.term_count();
  info.papers_without_terms = count(IndexSegment::kHasNoTerms);
  info.papers_over_max_terms = count(IndexSegment::kIsOverfull);
  const VastDates dates(context, store);
  if (const Month until = dates.last_real(); until > 0) {
    info.default_until = until;
    info.stray_papers = info.papers - dates.papers_until(until);
  }
  return info;
}

StudyInfo count_study(const Context& context, const Store& store) {
  if (store.needs_topic()) return count_vast_study(context, store);
  LinkCounter links;
  PaperCensus census;
  PaperDates dates;
  const ScanOptions options{.spills = true, .on_join = [&](JoinedBy reason) { ++census.joins[reason]; }};
  const Corpus corpus = scan_papers(context, store, options, [&](const ScannedPaper& paper) {
    links.add(paper.terms);
    if (paper.terms.size() > 1) dates.add(paper.month, paper.has_month);
    if (!paper.is_part) ++census.papers_by_month[paper.month];
  });
  census.records_left_out = corpus.records_left_out;
  StudyInfo info = info_without_terms(store, census);
  info.terms = corpus.terms.size();
  info.linked_terms = links.linked_terms();
  info.links = links.links(context);
  info.papers_without_terms = corpus.papers_without_terms;
  info.papers_over_max_terms = corpus.papers_over_max_terms;
  info.everyday_mentions = corpus.everyday_mentions;
  if (const Month until = dates.last_real(); until > 0) {
    info.default_until = until;
    for (const auto& [month, papers] : census.papers_by_month)
      info.stray_papers += month > until ? papers : 0;
  }
  return info;
}

}  // namespace

/// The models are left out, since the cache outlasts them.
void pack(Packer& packer, StudyInfo& info) {  // NOLINT(misc-use-internal-linkage): `Packer` must find it.
  auto& [format, terms_from, max_terms, papers, without_terms, over_max_terms, merged, left_out, terms,
         linked_terms, links, entries, is_tagged, everyday, by_year, last_month, estimated, models, merged_by,
         is_provisional, relations, until, strays, is_lean, needs_topic] = info;
  packer(format, terms_from, max_terms, papers, without_terms, over_max_terms, merged, left_out, terms,
         linked_terms, links, entries, is_tagged, everyday, by_year, last_month, estimated, merged_by,
         is_provisional, relations, until, strays, is_lean, needs_topic);
}

StudyInfo study_info(const Context& context, const Store& store) {
  return with_models(store, cache_of(store).get("info", [&] { return count_study(context, store); }));
}

void remember_counts(const Store& store, const StudyInfo& info) {
  if (info.needs_topic) return;
  std::vector<std::uint64_t> counts;
  for (const auto count : kTermCounts) counts.push_back(info.*count);
  store.database().try_writing([&] { save_term_counts(store, counts); });
}

std::optional<StudyInfo> provisional_info(const Store& store) {
  if (store.needs_topic()) return std::nullopt;
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  const auto counts = recent_term_counts(store);
  if (counts.size() != kTermCounts.size()) return std::nullopt;
  StudyInfo info = info_without_terms(store, count_papers(store));
  for (std::size_t k = 0; k < counts.size(); ++k) info.*kTermCounts[k] = static_cast<std::size_t>(counts[k]);
  info.is_provisional = true;
  return with_models(store, std::move(info));
}

}  // namespace forelink
