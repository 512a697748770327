#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "forelink/report.h"
#include "options/wording.h"
#include "read/decoder.h"
#include "report/html.h"

namespace forelink {
namespace {

/// These go with each `Change`, in its order.
constexpr std::array<std::string_view, kChangeNames.size()> kChangeHeadings{
    "Came true", "Already known", "Linked later", "New", "Rose", "Dropped", "Unchanged on your shortlist"};

std::string heading_of(Change change) {
  return std::string(kChangeHeadings[static_cast<std::size_t>(change)]);
}

/// "Rank 3, from 17; on your shortlist."
std::string describe_ranks(const ChangedPair& row) {
  std::vector<std::string> parts;
  if (row.now.rank) {
    parts.push_back(fmt::format("Rank {}{}", grouped(*row.now.rank),
                                row.earlier_rank ? ", from " + grouped(*row.earlier_rank) : ""));
  } else if (row.earlier_rank) {
    parts.push_back("It had rank " + grouped(*row.earlier_rank));
  }
  if (row.is_shortlisted) parts.emplace_back(parts.empty() ? "On your shortlist" : "on your shortlist");
  return join(parts, "; ") + ".";
}

std::string words_for(const ChangedPair& row, std::size_t paper) {
  const CitedPaper& cited = row.papers[paper];
  if (!cited.title.empty()) return cited.title;
  return cited.url.empty() ? row.paper_ids[paper] : "";
}

std::string digest_entry(const ModelInfo& model, const ChangedPair& row, std::size_t most_papers) {
  const Hypothesis& pair = row.now;
  std::string html = fmt::format(
      "<li><b>{}</b>. {} {}", html_link(pubmed_search(pair.term_a, pair.term_b), describe_claim(model, pair)),
      escaped(describe_ranks(row)), escaped(row.reason));
  for (std::size_t k = 0; k < std::min(most_papers, row.papers.size()); ++k) {
    html += fmt::format("<br><small>{} {}</small>", escaped(words_for(row, k)),
                        html_link(row.papers[k].url, "(" + describe_paper(row.papers[k]) + ")"));
  }
  return html + "</li>\n";
}

std::string xml_element(std::string_view name, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", name, escaped(text));
}

/// The time of the update, or else the beginning of the cut-off's month, as RFC 3339 writes it.
std::string feed_time(const Changes& changes) {
  const Month until = changes.forecast.model.until;
  if (!changes.updated_at)
    return fmt::format("{:04}-{:02}-01T00:00:00Z", year_of(until), (until % kMonthsPerYear) + 1);
  return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(*changes.updated_at)));
}

/// Returns a UUID of version 8, which is made from the study's random identity and the text.
std::string feed_id(const Changes& changes, std::string_view text) {
  const std::uint64_t first = hash_text(text, changes.study_id);
  const std::string digits = fmt::format("{:016x}{:016x}", first, hash_text(text, first + changes.study_id));
  const auto part = [&](std::size_t from, std::size_t count) { return digits.substr(from, count); };
  return xml_element("id", fmt::format("urn:uuid:{}-{}-8{}-8{}-{}", part(0, 8), part(8, 4), part(13, 3),
                                       part(17, 3), part(20, 12)));
}

}  // namespace

std::vector<std::string> describe_changes(const Changes& changes) {
  const auto count = [&](Change change) {
    return grouped(static_cast<std::size_t>(std::ranges::count(changes.rows, change, &ChangedPair::change)));
  };
  const ModelInfo& now = changes.forecast.model;
  std::string outside;
  for (const auto& [change, words] : {std::pair(Change::kAlreadyKnown, "Already known before its window"),
                                      {Change::kLater, "Linked only after its window"}}) {
    if (count(change) != "0") outside += fmt::format(" {}: {}.", words, count(change));
  }
  return {(changes.forecast.field ? describe_field(*changes.forecast.field) + " " : "") +
              fmt::format("Since the forecast{} {}, which saw the papers up to {}, the study has gained {} "
                          "and reaches {}.",
                          now.relation.empty() ? "" : " of '" + now.relation + "'",
                          changes.updated_at ? "before the last update" : "from that date",
                          format_cutoff(changes.earlier.until), counted(changes.new_papers, "paper"),
                          format_cutoff(now.until)),
          fmt::format("Of its top {}, {} came true.{} New on the list: {}. Rose: {}. Dropped: {}.",
                      grouped(changes.earlier_rows), grouped(changes.came_true), outside, count(Change::kNew),
                      count(Change::kRose), count(Change::kDropped))};
}

std::string html_digest(const Changes& changes, std::string_view study) {
  Page page("What changed in " + as_utf8(study));
  page.paragraph(describe_heading(changes.forecast, as_words));
  page.paragraph(join(describe_changes(changes), " "));
  for (auto row = changes.rows.begin(); row != changes.rows.end();) {
    const Change change = row->change;
    std::string list;
    for (; row != changes.rows.end() && row->change == change; ++row)
      list += digest_entry(changes.forecast.model, *row, change == Change::kDropped ? 0 : 1);
    page.heading(heading_of(change));
    page.markup("<ul>" + list + "</ul>");
  }
  page.paragraph(fmt::format(
      "A lead comes true when a paper from the forecast's window {}. That does not say that a drug works.",
      changes.forecast.model.relation.empty() ? "has both terms" : "states it"));
  return page.html();
}

std::string atom_feed(const Changes& changes, std::string_view study) {
  const std::string updated = xml_element("updated", feed_time(changes));
  std::string feed = fmt::format(
      "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">\n"
      "{}{}{}<author><name>Forelink</name></author>{}\n",
      xml_element("title", "What changed in " + as_utf8(study)),
      feed_id(changes, std::to_string(changes.query_id)), updated,
      xml_element("subtitle",
                  describe_heading(changes.forecast, as_words) + " " + join(describe_changes(changes), " ")));
  for (const ChangedPair& row : changes.rows) {
    const Hypothesis& pair = row.now;
    const std::string title =
        fmt::format("{}: {}", heading_of(row.change), describe_claim(changes.forecast.model, pair));
    std::string text = describe_ranks(row) + " " + row.reason;
    for (std::size_t k = 0; k < row.papers.size(); ++k)
      text += fmt::format(" {} ({}).", words_for(row, k), describe_paper(row.papers[k]));
    const bool has_paper = row.change <= Change::kLater && !row.papers[0].url.empty();
    feed += fmt::format("<entry>{}{}{}<category term=\"{}\"/><link href=\"{}\"/>{}</entry>\n",
                        xml_element("title", title),
                        feed_id(changes, fmt::format("{} {} {}", updated, changes.earlier.until, title)),
                        updated, kChangeNames[static_cast<std::size_t>(row.change)],
                        escaped(has_paper ? row.papers[0].url : pubmed_search(pair.term_a, pair.term_b)),
                        xml_element("content", text));
  }
  return feed + "</feed>\n";
}

std::vector<std::string> describe_update(const Update& update) {
  std::vector<std::string> lines;
  std::size_t fetched = 0;
  std::size_t revised = 0;
  for (const FetchedQuery& each : update.fetched) {
    fetched += each.fetched;
    revised += each.revised;
  }
  if (!update.fetched.empty()) {
    lines.push_back(
        fmt::format("Fetched {} from PubMed{}.", counted(fetched, "paper"),
                    revised > 0 ? fmt::format(", and {} that it may have revised", grouped(revised)) : ""));
  }
  const IngestSummary& read = update.ingest;
  if (read.files > 0) {
    lines.push_back(fmt::format("Read {}: {} new, {} updated and {} deleted.",
                                counted(read.records, "record"), grouped(read.added), grouped(read.updated),
                                grouped(read.deleted)));
  }
  if (read.broken > 0) lines.push_back(fmt::format("Skipped {}.", counted(read.broken, "broken record")));
  if (read.keywords_dropped > 0)
    lines.push_back(
        fmt::format("Dropped {} that the vocabulary lacks.", counted(read.keywords_dropped, "keyword")));
  if (read.files_skipped > 0)
    lines.push_back(fmt::format("Skipped {} without papers.", counted(read.files_skipped, "file")));
  for (const auto& [reason, count] : read.left_out)
    lines.push_back(fmt::format("Left out {} ({}).", counted(count, "record"), reason));
  std::ranges::transform(update.models, std::back_inserter(lines), describe_model);
  if (update.models.empty())
    lines.emplace_back("Nothing is new up to the cut-off, so the forecasts stay as they were.");
  return lines;
}

}  // namespace forelink
