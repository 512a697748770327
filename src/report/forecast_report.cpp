#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/report.h"
#include "options/wording.h"
#include "report/chart.h"
#include "report/html.h"

namespace forelink {
namespace {

constexpr std::size_t kMostExplained = 50;

std::string marked(const CitedPaper& paper) {
  const std::string_view sentence = paper.sentence;
  std::string html;
  std::size_t at = 0;
  for (const auto& [begin, end] : paper.marks) {
    html += fmt::format("{}<mark>{}</mark>", escaped(sentence.substr(at, begin - at)),
                        escaped(sentence.substr(begin, end - begin)));
    at = end;
  }
  return html + escaped(sentence.substr(at));
}

std::string cited_papers(const std::string& label, const Evidence& evidence) {
  if (evidence.papers == 0) return "";
  std::string html = fmt::format("<p>{}: {}. <b>{}</b></p><ul>", escaped(label),
                                 escaped(describe_evidence(evidence)), escaped(describe_votes(evidence)));
  for (const CitedPaper& paper : evidence.cited)
    html += fmt::format("<li>{} {}</li>", html_link(paper.url, describe_paper(paper)),
                        paper.sentence.empty() ? escaped(paper.title) : marked(paper));
  return html + "</ul>";
}

std::string stated_item(const Stated& stated) {
  std::vector<std::string> sources;
  for (const StatementSource& source : stated.sources) {
    std::string& html = sources.emplace_back(html_link(source.url, describe_source(source)));
    if (!source.title.empty()) html += " " + escaped(source.title);
    if (!source.sentence.empty() && source.sentence != source.title)
      html += " <q>" + escaped(source.sentence) + "</q>";
  }
  return fmt::format("<li>{}{}, in {}: {}</li>", stated.is_contrary ? "<b>Contrary:</b> " : "",
                     escaped(describe_stated(stated)), counted(stated.statements, "source"),
                     join(sources, "; "));
}

std::string stated_list(const std::string& heading, std::vector<Stated> statements,
                        const std::vector<Stated>& more = {}) {
  statements.insert(statements.end(), more.begin(), more.end());
  std::string html;
  for (const Stated& each : statements) html += stated_item(each);
  return html.empty() ? "" : fmt::format("<h3>{}</h3><ul>{}</ul>", escaped(heading), html);
}

std::string timeline(const Explanation& explanation) {
  Chart chart{"Papers a year", {"Year"}, {"Papers", false, {}, {0}}};
  const int last = year_of(explanation.model.until);
  const int first = std::max(last - 30, std::min(explanation.a.papers_by_year.begin()->first,
                                                 explanation.b.papers_by_year.begin()->first));
  for (int year = last; year >= first; year -= 1 + ((last - first) / 6))
    chart.x.ticks.emplace_back(year, std::to_string(year));
  for (const TermSummary* term : {&explanation.a, &explanation.b}) {
    for (int year = first; year <= last; ++year) {
      const auto found = term->papers_by_year.find(year);
      chart.add(term->name, {static_cast<double>(year),
                             found != term->papers_by_year.end() ? static_cast<double>(found->second) : 0});
    }
  }
  return draw(chart);
}

std::string evidence_of(const Explanation& explanation) {
  const Brief brief = brief_of(explanation);
  std::string html = fmt::format("<p><b>{}</b> {}</p><p>{}</p>", escaped(brief.hypothesis),
                                 escaped(brief.objection), escaped(join(describe_pair(explanation), " ")));
  if (!explanation.near_misses.empty()) html += "<h3>Near misses</h3>";
  for (const NearMiss& miss : explanation.near_misses)
    html += cited_papers(describe_near_miss(miss), miss.evidence);
  if (explanation.a.papers > 0 && explanation.b.papers > 0) html += timeline(explanation);
  html += stated_list("Stated of these two terms", explanation.statements);
  for (const TypedPath& path : explanation.paths)
    html += stated_list(describe_path(path, explanation.hypothesis), path.steps, path.shared_steps);
  for (const Bridge& bridge : explanation.bridges)
    html += fmt::format("<h3>Bridge: {}</h3><p>{}</p>{}{}", escaped(bridge.term.name),
                        escaped(describe_inference(bridge, explanation.hypothesis)),
                        cited_papers("With " + explanation.a.name, bridge.with_a),
                        cited_papers("With " + explanation.b.name, bridge.with_b));
  return html;
}

std::string novelty_cell(const Forecast& forecast, const Hypothesis& row) {
  if (!row.probability) return row.note;
  std::string text = describe_novelty(forecast.model);
  if (row.papers > 0U) text += fmt::format("; {} so far", counted(*row.papers, "shared paper"));
  if (const auto& likely = row.likely_as)
    text += fmt::format("; likely as '{}' (right {} of the time)", likely->relation, percent(likely->right));
  if (forecast.has_background) text += "; " + describe_background(row);
  if (row.pubmed_papers) text += fmt::format("; {} in PubMed", grouped(*row.pubmed_papers));
  if (row.checked_on) text += ", checked on " + format_day(*row.checked_on);
  if (row.checked == Check::kNone) text += "; unchecked";
  return forecast.looks_back ? text + "; " + describe_outcome(row, forecast.model.relation) : text;
}

}  // namespace

ForecastReport gather_report(const Study& study, const Forecaster& forecaster, Forecast forecast,
                             std::vector<std::string> track_record) {
  ForecastReport report{std::move(forecast), {}, std::move(track_record)};
  ExplainOptions options;
  options.bridges = 3;
  options.papers = 2;
  options.with_rank = false;
  for (const Hypothesis& row : report.forecast.hypotheses) {
    // A new term has no surprise, and without bridges it has no papers to show.
    if ((row.surprise || !row.bridges.empty()) && report.explanations.size() < kMostExplained)
      report.explanations.push_back(study.explain(forecaster, {row.term_a, row.term_b}, options));
  }
  return report;
}

std::string html_report(const ForecastReport& report) {
  const Forecast& forecast = report.forecast;
  Page page("Hypotheses for " + describe_window(forecast.model.until, forecast.model.horizon));
  page.markup("<p><b>" + escaped(describe_heading(forecast, as_words)) + "</b></p>");
  if (forecast.field) page.paragraph(describe_field(*forecast.field));
  page.paragraph(join(describe_forecast(forecast.model), " ") +
                 " A forecast does not say that a drug works.");
  for (const Message& warning : forecast.warnings)
    page.markup("<p><b>Warning:</b> " + escaped(warning.text(as_words)) + "</p>");
  for (const std::string& line : describe_new_terms(forecast)) page.paragraph(line);
  if (forecast.likely_record) page.paragraph(describe_likely_record(*forecast.likely_record));
  if (!report.track_record.empty()) page.paragraph(join(report.track_record, " "));
  if (const auto hindsight = describe_hindsight(forecast)) page.paragraph(*hindsight);
  std::string table =
      R"(<div class="scroll"><table class="prose"><tr><th>Rank</th><th>Pair</th><th>Probability</th><th>Surprise</th><th>Bridges</th><th>Novelty</th></tr>)";
  const std::string& relation = forecast.model.relation;
  const std::string between = relation.empty() ? "~" : escaped("will be reported to " + verb_of(relation));
  for (const Hypothesis& row : forecast.hypotheses) {
    table += fmt::format(
        "<tr><td>{}</td><td><b>{}</b> {} <b>{}</b></td><td>{}</td><td>{}</td><td>{}</td><td>{}; "
        "{}</td></tr>\n",
        row.rank ? grouped(*row.rank) : "", escaped(row.term_a), row.probability ? between : "~",
        escaped(row.term_b), row.probability ? percent(*row.probability) : "",
        row.surprise ? fmt::format("{:.1f}", *row.surprise) : "", escaped(join(row.bridges, "; ")),
        escaped(novelty_cell(forecast, row)),
        html_link(pubmed_search(row.term_a, row.term_b), "search PubMed"));
  }
  page.markup(table + "</table></div>");
  if (!report.explanations.empty()) page.heading("Evidence");
  for (const Explanation& each : report.explanations) {
    page.markup(fmt::format("<details{}><summary>{}</summary>{}</details>",
                            &each == report.explanations.data() ? " open" : "",
                            escaped(describe_claim(each.model, each.hypothesis)), evidence_of(each)));
  }
  if (!forecast.left_out.empty()) page.heading("Left out");
  for (const Omission& omission : forecast.left_out) page.paragraph(describe_omission(omission));
  return page.html();
}

}  // namespace forelink
