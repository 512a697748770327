#include "study/study_cache.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

#include "base/embedded.h"
#include "base/environment.h"
#include "base/hash.h"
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

}  // namespace

Cache cache_of(const Store& store) {
  // A study of an earlier format has no stamp that tells its states apart.
  if (store.database().is_in_transaction() || !store.is_migrated()) return {};
  std::error_code error;
  const fs::path study = fs::canonical(store.path(), error);
  const fs::path all = cache_folder() / "studies";
  if (error || !make_own_folder(all)) return {};
  const fs::path folder = all / fmt::format("{:016x}", hash_text(study.string()));
  const std::uint64_t state = state_of_papers(store.database());
  const auto tidied = std::make_shared<std::once_flag>();
  return {folder, hash_text(fmt::format("{} {}", sources_checksum(), simd_target()), state), [=] {
            std::error_code ignored;
            fs::create_directory(folder, ignored);
            fs::create_symlink(study, folder / kStudyLink, ignored);
            std::call_once(*tidied, tidy_caches, folder);
            return is_still(study, state);
          }};
}

Cache cache_of(const Context& context, const Store& store, const StoredModel& model) {
  Statement query(store.database(), R"sql(
SELECT printf('%d %d %s %s', id, checksum, (SELECT group_concat(checksum) FROM matrices WHERE model = ?1),
  (SELECT group_concat(name || value) FROM model_settings WHERE model = ?1)) FROM models WHERE id = ?1)sql");
  if (!query.with(model.row).next()) return {};
  const std::uint64_t key =
      hash_text(query.text(0), context.memory + static_cast<std::uint64_t>(context.device));
  query.reset();
  // A relation's name may have any character.
  return cache_of(store).within(fmt::format("{:08x}", hash_text(stored_name(model.info)) >> 32U), key);
}

}  // namespace forelink
