#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/message.h"
#include "base/random.h"
#include "base/text.h"
#include "fetch/folder_queries.h"
#include "fetch/neighbors.h"

namespace forelink {
namespace {

void warn_of_ignored(const Context& context, const std::string& query, const SearchReply& reply) {
  if (reply.not_found.empty()) return;
  context.warn(fmt::format("PubMed does not know '{}', and searched for '{}' without it. Check the spelling.",
                           join(reply.not_found, "', '"), query));
}

/// The neighbors share the budget equally, and what a small one leaves goes to the rest. A large one gives a
/// sample from all its years, and much the same one each time.
void expand(const Context& context, Pubmed& pubmed, DownloadFolder& folder, std::span<const Pmid> topic,
            const FetchOptions& options, std::vector<FetchedQuery>& rows) {
  for (const auto& query : neighbor_queries(context, pubmed, folder, topic, options)) {
    const SearchReply reply = pubmed.count(query);
    warn_of_ignored(context, query, reply);
    rows.push_back({query, reply.count});
  }
  std::vector<std::size_t> order(rows.size() - 1);
  std::iota(order.begin(), order.end(), 1);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return rows[k].matches; });
  std::unordered_set<Pmid> taken(topic.begin(), topic.end());
  std::vector<Pmid> added;
  for (std::size_t place = 0; place < order.size(); ++place) {
    FetchedQuery& row = rows[order[place]];
    const std::size_t share = (options.budget - added.size()) / (order.size() - place);
    if (share == 0 || row.matches == 0) continue;
    auto ids = pubmed.search(row.query).ids;
    std::erase_if(ids, [&](Pmid id) { return taken.contains(id); });
    std::ranges::sort(ids, {}, [](Pmid id) { return derive_seed(0, id); });
    ids.resize(std::min(ids.size(), share));
    std::ranges::sort(ids);
    taken.insert(ids.begin(), ids.end());
    added.insert(added.end(), ids.begin(), ids.end());
    folder.fetch(pubmed, ids, row);
  }
  note_neighbor_papers(options, added);
}

/// A paper of the study may no longer match its query once it is retracted, or may have come from a file. So
/// PubMed is asked for all its retractions, which tells it nothing of the study.
void fetch_revisions(Pubmed& pubmed, DownloadFolder& folder, const KnownPapers& known,
                     std::optional<int> checked_on, std::vector<FetchedQuery>& rows) {
  // PubMed's day is not the user's, and its index lags behind its dates.
  constexpr int kDaysOfOverlap = 2;
  std::unordered_set<Pmid> done;
  const auto fetch_again = [&](const std::string& query,
                               const std::unordered_set<Pmid>& among) -> std::size_t {
    if (among.empty()) return 0;
    auto ids =
        (checked_on ? pubmed.search_revised(query, *checked_on - kDaysOfOverlap) : pubmed.search(query)).ids;
    std::erase_if(ids, [&](Pmid id) { return !among.contains(id) || !done.insert(id).second; });
    return folder.fetch_revised(pubmed, ids);
  };
  for (FetchedQuery& row : rows) row.revised = fetch_again(row.query, known.pmids);
  rows[0].revised += fetch_again("\"Retracted Publication\"[pt]", known.certain);
}

}  // namespace

std::vector<FetchedQuery> fetch_papers(const Context& context, const FetchOptions& options) {
  return fetch_news(context, options, {}, {});
}

std::vector<FetchedQuery> fetch_news(const Context& context, const FetchOptions& options,
                                     const KnownPapers& known, std::optional<int> checked_on) {
  if (trim(options.query).empty() || options.folder.empty())
    throw UsageError(
        message("fetch needs a query and a folder[, as in: forelink fetch \"migraine\" <out papers>|.]"));
  Pubmed pubmed(context, options.pubmed);
  DownloadFolder folder(context, options.folder, known.pmids);
  const SearchReply found = pubmed.search(options.query);
  if (found.count == 0 && !found.not_found.empty())
    throw Error(fmt::format("PubMed does not know '{}' (phrase not found). Check the spelling.",
                            join(found.not_found, "', '")));
  if (found.count == 0)
    throw Error(fmt::format("no paper in PubMed matches '{}'. Try a wider query.", options.query));
  warn_of_ignored(context, options.query, found);
  context.note(fmt::format("PubMed has {} for this query.", counted(found.count, "paper")));
  note_query(options, found.ids);

  std::vector<FetchedQuery> rows{{options.query, found.count}};
  folder.fetch(pubmed, found.ids, rows[0]);
  if (found.ids.size() < found.count) {
    throw Error(
        message("PubMed counts {}, but listed only {}, which are in {}. [Repeat the command|Try again], or "
                "narrow the query.",
                counted(found.count, "paper"), grouped(found.ids.size()), options.folder.string()));
  }
  if (options.expand) expand(context, pubmed, folder, found.ids, options, rows);
  fetch_revisions(pubmed, folder, known, checked_on, rows);
  std::size_t missing = 0;
  for (const FetchedQuery& row : rows) missing += row.missing;
  if (missing > 0) {
    context.warn(fmt::format(
        "PubMed listed {} that it did not deliver, and may have withdrawn. Repeating the command asks again.",
        counted(missing, "paper")));
  }
  return rows;
}

}  // namespace forelink
