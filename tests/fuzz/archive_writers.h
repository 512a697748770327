#pragma once

#include <fmt/format.h>
#include <zlib.h>

#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

namespace forelink::test {

/// An archive of these names and contents, without compression.
inline std::string zip_of(const std::vector<std::pair<std::string, std::string>>& members) {
  const auto number = [](std::uint64_t value, int bytes) {
    std::string text;
    for (; bytes > 0; --bytes, value >>= 8U) text += static_cast<char>(value & 0xFFU);
    return text;
  };
  std::string archive;
  std::string index;
  for (const auto& [name, content] : members) {
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
    const std::string header = number(20, 10) + number(checksum, 4) + number(content.size(), 4) +
                               number(content.size(), 4) + number(name.size(), 4);
    index.append("PK\x01\x02").append(number(20, 2)).append(header).append(number(0, 10));
    index.append(number(archive.size(), 4)).append(name);
    archive.append("PK\x03\x04").append(header).append(name).append(content);
  }
  return archive + index + "PK\x05\x06" + number(0, 4) + number(members.size(), 2) +
         number(members.size(), 2) + number(index.size(), 4) + number(archive.size(), 4) + number(0, 2);
}

/// A tar archive of one file.
inline std::string tar_of(const std::string& name, const std::string& content) {
  constexpr std::size_t kBlock = 512;
  std::string header(kBlock, '\0');
  const auto put = [&](std::size_t at, const std::string& text) { header.replace(at, text.size(), text); };
  put(0, name);
  put(100, "0000644");
  put(124, fmt::format("{:011o}", content.size()));
  put(148, "        0");
  put(257, "ustar");
  put(263, "00");
  put(148, fmt::format("{:06o}", std::accumulate(header.begin(), header.end(), 0)) + '\0');
  return header + content + std::string((3 * kBlock) - (content.size() % kBlock), '\0');
}

}  // namespace forelink::test
