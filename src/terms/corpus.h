#pragma once

#include <limits>
#include <map>
#include <string>
#include <vector>

#include "compute/matrix.h"
#include "forelink/dates.h"
#include "terms/tagging/dictionary.h"
#include "terms/term.h"

namespace forelink {

inline constexpr Month kEndOfTime = std::numeric_limits<Month>::max();

inline constexpr std::uint32_t kNotInCorpus = std::numeric_limits<std::uint32_t>::max();

/// Titles and abstracts are loaded only for a model that reads them.
enum class Texts : std::uint8_t { kWithout, kWith };

/// The papers of a study up to a date, each once, in a form that does not depend on the order in which
/// they were read or on any later paper.
struct Corpus {
  /// What identifies each term across dates, ascending. Its name may change with the papers' spelling.
  std::vector<std::string> keys;
  std::vector<Term> terms;
  /// For the key that `name_term` gives to each part of a concept that has several, the concept's key.
  std::map<std::string, std::string> joined_keys;
  /// The month of each paper. The papers are sorted by it.
  std::vector<Month> months;
  /// For each paper, whether it has a month of its own, rather than the December of its year.
  std::vector<bool> has_month;
  /// Each paper has a row that lists its terms. The row is empty if the paper has too many.
  SparsityPattern mentions;
  /// Each paper's title and abstract, or nothing at all.
  std::vector<std::string> texts;
  /// Each paper has a row that lists the ids of its records in the study.
  SparsityPattern records;
  /// The term of each of the study's spellings, by its id. One that is not in use has `kNotInCorpus`.
  std::vector<std::uint32_t> spelling_terms;
  /// How many papers two terms must share to be linked, in any graph of this corpus.
  std::size_t min_papers = 1;
  /// Whether terms were looked for in the texts.
  bool is_tagged = false;
  /// For a term's key, the least certain kind of mention that counts. Only values other than `kOneWord` are
  /// kept.
  std::map<std::string, Certainty> learned_usage;

  std::size_t papers_with_month = 0;
  std::size_t papers_without_terms = 0;
  std::size_t papers_over_max_terms = 0;
  std::size_t records_merged = 0;
  std::size_t records_left_out = 0;
  /// Words that name a term and were taken in their everyday sense, once for each paper.
  std::size_t everyday_mentions = 0;

  /// Only the view of a vast study has this: the whole study's papers by month.
  std::map<Month, std::size_t> papers_at_large;

  [[nodiscard]] bool is_view() const { return !papers_at_large.empty(); }
};
FORELINK_PACK(Corpus, keys, terms, joined_keys, months, has_month, mentions, texts, records, spelling_terms,
              min_papers, is_tagged, usage, with_month, without_terms, over_max_terms, merged, left_out,
              everyday, at_large)

}  // namespace forelink
