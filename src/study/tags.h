#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "forelink/context.h"
#include "forelink/dates.h"
#include "study/spellings.h"
#include "terms/tagging/dictionary.h"

namespace forelink {

// The terms in the records' titles and abstracts. A study keeps those that its whole dictionary gives. Where
// that was learned from the papers, an earlier cut-off has a smaller one, and its tags are found afresh.

/// Whether the study's settings ask for tags, and some record has a title or an abstract.
bool has_tags(const Store& store);

/// The study's vocabulary. Without one, the terms of the records up to `until`, and if few of those have any,
/// phrases mined from their texts as well. The user's terms and stop list apply either way.
Dictionary dictionary_as_of(const Store& store, StoredVocabulary& vocabulary, Month until);

/// Whether so many new records are a small addition to a large study, for which work on all of it can wait.
constexpr bool are_few(std::uint64_t added, std::uint64_t present) {
  return present >= 10'000 && 100 * added <= present;
}

enum class Retagging : std::uint8_t {
  kNow,
  /// If a few new papers may have changed a large study's learned dictionary, tagging is postponed. The next
  /// query does it, once for any number of such additions.
  kMayWait,
};

/// Tags the records that are new, or all if the dictionary has changed, in one transaction.
void update_tags(const Context& context, const Store& store, StoredVocabulary& vocabulary,
                 Retagging retagging = Retagging::kNow);

/// Takes a record's id and its packed `Tag`s, whose terms are spelling ids.
using TagVisitor = std::function<void(std::int64_t record, std::span<const std::uint32_t> tags)>;

/// Visits, by ascending id, at least the records up to `until` that have tags under the dictionary of
/// `learned_by`. A spelling that the study has not stored is appended to `spellings`.
void read_tags(const Context& context, const Store& store, Month until, Month learned_by,
               std::vector<StoredSpelling>& spellings, const TagVisitor& visit);

}  // namespace forelink
