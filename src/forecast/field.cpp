#include "forecast/field.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "study/followed_queries.h"
#include "terms/topic.h"

namespace forelink {
namespace {

/// A download is far richer in its topic than the literature is, so its terms are compared with about so many
/// papers.
constexpr std::size_t kPapersInPubmed = 40'000'000;

/// `is_on_topic` is asked about each paper of the corpus.
template <typename Test>
TopicField draw_field(const Graph& graph, std::size_t papers_at_large, Test is_on_topic) {
  const Corpus& corpus = graph.corpus();
  TopicField field{{}, std::vector<bool>(graph.size()), std::vector<std::uint32_t>(graph.size()), {}};
  for (std::size_t paper = 0, end = papers_until(corpus.months, graph.cutoff()); paper < end; ++paper) {
    if (!is_on_topic(paper)) continue;
    ++field.info.papers;
    for (const auto term : corpus.mentions.row(paper)) {
      if (const auto id = graph.find(term)) ++field.papers_on_topic[*id];
    }
  }
  for (TermId id = 0; id < graph.size(); ++id) {
    field.members[id] = is_in_field({field.papers_on_topic[id], graph.term_papers().row(id).size()},
                                    {field.info.papers, papers_at_large});
  }
  return field;
}

std::shared_ptr<const TopicField> with_size(TopicField field) {
  field.info.terms = static_cast<std::size_t>(std::count(field.members.begin(), field.members.end(), true));
  return std::make_shared<const TopicField>(std::move(field));
}

}  // namespace

std::shared_ptr<const TopicField> field_of_terms(const Graph& graph, std::span<const std::uint32_t> named) {
  const Corpus& corpus = graph.corpus();
  return with_size(graph.cache().remember("field", fmt::format("{}", fmt::join(named, " ")), [&] {
    std::vector<bool> is_topic(corpus.terms.size());
    for (const auto term : named) is_topic[term] = true;
    TopicField field = draw_field(graph, graph.papers_at_large(), [&](std::size_t paper) {
      return std::ranges::any_of(corpus.mentions.row(paper), [&](auto term) { return is_topic[term]; });
    });
    for (const auto term : named) {
      field.info.topic.push_back(corpus.terms[term].name);
      if (const auto id = graph.find(term)) field.members[field.own_terms.emplace_back(*id)] = true;
    }
    std::ranges::sort(field.own_terms);
    return field;
  }));
}

std::shared_ptr<const TopicField> field_of_queries(const Store& store, const Graph& graph) {
  std::vector<std::string> topic;
  std::vector<std::uint32_t> pmids;
  std::vector<std::uint32_t> neighbors;
  for (const FollowedQuery& each : read_queries(store)) {
    if (!each.papers.empty()) topic.push_back(each.query);
    pmids.insert(pmids.end(), each.papers.begin(), each.papers.end());
    neighbors.insert(neighbors.end(), each.neighbor_papers.begin(), each.neighbor_papers.end());
  }
  if (pmids.empty()) return nullptr;
  const auto field_of = [&](std::span<const std::uint32_t> papers) {
    const auto records = records_with_pmids(store, papers);
    return draw_field(graph, kPapersInPubmed, [&](std::size_t paper) {
      return std::ranges::any_of(graph.corpus().records.row(paper),
                                 [&](auto record) { return std::ranges::binary_search(records, record); });
    });
  };
  const std::string question = std::to_string(hash_values(
      std::span<const std::uint32_t>(pmids), hash_values(std::span<const std::uint32_t>(neighbors))));
  TopicField field = graph.cache().remember("fetched_field", question, [&] {
    TopicField drawn = field_of(pmids);
    const auto nearby = field_of(neighbors).papers_on_topic;
    for (TermId id = 0; id < graph.size(); ++id)
      drawn.is_fetched.push_back(drawn.papers_on_topic[id] + nearby[id] > 0);
    return drawn;
  });
  field.info.topic = std::move(topic);
  return field.info.papers > 0 ? with_size(std::move(field)) : nullptr;
}

std::string describe_field(const FieldInfo& field) {
  return fmt::format(
      "The field of '{}' has {}, drawn from the topic's {}.{}", join(field.topic, "' or '"),
      counted(field.terms, "term"), counted(field.papers, "paper"),
      field.looks_beyond ? " They have all met the topic, so its leads come from beyond them." : "");
}

}  // namespace forelink
