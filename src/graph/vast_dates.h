#pragma once

#include <map>

#include "study/store.h"

namespace forelink {

/// The dates of a vast study's papers, which its index tells without loading them.
struct VastDates {
  VastDates(const Context& context, const Store& store);

  /// As `PaperDates::last_real`.
  [[nodiscard]] Month last_real() const;
  /// As `default_horizon`.
  [[nodiscard]] Span horizon(Month until) const;
  [[nodiscard]] std::size_t papers_until(Month until) const;

  std::map<Month, std::size_t> papers;
  /// The papers that have two terms or more, and those of them that are dated to the month.
  std::map<Month, std::size_t> linking;
  std::map<Month, std::size_t> linking_with_month;
};

}  // namespace forelink
