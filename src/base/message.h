#pragma once

#include <fmt/format.h>

#include <type_traits>

#include "forelink/error.h"

namespace forelink {

/// What stands in the notation for an argument of `message`. Text is escaped, so it never names an option.
template <typename T>
auto marked_argument(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return Message(value).marked;
  }
}

/// Formats a message as `fmt::format` would, from numbers, texts and other messages. Its format may have:
///
///   <as-of>, <until {}>               an option, alone or with a value, which each front spells in its way
///   [Run forelink train|Train it]     the command line's words, and those of every other front
///   [forelink fetch <mesh>]           a command that every front quotes as it is typed
template <typename... Args>
Message message(fmt::format_string<decltype(marked_argument(std::declval<const Args&>()))...> format,
                const Args&... args) {
  Message made;
  made.marked = fmt::format(format, marked_argument(args)...);
  return made;
}

}  // namespace forelink
