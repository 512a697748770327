#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "forelink/dates.h"
#include "forelink/trp.h"

namespace forelink {

struct TrainOptions {
  std::string model = "walk";
  /// The last month that the model sees. By default that of the latest paper.
  std::optional<Month> until;
  /// How far it looks ahead. By default drawn from the papers up to `until`.
  std::optional<Span> horizon;
  std::uint64_t seed = 0;
  TrpOptions trp = {};
};

/// A trained model: the settings that made it, and the graph that it saw.
struct ModelInfo {
  std::string name;
  Month until = 0;
  Span horizon;
  std::uint64_t seed = 0;
  std::size_t papers = 0;
  /// Terms with a link.
  std::size_t terms = 0;
  std::size_t links = 0;
  /// The past new links that it learned from.
  std::size_t examples = 0;
  std::optional<TrpInfo> trp = {};
};

enum class Rank : std::uint8_t {
  /// Without hubs and tree relatives, and with at most three rows for a term.
  kUseful,
  /// By probability alone.
  kLikely,
};

/// A term that has no links, which the model "trp" places by its text.
struct NewTerm {
  std::string name;
  /// If empty, that of the study's vocabulary.
  std::string description;
};

struct PredictOptions {
  /// By default the model trained last.
  std::optional<std::string> model;
  /// Only pairs with this term: its name, a synonym or its id.
  std::optional<std::string> term;
  /// One kind for pairs of that kind, or two for pairs with one of each. With `term`, the partner's kinds.
  std::vector<std::string> types;
  std::size_t top = 20;
  Rank rank = Rank::kUseful;
  /// Only pairs with one of these. The default model is then "trp".
  std::vector<NewTerm> new_terms;
  /// Scores only so many candidates: those that the untrained decayed walk ranks highest.
  std::optional<std::size_t> shortlist;
};

struct TermPair {
  std::string a;
  std::string b;
};

/// A forecast that two terms will share a paper, whether as cure, as harm or in passing.
struct Hypothesis {
  /// From 1. Absent, as is `probability`, for a pair that was asked for and is no candidate.
  std::optional<std::size_t> rank;
  std::string term_a;
  std::string term_b;
  /// Empty where neither a vocabulary nor the records give one.
  std::string id_a;
  std::string id_b;
  std::optional<double> probability;
  /// Terms linked to both, the most specific tie first.
  std::vector<std::string> bridges;
  /// Why there is no probability.
  std::string note;
};

struct Forecast {
  ModelInfo model;
  std::vector<Hypothesis> hypotheses;
};

/// Reads a table with the columns term_a and term_b.
std::vector<TermPair> read_pairs(const std::filesystem::path& path);

}  // namespace forelink
