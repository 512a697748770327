#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "screen/screen_input.h"

namespace forelink {

/// What a row of decisions says of its paper. Any part may be empty.
struct PaperReference {
  std::string key;
  std::string id;
  std::string pmid;
  std::string doi;
  std::string title;
  std::string abstract;
};

struct PaperMatch {
  /// An index into `ScreenInput::names`.
  std::size_t record = 0;
  /// Nothing but a row's number stands behind the match.
  bool is_by_number = false;
  /// Why there is no match, with the remedy. It is empty if there is one.
  std::optional<Message> problem = {};
};

/// Finds the paper that a decision is about: by key, PMID, DOI or title, and only then by id.
class PaperIndex {
 public:
  /// The input must outlive it.
  explicit PaperIndex(const ScreenInput& input);

  [[nodiscard]] PaperMatch find(const PaperReference& reference) const;

 private:
  using Records = std::vector<std::size_t>;
  using Lookup = std::unordered_map<std::string, Records>;

  [[nodiscard]] Records with_id(const PaperReference& reference) const;
  [[nodiscard]] PaperMatch only_one(Records records, const PaperReference& reference) const;

  const ScreenInput* input_;
  Lookup by_key_;
  Lookup by_pmid_;
  Lookup by_doi_;
  Lookup by_title_;
  Lookup by_id_;
};

}  // namespace forelink
