#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "forecast/filter.h"
#include "forecast/term_completer.h"
#include "forelink/explain.h"
#include "study/store.h"
#include "terms/term_index.h"

namespace forelink {

/// Finds what a user typed among the terms of a graph.
class TermFinder {
 public:
  explicit TermFinder(const Graph& graph) : corpus_(&graph.corpus()), graph_(&graph) {}
  /// The same finder, whose failures also say how many of the study's texts name what was typed. The study
  /// must outlive it.
  [[nodiscard]] TermFinder with_texts(const Store& store) const;

  struct Found {
    /// Null if no single term of the corpus is meant.
    const Term* term = nullptr;
    /// Absent if it has no link either.
    std::optional<TermId> id;
  };
  [[nodiscard]] Found find(const std::string& text) const;
  /// Why `find` gave no id, with what to try instead.
  [[nodiscard]] Message explain_failure(const std::string& text) const;
  /// Throws that if there is no id, and notes a name that is not what was typed.
  TermId require(const Context& context, const std::string& text) const;
  /// Returns null without a topic, and throws if no paper has one of its terms.
  [[nodiscard]] std::shared_ptr<const TopicField> field(const Context& context,
                                                        const std::vector<std::string>& topic) const;
  /// Throws if a term that the options ask about is not in the graph.
  [[nodiscard]] Query query(const Context& context, const PredictOptions& options) const;
  /// The terms with a name, synonym or id that has a word beginning so; if none has, those spelled much
  /// alike.
  [[nodiscard]] std::vector<Completion> complete(std::string_view text, std::size_t most) const;

 private:
  [[nodiscard]] const TermIndex& index() const { return index_->get(corpus_->terms, graph_->cache()); }
  [[nodiscard]] std::vector<std::uint32_t> matches(const std::string& text) const;
  [[nodiscard]] std::vector<std::uint32_t> alike(std::string_view text) const;
  [[nodiscard]] std::vector<TermId> find_listed(const Context& context,
                                                const std::vector<std::string>& names) const;

  const Corpus* corpus_;
  const Graph* graph_;
  const Store* store_ = nullptr;
  std::shared_ptr<Lazy<TermIndex>> index_ = std::make_shared<Lazy<TermIndex>>();
  std::shared_ptr<Lazy<TermCompleter>> completer_ = std::make_shared<Lazy<TermCompleter>>();
};

}  // namespace forelink
