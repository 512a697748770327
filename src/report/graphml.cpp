#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "forelink/report.h"
#include "report/html.h"

namespace forelink {
namespace {

std::string data(std::string_view key, std::string_view value) {
  return fmt::format(R"(<data key="{}">{}</data>)", key, escaped(value));
}

std::string node(std::size_t number, const TermSummary& term, std::string_view role) {
  return fmt::format("<node id=\"n{}\">{}{}{}{}{}</node>\n", number, data("name", term.name),
                     data("term_id", term.id), data("kinds", join(term.kinds, "|")), data("role", role),
                     data("term_papers", std::to_string(term.papers)));
}

std::string edge(std::size_t from, std::size_t to, const Evidence& evidence, const std::string& more) {
  std::vector<std::string> urls;
  for (const CitedPaper& paper : evidence.cited) urls.push_back(paper.url);
  return fmt::format("<edge source=\"n{}\" target=\"n{}\">{}{}{}{}</edge>\n", from, to, more,
                     data("papers", std::to_string(evidence.papers)),
                     evidence.papers > 0 ? data("first_year", std::to_string(evidence.first_year)) : "",
                     data("cited", trim(join(urls, " "))));
}

/// Adds the statements of a relation's explanation as directed edges, and the terms that they reach as nodes.
void add_statements(const Explanation& explanation, std::string& nodes, std::string& edges) {
  std::vector<std::string> names{explanation.a.name, explanation.b.name};
  const auto number_of = [&](const std::string& name) {
    const auto number = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (number == names.size())
      nodes += fmt::format("<node id=\"n{}\">{}{}</node>\n", number, data("name", names.emplace_back(name)),
                           data("role", "bridge"));
    return number;
  };
  std::vector<Stated> all = explanation.statements;
  for (const TypedPath& path : explanation.paths) {
    for (const auto* steps : {&path.steps, &path.shared_steps})
      all.insert(all.end(), steps->begin(), steps->end());
  }
  std::set<std::tuple<std::size_t, std::string, std::size_t>> written;
  for (const Stated& each : all) {
    const std::size_t from = number_of(each.subject);
    const std::size_t to = number_of(each.object);
    if (!written.emplace(from, each.relation, to).second) continue;
    Evidence evidence{each.statements, each.first_year, 0, 0, 0, 0, {}};
    for (const StatementSource& source : each.sources) evidence.cited.emplace_back().url = source.url;
    edges += edge(from, to, evidence, data("interaction", each.relation));
  }
}

}  // namespace

std::string graphml(const Explanation& explanation) {
  std::string xml =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
      "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  const auto declare = [&](std::string_view owner, std::string_view type, std::string_view keys) {
    for (const auto& key : split(keys, ' '))
      xml += fmt::format("<key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n", key, owner,
                         type);
  };
  declare("node", "string", "name term_id kinds role");
  declare("node", "int", "term_papers");
  declare("edge", "string", "interaction cited model");
  declare("edge", "int", "papers first_year");
  declare("edge", "double", "probability");
  xml += fmt::format("<graph id=\"forelink\" edgedefault=\"{}\">\n",
                     explanation.model.relation.empty() ? "undirected" : "directed") +
         node(0, explanation.a, "pair") + node(1, explanation.b, "pair");
  const std::string linked = data("interaction", "co-mention");
  const auto& probability = explanation.hypothesis.probability;
  std::string edges = edge(0, 1, explanation.together,
                           probability ? data("interaction", "forecast") +
                                             data("probability", fmt::format("{:.6g}", *probability)) +
                                             data("model", explanation.model.name)
                                       : linked);
  std::size_t number = 2;
  for (const Bridge& bridge : explanation.bridges) {
    xml += node(number, bridge.term, "bridge");
    const std::string similar = data("interaction", "similar");
    edges += edge(0, number, bridge.with_a, bridge.with_a.papers > 0 ? linked : similar);
    edges += edge(1, number++, bridge.with_b, bridge.with_b.papers > 0 ? linked : similar);
  }
  add_statements(explanation, xml, edges);
  return xml + edges + "</graph>\n</graphml>\n";
}

}  // namespace forelink
