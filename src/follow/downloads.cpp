#include "follow/downloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "base/environment.h"
#include "base/hash.h"
#include "base/privacy.h"
#include "base/safe_file.h"
#include "fetch/download_folder.h"
#include "fetch/folder_queries.h"
#include "read/inputs.h"
#include "study/followed_queries.h"

namespace forelink {

Downloads::Downloads(const Store& store)
    : store_(&store),
      folder_(store.path().empty()
                  ? fmt::format("{}/forelink-{:08x}", setting("", "TMPDIR", "/tmp"), std::random_device()())
                  : store.path().string() + ".downloads") {}

Downloads::~Downloads() {
  if (store_->path().empty() || files_.empty()) remove();
}

std::vector<FetchedQuery> Downloads::fetch(const Context& context, FollowedQuery query,
                                           const PubmedOptions& pubmed) {
  FetchOptions options;
  options.query = query.query;
  options.folder = folder_ / fmt::format("{:016x}", hash_text(query.query));
  options.expand = query.budget.has_value();
  options.budget = query.budget.value_or(0);
  options.pubmed = pubmed;
  is_used_ = true;
  make_folder(options.folder);
  keep_as_private_as(store_->path(), folder_);
  if (!query.neighbor_list.empty()) {
    SafeFile list(options.folder / kNeighborList);
    list.stream() << query.neighbor_list;
    list.commit();
  }
  const auto add_files = [&] {
    std::ranges::copy(fetched_batches(options.folder), std::back_inserter(files_));
  };
  // Its remarks on the list would invite the user to edit a file that is about to be removed.
  Context quieter = context;
  quieter.on_note = nullptr;
  quieter.on_warning = [&](std::string_view text) {
    if (text.find(kNeighborList) == std::string_view::npos) context.warn(text);
  };
  // A list of neighbors is drawn from all the topic's papers, so those that the study has are needed too.
  const bool draws_list = options.expand && query.neighbor_list.empty();
  std::vector<FetchedQuery> rows;
  try {
    rows = draws_list ? fetch_papers(quieter, options)
                      : fetch_news(quieter, options, known_papers(*store_), query.checked_on);
  } catch (const Error&) {
    add_files();
    throw;
  }
  add_files();
  if (options.expand && rows.size() == 1) {
    context.warn(fmt::format("no neighboring subject was found for '{}', so the study follows it alone.",
                             query.query));
    query = {query.query};
  } else if (options.expand) {
    query.neighbor_list = neighbor_list_in(options.folder);
  }
  // Papers that an earlier, failed update fetched are as old as that.
  const FollowedQuery noted = queries_noted_in(options.folder).at(0);
  std::tie(query.checked_on, query.papers, query.neighbor_papers) =
      std::tie(noted.checked_on, noted.papers, noted.neighbor_papers);
  save_fetched_query(*store_, query);
  return rows;
}

void Downloads::remove() {
  std::error_code ignored;
  if (std::exchange(is_used_, false)) std::filesystem::remove_all(folder_, ignored);
}

}  // namespace forelink
