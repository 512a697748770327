#include "study/citations.h"

#include <algorithm>

#include "base/text.h"
#include "read/statements.h"
#include "study/stored_statements.h"

namespace forelink {

std::string url_of(const Citation& citation) {
  if (!citation.pmid.empty()) return "https://pubmed.ncbi.nlm.nih.gov/" + citation.pmid + "/";
  if (!citation.doi.empty()) return "https://doi.org/" + url_encoded(citation.doi, "/");
  const std::string trial(trial_number(citation.source));
  return trial.empty() ? "" : "https://clinicaltrials.gov/study/" + trial;
}

CitationReader::CitationReader(const Store& store)
    : database_(&store.database()),
      snapshot_(store.database(), Transaction::Mode::kRead),
      query_(store.database(), "SELECT * FROM records WHERE id = ?"),
      spelling_(store.database(), "SELECT name FROM spellings WHERE id = ?"),
      texts_(store.database()),
      is_lean_(store.settings().is_lean),
      abstracts_(store) {}

bool CitationReader::has_texts() const {
  if (is_lean_) return database_->number("SELECT 1 FROM text_blocks LIMIT 1") != 0;
  return database_->number("SELECT 1 FROM texts WHERE title != '' OR abstract != '' LIMIT 1") != 0;
}

Citation CitationReader::read(std::span<const std::uint32_t> records) {
  Citation citation;
  std::string certain_pmid;
  std::vector<std::uint32_t> spellings;
  for (const auto id : records) {
    if (!query_.with(id).next()) {
      // An update may have deleted it since the papers were loaded.
      if (database_->number("SELECT 1 FROM deletions LIMIT 1") == 0)
        database_->fail_damaged("a record is missing");
      continue;
    }
    const StoredRecord record = StoredRecord::from(query_, *database_);
    const StoredText text = texts_.read(record);
    const auto keep_fuller = [](std::string& field, std::string_view own) {
      if (std::pair(own.size(), own) > std::pair(field.size(), std::string_view(field))) field = own;
    };
    keep_fuller(citation.pmid, record.pmid != 0 ? std::to_string(record.pmid) : "");
    if ((record.flags & StoredRecord::kPmidIsCertain) != 0) certain_pmid = std::to_string(record.pmid);
    keep_fuller(citation.doi, text.doi);
    keep_fuller(citation.source, source_in_key(record.key).value_or(trial_number(record.key)));
    keep_fuller(citation.title, text.title);
    keep_fuller(citation.abstract, text.abstract);
    std::ranges::move(split(text.qualified_terms, '\n'), std::back_inserter(citation.qualified_terms));
    std::ranges::move(split(text.publication_types, '\n'), std::back_inserter(citation.publication_types));
    record.append_spellings(spellings);
  }
  query_.reset();
  for (const auto id : spellings) {
    const auto [entry, is_new] = spellings_.try_emplace(id);
    if (is_new && spelling_.with(id).next()) entry->second = spelling_.text(0);
    citation.headings.push_back(entry->second);
  }
  spelling_.reset();
  if (!certain_pmid.empty()) citation.pmid = certain_pmid;
  if (is_lean_ && !citation.pmid.empty()) citation.abstract = abstracts_.find(citation.pmid);
  return citation;
}

}  // namespace forelink
