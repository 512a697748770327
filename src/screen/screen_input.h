#pragma once

#include "forelink/screen.h"
#include "screen/features.h"
#include "screen/standing.h"

namespace forelink {

/// All that a decision may call one record by. A paper has several records if it had duplicates.
struct RecordNames {
  /// The paper's place in `ScreenInput`.
  std::size_t row = 0;
  bool is_from_pile = false;
  /// Whether `id` is only the record's number in its set.
  bool is_numbered = false;
  std::string id;
  std::string key;
  /// It is empty where the PMID is only an id that looks like one.
  std::string pmid;
  std::string doi;
  std::string title;
  /// For a record of the pile, its file's place in `PrismaCounts::sources`.
  std::size_t file = 0;
};

/// The papers of a screening, each once, in an order that does not depend on the files'.
struct ScreenInput {
  /// Throws if a set cannot be read, if papers are mixed with svmlight rows, or if nothing is left of the
  /// pile.
  ScreenInput(const Context& context, const ScreenOptions& options);

  /// An svmlight row's labels are its terms.
  std::vector<PaperRecord> papers;
  /// These hold no decisions.
  std::vector<PileEntry> entries;
  std::vector<Standing> standings;
  /// With many labels, a known positive that is in the pile too is ranked for its other labels.
  std::vector<bool> is_ranked;
  /// Whether the pile has a record of the paper, even if the known papers have one too.
  std::vector<bool> is_from_pile;
  std::vector<RecordNames> names;

  bool is_svmlight = false;
  SparseMatrix svmlight_values;
  /// Whether the papers' own terms can serve as features.
  bool has_comparable_terms = false;

  std::map<std::string, std::size_t> left_out;
  std::vector<DuplicateRecord> duplicates;
  /// It has the counts that come before screening.
  PrismaCounts prisma;
};

/// The key of a paper with this text. It begins with a letter, so that no spreadsheet takes it for a number.
std::string text_key(std::string_view title, std::string_view abstract);
bool looks_like_key(std::string_view text);

/// Names the files of a set in a message.
std::string name_files(const std::vector<std::filesystem::path>& paths);

}  // namespace forelink
