#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "read/byte_stream.h"

struct zip;  // NOLINT(readability-identifier-naming): libzip's name.

namespace forelink {

/// The files of a zip archive. Their names are only ever names: nothing is unpacked to disk.
class Zip {
 public:
  struct Member {
    std::uint64_t index = 0;
    std::uint64_t bytes = 0;
    std::uint64_t packed_bytes = 0;
  };

  /// Both throw if the archive is damaged, or would unpack beyond the limit.
  explicit Zip(const std::filesystem::path& path);
  /// For an archive that is no file of its own. It is copied to a temporary one, since its index comes last.
  explicit Zip(ByteStream& bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// By name, without folders.
  [[nodiscard]] const std::map<std::string, Member>& members() const { return members_; }
  /// The stream may outlive this object. Throws if there is no such member.
  [[nodiscard]] std::unique_ptr<ByteStream> open(const std::string& member) const;

 private:
  void list(zip* archive, int error, std::uint64_t size);

  std::string name_;
  std::shared_ptr<zip> archive_;
  std::map<std::string, Member> members_;
};

}  // namespace forelink
