#include "server/workspace.h"

#include <fmt/format.h>

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include "base/progress.h"
#include "base/text.h"
#include "options/wording.h"
#include "server/client.h"

namespace forelink::server {
namespace {

std::size_t bytes_for_answers(const Context& context) {
  constexpr std::size_t kMost = std::size_t{32} << 20U;
  return context.memory == 0 ? kMost : std::min(kMost, context.memory / 32);
}

/// By default glibc keeps what each of the server's many threads has freed, for that thread alone.
void share_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): the server's threads have yet to start.
#endif
}

void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

Workspace::Workspace(const Context& context, std::filesystem::path study,
                     std::optional<std::filesystem::path> background, CheckOptions check)
    : path_(std::move(study)),
      background_(std::move(background)),
      check_(std::move(check)),
      answers_(bytes_for_answers(context), [](const std::string& answer) { return answer.size(); }) {
  share_freed_memory();
  context_.threads = context.threads;
  context_.memory = context.memory;
  context_.device = context.device;
  context_.wording = as_parameter;
  context_.cancelled = [is_stopping = context.cancelled] {
    return (is_stopping && is_stopping()) || ClientWatch::client_has_gone();
  };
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
  return_freed_memory();
}

Study Workspace::open(Context context) const {
  if (!exists()) throw Untrained("the study has no papers yet. Add an export of them.");
  return Study::open(path_, std::move(context));
}

std::shared_ptr<const Forecaster> Workspace::forecaster(const ModelChoice& asked) {
  const Study study = open(context_);
  const ModelChoice choice = study.settle(asked);
  const std::string key = fmt::format("{} {} {} {} {} {} {}\t{}", study.revision(), choice.model.value_or(""),
                                      choice.as_of.value_or(0), choice.min_papers.value_or(0), choice.rising,
                                      choice.relation, join(choice.within, "\n"), join(choice.named, "\n"));
  const bool is_of_stored = choice == ModelChoice{choice.model};
  if (!choice.model && is_of_stored)
    return usual_.get(key, [&] {
      // The next request will need this model too.
      const ClientWatch unwatched(nullptr);
      return load(choice);
    });
  return other_.get(key, [&] {
    std::shared_ptr<const Forecaster> loaded;
    run_heavy([&] { loaded = is_of_stored ? load(choice) : study.load(choice); });
    return loaded;
  });
}

std::shared_ptr<const TermList> Workspace::terms() {
  const Study study = open(context_);
  return terms_.get(std::to_string(study.revision()), [&] {
    return std::make_shared<const TermList>(context_, Store(path_, Store::Mode::kRead, context_));
  });
}

bool Workspace::needs_topic() const {
  return exists() && Store(path_, Store::Mode::kRead).needs_topic();
}

void Workspace::run_heavy(const std::function<void()>& work) {
  const std::scoped_lock lock(heavy_work_);
  const std::shared_ptr<void> at_end(nullptr, [](void*) { return_freed_memory(); });
  throw_if_cancelled(context_);
  work();
}

std::shared_ptr<const Forecaster> Workspace::load(const ModelChoice& choice) {
  const std::scoped_lock lock(loading_);
  std::vector<std::string> notes;
  Context context = context_;
  context.on_note = [&](std::string_view text) { notes.emplace_back(text); };
  const Study study = open(context);
  auto loaded = study.load(choice);
  if (!notes.empty()) {
    const std::uint64_t revision = study.revision();
    const std::scoped_lock noting(noting_);
    notes_ = std::move(notes);
    noted_revision_ = revision;
  }
  return loaded;
}

std::shared_ptr<const Forecaster> Workspace::forecaster_if_any() {
  try {
    return forecaster({});
  } catch (const Untrained&) {
    return nullptr;
  } catch (const ShortHistory&) {
    return nullptr;
  }
}

std::vector<std::string> Workspace::notes() {
  const std::uint64_t revision = open(context_).revision();
  const std::scoped_lock lock(noting_);
  return revision == noted_revision_ ? notes_ : std::vector<std::string>();
}

std::string Workspace::remembered(const std::string& key, const std::function<std::string()>& make,
                                  bool is_heavy) {
  const std::string background = background_ ? background_version(*background_) : "";
  const std::string state = [&] {
    const Study study = open(context_);
    return fmt::format("{} {}", study.revision(), study.check_version());
  }();
  return *answers_.get(fmt::format("{} {} {}", state, background, key), [&] {
    std::string answer;
    is_heavy ? run_heavy([&] { answer = make(); }) : void(answer = make());
    return std::make_shared<const std::string>(std::move(answer));
  });
}

void Workspace::warm() {
  try {
    if (needs_topic()) return void(terms());
    const auto loaded = forecaster({});
    complete(*loaded, "a");
    // This makes the model prepare its scores.
    scores_slowly(*loaded);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first request meets it too, and
                                     // reports it.
  }
}

}  // namespace forelink::server
