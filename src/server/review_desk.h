#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "output/rows.h"
#include "screen/review.h"

namespace forelink::server {

/// The review that the page works on: the command line's, or else the one whose files the page keeps in a
/// folder. There, each set is a subfolder, and the decisions are in decisions.csv.
class ReviewDesk {
 public:
  ReviewDesk(const Context& context, const ScreenOptions& options);
  /// The folder lies beside the study, and is as private. It is made by the first upload.
  ReviewDesk(Context context, const std::filesystem::path& study);

  /// Loads the folder's review if need be. Throws if its files do not make one.
  std::shared_ptr<Review> review();
  /// Has the `reviewer`, the `decisions` file, the `warnings` of loading, and the folder's `files`.
  Json describe();

  /// Returns the place for a file of a set. Throws if the command line chose the files.
  [[nodiscard]] std::filesystem::path place_of(const std::string& set, std::string name) const;
  /// Makes the folders above such a place.
  void make_room_for(const std::filesystem::path& place) const;
  /// The next request loads the files again.
  void forget();

 private:
  [[nodiscard]] std::vector<std::filesystem::path> files_of(const std::string& set) const;

  Context context_;
  std::filesystem::path study_;
  std::filesystem::path folder_;
  ScreenOptions options_;
  std::mutex mutex_;
  std::shared_ptr<Review> review_;
  std::vector<std::string> warnings_;
};

inline constexpr auto kReviewSets = "unlabeled positives negatives";

}  // namespace forelink::server
