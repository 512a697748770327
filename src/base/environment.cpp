#include "base/environment.h"

#include <fmt/format.h>

#include <cstdlib>

#include "base/text.h"
#include "forelink/error.h"

namespace forelink {

std::string setting(const std::string& given, const char* variable, const std::string& usual) {
  if (!given.empty()) return given;
  const char* value = std::getenv(variable);
  return value != nullptr && !trim(value).empty() ? std::string(trim(value)) : usual;
}

std::filesystem::path cache_folder() {
  return setting("", "FORELINK_CACHE",
                 setting("", "XDG_CACHE_HOME", setting("", "HOME", ".") + "/.cache") + "/forelink");
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw Error(
        fmt::format("cannot make the folder {}: {}. Name another.", folder.string(), error.message()));
}

}  // namespace forelink
