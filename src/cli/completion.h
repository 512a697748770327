#pragma once

#include <string>

namespace forelink::cli {

/// A script that completes the program's commands, flags and their choices in "bash", "zsh" or "fish".
std::string completion_script(const std::string& shell);

}  // namespace forelink::cli
