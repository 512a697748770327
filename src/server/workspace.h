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

#include "forecast/term_list.h"
#include "forelink/study.h"

namespace forelink::server {

/// The values that were used last, up to a total size. The latest stays whatever its size. Threads that want
/// the same value wait for the first to make it, and if that one fails or is cancelled, the next tries.
template <typename Value>
class Cache {
 public:
  explicit Cache(
      std::size_t most, std::size_t (*size_of)(const Value&) = [](const Value&) { return std::size_t{1}; })
      : most_(most), size_of_(size_of) {}

  std::shared_ptr<const Value> get(const std::string& key,
                                   const std::function<std::shared_ptr<const Value>()>& make) {
    const auto slot = slot_of(key);
    const std::scoped_lock lock(slot->making);
    if (!slot->value) {
      slot->value = make();
      const std::scoped_lock listing(mutex_);
      slot->size = size_of_(*slot->value);
      shrink();
    }
    return slot->value;
  }

 private:
  struct Slot {
    std::string key;
    std::size_t size = 1;
    std::mutex making;
    std::shared_ptr<const Value> value;
  };

  /// Older values make room before a new one is made.
  std::shared_ptr<Slot> slot_of(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(slots_, key, &Slot::key);
    if (found != slots_.end()) {
      slots_.splice(slots_.begin(), slots_, found);
    } else {
      slots_.emplace_front(std::make_shared<Slot>())->key = key;
      shrink();
    }
    return slots_.front();
  }

  void shrink() {
    std::size_t total = 0;
    for (const auto& slot : slots_) total += slot->size;
    for (; slots_.size() > 1 && (total > most_ || slots_.size() > kMostSlots); slots_.pop_back())
      total -= slots_.back()->size;
  }

  static constexpr std::size_t kMostSlots = 256;
  std::size_t most_;
  std::size_t (*size_of_)(const Value&);
  std::mutex mutex_;
  std::list<std::shared_ptr<Slot>> slots_;
};

/// What the requests share: the study's loaded models, and answers that took long. Both are dropped when the
/// study changes, whichever program changed it.
class Workspace {
 public:
  /// Throws if the file is there and is no study.
  Workspace(const Context& context, std::filesystem::path study,
            std::optional<std::filesystem::path> background, CheckOptions check);

  /// False also while `change` is making the study, which may yet fail and remove it.
  [[nodiscard]] bool exists() const;
  /// Runs the work on the study, which is made if need be.
  void change(Context context, const std::function<void(Study&)>& work);
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::optional<std::filesystem::path>& background() const { return background_; }
  [[nodiscard]] const CheckOptions& check() const { return check_; }
  /// With no callbacks but `cancelled`, which also holds once the client of a `ClientWatch` has gone.
  [[nodiscard]] const Context& context() const { return context_; }
  /// A connection for one request. Throws `Untrained` if there is no study yet.
  [[nodiscard]] Study open(Context context) const;

  std::shared_ptr<const Forecaster> forecaster(const ModelChoice& asked);
  std::shared_ptr<const Forecaster> forecaster_for(const PredictOptions& query) {
    return forecaster(choice_of(query));
  }
  /// Whether the study has a model only for a topic. `terms` then stands in for the model's.
  [[nodiscard]] bool needs_topic() const;
  std::shared_ptr<const TermList> terms();
  /// Returns the model that was trained last, or null if there is none that can answer.
  std::shared_ptr<const Forecaster> forecaster_if_any();
  /// What loading a stored model had to say, such as that it was trained again. It lasts until the study
  /// changes.
  std::vector<std::string> notes();
  /// Heavy work takes every core, and so waits for any other. It must not ask for a `forecaster`.
  void run_heavy(const std::function<void()>& work);
  /// What `make` gives for this key. With `is_heavy` it is made by `run_heavy`.
  std::string remembered(const std::string& key, const std::function<std::string()>& make,
                         bool is_heavy = true);
  /// Does ahead what the first queries would wait for.
  void warm();

 private:
  std::shared_ptr<const Forecaster> load(const ModelChoice& choice);

  Context context_;
  std::filesystem::path path_;
  std::optional<std::filesystem::path> background_;
  CheckOptions check_;
  std::atomic<bool> is_being_made_ = false;
  std::mutex heavy_work_;
  /// Stored models are loaded one at a time, so that one that is out of date is trained only once.
  std::mutex loading_;
  std::mutex noting_;
  std::vector<std::string> notes_;
  std::uint64_t noted_revision_ = 0;
  /// The model of the study, and the last one that was asked for beside it, such as that of another year.
  Cache<Forecaster> usual_{1};
  Cache<Forecaster> other_{1};
  Cache<TermList> terms_{1};
  Cache<std::string> answers_;
};

}  // namespace forelink::server
