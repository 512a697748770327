#pragma once

#include <span>
#include <string>

#include "forelink/context.h"
#include "forelink/message.h"
#include "study/store.h"
#include "terms/corpus.h"
#include "terms/tagging/dictionary.h"

namespace forelink {

/// Returns a dictionary with these terms, in this order, under every spelling that they have.
Dictionary dictionary_of(std::vector<Term> terms);

/// Lists for each paper, in ascending order, the terms of the corpus that its title and abstract name, though
/// the corpus does not count them. Some terms are only keywords, which the tagger does not look for. Of a
/// large study that is tagged, only the papers with too many terms are read.
SparsityPattern uncounted_mentions(const Context& context, const Store& store, const Corpus& corpus);

/// What the titles and abstracts of a corpus say of words that are no term of it.
struct TextsNaming {
  std::size_t papers = 0;
  /// This is false where the study is lean, or so large that only its latest texts were read.
  bool has_read_all = true;
};
std::vector<TextsNaming> find_in_texts(const Store& store, const Corpus& corpus,
                                       std::span<const std::string> names);

/// Says how many texts name what is no term of the study, and how to make it one.
Message explain_uncounted(const Store& store, const std::string& name, TextsNaming texts);

}  // namespace forelink
