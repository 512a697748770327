#include "server/jobs.h"

namespace forelink::server {

void Jobs::change(const std::function<void(Status&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(status_);
}

bool Jobs::start(std::function<void(const Context&)> work) {
  const std::scoped_lock lock(mutex_);
  if (status_.state == "running") return false;
  status_ = {};
  status_.state = "running";
  Context context = workspace_->context();
  context.on_note = [this](std::string_view text) {
    change([&](Status& status) { status.log.emplace_back(text); });
  };
  context.on_warning = [note = context.on_note](std::string_view text) {
    note("Warning: " + std::string(text));
  };
  context.on_progress = [this](std::string_view step, double done) {
    change([&](Status& status) { std::tie(status.step, status.done) = std::pair(step, done); });
  };
  thread_ = JoiningThread([this, context, run = std::move(work)]() mutable {
    std::string error;
    try {
      run(context);
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    run = nullptr;
    change([&](Status& status) {
      status.state = error.empty() ? "done" : "failed";
      status.error = error;
    });
  });
  return true;
}

Json Jobs::status() const {
  const std::scoped_lock lock(mutex_);
  return {{"state", status_.state},
          {"step", status_.step},
          {"done", status_.done},
          {"log", status_.log},
          {"error", status_.error}};
}

}  // namespace forelink::server
