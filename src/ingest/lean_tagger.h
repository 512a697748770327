#pragma once

#include <functional>
#include <vector>

#include "read/paper.h"
#include "study/spellings.h"
#include "terms/tagging/tagger.h"

namespace forelink {

/// Tags papers on their way into a lean study, since their abstracts will not be there later. It tags one
/// batch on every core while the batch before is stored.
class LeanTagger {
 public:
  /// Takes a paper with its packed `Tag`s, whose terms are spelling ids. It is called in the papers' order,
  /// on any one thread at a time.
  using Sink = std::function<void(const Paper& paper, std::vector<std::uint32_t> tags)>;

  LeanTagger(const Context& context, const Store& store, StoredVocabulary& vocabulary,
             SpellingWriter& spellings);
  LeanTagger(const LeanTagger&) = delete;
  LeanTagger& operator=(const LeanTagger&) = delete;

  /// Starts a file, and drops what a failed one has left.
  void begin(Sink sink);
  void add(const Paper& paper);
  /// Passes on every paper that it still holds.
  void drain();

 private:
  struct Item {
    Paper paper;
    std::vector<std::uint32_t> tags;
  };
  /// Its items keep their memory from one use to the next.
  struct Batch {
    std::vector<Item> items;
    std::size_t size = 0;
  };

  void step();
  static void tag(Item& item, Tagger& tagger);
  void pass_on(Item& item);

  const Context* context_;
  SpellingWriter* spellings_;
  Dictionary dictionary_;
  std::vector<Tagger> taggers_;
  Sink sink_;
  Batch untagged_;
  Batch tagged_;
};

}  // namespace forelink
