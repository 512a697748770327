#include "study/abstracts.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "fetch/download_folder.h"
#include "forelink/error.h"
#include "forelink/forecast.h"
#include "study/notes.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> abstract_sources(const Store& store) {
  if (!store.settings().is_lean) return {};
  return split(read_note(store, "abstracts") + "\n" + read_note(store, "background"), '\n');
}

}  // namespace

std::string background_version(const std::filesystem::path& background) {
  std::error_code ignored;
  const auto changed = std::filesystem::last_write_time(background, ignored).time_since_epoch();
  return fmt::format("{} {} {}", std::filesystem::absolute(background, ignored).string(),
                     std::filesystem::file_size(background, ignored),
                     static_cast<std::int64_t>(changed.count()));
}

void save_abstract_sources(const Store& store, const std::vector<fs::path>& sources) {
  if (!store.settings().is_lean)
    throw UsageError(
        message("{} has its own abstracts. Leave out <abstracts>, which is for a lean study.", store.name()));
  std::vector<std::string> paths;
  for (const fs::path& source : sources) {
    if (source == "none") continue;
    if (!fs::is_directory(source)) {
      const Store study(source, Store::Mode::kRead);
    } else if (fetched_batches(source).empty()) {
      throw Error(
          message("{} has no papers that were fetched from PubMed. Ingest its files into a study, and give "
                  "that as <abstracts>.",
                  source.string()));
    }
    paths.push_back(fs::canonical(source).string());
  }
  save_note(store, "abstracts", join(paths, "\n"));
}

std::string abstracts_version(const Store& store) {
  std::string version;
  for (const std::string& source : abstract_sources(store)) version += background_version(source);
  return version;
}

Abstracts::Abstracts(const Store& store) {
  for (const std::string& source : abstract_sources(store)) {
    if (fs::is_directory(source)) {
      std::ranges::copy(fetched_batches(source), std::back_inserter(unread_batches_));
    } else if (fs::exists(source)) {
      studies_.push_back(std::make_unique<Store>(source, Store::Mode::kRead));
    }
  }
}

std::string Abstracts::find(const std::string& pmid) {
  for (const auto& study : studies_) {
    Statement query(study->database(),
                    "SELECT texts.* FROM records JOIN texts ON record = id WHERE key = ? AND abstract <> ''");
    if (!query.with(pmid).next()) continue;
    query.verify(kTextColumns);
    return std::string(query.text(3));
  }
  std::erase_if(unread_batches_, [&](const fs::path& batch) {
    if (!may_hold(batch, static_cast<Pmid>(parse_whole(pmid).value_or(0)))) return false;
    read_batch(batch, [&](const Paper& paper) { downloaded_[paper.pmid] = paper.abstract; });
    return true;
  });
  const auto found = downloaded_.find(pmid);
  return found != downloaded_.end() ? found->second : "";
}

}  // namespace forelink
