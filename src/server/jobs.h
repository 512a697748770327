#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "base/joining_thread.h"
#include "output/rows.h"
#include "server/workspace.h"

namespace forelink::server {

/// Runs one change of the study at a time in the background, and keeps what it reports.
class Jobs {
 public:
  explicit Jobs(Workspace& workspace) : workspace_(&workspace) {}

  /// False if one is running.
  bool start(std::function<void(const Context&)> work);
  /// Describes the running job, or else the last one.
  [[nodiscard]] Json status() const;

 private:
  struct Status {
    std::string state = "idle";
    std::string step;
    double done = 0;
    std::vector<std::string> log;
    std::string error;
  };
  void change(const std::function<void(Status&)>& edit);

  Workspace* workspace_;
  mutable std::mutex mutex_;
  Status status_;
  JoiningThread thread_;
};

}  // namespace forelink::server
