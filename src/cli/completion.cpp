#include "cli/completion.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "forelink/error.h"

namespace forelink::cli {
namespace {

std::vector<const CLI::App*> commands_of(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App*) { return true; });
}

/// The words that an option takes, with spaces between them, if its help lists them.
std::string choices_of(const CLI::Option& option) {
  std::string type = option.get_type_name();
  if (std::ranges::any_of(type, is_capital)) return "";
  std::ranges::replace(type, '|', ' ');
  return type;
}

bool takes_path(const CLI::Option& option) {
  return option.get_type_name() == "FILE" || option.get_type_name() == "FOLDER";
}
bool takes_value(const CLI::Option& option) {
  return option.get_items_expected_max() > 0;
}

std::string bash_script(const CLI::App& app) {
  std::string names;
  std::string flags;
  std::string values;
  for (const CLI::App* command : commands_of(app)) {
    names += fmt::format("{} ", command->get_name());
    std::string own;
    for (const CLI::Option* option : command->get_options()) {
      const std::string choices = choices_of(*option);
      const auto offer = [&](const std::string& previous) {
        if (!takes_value(*option) || takes_path(*option)) return;
        values += fmt::format("    {}:{}) words='{}' ;;\n", command->get_name(), previous, choices);
      };
      if (option->get_positional() && !choices.empty()) offer(command->get_name());
      for (const auto& name : option->get_lnames()) {
        own += fmt::format("--{} ", name);
        offer("--" + name);
      }
    }
    flags += fmt::format("        {}) words='{}' ;;\n", command->get_name(), own);
  }
  return fmt::format(R"(_forelink() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}} in
{}    *)
      if ((COMP_CWORD == 1)); then
        words='{}--help --version'
      elif [[ $current == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
      fi ;;
  esac
  # With nothing to offer, the shell completes a file's name.
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _forelink forelink
)",
                     values, names, flags);
}

std::string fish_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + "'";
}

std::string fish_script(const CLI::App& app) {
  std::string script;
  for (const CLI::App* command : commands_of(app)) {
    script += fmt::format("complete -c forelink -n __fish_use_subcommand -f -a {} -d {}\n",
                          command->get_name(), fish_quoted(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      const std::string choices = choices_of(*option);
      if (option->get_positional() && choices.empty()) continue;
      script += fmt::format("complete -c forelink -n '__fish_seen_subcommand_from {}'", command->get_name());
      for (const auto& name : option->get_lnames()) script += fmt::format(" -l {}", name);
      if (takes_value(*option)) script += takes_path(*option) ? " -r" : fmt::format(" -x -a '{}'", choices);
      script += fmt::format(" -d {}\n", fish_quoted(option->get_description()));
    }
  }
  return script;
}

}  // namespace

std::string completion_script(const CLI::App& app, const std::string& shell) {
  if (shell == "bash") return bash_script(app);
  if (shell == "fish") return fish_script(app);
  if (shell == "zsh") {
    return "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }\n"
           "autoload -U bashcompinit && bashcompinit\n" +
           bash_script(app);
  }
  throw UsageError(fmt::format("there is no completion for '{}'. Choose from: bash, zsh, fish.", shell));
}

}  // namespace forelink::cli
