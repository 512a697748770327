#pragma once

#include <filesystem>

// What is made from a private file stays private. On a file system without modes, these set none.

namespace forelink {

/// Gives a file the mode, owner and group of another, as far as that is allowed. If it cannot have that
/// group, its own gets no rights. It does nothing if `model` does not exist.
void copy_rights(const std::filesystem::path& model, const std::filesystem::path& path);

/// Takes from the group and from others whatever they may not read in `model`, which need not exist.
void keep_as_private_as(const std::filesystem::path& model, const std::filesystem::path& path);

}  // namespace forelink
