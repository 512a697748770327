#pragma once

#include <optional>
#include <span>
#include <string>

#include "fetch/http.h"
#include "fetch/replies.h"
#include "forelink/dates.h"
#include "forelink/fetch.h"

namespace forelink {

/// Counts the days from 1970 to today.
int current_day();

/// PubMed through E-utilities, within its rate limit.
class Pubmed {
 public:
  Pubmed(const Context& context, const PubmedOptions& options);

  /// Counts the matches without listing their ids. `until` limits the date of publication.
  SearchReply count(const std::string& query, std::optional<Month> until = {});
  /// Lists the ids in ascending order. One search lists 9,999 at most, so a larger one is split.
  SearchReply search(const std::string& query);
  /// The same for the matches whose records have changed on this day, counted from 1970, or later.
  SearchReply search_revised(const std::string& query, int first_day);
  /// The XML of these records, and the ids that it has.
  std::pair<std::string, std::vector<Pmid>> records(std::span<const Pmid> ids);
  [[nodiscard]] std::size_t requests() const { return requests_; }
  [[nodiscard]] const std::string& base() const { return http_.base(); }

 private:
  /// A part of a search: a range of days since 1970 and a range of PMIDs, both with their ends included.
  struct Part {
    /// Which of a record's dates the days are of.
    const char* date_type = "";
    int first_day = 0;
    int last_day = 0;
    Pmid first_id = 0;
    Pmid last_id = 0;
  };

  void call(std::string_view utility, Http::Form form, const std::function<void(std::string&)>& read);
  SearchReply ask(const std::string& query, Http::Form limits, std::size_t start, std::size_t most);
  SearchReply list(const std::string& query, const Http::Form& limits);
  /// Completes the list of a search that has too many matches, all of which lie in the part.
  SearchReply list_all(const std::string& query, SearchReply all, Part whole);
  /// Lists a part, and halves it if it is too large. Returns false if halving no longer helps.
  bool list_part(const std::string& query, Part part, const std::function<void(const SearchReply&)>& take);

  const Context* context_;
  std::string key_;
  std::string email_;
  Http http_;
  std::size_t requests_ = 0;
};

}  // namespace forelink
