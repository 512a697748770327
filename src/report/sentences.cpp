#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "forelink/report.h"
#include "options/model_settings.h"
#include "report/relation_sentences.h"

namespace forelink {
namespace {

using Count = std::pair<std::size_t, std::string>;

/// "12 new, 3 updated", without the counts that are zero.
std::string list_counts(const std::vector<Count>& counts) {
  std::vector<std::string> parts;
  for (const auto& [count, label] : counts) {
    if (count > 0) parts.push_back(grouped(count) + " " + label);
  }
  return join(parts, ", ");
}

std::string describe_years(const StudyInfo& study) {
  if (study.papers_by_year.empty()) return "";
  const int first = study.papers_by_year.begin()->first;
  const int last = study.papers_by_year.rbegin()->first;
  return fmt::format(" from {}{}{}", first, first == last ? "" : fmt::format(" to {}", last),
                     study.years_estimated ? " (the years are estimates)" : "");
}

/// Draws the papers by year in up to ten bars. The first bar also holds the oldest 1% of the papers.
void add_histogram(const StudyInfo& study, std::vector<std::string>& lines) {
  constexpr int kMostBars = 10;
  constexpr std::size_t kLongestBar = 40;
  const auto& years = study.papers_by_year;
  if (years.size() < 2) return;
  const int last = years.rbegin()->first;
  auto start = years.begin();
  for (std::size_t tail = start->second; 100 * tail < study.papers; tail += start->second) ++start;
  const int step = ((last - start->first) / kMostBars) + 1;
  const int oldest = (last - start->first) / step;
  std::vector<std::size_t> bars(static_cast<std::size_t>(oldest) + 1);
  for (const auto& [year, papers] : years)
    bars[static_cast<std::size_t>(std::min((last - year) / step, oldest))] += papers;
  const std::size_t most = std::ranges::max(bars);
  for (int bar = oldest; bar >= 0; --bar) {
    const int to = last - (bar * step);
    const int from = bar == oldest ? years.begin()->first : to - step + 1;
    const std::size_t papers = bars[static_cast<std::size_t>(bar)];
    lines.push_back(fmt::format("  {:>9} {:#<{}} {}",
                                from == to ? std::to_string(to) : fmt::format("{}-{}", from, to), "",
                                ((papers * kLongestBar) + most - 1) / most, grouped(papers)));
  }
}

}  // namespace

std::vector<std::string> describe_ingest(const IngestSummary& summary, const StudyInfo& study,
                                         Wording wording) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view opening, const std::vector<Count>& counts) {
    if (const auto list = list_counts(counts); !list.empty())
      lines.push_back(fmt::format("{}: {}.", opening, list));
  };
  add(fmt::format("Read {} from {}", counted(summary.records, "record"), counted(summary.files, "file")),
      {{summary.added, "new"},
       {summary.updated, "updated"},
       {summary.unchanged, "unchanged"},
       {summary.deleted, "deleted"}});
  if (summary.statements > 0)
    lines.push_back(fmt::format("They hold {}.", counted(summary.statements, "statement")));
  if (summary.vocabulary_entries > 0)
    lines.push_back(fmt::format("Read a vocabulary of {}.", counted(summary.vocabulary_entries, "term")));
  add("Skipped",
      {{summary.broken, summary.broken == 1 ? "broken record" : "broken records"},
       {summary.files_skipped, summary.files_skipped == 1 ? "file without papers" : "files without papers"},
       {summary.placeholders,
        summary.placeholders == 1 ? "placeholder for a term" : "placeholders for terms"}});
  std::vector<Count> reasons;
  for (const auto& [reason, count] : summary.left_out) reasons.emplace_back(count, "(" + reason + ")");
  add("Left out", reasons);
  if (summary.keywords_dropped > 0)
    lines.push_back(
        fmt::format("Dropped {} that the vocabulary lacks.", counted(summary.keywords_dropped, "keyword")));
  const std::string terms = counted(study.terms, "term");
  lines.push_back(fmt::format(
      "The study has {}{}, {}.", counted(study.papers, "paper"), describe_years(study),
      study.needs_topic ? "and " + terms
                        : fmt::format("{}{} and {}", study.is_provisional ? "and at the last count " : "",
                                      terms, counted(study.links, "link"))));
  add_histogram(study, lines);
  std::vector<Count> relations;
  for (const auto& [relation, count] : study.relations) relations.emplace_back(count, printable(relation));
  std::ranges::stable_sort(relations, std::greater(), &Count::first);
  add(message("Its statements, for <relation>").text(wording), relations);
  if (study.is_tagged && !study.is_provisional && !study.needs_topic) {
    lines.push_back(
        fmt::format("Tagged titles and abstracts with {}, and passed over {} in an everyday sense.",
                    study.vocabulary_entries > 0 ? "the vocabulary" : "terms learned from the papers",
                    counted(study.everyday_mentions, "word")));
  }
  if (study.is_provisional) {
    lines.push_back(message("So few papers were added that its terms and links were not counted again.[ "
                            "'forelink info' counts them.|]")
                        .text(wording));
  }
  std::vector<Count> joined;
  for (const auto& [reason, count] : study.records_merged_by) joined.emplace_back(count, "by " + reason);
  add(fmt::format("Merged {} into the same paper from another source",
                  counted(study.records_merged, "record")),
      joined);
  for (const JoinedRecords& each : summary.joins.value_or(std::vector<JoinedRecords>())) {
    lines.push_back(printable(fmt::format(R"(  {} ("{}") has the same {} as {} ("{}").)", each.record,
                                          each.title, each.joined_by, each.same_as, each.same_as_title)));
  }
  add("Papers kept that make no links",
      {{study.papers_without_terms, "without terms"},
       {study.papers_over_max_terms,
        message("with over {} terms (<max-terms>)", study.max_terms).text(wording)}});
  return lines;
}

std::optional<std::string> describe_incomplete_year(const StudyInfo& study, Wording wording) {
  auto years = study.papers_by_year;
  const Month until = study.default_until.value_or(study.last_month);
  years.erase(years.upper_bound(year_of(until)), years.end());
  if (years.size() < 2) return std::nullopt;
  const auto [last, papers] = *years.rbegin();
  const auto before = years.find(last - 1);
  std::string cause;
  if (before != years.end() && 2 * papers < before->second) {
    cause = fmt::format("it has {}, against {} in {}", counted(papers, "paper"), grouped(before->second),
                        last - 1);
  } else if (last >= current_year()) {
    cause = "it is not over";
  } else if (!ends_year(std::min(until, study.last_month)) && papers >= 100) {
    cause = "its papers end in " + format_cutoff(std::min(until, study.last_month));
  } else {
    return std::nullopt;
  }
  return message(
             "the last year, {}, looks incomplete: {}. To learn from whole years only, train with <until "
             "{}>.",
             last, cause, std::min(last, current_year()) - 1)
      .text(wording);
}

std::string describe_baseline(const ModelInfo& model) {
  if (model.baseline.empty()) return "";
  return fmt::format(
      " The pairs are ranked by the baseline {}, since the trained model has not beaten it in this study's "
      "backtest.",
      model.baseline);
}

std::string describe_model(const ModelInfo& model) {
  // A vast study stores only the settings.
  if (model.terms == 0) {
    return fmt::format(
        "Each topic will be forecast for {} from the {} up to {}, by a model that its first query trains.",
        describe_window(model.until, model.horizon), counted(model.papers, "paper"),
        format_cutoff(model.until));
  }
  if (!model.relation.empty()) return describe_relation_model(model);
  std::string text = fmt::format("Trained {} on {}; up to {} it sees {} and {}.", model.name,
                                 counted(model.examples, "past new link"), format_cutoff(model.until),
                                 counted(model.terms, "linked term"), counted(model.links, "link"));
  if (model.max_links > 0)
    text += fmt::format(" Its walks follow each term's {} strongest.", grouped(model.max_links));
  if (model.expected_papers > 0) {
    text += fmt::format(" Its probabilities assume {} with two terms or more in {}.",
                        counted(model.expected_papers, "paper"), describe_window(model.until, model.horizon));
  }
  return text + describe_settings(model) + describe_baseline(model);
}

}  // namespace forelink
