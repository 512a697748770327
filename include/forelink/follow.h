#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/explain.h"
#include "forelink/fetch.h"
#include "forelink/forecast.h"
#include "forelink/papers.h"

// Following a field over time: updates, what they changed, and the user's marks on pairs.

namespace forelink {

/// A useful ranking leaves out the pairs that are dismissed or known. `Study::changes` always reports those
/// on the shortlist. A pair can be on the shortlist and have one of the other two marks as well.
enum class Mark : std::uint8_t { kDismissed, kKnown, kShortlisted };

inline constexpr std::array<std::string_view, 3> kMarkNames{"dismissed", "known", "shortlisted"};

struct MarkedPair {
  std::string term_a;
  std::string term_b;
  Mark mark = Mark::kDismissed;
  /// Only a pair on the shortlist has a note.
  std::string note = {};
  /// The mark holds only in forecasts of this relation, with `term_a` as the subject. Without one it holds in
  /// all.
  std::string relation = {};
};

/// A PubMed query whose new papers an update fetches.
struct FollowedQuery {
  std::string query;
  /// The most papers on its neighboring subjects. It is absent if the query was fetched without them.
  std::optional<std::size_t> budget = {};
  /// The text of its list of neighbors.
  std::string neighbor_list = {};
  /// The study has PubMed's revisions from before this day, counted from 1970. It is absent if that is
  /// unknown.
  std::optional<int> checked_on = {};
  /// The PMIDs that the query itself has matched, ascending. These papers are the study's topic.
  std::vector<std::uint32_t> papers = {};
  /// The same for the papers that were fetched for its neighbors.
  std::vector<std::uint32_t> neighbor_papers = {};
};

struct ChangeOptions : PredictOptions {
  /// Compares with the forecast from this cut-off, rather than with the one before the last update.
  std::optional<Month> since = {};
};

enum class Change : std::uint8_t {
  /// The pair was listed or is on the shortlist, and a paper in the forecast's window has linked it.
  kCameTrue,
  /// The paper that links it is new to the study, but dates from before that window.
  kAlreadyKnown,
  /// It was first linked after that window.
  kLater,
  /// It is on the list, and was not before.
  kNew,
  /// It has a better rank than before. A shortlisted pair that is on neither list is a quarter likelier.
  kRose,
  /// It has left the list without being linked. A shortlisted pair that is on neither is a fifth less likely.
  kDropped,
  /// None of these holds, and the pair is reported because it is on the shortlist.
  kUnchanged,
};

inline constexpr std::array<std::string_view, 7> kChangeNames{"came_true", "already_known", "later",    "new",
                                                              "rose",      "dropped",       "unchanged"};

struct ChangedPair {
  Change change = Change::kNew;
  /// The pair as it stands now. It has a rank if it is on the list, and `linked_in` if a new paper has linked
  /// it.
  Hypothesis now = {};
  std::optional<std::size_t> earlier_rank = {};
  std::optional<double> earlier_probability = {};
  bool is_shortlisted = false;
  /// A sentence that says what happened.
  std::string reason = {};
  /// A few of the new papers behind the change. For a pair that they link, the first comes first.
  std::vector<CitedPaper> papers = {};
  /// Each of those papers' PMID, or else its DOI, or else the id or the title of its record.
  std::vector<std::string> paper_ids = {};
};

struct Changes {
  /// Today's forecast for the query.
  Forecast forecast;
  ModelInfo earlier = {};
  /// How many rows the earlier list had, and how many of them came true. Marks change neither.
  std::size_t earlier_rows = 0;
  std::size_t came_true = 0;
  /// The papers that today's model sees and the earlier one did not.
  std::size_t new_papers = 0;
  /// When the study was updated, in seconds since 1970. It is absent in a comparison with a date.
  std::optional<std::int64_t> updated_at = {};
  /// The rows are in the order of `Change`, and then by rank.
  std::vector<ChangedPair> rows = {};
  /// These tell the study, and the query, from any other in the world.
  std::uint64_t study_id = 0;
  std::uint64_t query_id = 0;
};

struct Update;

struct UpdateOptions {
  IngestOptions ingest = {};
  /// Its query, if it has one, is fetched and followed from now on. Its folder is ignored. Without inputs or
  /// a query, all the followed queries are fetched.
  FetchOptions fetch = {};
  /// The new cut-off. By default it is the last date with a real volume of papers.
  std::optional<Month> until = {};
  /// The query whose changes are reported.
  ChangeOptions changes = {};
  /// False saves the time that two forecasts take. `Study::changes` can report them later.
  bool reports_changes = true;
  /// The update's last step, such as writing a digest. If it throws, the study stays as it was.
  std::function<void(const Update&)> before_commit = {};
};

struct Update {
  std::vector<FetchedQuery> fetched = {};
  IngestSummary ingest = {};
  /// The models that were trained. There are none if nothing that they see has changed.
  std::vector<ModelInfo> models = {};
  /// These are absent if nothing was new, or if the study had no model before.
  std::optional<Changes> changes = {};
};

/// Says what was fetched, read and trained.
std::vector<std::string> describe_update(const Update& update);
/// Says what was compared, and how many of the earlier leads came true.
std::vector<std::string> describe_changes(const Changes& changes);
/// Returns one page of HTML that loads nothing from elsewhere. `study` is the name that its title uses.
std::string html_digest(const Changes& changes, std::string_view study);
/// Returns an Atom feed with an entry for each change. An entry keeps its id if the feed is written again.
std::string atom_feed(const Changes& changes, std::string_view study);

}  // namespace forelink
