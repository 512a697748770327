#include "server/review_desk.h"

#include <algorithm>

#include "base/privacy.h"
#include "base/text.h"
#include "server/exchange.h"

namespace forelink::server {

ReviewDesk::ReviewDesk(const Context& context, const ScreenOptions& options)
    : options_(options), review_(std::make_shared<Review>(context, options)) {}

ReviewDesk::ReviewDesk(Context context, const std::filesystem::path& study)
    : context_(std::move(context)), study_(study), folder_(study.string() + ".review") {
  keep_as_private_as(study_, folder_);
  options_.decisions = {folder_ / "decisions.csv"};
  context_.on_warning = [this](std::string_view text) { warnings_.emplace_back(text); };
}

std::vector<std::filesystem::path> ReviewDesk::files_of(const std::string& set) const {
  std::vector<std::filesystem::path> paths;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_ / set, ignored)) {
    if (!entry.path().filename().string().starts_with('.')) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::shared_ptr<Review> ReviewDesk::review() {
  const std::scoped_lock lock(mutex_);
  if (review_) return review_;
  options_.positives = files_of("positives");
  options_.negatives = files_of("negatives");
  options_.unlabeled = files_of("unlabeled");
  if (options_.positives.empty() || options_.unlabeled.empty())
    throw Refusal(409, "a review needs a pile, and at least one paper that is known to be relevant.");
  warnings_.clear();
  return review_ = std::make_shared<Review>(context_, options_);
}

Json ReviewDesk::describe() {
  const std::scoped_lock lock(mutex_);
  Json fields{{"reviewer", options_.reviewer},
              {"decisions", options_.decisions.back().string()},
              {"warnings", warnings_},
              {"files", nullptr}};
  for (const auto& set : split(folder_.empty() ? "" : kReviewSets, ' ')) {
    Json& names = fields["files"][set] = Json::array();
    for (const auto& path : files_of(set)) names.push_back(path.filename().string());
  }
  return fields;
}

std::filesystem::path ReviewDesk::place_of(const std::string& set, std::string name) const {
  if (folder_.empty()) throw Refusal(409, "the files of this review are those of the command line.");
  std::ranges::replace_if(name, [](char c) { return c == '/' || c == '\\'; }, '_');
  if (name.size() > 200 || name.starts_with('.'))
    throw UsageError("a file's name may have 200 bytes, and must not begin with a dot.");
  return folder_ / set / printable(name);
}

void ReviewDesk::make_room_for(const std::filesystem::path& place) const {
  std::error_code ignored;
  std::filesystem::create_directories(place.parent_path(), ignored);
  keep_as_private_as(study_, folder_);
}

void ReviewDesk::forget() {
  const std::scoped_lock lock(mutex_);
  review_.reset();
}

}  // namespace forelink::server
