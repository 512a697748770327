#pragma once

#include <memory>
#include <stdexcept>

#include "forelink/message.h"

namespace forelink {

/// Bad data or a failed job. The message names the file, the place and the remedy.
class Error : public std::runtime_error {
 public:
  explicit Error(const Message& reason)
      : std::runtime_error(reason.text()), message_(std::make_shared<const Message>(reason)) {}

  [[nodiscard]] const Message& message() const { return *message_; }

 private:
  std::shared_ptr<const Message> message_;
};

/// The options are wrong, whatever the data.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The papers cover too little time to train or to backtest at the horizon asked for.
class ShortHistory : public Error {
 public:
  using Error::Error;
};

/// The study has no model that fits its papers. Train one.
class Untrained : public Error {
 public:
  using Error::Error;
};

/// Training left the weights unusable, and nothing was stored.
class Diverged : public Error {
 public:
  using Error::Error;
};

/// `Context::cancelled` returned true. The step that was under way left nothing in the study but a
/// checkpoint.
class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted; the step that was under way left nothing behind.") {}
  using Error::Error;
};

}  // namespace forelink
