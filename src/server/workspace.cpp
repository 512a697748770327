#include "server/workspace.h"

#include <fmt/format.h>

namespace forelink::server {

Workspace::Workspace(const Context& context, std::filesystem::path study) : path_(std::move(study)) {
  context_.threads = context.threads;
  context_.device = context.device;
  context_.cancelled = context.cancelled;
  // A study that nothing is added to is removed again.
  Study::open_or_create(path_);
}

bool Workspace::exists() const {
  std::error_code ignored;
  // The flag is read on both sides, since the file may come or go in between.
  return !is_being_made_ && std::filesystem::exists(path_, ignored) && !is_being_made_;
}

void Workspace::change(Context context, const std::function<void(Study&)>& work) {
  is_being_made_ = !exists();
  try {
    Study study = Study::open_or_create(path_, std::move(context));
    work(study);
  } catch (...) {
    is_being_made_ = false;
    throw;
  }
  is_being_made_ = false;
}

Study Workspace::open(Context context) const {
  if (!exists()) throw Untrained("the study has no papers yet. Add an export of them.");
  return Study::open(path_, std::move(context));
}

std::shared_ptr<const Forecaster> Workspace::forecaster(const ModelChoice& choice) {
  const Study study = open(context_);
  const std::string key = fmt::format("{} {} {} {}", study.revision(), choice.model.value_or(""),
                                      choice.as_of.value_or(0), choice.min_papers.value_or(0));
  if (!choice.model && !choice.as_of && !choice.min_papers)
    return usual_.get(key, [&] { return study.load(choice); });
  return others_.get(key, [&] {
    const std::scoped_lock lock(heavy_work_);
    return study.load(choice);
  });
}

std::string Workspace::remembered(const std::string& key, const std::function<std::string()>& make,
                                  bool is_heavy) {
  return *answers_.get(fmt::format("{} {}", open(context_).revision(), key), [&] {
    std::unique_lock lock(heavy_work_, std::defer_lock);
    if (is_heavy) lock.lock();
    return std::make_shared<const std::string>(make());
  });
}

void Workspace::warm() {
  try {
    complete(*forecaster({}), "a");
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first request meets it too, and
                                     // reports it.
  }
}

}  // namespace forelink::server
