#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "options/arguments.h"

namespace forelink {

/// Each is a bit, so that a row can name several.
enum Command : std::uint32_t {
  kDiscover = 1U << 0U,
  kIngest = 1U << 1U,
  kMerge = 1U << 2U,
  kTrain = 1U << 3U,
  kPredict = 1U << 4U,
  kExplain = 1U << 5U,
  kServe = 1U << 6U,
  kBacktest = 1U << 7U,
  kScreen = 1U << 8U,
  kFetch = 1U << 9U,
  kInfo = 1U << 10U,
  kPapers = 1U << 11U,
  kExample = 1U << 12U,
  kCompletion = 1U << 13U,
  kConcepts = 1U << 14U,
  kUpdate = 1U << 15U,
  kChanges = 1U << 16U,
  kMark = 1U << 17U,
  kTerm = 1U << 18U,
  kTrends = 1U << 19U,
  kMap = 1U << 20U,
  kFindings = 1U << 21U,
};

struct CommandInfo {
  Command command;
  std::string_view name;
  std::string_view help;
};

/// The library call that an option belongs to. A Python method and a route each take whole scopes, so a new
/// row reaches them with no change there. Each is a bit.
enum Scope : std::uint16_t {
  kCommandLineOnly = 1U << 0U,
  kRunning = 1U << 1U,
  kReading = 1U << 2U,
  kTraining = 1U << 3U,
  kModelChoice = 1U << 4U,
  kNewTerms = 1U << 5U,
  kQuery = 1U << 6U,
  kExplaining = 1U << 7U,
  kTesting = 1U << 8U,
  kScreening = 1U << 9U,
  kConceptChoice = 1U << 10U,
  kUpdating = 1U << 11U,
  kComparing = 1U << 12U,
  kTrending = 1U << 13U,
  kChecking = 1U << 14U,
};
inline constexpr unsigned kEveryScope = ~0U;

/// An option's type and range, tied to its member of `Arguments`. values.h makes one of each kind.
struct Value {
  enum class Count : std::uint8_t { kSwitch, kOne, kRepeated };
  enum class Role : std::uint8_t { kPlain, kInputFile, kOutputFile };

  /// What stands for the value in help: "N", "FILE" or "useful|likely".
  std::string placeholder;
  /// What it takes, as messages say it: "a whole number from 2 to 100".
  std::string allowed;
  /// The type of its keyword: "int", "Paths" or "Literal['useful', 'likely']".
  std::string python_type;
  Count count = Count::kOne;
  Role role = Role::kPlain;
  /// The words to choose from, if there is a list.
  std::vector<std::string> choices = {};
  /// Sets the member. Returns the first text that is not allowed, or null.
  std::function<const std::string*(Arguments&, std::span<const std::string>)> read = {};
  /// The member as texts that `read` takes. There are none if it is unset.
  std::function<std::vector<std::string>(Arguments&)> write = {};
  /// The member as the one number that a study stores. Zero stands for an unset one.
  std::function<double(Arguments&)> to_number = {};
  std::function<void(Arguments&, double)> from_number = {};
};

/// What few options need. Lists of names are separated by spaces.
struct OptionTraits {
  /// On the command line, it has no flag and is known by its place.
  bool is_positional = false;
  bool is_required = false;
  /// On the command line, one flag may be followed by several values.
  bool takes_many = false;
  /// A second name, on every front.
  std::string_view alias = {};
  /// The option that it needs, and perhaps that option's value.
  std::string_view needs = {};
  std::string_view excludes = {};
  /// Its name in Python, where that is not the flag's.
  std::string_view keyword = {};
  /// What the server's messages call it, where the page's control has plainer words than the parameter.
  std::string_view label = {};
  /// Its name among a stored model's settings. The study's table of models has columns for the others.
  std::string_view stored_as = {};
  /// A lower limit for requests, whose answers the server holds in memory.
  std::int64_t most_on_server = INT64_MAX;
};

struct Option {
  /// "min-papers" is the flag --min-papers, and the keyword and parameter min_papers.
  std::string_view name;
  Value value;
  /// It names other options as a `message` does.
  std::string_view help;
  OptionTraits traits = {};
};

/// Options that the same commands take, and that help lists under one heading.
struct Section {
  std::string_view heading;
  unsigned commands;
  Scope scope;
  std::vector<Option> options;
  /// The model whose settings these are, if they belong to one.
  std::string_view model = {};
};

std::span<const CommandInfo> command_table();
const std::vector<Section>& option_table();

struct TableRow {
  const Section& section;
  const Option& option;
};

/// The rows that these commands take in these scopes, in the table's order.
std::vector<TableRow> rows_for(unsigned commands, unsigned scopes = kEveryScope);

/// The option's help, with its default if it has one.
std::string help_for(const Option& option, Wording wording = nullptr);

}  // namespace forelink
