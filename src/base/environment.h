#pragma once

#include <filesystem>
#include <string>

namespace forelink {

/// `given`, or if that is empty the environment's variable, or else `usual`.
std::string setting(const std::string& given, const char* variable, const std::string& usual = "");

/// FORELINK_CACHE, or "forelink" in the user's cache folder. It may not exist yet.
std::filesystem::path cache_folder();

/// Makes the folder and those above it, or throws.
void make_folder(const std::filesystem::path& folder);

}  // namespace forelink
