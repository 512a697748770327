#include "base/privacy.h"

#include <sys/stat.h>
#include <unistd.h>

#include <tuple>

namespace forelink {

void copy_rights(const std::filesystem::path& model, const std::filesystem::path& path) {
  struct stat rights{};
  if (stat(model.c_str(), &rights) != 0) return;
  const bool has_group = chown(path.c_str(), rights.st_uid, rights.st_gid) == 0 ||
                         chown(path.c_str(), static_cast<uid_t>(-1), rights.st_gid) == 0;
  std::ignore = chmod(path.c_str(), rights.st_mode & (S_IRWXU | S_IRWXO | (has_group ? S_IRWXG : 0)));
}

void keep_as_private_as(const std::filesystem::path& model, const std::filesystem::path& path) {
  struct stat limit{};
  struct stat own{};
  if (stat(model.c_str(), &limit) != 0 || stat(path.c_str(), &own) != 0) return;
  if ((limit.st_mode & S_IROTH) != 0) return;
  const bool group_may_read = (limit.st_mode & S_IRGRP) != 0 && limit.st_gid == own.st_gid;
  std::ignore = chmod(path.c_str(), own.st_mode & (S_IRWXU | (group_may_read ? S_IRWXG : 0)));
}

}  // namespace forelink
