#pragma once

#include <set>
#include <string>

#include "forecast/term_completer.h"
#include "study/index/literature.h"

namespace forelink {

/// What a vast study can offer before a topic is chosen.
struct TermList {
  TermList(const Context& context, const Store& store);
  TermList(const TermList&) = delete;
  TermList& operator=(const TermList&) = delete;

  /// The settings of its topics' models.
  ModelInfo settings;
  CountedTerms terms;
  TermCompleter completer;
  std::set<std::string> kinds;
};

}  // namespace forelink
