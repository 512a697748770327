#include "ingest/lean_tagger.h"

#include <algorithm>
#include <span>

#include "base/parallel.h"
#include "study/tags.h"
#include "terms/corpus.h"
#include "terms/tagging/word_usage.h"

namespace forelink {
namespace {

constexpr std::size_t kPapersPerBatch = 2048;
constexpr std::size_t kPapersPerTask = 32;

}  // namespace

LeanTagger::LeanTagger(const Context& context, const Store& store, StoredVocabulary& vocabulary,
                       SpellingWriter& spellings)
    : context_(&context),
      spellings_(&spellings),
      dictionary_(dictionary_as_of(store, vocabulary, kEndOfTime)),
      taggers_(worker_count(context), Tagger(dictionary_)),
      untagged_{std::vector<Item>(kPapersPerBatch)},
      tagged_{std::vector<Item>(kPapersPerBatch)} {}

void LeanTagger::begin(Sink sink) {
  sink_ = std::move(sink);
  untagged_.size = tagged_.size = 0;
}

void LeanTagger::add(const Paper& paper) {
  untagged_.items[untagged_.size++].paper = paper;
  if (untagged_.size == kPapersPerBatch) step();
}

void LeanTagger::drain() {
  while (untagged_.size + tagged_.size > 0) step();
}

void LeanTagger::tag(Item& item, Tagger& tagger) {
  const Paper& paper = item.paper;
  std::vector<std::string_view> headings;
  for (std::size_t k = 0; paper.terms && k < paper.terms->size(); ++k)
    headings.emplace_back((*paper.terms)[k].name);
  item.tags.clear();
  for (const Mention& mention : tagger.tag(paper_text(paper.title, paper.abstract), headings)) {
    if (mention.certainty != Certainty::kOtherSense)
      item.tags.push_back(Tag{mention.term, mention.certainty}.packed());
  }
  keep_surest(item.tags);
}

void LeanTagger::pass_on(Item& item) {
  for (auto& packed : item.tags) {
    const auto [term, certainty] = Tag::unpack(packed);
    const GivenTerm entry = dictionary_.spelling_of(term);
    packed = Tag{spellings_->id_of(entry.name, entry.id), certainty}.packed();
  }
  keep_surest(item.tags);
  sink_(item.paper, item.tags);
}

void LeanTagger::step() {
  parallel_for(
      *context_, 1 + blocks_in(untagged_.size, kPapersPerTask), [&](std::size_t task, std::size_t worker) {
        if (task == 0) {
          for (Item& item : std::span(tagged_.items).first(tagged_.size)) pass_on(item);
          return;
        }
        for (auto k = (task - 1) * kPapersPerTask; k < std::min(untagged_.size, task * kPapersPerTask); ++k)
          tag(untagged_.items[k], taggers_[worker]);
      });
  tagged_.size = 0;
  std::swap(tagged_, untagged_);
}

}  // namespace forelink
