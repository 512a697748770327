#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "base/text.h"
#include "forelink/error.h"

namespace forelink::cli {

/// Declares flags by the kind of their value, and words the error for a value that does not fit.
class FlagKinds {
 protected:
  explicit FlagKinds(CLI::App* command) : app_(command) {}

  CLI::Option* text(const std::string& name, const std::string& type, const std::string& help,
                    const std::function<void(const std::string&)>& take) {
    return app_->add_option_function<std::string>(name, take, help)->type_name(type)->group(group_);
  }

  CLI::Option* list(const std::string& name, const std::string& type, const std::string& help,
                    const std::function<void(const std::vector<std::string>&)>& take) {
    auto* option = app_->add_option_function<std::vector<std::string>>(name, take, help);
    return option->type_name(type)->group(group_)->allow_extra_args(false);
  }

  CLI::Option* files(const std::string& name, const std::string& help,
                     std::vector<std::filesystem::path>& target) {
    return list(name, "FILE", help + "; may be repeated",
                [&target](const auto& paths) { target.assign(paths.begin(), paths.end()); });
  }

  void column(const std::string& name, const std::string& content, std::string& target) {
    text(name, "NAME", "The column or key of " + content, [&target](const auto& value) { target = value; });
  }

  template <typename Target>
  CLI::Option* number(const std::string& name, std::int64_t least, std::int64_t most, const std::string& help,
                      Target& target) {
    return text(name, "N", help, [=, &target](const auto& value) {
      const auto parsed = parse_whole(value);
      if (!parsed || *parsed < least || *parsed > most) {
        const std::string range = most < INT32_MAX ? fmt::format("from {} to {}", least, most)
                                                   : fmt::format("of {} or more", least);
        throw UsageError(fmt::format("{} takes a whole number {}, not '{}'.", name, range, value));
      }
      target = static_cast<Target>(*parsed);
    });
  }

  template <typename Value>
  using Choices = std::vector<std::pair<std::string, Value>>;

  template <typename Value>
  static std::string list_choices(const Choices<Value>& values, std::string_view separator) {
    std::vector<std::string> names;
    for (const auto& value : values) names.push_back(value.first);
    return join(names, separator);
  }

  template <typename Value>
  static Value chosen(const std::string& name, const Choices<Value>& values, const std::string& typed) {
    for (const auto& [word, value] : values) {
      if (word == typed) return value;
    }
    throw UsageError(fmt::format("{} takes one of {}, not '{}'.", name, list_choices(values, ", "), typed));
  }

  template <typename Value, typename Target>
  void choice(const std::string& name, const Choices<Value>& values, const std::string& help,
              Target& target) {
    text(name, list_choices(values, "|"), help,
         [=, &target](const auto& typed) { target = chosen(name, values, typed); });
  }

  CLI::Option* toggle(const std::string& name, const std::string& help, bool& target) {
    return app_->add_flag(name, target, help)->group(group_);
  }

  template <typename Target>
  CLI::Option* path(const std::string& name, const std::string& type, const std::string& help,
                    Target& target) {
    return text(name, type, help, [name, &target](const auto& value) {
      if (value.empty()) throw UsageError(fmt::format("the path after {} is empty.", name));
      target = value;
    });
  }

  template <typename Target>
  void real(const std::string& name, const std::string& help, Target& target) {
    text(name, "X", help, [name, &target](const auto& value) {
      const auto parsed = parse_number(value);
      if (!parsed) throw UsageError(fmt::format("{} takes a number, not '{}'.", name, value));
      const double number = *parsed;
      target = number;
    });
  }

  CLI::App* app_;
  /// The heading under which the next flags are listed.
  std::string group_ = "Options";
};

}  // namespace forelink::cli
