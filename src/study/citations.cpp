#include "study/citations.h"

#include <algorithm>

#include "base/text.h"

namespace forelink {

CitationReader::CitationReader(const Store& store)
    : snapshot_(store.database(), Transaction::Mode::kRead),
      query_(store.database(), "SELECT nullif(pmid, 0) FROM records WHERE id = ?"),
      texts_(store.database()) {}

Citation CitationReader::read(std::span<const std::uint32_t> records) {
  Citation citation;
  for (const auto record : records) {
    if (!query_.with(record).next()) continue;
    const StoredText text = texts_.read(record);
    const auto keep_fuller = [](std::string& field, std::string_view own) {
      if (std::pair(own.size(), own) > std::pair(field.size(), std::string_view(field))) field = own;
    };
    keep_fuller(citation.pmid, query_.text(0));
    keep_fuller(citation.doi, text.doi);
    keep_fuller(citation.title, text.title);
    keep_fuller(citation.abstract, text.abstract);
    std::ranges::move(split(text.qualified_terms, '\n'), std::back_inserter(citation.qualified_terms));
  }
  query_.reset();
  return citation;
}

}  // namespace forelink
