#include <fmt/format.h>
#include <simdjson.h>

#include <fstream>
#include <map>
#include <set>

#include "base/environment.h"
#include "base/hash.h"
#include "base/message.h"
#include "base/progress.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "fetch/download_folder.h"
#include "read/documents.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

/// Only what a study reads is asked for, which is a small part of an entry.
constexpr std::string_view kTrialFields =
    "NCTId,BriefTitle,OfficialTitle,BriefSummary,StudyFirstPostDate,StudyFirstSubmitDate,StudyType,Condition,"
    "InterventionType,InterventionName";
constexpr std::size_t kTrialsPerPage = 1000;
constexpr std::size_t kLargestPage = std::size_t{512} << 20U;
/// The registry allows about 50 requests a minute.
constexpr double kSecondsBetweenPages = 1.25;

struct TrialPage {
  /// Each trial's JSON, on one line.
  std::vector<std::string> trials;
  std::string next_token;
  std::optional<std::size_t> total;
};

TrialPage read_trial_page(const std::string& body) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  simdjson::dom::array studies;
  if (parser.parse(body).get(root) != simdjson::SUCCESS || root["studies"].get(studies) != simdjson::SUCCESS)
    throw TransientFailure("the reply is not a whole page of trials");
  TrialPage page;
  for (const auto study : studies) page.trials.push_back(simdjson::minify(study));
  if (std::string_view token; root["nextPageToken"].get(token) == simdjson::SUCCESS) page.next_token = token;
  if (std::uint64_t total = 0; root["totalCount"].get(total) == simdjson::SUCCESS) page.total = total;
  return page;
}

/// A folder of fetched trials. Each page is a file that appears whole, and later files sort last, so that
/// ingest keeps a trial's latest version.
class TrialFolder {
 public:
  TrialFolder(const Context& context, fs::path path) : path_(std::move(path)) {
    make_folder(path_);
    std::set<fs::path> files;
    for (const auto& entry : fs::directory_iterator(path_)) files.insert(entry.path());
    for (const fs::path& file : files) {
      const std::string name = file.filename().string();
      const auto number = name.starts_with("trials-") && name.ends_with(".jsonl.gz")
                              ? parse_whole(name.substr(7, 6))
                              : std::nullopt;
      if (!number) continue;
      last_number_ = *number;
      try {
        read(file);
      } catch (const Error&) {
        fs::rename(file, path_ / ("." + name + ".damaged"));
        context.warn(fmt::format("{} is damaged, so it is set aside and its trials are fetched again.",
                                 file.string()));
        has_lost_trials_ = true;
      }
    }
  }

  /// Stores the trials that are new or have changed, and returns how many those were.
  std::size_t add(const std::vector<std::string>& trials) {
    std::string lines;
    std::size_t added = 0;
    for (const std::string& trial : trials) {
      if (std::exchange(versions_[number_in(trial)], hash_text(trial)) == hash_text(trial)) continue;
      lines.append(trial).append("\n");
      ++added;
    }
    if (added > 0) write_gzip(path_ / fmt::format("trials-{:06}.jsonl.gz", ++last_number_), lines);
    return added;
  }

  [[nodiscard]] bool has_lost_trials() const { return has_lost_trials_; }

 private:
  static std::string number_in(std::string_view trial) {
    const auto key = trial.find(R"("nctId":")");
    return std::string(key == kNotFound ? trial : trial.substr(key + 9, 11));
  }

  void read(const fs::path& file) {
    std::map<std::string, std::uint64_t> own;
    TextStream text = open_text(file);
    while (const auto line = text.read_line()) own[number_in(*line)] = hash_text(*line);
    for (const auto& [number, version] : own) versions_[number] = version;
  }

  fs::path path_;
  std::int64_t last_number_ = 0;
  bool has_lost_trials_ = false;
  /// A hash of each trial's latest version, by its number.
  std::map<std::string, std::uint64_t> versions_;
};

/// Where an unfinished download of one query stands. It is a hidden file, which ingest passes over.
struct Bookmark {
  static Bookmark read(const fs::path& path) {
    Bookmark mark;
    std::ifstream file(path);
    return file >> mark.total >> mark.passed >> mark.token ? mark : Bookmark{};
  }
  void write(const fs::path& path) const {
    SafeFile(path).commit(fmt::format("{} {} {}\n", total, passed, token));
  }

  std::size_t total = 0;
  std::size_t passed = 0;
  std::string token;
};

/// Returns nothing if the registry refuses the page's token, as it does once that has expired.
std::optional<TrialPage> request_trials(Http& http, const std::string& query, const std::string& token) {
  const std::string address =
      fmt::format("studies?format=json&pageSize={}&countTotal=true&fields={}&query.term={}{}", kTrialsPerPage,
                  kTrialFields, url_encoded(query), token.empty() ? "" : "&pageToken=" + url_encoded(token));
  std::optional<TrialPage> page;
  http.with_retries([&] {
    std::string body;
    const long status = http.request(address, {}, [&](std::string_view piece) {
      if (body.append(piece).size() > kLargestPage)
        throw Error(
            fmt::format("a reply of {} is over the limit of 512 MiB. Check the base address.", http.base()));
    });
    if (status == 400 && !token.empty()) return;
    if (status != 200) {
      throw Error(fmt::format("{} refused the request with status {} ({}). Check the {}.", http.base(),
                              status, http.quoted(body), status == 400 ? "query" : "base address"));
    }
    page = read_trial_page(body);
  });
  return page;
}

}  // namespace

FetchedQuery fetch_trials(const Context& context, const TrialsOptions& options) {
  if (trim(options.query).empty() || options.folder.empty())
    throw UsageError(message(
        "fetch needs a query and a folder[, as in: forelink fetch <trials migraine> <out trials>|.]"));
  Http http(context, setting(options.base_url, "FORELINK_TRIALS_URL", "https://clinicaltrials.gov/api/v2/"),
            kSecondsBetweenPages, options.retries);
  TrialFolder folder(context, options.folder);
  const fs::path mark_path = options.folder / fmt::format(".trials-{:016x}", hash_text(options.query));
  Bookmark mark = folder.has_lost_trials() ? Bookmark{} : Bookmark::read(mark_path);
  bool may_start_over = !mark.token.empty();
  if (may_start_over)
    context.note(fmt::format("Going on after the first {}.", counted(mark.passed, "trial")));

  FetchedQuery row{options.query};
  std::optional<Progress> progress;
  std::set<std::string> tokens;
  for (bool more = true; more;) {
    const auto page = request_trials(http, options.query, mark.token);
    if (!page && std::exchange(may_start_over, false)) {
      context.note(
          "The registry no longer knows that place, so the download starts over. It stores no trial twice.");
      mark = {};
      continue;
    }
    if (!page || !tokens.insert(page->next_token).second) {
      throw Error(message("{} lost its place after {}, which are in {}. [Repeat the command|Try again].",
                          http.base(), counted(mark.passed, "trial"), options.folder.string()));
    }
    may_start_over = false;
    row.fetched += folder.add(page->trials);
    mark = {page->total.value_or(mark.total), mark.passed + page->trials.size(), page->next_token};
    more = !mark.token.empty();
    if (more) mark.write(mark_path);
    if (!progress) progress.emplace(context, "Fetching trials", std::max(mark.total, mark.passed));
    progress->reach(mark.passed);
  }
  fs::remove(mark_path);
  if (mark.passed == 0)
    throw Error(
        fmt::format("no trial in ClinicalTrials.gov matches '{}'. Try a wider query.", options.query));
  row.matches = row.wanted = std::max(mark.total, mark.passed);
  row.already_there = mark.passed - row.fetched;
  row.missing = row.wanted - mark.passed;
  if (row.missing > 0)
    context.warn(
        fmt::format("the registry counted {} that it did not deliver. Repeating the command asks again.",
                    counted(row.missing, "trial")));
  return row;
}

}  // namespace forelink
