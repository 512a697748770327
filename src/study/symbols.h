#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "forelink/context.h"
#include "study/store.h"
#include "terms/abbreviations.h"

// The abbreviations and gene symbols in the records' texts. They are stored as they are written, since what
// they stand for depends on the cut-off.

namespace forelink {

/// Stores the symbols of the texts that lack them. Call it inside the transaction that stores the tags.
void update_symbols(const Context& context, const Store& store);

/// Numbers the symbols of the records, from the stored ones or else from the texts.
class SymbolReader {
 public:
  explicit SymbolReader(const Store& store);

  /// Fills `numbers` with the record's places in `uses`. Records must be asked for by ascending id.
  void read(std::int64_t record, std::vector<std::uint32_t>& numbers, std::vector<SymbolUse>& uses);

 private:
  bool are_stored_;
  Statement query_;
  bool has_row_;
  /// The number of each symbol with its long form, by their hash.
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
};

}  // namespace forelink
