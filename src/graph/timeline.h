#pragma once

#include <optional>

#include "terms/corpus.h"

namespace forelink {

/// The first and last months of the papers that can make a link.
struct Timeline {
  Month first = 0;
  Month last = 0;
};

/// Returns nothing if no paper has two terms.
std::optional<Timeline> timeline_of(const Corpus& corpus);

/// Whether most papers are dated to the month, so that months can be the unit of time.
bool has_months(const Corpus& corpus);

/// Returns a fifth of the time that the latest nine tenths of the linking papers up to `until` cover, from
/// one to five years. It is in months if they cover under three years and have months. The corpus must have a
/// timeline.
Span default_horizon(const Corpus& corpus, Month until = kEndOfTime);

/// The same from the month by which a tenth of those papers had appeared, and that of the last.
Span default_horizon(Timeline latest, bool has_months);

/// Counts the papers after one month and up to another that have two terms or more.
std::size_t linking_papers(const Corpus& corpus, Month after, Month until);

}  // namespace forelink
