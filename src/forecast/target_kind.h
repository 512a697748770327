#pragma once

#include <memory>
#include <optional>
#include <string>

#include "forecast/target.h"
#include "forecast/train.h"

namespace forelink {

/// How messages speak of a target.
struct TargetWords {
  /// "shared papers", or the relation in quotes.
  std::string name;
  /// What dates it: "papers" or "statements".
  std::string records;
  /// What narrows "stray papers" down to those that bear on it.
  std::string stating;
  /// What a candidate did that came true.
  std::string gained;
  /// What kept a term out of an earlier forecast.
  std::string unseen;
  /// What one paper does for a pair, and how several begin to say so.
  std::string one_paper;
  std::string several_papers;
};

/// What there is to know of a `Target` before any graph is built.
class TargetKind {
 public:
  explicit TargetKind(TargetWords own_words) : words(std::move(own_words)) {}
  virtual ~TargetKind() = default;

  /// Throws for settings that its models do not have.
  virtual void check(const Context& context, const TrainOptions& options) const = 0;
  /// Returns the model that the choice insists on, if it has several. Throws if it has no such model.
  [[nodiscard]] virtual std::optional<std::string> chosen_model(const ModelChoice& choice) const = 0;
  /// How a note names the model.
  [[nodiscard]] virtual std::string title_of(const Model& model) const = 0;

  struct Versions {
    /// The version that the model would have if it were trained now.
    int current = 0;
    /// The forecasts of this version and the later ones can be repeated.
    int oldest_repeatable = 0;
  };
  [[nodiscard]] virtual Versions versions(const Model& model) const = 0;

  struct LastRealDate {
    Month month = 0;
    /// The papers that are dated later.
    std::size_t strays = 0;
  };
  /// Returns the last date with a real volume of the papers that bear on it. Others may go on long after.
  [[nodiscard]] virtual LastRealDate last_real_date(const Store& store, const Corpus& all) const = 0;

  /// Throws if the papers know nothing of it.
  [[nodiscard]] virtual std::unique_ptr<Target> at(const Store& store, const Graph& graph,
                                                   Span horizon) const = 0;
  /// Trains a stored model again after an update, up to `until` or else the latest date that it can.
  [[nodiscard]] virtual FreshModel train_later(const Context& context, const Store& store,
                                               const TrainOptions& old, std::optional<Month> until) const = 0;

  TargetWords words;
};

/// Without a relation, the target is a shared paper.
std::unique_ptr<const TargetKind> kind_of(const std::string& relation);

}  // namespace forelink
