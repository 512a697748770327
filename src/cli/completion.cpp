#include "cli/completion.h"

#include <fmt/format.h>

#include "base/text.h"
#include "forelink/error.h"
#include "options/read.h"

namespace forelink::cli {
namespace {

/// Whether the shell should offer the option's choices, even none, rather than the names of files.
bool takes_word(const Value& value) {
  return value.count != Value::Count::kSwitch && value.placeholder != "FILE" && value.placeholder != "FOLDER";
}

std::string bash_script() {
  std::string names;
  std::string flags;
  std::string values;
  for (const CommandInfo& command : command_table()) {
    names += fmt::format("{} ", command.name);
    std::string own = "--help";
    for (const auto& [section, option] : rows_for(command.command)) {
      const bool has_flag = !option.traits.is_positional;
      for (const std::string& name : names_on(Front::kCommandLine, option)) {
        if (name.starts_with("--")) own += " " + name;
        if (!takes_word(option.value) || (!has_flag && option.value.choices.empty())) continue;
        values += fmt::format("    {}:{}) words='{}' ;;\n", command.name, has_flag ? name : command.name,
                              join(option.value.choices, " "));
      }
    }
    flags += fmt::format("        {}) words='{}' ;;\n", command.name, own);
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
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string fish_script() {
  std::string script;
  for (const CommandInfo& command : command_table()) {
    script += fmt::format("complete -c forelink -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          fish_quoted(command.help));
    for (const auto& [section, option] : rows_for(command.command)) {
      const Value& value = option.value;
      if (option.traits.is_positional && value.choices.empty()) continue;
      script += fmt::format("complete -c forelink -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& name : names_on(Front::kCommandLine, option))
        script += name.starts_with("--") ? " -l " + name.substr(2) : "";
      if (value.count != Value::Count::kSwitch)
        script += takes_word(value) ? fmt::format(" -x -a '{}'", join(value.choices, " ")) : " -r";
      script += fmt::format(" -d {}\n", fish_quoted(help_for(option)));
    }
  }
  return script;
}

}  // namespace

std::string completion_script(const std::string& shell) {
  if (shell == "bash") return bash_script();
  if (shell == "fish") return fish_script();
  if (shell == "zsh") {
    return "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }\n"
           "autoload -U bashcompinit && bashcompinit\n" +
           bash_script();
  }
  throw UsageError(fmt::format("there is no completion for '{}'. Choose from: bash, zsh, fish.", shell));
}

}  // namespace forelink::cli
