#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "forelink/screen.h"

namespace forelink {

/// Who asks for a paper.
struct Screener {
  /// Without one, the decisions are those of their file.
  std::string name;
  /// Puts first the papers that only one colleague has decided on.
  bool gives_second_opinions = false;
};

struct ReviewPaper {
  PaperRecord paper;
  PileEntry entry;
  /// A paper that is decided has none.
  std::optional<double> probability = {};
  std::vector<std::string> words = {};
};

struct ReviewState {
  /// There is none if nothing is left for this screener.
  std::optional<ReviewPaper> next;
  PrismaCounts counts;
  StoppingTest stopping;
  double remaining = 0;
  double remaining_low = 0;
  double remaining_high = 0;
  /// For each paper that was included, how many had been screened with it.
  std::vector<std::size_t> finds;
  std::vector<ReviewerAgreement> agreement;
  /// These are the first hundred.
  std::vector<ReviewPaper> conflicts;
  bool can_undo = false;
  /// Whether the order has yet to learn from the latest decisions.
  bool is_learning = false;
};

/// A review that goes one paper at a time, and adds its decisions to the last file of `options.decisions`. It
/// learns in the background, so that no call waits for the model. Any thread may call it, and it notices what
/// other programs write to the files.
class Review {
 public:
  Review(const Context& context, const ScreenOptions& options);
  ~Review();
  Review(const Review&) = delete;
  Review& operator=(const Review&) = delete;

  /// With a key, that paper is the next. Throws `UsageError` for a key that no paper of the pile has.
  ReviewState state(const Screener& screener, const std::string& key = "");
  void decide(const Screener& screener, const std::string& key, bool includes, const std::string& note);
  /// Takes the screener's last decision out of the file, and returns its paper's key and its note.
  std::pair<std::string, std::string> undo(const Screener& screener);
  /// It has no labels and no rows.
  Screening screening();

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace forelink
