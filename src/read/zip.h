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
  /// Copies the stream to a temporary file first, since an archive's index is at its end.
  explicit Zip(ByteStream& bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Lists the files by name. Folders are left out.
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
