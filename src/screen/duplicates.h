#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "forelink/screen.h"
#include "screen/standing.h"

namespace forelink {

/// One record of a set, as it was read.
struct ScreenRecord {
  PaperRecord paper;
  Standing standing = Standing::kUndecided;
  std::size_t number_in_set = 0;
  bool is_svmlight = false;
  std::vector<std::pair<std::uint32_t, float>> values = {};
  std::vector<RecordField> fields = {};
  bool pmid_is_certain = false;
  std::uint64_t content_hash = 0;
  /// Its file's place among those of the pile.
  std::size_t file = 0;
  std::string ris_type = "JOUR";
};

/// The form in which titles are compared: their letters and digits, without case, accents or markup.
std::string plain_text(std::string_view text);

/// The share of the shorter text's words that the other has too.
double word_overlap(std::string_view one, std::string_view other);

/// Returns, for each record, the first record of the same paper. docs/screening.md has the rules.
std::vector<std::size_t> first_records(std::span<const ScreenRecord> records);

}  // namespace forelink
