#include "server/jobs.h"

namespace forelink::server {

void Jobs::change(const std::function<void(Status&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(status_);
}

void Jobs::start(httplib::Response& response, std::function<void(const Context&)> work) {
  std::unique_lock lock(mutex_);
  if (status_.state == "running")
    throw Refusal(409, "the study is being changed. Wait for /api/job to finish.");
  is_cancelled_ = false;
  status_ = {};
  status_.state = "running";
  Context context = workspace_->context();
  context.on_note = [this](std::string_view text) {
    change([&](Status& status) { status.log.emplace_back(text); });
  };
  context.on_warning = [this](std::string_view text) {
    change([&](Status& status) {
      status.log.push_back("Warning: " + std::string(text));
      status.warnings.emplace_back(text);
    });
  };
  context.cancelled = [this, is_stopping = context.cancelled] {
    return is_cancelled_ || (is_stopping && is_stopping());
  };
  context.on_progress = [this](std::string_view step, double done) {
    change([&](Status& status) { std::tie(status.step, status.done) = std::pair(step, done); });
  };
  thread_ = JoiningThread([this, context, run = std::move(work)]() mutable {
    std::string error;
    try {
      run(context);
    } catch (const Error& failure) {
      error = failure.message().text(as_parameter);
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    run = nullptr;
    change([&](Status& status) {
      status.state = error.empty() ? "done" : "failed";
      status.error = error;
    });
  });
  lock.unlock();
  response.status = 202;
  send(response, status());
}

Json Jobs::status() const {
  const std::scoped_lock lock(mutex_);
  return {{"state", status_.state}, {"step", status_.step},         {"done", status_.done},
          {"log", status_.log},     {"warnings", status_.warnings}, {"error", status_.error}};
}

}  // namespace forelink::server
