#pragma once

#include <memory>
#include <mutex>

namespace forelink {

/// A value that is made when a thread first asks for it. If that throws, the next one tries again.
template <typename Value>
class Lazy {
 public:
  template <typename... Arguments>
  const Value& get(const Arguments&... arguments) const {
    return *made_by([&] { return std::make_unique<Value>(arguments...); });
  }

  /// `make` returns a pointer, which may be null.
  template <typename Make>
  const std::shared_ptr<Value>& made_by(const Make& make) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = make();
    return value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<Value> value_;
};

}  // namespace forelink
