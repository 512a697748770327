#pragma once

#include <optional>

#include "forelink/context.h"
#include "forelink/forecast.h"
#include "graph/graph.h"
#include "graph/timeline.h"
#include "study/store.h"

namespace forelink {

// Whether a study's papers can bear a forecast, and what the user should know about them.

/// Throws, with the cause, if no paper of the corpus links two terms. `until` is what it was loaded with.
Timeline require_links(const Store& store, const Corpus& corpus, std::optional<Month> until);

/// Throws if no two terms share so many papers.
void require_min_papers(const Graph& graph, std::size_t min_papers);

/// Throws if the span, which the flag of that name gave, is in months and the papers have only years.
void require_measurable(const Store& store, const Corpus& corpus, std::optional<Span> span,
                        std::string_view name);

/// The same for each of the models' settings that is a span.
void require_measurable(const Store& store, const Corpus& corpus, const TrainOptions& options);

/// The horizon asked for, which must be measurable, or else the default for the papers up to `until`.
Span choose_horizon(const Store& store, const Corpus& corpus, std::optional<Span> asked,
                    Month until = kEndOfTime);

/// Throws `ShortHistory` if all the links date from one unit of time.
void require_history(const Store& store, Timeline timeline, Span horizon);

/// Warns if the last unit up to `end` has under half the papers of the one before.
void warn_if_incomplete(const Context& context, const Corpus& corpus, Month end, Span horizon);

/// Returns the term that is in most of the papers, if there is one. Check tags do not count.
std::optional<TermId> dominant_topic(const Graph& graph);
/// Says why the papers cannot yield leads for that term, and what to do.
Message describe_topic(const Graph& graph, TermId topic);

/// Gives the range of the papers to come, and its effect on the odds, if that range is wide.
std::optional<std::string> describe_uncertain_volume(const Graph& graph, Span horizon);

void warn_of_stray_dates(const Context& context, const Graph& graph, Span horizon);

}  // namespace forelink
