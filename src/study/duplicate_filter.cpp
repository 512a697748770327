#include "study/duplicate_filter.h"

#include <fmt/format.h>

#include <algorithm>

namespace forelink {
namespace {

std::vector<std::uint32_t> repeated(const Database& database, std::string_view column) {
  std::vector<std::uint32_t> values;
  for (Statement query(database, fmt::format("SELECT {0} FROM records WHERE {0} <> 0", column));
       query.next();) {
    if (values.empty())
      values.reserve(static_cast<std::size_t>(database.number("SELECT count(*) FROM records")));
    values.push_back(static_cast<std::uint32_t>(query.count(0)));
  }
  std::ranges::sort(values);
  std::vector<std::uint32_t> twice;
  for (std::size_t k = 1; k < values.size(); ++k) {
    if (values[k] == values[k - 1] && (twice.empty() || twice.back() != values[k]))
      twice.push_back(values[k]);
  }
  return twice;
}

}  // namespace

DuplicateFilter::DuplicateFilter(const Database& database) {
  // Records whose own id is their PMID cannot share it.
  const auto has = [&](std::string_view condition) {
    return database.number(fmt::format("SELECT 1 FROM records WHERE {} LIMIT 1", condition)) != 0;
  };
  const std::string loose_pmid =
      fmt::format("(pmid <> 0 AND scheme <> {})", static_cast<int>(IdScheme::kPmid));
  if (!has(loose_pmid + " OR doi_hash <> 0 OR title_hash <> 0")) return;
  if (has(loose_pmid)) pmids_ = repeated(database, "pmid");
  dois_ = repeated(database, "doi_hash");
  titles_ = repeated(database, "title_hash");
}

bool DuplicateFilter::may_have_duplicate(const Identity& record) const {
  const auto among = [](const std::vector<std::uint32_t>& values, std::uint64_t value) {
    return value != 0 && std::ranges::binary_search(values, static_cast<std::uint32_t>(value));
  };
  return among(pmids_, record.pmid) || among(dois_, record.doi) || among(titles_, record.title);
}

}  // namespace forelink
