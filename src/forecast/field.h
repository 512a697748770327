#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/packer.h"
#include "forelink/forecast.h"
#include "graph/graph.h"
#include "study/store.h"

namespace forelink {

FORELINK_PACK(FieldInfo, topic, papers, terms, looks_beyond)

/// A topic's field among the terms of a graph. It is drawn from the papers up to the graph's cut-off, so it
/// cannot see the future.
struct TopicField {
  [[nodiscard]] bool has(TermId term) const { return term < members.size() && members[term]; }
  [[nodiscard]] bool has(Pair pair) const { return has(pair.a) && has(pair.b); }

  FieldInfo info;
  std::vector<bool> members;
  /// How many of each term's papers are on the topic.
  std::vector<std::uint32_t> papers_on_topic;
  /// The terms that were named as the topic, ascending. A fetched topic has none.
  std::vector<TermId> own_terms;
  /// Only a fetched topic has this: whether each term is in some fetched paper, on the topic or not.
  std::vector<bool> is_fetched = {};
};
FORELINK_PACK(TopicField, info, members, papers_on_topic, own_terms, is_fetched)

/// The topic is the papers that have one of these terms of the corpus.
std::shared_ptr<const TopicField> field_of_terms(const Graph& graph, std::span<const std::uint32_t> named);

/// The topic is the papers that the study's PubMed queries have matched. Returns null if there are none.
std::shared_ptr<const TopicField> field_of_queries(const Store& store, const Graph& graph);

}  // namespace forelink
