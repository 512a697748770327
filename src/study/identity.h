#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace forelink {

/// Who issued a record's own id. Two ids from one issuer that differ name different papers. The values
/// are stored.
enum class IdScheme : std::uint8_t {
  kNone = 0,
  kPmid = 1,
  kDoi = 2,
  kScopus = 3,
  kWebOfScience = 4,
  kOpenAlex = 5,
  kOther = 6
};

IdScheme scheme_of(std::string_view id);

/// A hash of the title's words and the year; zero for a title too short or too common to tell papers apart.
std::uint64_t title_hash(std::string_view title, int year);

/// What tells whether two records describe one paper. Zero stands for unknown.
struct Identity {
  /// A hash of the record's own key, which fixes the order in which doubtful matches are tried.
  std::uint64_t key = 0;
  std::uint64_t pmid = 0;
  std::uint64_t doi = 0;
  std::uint64_t title = 0;
  IdScheme scheme = IdScheme::kNone;
};

/// For each record, the one that stands for its paper. Records match by PMID, by DOI, and then by title and
/// year, but never against a PMID or DOI that differs, nor by title against any id that does. The groups
/// do not depend on the records' order.
std::vector<std::uint32_t> group_records(std::span<const Identity> records);

}  // namespace forelink
