#include "forecast/history.h"

#include <fmt/format.h>

#include <cmath>

#include "base/message.h"
#include "base/text.h"
#include "graph/volume.h"
#include "options/model_settings.h"

namespace forelink {

Timeline require_links(const Store& store, const Corpus& corpus, std::optional<Month> until) {
  if (const auto timeline = timeline_of(corpus)) return *timeline;
  const std::string when = until ? " up to " + format_cutoff(*until) : "";
  if (corpus.months.empty() && until) {
    throw ShortHistory(message("{} has no papers{}. Use a later <until>.", store.name(), when));
  }
  if (corpus.months.empty())
    throw Error(message("{} has no papers in use. Add some[ with forelink ingest|].", store.name()));
  Message remedy = message(
      "A link is two terms in one paper; ['forelink papers FILE' shows the terms that are read, and "
      "|]<terms-column> and <term-separator> change [them|which terms are read].");
  if (store.settings().terms_from == TermsFrom::kText && !corpus.is_tagged)
    remedy = message("They have no titles or abstracts; <terms-from both> also takes their own terms.");
  if (corpus.papers_over_max_terms > 0) {
    remedy = message("{} of them have over {} terms; ingest with a higher <max-terms> to use those.",
                     grouped(corpus.papers_over_max_terms), store.settings().max_terms);
  }
  throw Error(message("{} has no links in its {}{}. {}", store.name(), counted(corpus.months.size(), "paper"),
                      when, remedy));
}

void require_min_papers(const Graph& graph, std::size_t min_papers) {
  if (min_papers == 0) throw UsageError(message("<min-papers> must be 1 or more."));
  if (graph.size() > 0) return;
  throw ShortHistory(message("no two terms share {} up to {}. Use a lower <min-papers>.",
                             counted(min_papers, "paper"), format_cutoff(graph.cutoff())));
}

void require_measurable(const Store& store, const Corpus& corpus, std::optional<Span> span,
                        std::string_view name) {
  if (!span || span->unit() > 1 || has_months(corpus)) return;
  throw Error(message(
      "most papers of {0} have a year but no month, so a {1} of {2} cannot be measured. Give <{1}> in years.",
      store.name(), name, describe_span(*span)));
}

void require_measurable(const Store& store, const Corpus& corpus, const TrainOptions& options) {
  for (const auto& [name, span] : spans_in(options)) require_measurable(store, corpus, span, name);
}

Span choose_horizon(const Store& store, const Corpus& corpus, std::optional<Span> asked, Month until) {
  if (!asked) return default_horizon(corpus, until);
  if (asked->months <= 0) throw UsageError("the horizon must be a month or more.");
  require_measurable(store, corpus, asked, "horizon");
  return *asked;
}

void require_history(const Store& store, Timeline timeline, Span horizon) {
  const bool by_month = horizon.unit() == 1;
  if (by_month ? timeline.first != timeline.last : year_of(timeline.first) != year_of(timeline.last)) return;
  throw ShortHistory(
      fmt::format("all the links of {} date from one {}, {}, so there is no history to learn from. Add "
                  "papers from other {}s.",
                  store.name(), by_month ? "month" : "year",
                  by_month ? format_cutoff(timeline.last) : std::to_string(year_of(timeline.last)),
                  by_month ? "month" : "year"));
}

void warn_if_incomplete(const Context& context, const Corpus& corpus, Month end, Span horizon) {
  const int unit = horizon.unit();
  const auto papers_in_unit_to = [&](Month month) {
    return papers_until(corpus.months, month) - papers_until(corpus.months, month - unit);
  };
  const std::size_t last = papers_in_unit_to(end);
  const std::size_t before = papers_in_unit_to(end - unit);
  if (2 * last >= before && last > 0) return;
  context.warn(
      message("{} has {}, against {} in {}. If it is incomplete, an earlier <until> gives truer figures.",
              describe_window(end - unit, {unit}), counted(last, "paper"), grouped(before),
              describe_window(end - (2 * unit), {unit})));
}

std::optional<std::string> describe_uncertain_volume(const Graph& graph, Span horizon) {
  constexpr double kWideRatio = 1.3;
  const Volume volume(graph, horizon);
  const auto [fewest, most] = volume.range();
  if (most < kWideRatio * fewest) return std::nullopt;
  return fmt::format(
      "The field's output is uncertain. Without growth, or at that of any recent year, it would add {} to "
      "{}, "
      "and the odds would be {:.2f} to {:.2f} times those given.",
      grouped(static_cast<std::size_t>(std::llround(fewest))),
      counted(static_cast<std::size_t>(std::llround(most)), "paper"), fewest / volume.expected(),
      most / volume.expected());
}

void warn_of_stray_dates(const Context& context, const Graph& graph, Span horizon) {
  // A single such unit looks incomplete, and has its own warning.
  const Span strays{Volume(graph, horizon).stray_units() * horizon.unit()};
  if (strays.months <= horizon.unit()) return;
  const Month end = graph.cutoff() - strays.months;
  context.warn(
      message("next to no papers date from after {0}, so every term looks idle and the probabilities will be "
              "off. Train with <until {0}>.",
              format_cutoff(end)));
}

std::optional<TermId> dominant_topic(const Graph& graph) {
  const auto papers_of = [&](TermId term) { return graph.term_papers().row(term).size(); };
  std::optional<TermId> topic;
  for (TermId term = 0; term < graph.size(); ++term) {
    const bool dominates =
        2 * papers_of(term) > (graph.corpus().is_view() ? graph.papers_at_large() : graph.months().size()) &&
        !is_check_tag(graph.term(term).name);
    if (dominates && (!topic || papers_of(term) > papers_of(*topic))) topic = term;
  }
  return topic;
}

Message describe_topic(const Graph& graph, TermId topic) {
  const auto share = [](std::size_t part, std::size_t all) {
    return percent(static_cast<double>(part) / static_cast<double>(all));
  };
  return message(
      "'{}' is in most of these papers ({}), and already linked to {} of the other terms. A download on one "
      "topic cannot yield leads for that topic. Add papers on its neighboring subjects that do not mention "
      "it[: run 'forelink fetch QUERY <expand> <out FOLDER>', and ingest that folder|].",
      graph.term(topic).name, share(graph.term_papers().row(topic).size(), graph.months().size()),
      share(graph.degree(topic), graph.size() - 1));
}

}  // namespace forelink
