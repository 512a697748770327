#include "study/text_mentions.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/message.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "study/citations.h"
#include "study/stored_vocabulary.h"
#include "terms/stop_list.h"
#include "terms/tagging/tagger.h"

namespace forelink {
namespace {

constexpr std::size_t kPapersPerBatch = 16384;
constexpr std::size_t kPapersPerTask = 256;
/// Reading so many texts takes a second or two, which a query can spare.
constexpr std::size_t kMostRead = 50'000;

/// Returns the terms in order, each as often as the text names it.
std::vector<std::uint32_t> named_in(Tagger& tagger, std::string_view text) {
  std::vector<std::uint32_t> named;
  for (const Mention& mention : tagger.tag(text)) {
    if (mention.certainty <= Certainty::kOneWord) named.push_back(mention.term);
  }
  std::ranges::sort(named);
  return named;
}

}  // namespace

Dictionary dictionary_of(std::vector<Term> terms) {
  for (Term& term : terms) std::ranges::copy(term.spellings, std::back_inserter(term.synonyms));
  return {std::move(terms), {}, {}};
}

SparsityPattern uncounted_mentions(const Context& context, const Store& store, const Corpus& corpus) {
  SparsityPattern terms;
  if (corpus.is_view()) {
    // Its millions of titles would take minutes to read.
    terms.starts.resize(corpus.months.size() + 1);
    return terms;
  }
  CitationReader reader(store);
  std::mutex reading;
  const bool has_texts = reader.has_texts();
  const bool reads_all = has_texts && (!corpus.is_tagged || corpus.months.size() <= kMostRead);
  const bool reads_some = has_texts && corpus.papers_over_max_terms > 0;
  const Dictionary dictionary = dictionary_of(reads_all || reads_some ? corpus.terms : std::vector<Term>());
  std::vector<Tagger> taggers(worker_count(context), Tagger(dictionary));
  Progress progress(context, "Looking for the names in the texts", corpus.months.size());
  const std::size_t papers = corpus.months.size();
  for (std::size_t first = 0; first < papers; first += kPapersPerBatch) {
    std::vector<std::vector<std::uint32_t>> named(std::min(kPapersPerBatch, papers - first));
    parallel_blocks(context, named.size(), kPapersPerTask,
                    [&](std::size_t begin, std::size_t end, std::size_t worker) {
                      std::vector<std::pair<std::size_t, std::string>> texts;
                      for (auto k = begin; k < end; ++k) {
                        if (!reads_all && !(reads_some && corpus.mentions.row(first + k).empty())) continue;
                        const std::scoped_lock lock(reading);
                        const Citation citation = reader.read(corpus.records.row(first + k));
                        texts.emplace_back(k, paper_text(citation.title, citation.abstract));
                      }
                      for (const auto& [k, text] : texts) named[k] = named_in(taggers[worker], text);
                    });
    for (const auto& own : named) {
      std::ranges::unique_copy(own, std::back_inserter(terms.columns));
      terms.end_row();
    }
    progress.reach(first + named.size());
  }
  return terms;
}

std::vector<TextsNaming> find_in_texts(const Store& store, const Corpus& corpus,
                                       std::span<const std::string> names) {
  CitationReader reader(store);
  if (!reader.has_texts()) return std::vector<TextsNaming>(names.size());
  const std::size_t papers = corpus.records.rows();
  std::vector<TextsNaming> found(names.size(),
                                 {0, papers <= kMostRead && !store.settings().is_lean && !store.view()});
  std::vector<Term> wanted(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) wanted[k].name = trim(names[k]);
  const Dictionary dictionary(std::move(wanted), {}, {});
  Tagger tagger(dictionary);
  std::vector<std::size_t> last_paper(names.size(), papers);
  for (std::size_t paper = papers - std::min(papers, kMostRead); paper < papers; ++paper) {
    const Citation citation = reader.read(corpus.records.row(paper));
    for (const Mention& mention : tagger.tag(paper_text(citation.title, citation.abstract)))
      found[mention.term].papers += std::exchange(last_paper[mention.term], paper) != paper ? 1 : 0;
  }
  return found;
}

Message explain_uncounted(const Store& store, const std::string& name, TextsNaming texts) {
  const StudySettings settings = store.settings();
  Term term;
  term.name = trim(name);
  Message remedy = message("To make it one, put it in a file and ingest that as <extra-terms>.");
  if (settings.is_lean) {
    remedy = message("To make it one, ingest the papers again, with a file that has it as <extra-terms>.");
  } else if (settings.terms_from == TermsFrom::kGiven) {
    remedy = message(
        "The study takes only the records' own terms. To tag the texts too, ingest with <terms-from both>.");
  } else if (StopList(stop_list(store)).names(term)) {
    remedy = message("It is on the study's stop list. Ingest a <stop-list> without it.");
  }
  return message(
      "unknown term '{}': the title or abstract of {}{} names it, but it is no term of the study. {}", name,
      texts.has_read_all ? "" : "at least ", counted(texts.papers, "paper"), remedy);
}

}  // namespace forelink
