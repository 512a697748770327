#include "ingest/ingest.h"

#include "graph/link_counter.h"
#include "study/paper_scan.h"
#include "study/stored_models.h"
#include "study/stored_vocabulary.h"

namespace forelink {

StudyInfo study_info(const Context& context, const Store& store, bool accepts_provisional_tags) {
  LinkCounter links;
  std::map<Month, std::size_t> by_month;
  std::size_t papers = 0;
  std::map<std::string, std::size_t> merged_by;
  const ScanOptions options{.spills = true,
                            .accepts_provisional_tags = accepts_provisional_tags,
                            .on_join = [&](JoinedBy reason) { ++merged_by[std::string(name_of(reason))]; }};
  const Corpus corpus = scan_papers(context, store, options, [&](const ScannedPaper& paper) {
    links.add(paper.terms);
    ++by_month[paper.month];
    ++papers;
  });
  const StudySettings settings = store.settings();
  StudyInfo info{
      .format_version = kStudyFormatVersion,
      .terms_from = settings.terms_from,
      .max_terms = settings.max_terms,
      .papers = papers,
      .papers_without_terms = corpus.papers_without_terms,
      .papers_over_max_terms = corpus.papers_over_max_terms,
      .records_merged = corpus.records_merged,
      .records_left_out = corpus.records_left_out,
      .terms = corpus.terms.size(),
      .linked_terms = links.linked_terms(),
      .links = links.links(context),
      .vocabulary_entries = vocabulary_size(store),
      .is_tagged = corpus.is_tagged,
      .everyday_mentions = corpus.everyday_mentions,
      .papers_by_year = {},
      .last_month = by_month.empty() ? 0 : by_month.rbegin()->first,
      .years_estimated = store.years_estimated(),
      .models = {},
      .records_merged_by = std::move(merged_by),
      .is_provisional = accepts_provisional_tags && corpus.is_tagged && store.tags_are_provisional()};
  for (const auto& [month, count] : by_month) info.papers_by_year[year_of(month)] += count;
  for (const auto& model : list_models(store)) info.models.push_back(model.info);
  return info;
}

}  // namespace forelink
