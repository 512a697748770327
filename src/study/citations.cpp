#include "study/citations.h"

#include <algorithm>

#include "base/text.h"

namespace forelink {

CitationReader::CitationReader(const Store& store)
    : snapshot_(store.database(), Transaction::Mode::kRead),
      query_(store.database(),
             "SELECT nullif(pmid, 0), doi, title, abstract, qualified_terms FROM records LEFT JOIN texts ON "
             "record = id "
             "WHERE id = ?") {}

Citation CitationReader::read(std::span<const std::uint32_t> records) {
  Citation citation;
  for (const auto record : records) {
    if (!query_.with(record).next()) continue;
    int column = 0;
    for (std::string* field : {&citation.pmid, &citation.doi, &citation.title, &citation.abstract}) {
      const std::string_view own = query_.text(column++);
      if (std::pair(own.size(), own) > std::pair(field->size(), std::string_view(*field))) *field = own;
    }
    std::ranges::move(split(query_.text(column), '\n'), std::back_inserter(citation.qualified_terms));
  }
  query_.reset();
  return citation;
}

}  // namespace forelink
