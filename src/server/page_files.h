#pragma once

#include <span>
#include <string_view>

namespace forelink::server {

struct PageFile {
  std::string_view name;
  std::string_view content;
};

/// The files of web/, which the build puts into the program.
std::span<const PageFile> page_files();

}  // namespace forelink::server
