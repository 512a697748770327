#pragma once

#include <stdexcept>

namespace forelink {

/// Bad data or a failed job. The message names the file, the place and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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
