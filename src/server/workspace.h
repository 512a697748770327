#pragma once

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "forelink/study.h"

namespace forelink::server {

/// The values that were used last. Threads that want the same one wait for the first to make it.
template <typename Value>
class Cache {
 public:
  explicit Cache(std::size_t most) : most_(most) {}

  std::shared_ptr<const Value> get(const std::string& key,
                                   const std::function<std::shared_ptr<const Value>()>& make) {
    const auto slot = slot_of(key);
    const std::scoped_lock lock(slot->making);
    if (!slot->value) slot->value = make();
    return slot->value;
  }

 private:
  struct Slot {
    std::string key;
    std::mutex making;
    std::shared_ptr<const Value> value;
  };

  std::shared_ptr<Slot> slot_of(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(slots_, key, &Slot::key);
    if (found != slots_.end()) {
      slots_.splice(slots_.begin(), slots_, found);
    } else {
      slots_.emplace_front(std::make_shared<Slot>())->key = key;
      if (slots_.size() > most_) slots_.pop_back();
    }
    return slots_.front();
  }

  std::size_t most_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Slot>> slots_;
};

/// What the requests share: the study's loaded models, and answers that took long. Both are dropped when the
/// study changes, whichever program changed it.
class Workspace {
 public:
  /// Throws if the file is there and is no study.
  Workspace(const Context& context, std::filesystem::path study,
            std::optional<std::filesystem::path> background);

  /// False also while `change` is making the study, which may yet fail and remove it.
  [[nodiscard]] bool exists() const;
  /// Runs the work on the study, which is made if need be.
  void change(Context context, const std::function<void(Study&)>& work);
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::optional<std::filesystem::path>& background() const { return background_; }
  /// With no callbacks but `cancelled`.
  [[nodiscard]] const Context& context() const { return context_; }
  /// A connection for one request. Throws `Untrained` if there is no study yet.
  [[nodiscard]] Study open(Context context) const;

  std::shared_ptr<const Forecaster> forecaster(const ModelChoice& choice);
  /// Returns the model that was trained last, or null if there is none that can answer.
  std::shared_ptr<const Forecaster> forecaster_if_any();
  /// What loading a stored model had to say, such as that it was trained again. It lasts until the study
  /// changes.
  std::vector<std::string> notes();
  /// What `make` gives for this key. Heavy work takes every core, and so waits for any other.
  std::string remembered(const std::string& key, const std::function<std::string()>& make,
                         bool is_heavy = true);
  /// Does ahead what the first queries would wait for.
  void warm();

 private:
  std::shared_ptr<const Forecaster> load(const ModelChoice& choice);

  Context context_;
  std::filesystem::path path_;
  std::optional<std::filesystem::path> background_;
  std::atomic<bool> is_being_made_ = false;
  std::mutex heavy_work_;
  /// Stored models are loaded one at a time, so that one that is out of date is trained only once.
  std::mutex loading_;
  std::mutex noting_;
  std::vector<std::string> notes_;
  std::uint64_t noted_revision_ = 0;
  /// The model of the study, and a few of other years.
  Cache<Forecaster> usual_{1};
  Cache<Forecaster> others_{3};
  Cache<std::string> answers_{64};
};

}  // namespace forelink::server
