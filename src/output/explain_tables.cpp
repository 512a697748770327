#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/report.h"
#include "output/tables.h"

namespace forelink {
namespace {

std::string history_of(const TermSummary& term, int last) {
  constexpr int kYears = 10;
  if (term.papers == 0) return term.name + ": new, and placed without any papers";
  const int first = term.papers_by_year.begin()->first;
  const int from = std::max(first, last - kYears + 1);
  std::vector<std::string> counts;
  for (int year = from; year <= last; ++year)
    counts.push_back(grouped(term.papers_by_year.contains(year) ? term.papers_by_year.at(year) : 0));
  return fmt::format("{}: {} since {}, and {}. Each year from {}: {}", term.name,
                     counted(term.papers, "paper"), first, counted(term.links, "link"), from,
                     join(counts, " "));
}

void write_line(std::ostream& out, std::size_t indent, std::string_view text) {
  out << std::string(indent, ' ') << printable(text) << '\n';
}

void write_stated(std::ostream& out, std::size_t indent, const Stated& stated) {
  out << std::string(indent, ' ') << (stated.is_contrary ? "Contrary: " : "")
      << printable(describe_stated(stated)) << ", in " << counted(stated.statements, "source")
      << (stated.sources.empty() ? "\n" : ":\n");
  for (const StatementSource& source : stated.sources) {
    write_line(out, indent + 2, trim(describe_source(source) + "  " + source.url));
    if (!source.title.empty()) write_line(out, indent + 4, "Title: " + source.title);
    if (!source.sentence.empty() && source.sentence != source.title)
      write_line(out, indent + 4, '"' + source.sentence + '"');
  }
}

void write_quote(std::ostream& out, std::size_t indent, const CitedPaper& paper) {
  if (!paper.sentence.empty() || !paper.title.empty())
    write_line(out, indent, paper.sentence.empty() ? "Title: " + paper.title : '"' + paper.sentence + '"');
}

void write_brief(std::ostream& out, const Brief& brief) {
  write_line(out, 0, brief.hypothesis);
  write_line(out, 0, brief.novelty);
  const auto show = [&](const std::string& heading, const std::vector<Exhibit>& exhibits) {
    if (!heading.empty()) write_line(out, 0, heading);
    for (const auto& [claim, paper, is_quoted] : exhibits) {
      write_line(out, 2, fmt::format("{} ({})", claim, describe_origin(paper)));
      if (is_quoted) write_quote(out, 4, paper);
    }
  };
  show(brief.evidence.empty() ? "" : "Best evidence:", brief.evidence);
  show(brief.objection, brief.against);
}

void write_paths(std::ostream& out, const Explanation& explanation) {
  out << (explanation.all_bridges == 0 ? "\nNo similar term has this relation with either of the two.\n"
                                       : fmt::format("\nThe strongest {} of {}:\n", explanation.paths.size(),
                                                     counted(explanation.all_bridges, "path")));
  for (const TypedPath& path : explanation.paths) {
    out << '\n' << printable(describe_path(path, explanation.hypothesis)) << ".\n";
    for (const Stated& step : path.steps) write_stated(out, 2, step);
    for (const Stated& step : path.shared_steps) {
      out << "  " << printable(describe_stated(step))
          << (step.sources.empty() ? "" : printable(" (" + describe_source(step.sources[0]) + ")")) << '\n';
    }
  }
}

/// One for each source of each statement.
Json source_rows(const Json& fields) {
  Json rows = Json::array();
  const auto add = [&](const Json& kind, const Json& through, const Json& statements) {
    for (const Json& stated : statements) {
      for (const Json& source : stated["sources"]) {
        Json& row = rows.emplace_back(fields);
        row.update({{"path", kind},
                    {"through", through},
                    {"subject", stated["subject"]},
                    {"stated", stated["relation"]},
                    {"object", stated["object"]},
                    {"contrary", stated["contrary"]}});
        row.update(source);
      }
    }
  };
  add("", "", fields["statements"]);
  for (const Json& path : fields["paths"]) {
    for (const char* steps : {"steps", "shared_steps"}) add(path["kind"], path["through"], path[steps]);
  }
  return rows;
}

void write_prose(std::ostream& out, const Explanation& explanation) {
  const auto line = [&](std::size_t indent, std::string_view text) { write_line(out, indent, text); };
  const auto cite = [&](std::size_t indent, const std::string& label, const Evidence& evidence) {
    if (evidence.papers == 0) return;
    line(indent, fmt::format("{}: {}", label, describe_evidence(evidence)));
    if (!evidence.effects.empty()) line(indent + 2, describe_votes(evidence));
    for (const CitedPaper& paper : evidence.cited) {
      line(indent + 2, trim(describe_paper(paper) + "  " + paper.url));
      write_quote(out, indent + 4, paper);
    }
  };
  const Hypothesis& row = explanation.hypothesis;
  const bool is_typed = !explanation.model.relation.empty();
  line(0, describe_claim(explanation.model, row));
  out << '\n';
  write_brief(out, brief_of(explanation));
  out << '\n';
  for (const auto& sentence : describe_pair(explanation)) line(0, sentence);
  if (row.pubmed_papers)
    line(0, fmt::format("PubMed has {} with both by then.", counted(*row.pubmed_papers, "paper")));
  line(0, "Search PubMed: " + pubmed_search(row.term_a, row.term_b));
  if (!explanation.statements.empty()) out << "\nStated of these two terms:\n";
  for (const Stated& each : explanation.statements) write_stated(out, 2, each);
  if (explanation.together.papers > 0) {
    out << '\n';
    cite(0, "Together", explanation.together);
  }
  if (!explanation.near_misses.empty()) out << "\nNear misses:\n";
  for (const NearMiss& miss : explanation.near_misses) cite(2, describe_near_miss(miss), miss.evidence);

  if (!explanation.drivers.empty())
    out << "\nWhat drove the score, against "
        << (is_typed ? "the same pair without that evidence" : "an ordinary unlinked pair") << ":\n";
  for (const Driver& driver : explanation.drivers) line(2, describe_driver(driver));
  out << "\nHistories:\n";
  for (const TermSummary* term : {&explanation.a, &explanation.b}) {
    line(2, history_of(*term, year_of(explanation.model.until)));
    if (term->spellings.size() > 1) line(4, "Spelled: " + join(term->spellings, "; "));
  }
  if (is_typed) return write_paths(out, explanation);
  const bool has_new_term = explanation.a.papers == 0 || explanation.b.papers == 0;
  if (has_new_term && explanation.all_bridges == 0) {
    if (explanation.placements.size() == 1) out << "\nNone of its similar terms is linked to the partner.\n";
    return;
  }
  out << (explanation.all_bridges == 0
              ? "\nNo term is linked to both.\n"
              : fmt::format("\nThe {} {} of {}{}:\n", has_new_term ? "nearest" : "best",
                            explanation.bridges.size(),
                            counted(explanation.all_bridges, has_new_term ? "similar term" : "bridge"),
                            has_new_term ? " with a link to the partner" : ""));
  for (const Bridge& bridge : explanation.bridges) {
    out << '\n';
    line(0, fmt::format("{} ({})", bridge.term.name, counted(bridge.term.papers, "paper")));
    if (const auto inference = describe_inference(bridge, row); !inference.empty()) line(2, inference);
    cite(2, "with " + row.term_a, bridge.with_a);
    cite(2, "with " + row.term_b, bridge.with_b);
  }
}

/// One for each cited paper.
Json paper_rows(const Json& fields) {
  Json rows = Json::array();
  const auto add = [&](const Json& bridge, const Json& side, const Json& evidence,
                       const Json& near_miss = "") {
    for (const Json& paper : evidence.is_null() ? Json::array() : evidence["cited"]) {
      Json& row = rows.emplace_back(fields);
      row.update({{"bridge", bridge},
                  {"side", side},
                  {"papers", evidence["papers"]},
                  {"independent", evidence["independent"]},
                  {"near_miss", near_miss},
                  {"model", fields["model"]["model"]}});
      row.update(paper);
    }
  };
  add("", "", fields["together"]);
  for (const Json& bridge : fields["bridges"]) {
    add(bridge["term"], fields["term_a"], bridge["with_a"]);
    add(bridge["term"], fields["term_b"], bridge["with_b"]);
  }
  for (const Json& miss : fields["near_misses"]) add("", "", miss, miss["kind"]);
  return rows;
}

}  // namespace

void write_findings(std::ostream& out, Format format, const std::vector<PaperFinding>& findings) {
  const Rows rows = rows_of(findings, finding_fields);
  if (format != Format::kTable) return write_all(out, format, rows);
  write_rows(out, format, split("id term_a term_b effect confidence actor note sentence", ' '), rows.json);
}

void write_explanation(std::ostream& out, Format format, const Explanation& explanation) {
  if (format == Format::kTable) return write_prose(out, explanation);
  if (format == Format::kGraphml) {
    out << graphml(explanation);
    return;
  }
  const Json fields = explanation_fields(explanation);
  if (format == Format::kJson) return write_fields(out, format, fields);
  const bool is_typed = !explanation.model.relation.empty();
  const auto* columns =
      is_typed ? "term_a relation term_b probability path through subject stated object "
                 "contrary year source url title sentence"
               : "term_a term_b probability rank bridge side papers year pmid doi url therapy "
                 "harm title sentence independent study_type effect near_miss through model confidence actor";
  write_rows(out, format, split(columns, ' '), is_typed ? source_rows(fields) : paper_rows(fields));
}

}  // namespace forelink
