#pragma once

#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "forelink/explain.h"
#include "study/store.h"

namespace forelink {

// What a study remembers beside papers and models.

/// A row of one of the user's lists of pairs. Its members are those of `MarkedPair`.
struct SavedPair {
  std::string term_a;
  std::string term_b;
  std::string note;
  std::string relation = {};

  /// A pair without a relation holds for all of them, and in both directions.
  [[nodiscard]] bool holds_for(const std::string& forecast_relation) const;
  [[nodiscard]] bool is_directed() const;
};

/// Returns the name that a spelling's term has now. Pairs are stored as they were spelled when they were
/// saved, so that undoing a merge restores them.
using CurrentName = std::function<std::string(const std::string& spelling)>;

/// On the list of pairs that are set aside, a pair's note is the name of its mark.
enum class PairList : std::uint8_t { kShortlist, kSetAside };

/// What makes two saved pairs the same. The order of the terms matters only in a relation that has a
/// direction.
using PairKey = std::tuple<std::string, std::string, std::string>;
PairKey key_of_pair(const SavedPair& pair);

/// Returns the saved pairs, the oldest first. Those that have become one pair are one row, with all their
/// notes.
std::vector<SavedPair> read_pair_list(const Store& store, PairList list, const CurrentName& name);
void save_pair(const Store& store, PairList list, const SavedPair& pair, const CurrentName& name);
/// Returns false if the pair was not there, or if `pair` has a note and the stored one another.
bool remove_pair(const Store& store, PairList list, const SavedPair& pair, const CurrentName& name);
/// Adds both lists of another study. A pair that the target has already keeps its mark, and gains the other's
/// note.
void copy_pair_lists(const Store& source, const Store& target);

/// Returns the id that a record came with, or nothing if it had none.
std::string given_id(const Store& store, std::uint32_t record);

/// Returns what the study was told to remember under this name, or an empty text.
std::string read_note(const Store& store, const std::string& name);
/// An empty text makes it forget.
void save_note(const Store& store, const std::string& name, const std::string& text);

}  // namespace forelink
