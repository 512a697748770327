#include "study/study_cache.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "base/embedded.h"
#include "base/environment.h"
#include "base/hash.h"
#include "base/text.h"
#include "compute/dense.h"
#include "forelink/error.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

/// Each study's folder has a link of this name to the study.
constexpr auto kStudyLink = "study";

/// Makes the folder, and says whether it is the user's alone, so that nobody else can read or plant a part.
bool make_own_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/// Removes the caches of studies that are gone, and what killed processes left half written in this one.
void tidy_caches(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& other : fs::directory_iterator(folder.parent_path(), ignored)) {
    const fs::path link = other.path() / kStudyLink;
    if (fs::is_symlink(link, ignored) && !fs::exists(link, ignored)) fs::remove_all(other, ignored);
  }
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(10);
  for (const auto& part : fs::directory_iterator(folder, ignored)) {
    if (part.path().stem() == "draft" && part.last_write_time(ignored) < long_ago) fs::remove(part, ignored);
  }
}

/// Whether the study is still in that state. No state comes twice, so it has been in it all along.
bool is_still(const fs::path& study, std::uint64_t state) {
  constexpr int kPatienceMilliseconds = 50;
  try {
    const Database database(study.string(), false, {});
    const auto hurry = database.waiting_at_most(kPatienceMilliseconds);
    return state_of_papers(database) == state;
  } catch (const Error&) {
    return false;
  }
}

/// Removes the other passing caches of the same kind, but for the latest that fit in so many bytes.
void evict_others(const fs::path& own, std::uintmax_t most_bytes) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> others;
  for (const auto& other : fs::directory_iterator(own.parent_path(), ignored)) {
    if (other.path() != own && other.path().extension() == own.extension())
      others.emplace_back(other.last_write_time(ignored), other.path());
  }
  std::ranges::sort(others, std::greater());
  std::uintmax_t bytes = 0;
  for (const auto& [written, folder] : others) {
    for (const auto& part : fs::directory_iterator(folder, ignored)) bytes += part.file_size(ignored);
    // The latest stays whatever its size, since a comparison needs two at a time.
    if (bytes > most_bytes && folder != others[0].second) fs::remove_all(folder, ignored);
  }
}

/// Without a `state`, its parts are written whatever becomes of the study. A `subfolder` may be evicted.
Cache cache_in(const Store& store, std::optional<std::uint64_t> state, const std::string& subfolder = "",
               std::uintmax_t most_bytes = 0) {
  std::error_code error;
  const fs::path study = fs::canonical(store.path(), error);
  const fs::path all = cache_folder() / "studies";
  if (error || !make_own_folder(all)) return {};
  const fs::path folder = all / fmt::format("{:016x}", hash_text(study.string()));
  const fs::path own = subfolder.empty() ? folder : folder / subfolder;
  const auto tidied = std::make_shared<std::once_flag>();
  return {own, hash_text(fmt::format("{} {}", sources_checksum(), simd_target()), state.value_or(0)), [=] {
            std::error_code ignored;
            fs::create_directories(own, ignored);
            fs::create_symlink(study, folder / kStudyLink, ignored);
            std::call_once(*tidied, [&] {
              tidy_caches(folder);
              if (own != folder) evict_others(own, most_bytes);
            });
            return !state || is_still(study, *state);
          }};
}

Cache cache_of_state(const Store& store, const std::string& subfolder = "", std::uintmax_t most_bytes = 0) {
  // A study of an earlier format has no stamp that tells its states apart.
  if (store.database().is_in_transaction() || !store.is_migrated()) return {};
  return cache_in(store, state_of_papers(store.database()), subfolder, most_bytes);
}

}  // namespace

Cache cache_of(const Store& store) {
  const auto& view = store.view();
  if (!view) return cache_of_state(store);
  constexpr std::uintmax_t kMostBytes = 800'000'000;
  const std::string name =
      fmt::format("{}\t{}\t{}", join(view->topic, "\n"), join(view->extra, "\n"), view->last_record);
  return cache_of_state(store, fmt::format("{:016x}.view", hash_text(name)), kMostBytes);
}

Cache cache_of_cutoff(const Store& store, Month until, Month learned_by) {
  constexpr std::uintmax_t kMostBytes = 200'000'000;
  return cache_of_state(store, fmt::format("{}-{}.cutoff", until, learned_by), kMostBytes);
}

Cache lasting_cache_of(const Store& store) {
  return cache_in(store, std::nullopt);
}

Cache cache_of(const Context& context, const Store& store, const StoredModel& model) {
  const std::uint64_t machine = context.memory + static_cast<std::uint64_t>(context.device);
  // A view's model is never stored, and so goes by its settings.
  if (store.view())
    return cache_of(store).within(fmt::format("{:016x}", hash_training({model.info})), machine);
  Statement query(store.database(), R"sql(
SELECT printf('%d %d %s %s', id, checksum, (SELECT group_concat(checksum) FROM matrices WHERE model = ?1),
  (SELECT group_concat(name || value) FROM model_settings WHERE model = ?1)) FROM models WHERE id = ?1)sql");
  if (!query.with(model.row).next()) return {};
  const std::uint64_t key = hash_text(query.text(0), machine);
  query.reset();
  // A relation's name may have any character.
  return cache_of(store).within(fmt::format("{:08x}", hash_text(stored_name(model.info)) >> 32U), key);
}

}  // namespace forelink
