#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/cache.h"
#include "base/lazy.h"
#include "terms/term.h"

namespace forelink {

/// Finds terms by name, id or synonym. It views the terms, which must outlive it.
class TermIndex {
 public:
  explicit TermIndex(std::span<const Term> terms, const Cache& cache = {});

  /// The terms that match best, in order. An exact name beats an id, and then come one of a term's
  /// `spellings`, a name in another case, a synonym, and a text with the same `plain_name`. `id` is what a
  /// record gave beside the text, if anything.
  [[nodiscard]] std::vector<std::uint32_t> matches(std::string_view text, std::string_view id = {}) const;
  /// The one term that a record means. A synonym of several terms means none.
  [[nodiscard]] std::optional<std::uint32_t> resolve(std::string_view text, std::string_view id) const;
  /// Up to five terms that a misspelled or partial name may mean, the closest first.
  [[nodiscard]] std::vector<std::uint32_t> suggestions(std::string_view text) const;

 private:
  /// The hashes of the plain names and synonyms, which few lookups need.
  struct PlainKeys : std::vector<std::tuple<std::uint64_t, bool, std::uint32_t>> {
    explicit PlainKeys(std::span<const Term> terms);
  };
  struct Key {
    std::uint64_t hash = 0;
    std::uint32_t term = 0;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  std::span<const Term> terms_;
  /// The hash of each folded name, id and synonym, with its term; sorted.
  FlatArray<Key> keys_;
  Lazy<PlainKeys> plain_keys_;
};

}  // namespace forelink
