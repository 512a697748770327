#include "screen/review.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <ctime>
#include <mutex>

#include "base/joining_thread.h"
#include "base/message.h"
#include "base/parallel.h"
#include "base/text.h"
#include "screen/decision_file.h"
#include "screen/learner.h"
#include "screen/screening.h"
#include "screen/stopping_verdict.h"

namespace forelink {
namespace {

using FileStamps = std::vector<std::pair<std::uintmax_t, std::filesystem::file_time_type>>;

FileStamps stamps_of(const std::vector<std::filesystem::path>& paths) {
  FileStamps stamps;
  std::error_code absent;
  for (const auto& path : paths)
    stamps.emplace_back(std::filesystem::file_size(path, absent),
                        std::filesystem::last_write_time(path, absent));
  return stamps;
}

ScreenOptions checked_for_review(ScreenOptions options) {
  if (options.decisions.empty())
    throw UsageError(message("the page needs a file for the decisions. Add <decisions>."));
  const std::string ending = fold_case(options.decisions.back().extension().string());
  if (std::ranges::count(options.decisions, "-") > 0 || !list_has({".csv", ".tsv", ".txt"}, ending)) {
    throw UsageError(
        message("the page writes to the last file of <decisions>, which must end in .csv or .tsv, and cannot "
                "read standard input. Name a new file after the others."));
  }
  return options;
}

}  // namespace

class Review::Session {
 public:
  Session(const Context& context, const ScreenOptions& given)
      : options(checked_for_review(given)),
        input(read_screen_input(context, options)),
        index(input),
        features(context, input),
        tally(input, {}) {
    {
      const DecisionFile::Lock lock(options.decisions.back());
      auto existing = options.decisions;
      if (!std::filesystem::exists(existing.back())) existing.pop_back();
      // The files are checked, and their warnings given, before one of them is touched.
      read_decisions(context, existing, input, index);
      prepare_to_write();
    }
    ranking = rank_review(context, features, tally.standings, options);
    learned = changes;
    learning_context_.threads = static_cast<int>(std::max<std::size_t>(1, worker_count(context) - 1));
    learning_context_.cancelled = [this] { return is_closing_.load(); };
    learner_ = JoiningThread([this] { keep_learning(); });
  }

  ~Session() {
    const std::scoped_lock lock(mutex);
    is_closing_ = true;
    changed_.notify_all();
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Reads the files again if another program has changed them.
  void refresh() {
    const FileStamps now = stamps_of(options.decisions);
    if (now == stamps_) return;
    decisions = read_decisions({}, options.decisions, input, index);
    file_.reset();
    stamps_ = now;
    recount();
  }

  /// The caller holds the lock on the folder.
  DecisionFile& prepare_to_write() {
    refresh();
    if (file_) return *file_;
    DecisionFile& opened = file_.emplace(options.decisions.back());
    stamps_.back() = stamps_of(options.decisions).back();
    return opened;
  }

  void after_writing() {
    stamps_.back() = stamps_of(options.decisions).back();
    recount();
  }

  [[nodiscard]] std::string name_of(const Screener& screener) const {
    return screener.name.empty() ? reviewer_of_file(options.decisions, options.decisions.size() - 1)
                                 : screener.name;
  }

  [[nodiscard]] std::size_t row_of(const std::string& key) const {
    const auto found = std::ranges::find(input.entries, key, &PileEntry::key);
    const auto row = static_cast<std::size_t>(found - input.entries.begin());
    if (found == input.entries.end() || !input.is_from_pile[row])
      throw UsageError(fmt::format("no paper of the pile has the key '{}'. Reload the page.", key));
    return row;
  }

  /// Returns the place in `decisions` of the screener's last one in the page's file.
  [[nodiscard]] std::optional<std::size_t> last_decision(const Screener& screener) const {
    const std::string name = name_of(screener);
    auto ordered = in_order_of_screening(decisions);
    std::ranges::reverse(ordered);
    const auto last = std::ranges::find_if(ordered, [&](const auto* each) {
      return each->file + 1 == options.decisions.size() && is_same_reviewer(each->reviewer, name);
    });
    if (last == ordered.end()) return std::nullopt;
    return *last - decisions.data();
  }

  [[nodiscard]] std::optional<std::size_t> next_row(const Screener& screener) const {
    const std::string name = name_of(screener);
    if (screener.gives_second_opinions) {
      for (const std::size_t row : tally.order) {
        if (tally.votes[row].size() == 1 && !is_same_reviewer(tally.votes[row][0].reviewer, name)) return row;
      }
    }
    for (const std::size_t row : ranking.order) {
      if (tally.standings[row] == Standing::kUndecided) return row;
    }
    // A paper whose decision was just undone is not in the order yet.
    const auto undone = std::ranges::find(tally.standings, Standing::kUndecided);
    if (undone == tally.standings.end()) return std::nullopt;
    return undone - tally.standings.begin();
  }

  [[nodiscard]] StoppingVerdict verdict() const {
    return judge_stopping(input, tally, ranking.chances, options);
  }

  [[nodiscard]] ReviewPaper paper_at(std::size_t row) const {
    ReviewPaper shown{input.papers[row], input.entries[row]};
    shown.entry.verdict = tally.verdict(row);
    shown.entry.decisions = tally.votes[row];
    shown.words = driving_words(features.own, ranking.model.weights, row);
    const auto rank = static_cast<std::size_t>(std::ranges::find(ranking.order, row) - ranking.order.begin());
    if (rank < ranking.order.size() && tally.standings[row] == Standing::kUndecided)
      shown.probability = ranking.count.probabilities[rank];
    return shown;
  }

  const ScreenOptions options;
  const ScreenInput input;
  const PaperIndex index;
  const ReviewFeatures features;

  /// It guards all that follows.
  std::mutex mutex;
  std::vector<LoggedDecision> decisions;
  Tally tally;
  ReviewRanking ranking;
  /// The ranking is up to date when these are equal.
  std::size_t changes = 0;
  std::size_t learned = 0;

 private:
  void recount() {
    tally = Tally(input, decisions);
    ++changes;
    changed_.notify_all();
  }

  void keep_learning() {
    std::unique_lock lock(mutex);
    while (true) {
      changed_.wait(lock, [&] { return is_closing_ || learned != changes; });
      if (is_closing_) return;
      const std::size_t seen = changes;
      const auto standings = tally.standings;
      lock.unlock();
      std::optional<ReviewRanking> newer;
      try {
        newer = rank_review(learning_context_, features, standings, options);
      } catch (const std::exception&) {
        // Closing cancels the fit. After any other failure the last order serves until the next decision.
        newer.reset();
      }
      lock.lock();
      if (newer) ranking = std::move(*newer);
      learned = seen;
    }
  }

  FileStamps stamps_;
  std::optional<DecisionFile> file_;
  Context learning_context_;
  std::condition_variable changed_;
  std::atomic<bool> is_closing_ = false;
  /// It is the last member, so that it ends before the others go.
  JoiningThread learner_;
};

Review::Review(const Context& context, const ScreenOptions& options)
    : session_(std::make_unique<Session>(context, options)) {}

Review::~Review() = default;

ReviewState Review::state(const Screener& screener, const std::string& key) {
  constexpr std::size_t kConflictsShown = 100;
  Session& session = *session_;
  const std::scoped_lock lock(session.mutex);
  session.refresh();
  const Tally& tally = session.tally;
  ReviewState state;
  const StoppingVerdict verdict = session.verdict();
  state.stopping = verdict.test;
  session.ranking.put_first(verdict.is_late);
  if (const auto row = key.empty() ? session.next_row(screener) : session.row_of(key))
    state.next = session.paper_at(*row);
  state.counts = tally.prisma;
  const auto left = static_cast<double>(tally.prisma.not_screened);
  state.remaining = std::min(left, session.ranking.count.median);
  state.remaining_low = std::min(left, session.ranking.count.low);
  state.remaining_high = std::min(left, session.ranking.count.high);
  for (std::size_t k = 0; k < tally.order.size(); ++k) {
    const Standing standing = tally.standings[tally.order[k]];
    if (standing == Standing::kIncluded) state.finds.push_back(k + 1);
    if (standing == Standing::kDisputed && state.conflicts.size() < kConflictsShown)
      state.conflicts.push_back(session.paper_at(tally.order[k]));
  }
  state.agreement = tally.agreement;
  state.can_undo = session.last_decision(screener).has_value();
  state.is_learning = session.learned != session.changes;
  return state;
}

void Review::decide(const Screener& screener, const std::string& key, bool includes,
                    const std::string& note) {
  Session& session = *session_;
  const std::scoped_lock lock(session.mutex);
  const std::size_t row = session.row_of(key);
  const PaperRecord& paper = session.input.papers[row];
  const DecisionFile::Lock file_lock(session.options.decisions.back());
  const std::time_t now = std::time(nullptr);
  const std::size_t place =
      session.prepare_to_write().append({{"id", paper.id},
                                         {"decision", includes ? "include" : "exclude"},
                                         {"reviewer", screener.name},
                                         {"note", note},
                                         {"key", key},
                                         {"title", paper.title},
                                         {"doi", paper.doi},
                                         {"pmid", paper.pmid.size() > 5 ? paper.pmid : ""},
                                         {"time", fmt::format("{:%FT%TZ}", fmt::gmtime(now))}});
  const std::size_t record = session.index.find({key, paper.id, "", "", "", ""}).record;
  session.decisions.push_back({{session.name_of(screener), includes, note},
                               row,
                               record,
                               session.options.decisions.size() - 1,
                               place,
                               static_cast<double>(now)});
  session.after_writing();
}

std::pair<std::string, std::string> Review::undo(const Screener& screener) {
  Session& session = *session_;
  const std::scoped_lock lock(session.mutex);
  const DecisionFile::Lock file_lock(session.options.decisions.back());
  DecisionFile& file = session.prepare_to_write();
  const auto last = session.last_decision(screener);
  if (!last) throw Error("you have no decision to undo.");
  auto& decisions = session.decisions;
  const LoggedDecision undone = decisions[*last];
  file.remove(undone.place);
  for (auto later = decisions.erase(decisions.begin() + static_cast<std::ptrdiff_t>(*last));
       later != decisions.end(); ++later)
    --later->place;
  session.after_writing();
  return {session.input.entries[undone.row].key, undone.note};
}

Screening Review::screening() {
  const std::scoped_lock lock(session_->mutex);
  session_->refresh();
  Screening screening;
  screening.stopping = session_->verdict().test;
  record_screening(session_->input, session_->tally, session_->options, screening);
  return screening;
}

}  // namespace forelink
