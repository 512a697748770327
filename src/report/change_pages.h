#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/safe_file.h"
#include "forelink/follow.h"

namespace forelink {

/// The files of the digest and the feed, either of which may be unwanted. They are opened at once, so that a
/// wrong name costs no work, and appear only on `commit`.
class ChangePages {
 public:
  using Path = std::optional<std::filesystem::path>;

  /// `study` is the name that the titles use.
  ChangePages(const Path& digest, const Path& feed, std::string study);

  [[nodiscard]] bool are_wanted() const { return digest_ || feed_; }
  void write(const Changes& changes);
  /// It does nothing unless they have been written.
  void commit();

 private:
  std::optional<SafeFile> digest_;
  std::optional<SafeFile> feed_;
  std::string study_;
  bool are_written_ = false;
};

}  // namespace forelink
