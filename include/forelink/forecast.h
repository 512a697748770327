#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/dates.h"
#include "forelink/fetch.h"
#include "forelink/message.h"
#include "forelink/trp.h"

namespace forelink {

/// The settings of a training that its model keeps as they were given.
struct TrainSettings {
  std::uint64_t seed = 0;
  TrpOptions trp = {};
  /// How many papers two terms must share to be linked.
  std::size_t min_papers = 1;
  /// The walks of "walk" follow only so many of each term's links. Zero stands for all, unless they are
  /// millions, in which case the model has the number that was chosen.
  std::size_t max_links = 0;
  /// Forecasts statements of this relation, rather than shared papers.
  std::string relation = {};
};

struct TrainOptions : TrainSettings {
  std::string model = "walk";
  /// The last month that the model sees. By default the last date with a real volume of papers.
  std::optional<Month> until = {};
  /// How far it looks ahead. By default drawn from the papers up to `until`.
  std::optional<Span> horizon = {};
};

/// A trained model: the settings that made it, and the graph that it saw.
struct ModelInfo : TrainSettings {
  std::string name = {};
  Month until = 0;
  Span horizon = {};
  std::size_t papers = 0;
  /// The terms that have a link.
  std::size_t terms = 0;
  /// For a relation, the pairs that have it.
  std::size_t links = 0;
  /// The past new links that it learned from.
  std::size_t examples = 0;
  /// How many papers with two terms or more, or statements of a relation, its probabilities assume for the
  /// window; zero if it has no view.
  std::size_t expected_papers = 0;
  std::optional<TrpInfo> trp_info = {};
  /// The plain score that ranks the pairs, since the trained model did not beat it. It is usually empty.
  std::string baseline = {};
};

/// The options that train the model again.
TrainOptions options_of(const ModelInfo& model);

/// Which model answers. If no stored one fits, one is trained like the last, and is not stored.
struct ModelChoice {
  /// By default the model trained last.
  std::optional<std::string> model;
  /// Forecasts from this past cut-off, and marks what came true.
  std::optional<Month> as_of = {};
  std::optional<std::size_t> min_papers = {};
  /// The model of this relation. Without one, the model of shared papers.
  std::string relation = {};
  /// Ranks the pairs that share a paper already, but fewer than `min_papers`, which is then 3 by default.
  bool rising = false;
  /// Keeps to the field of this topic, whose papers have one of these terms.
  std::vector<std::string> within = {};
  /// A vast study is modeled a topic at a time, and these are the terms that the model must know: those that
  /// are asked about, which are the topic if there is no other, and any others that are named. Calls that
  /// load their own model fill them in.
  std::vector<std::string> about = {};
  std::vector<std::string> named = {};

  bool operator==(const ModelChoice&) const = default;
};

/// A rising pair counts as established once it has this many papers, unless `min_papers` says otherwise.
inline constexpr std::size_t kEstablishedPapers = 3;

enum class Rank : std::uint8_t {
  /// Applies every `Filter`.
  kUseful,
  /// Ranks by probability alone.
  kLikely,
};

/// What a useful ranking leaves out. docs/hypotheses.md has the rules.
enum class Filter : std::uint8_t {
  kCheckTags,
  kGeneric,
  kHubs,
  kSynonyms,
  kAncestors,
  kSiblings,
  kClasses,
  kRepeats,
  kImplied,
  kThin,
  kCrowd,
  kBackground,
  kDismissed,
  kKnown,
  kField,
  kPubmed,
  kHopeless,
};

inline constexpr std::array<std::string_view, 17> kFilterNames{
    "check-tags", "generic", "hubs",    "synonyms", "ancestors", "siblings",
    "classes",    "repeats", "implied", "thin",     "crowd",     "background",
    "dismissed",  "known",   "field",   "pubmed",   "hopeless"};

/// Reads a list such as "hubs,siblings". Throws `UsageError`.
std::set<Filter> parse_filters(std::string_view list);

enum class Sort : std::uint8_t {
  kProbability,
  /// The most surprising of the likeliest candidates.
  kSurprise,
};

/// A term that has no links. It borrows those of similar terms, unless the model "trp" is asked to place it.
struct NewTerm {
  std::string name;
  /// If it is empty, the study's vocabulary describes the term.
  std::string description;
  /// Known terms that are related to it.
  std::vector<std::string> like = {};
};

struct SimilarTerm {
  std::string name;
  /// The cosine between the two descriptions. It is absent for a term that the user named.
  std::optional<double> similarity;
};

/// The known terms that a new term borrows most from, the nearest first.
struct Placement {
  std::string term;
  std::vector<SimilarTerm> similar;
};

/// How a query fared for terms that were first linked in the last window, when known by description alone.
struct NewTermRecord {
  Month until = 0;
  Span horizon;
  std::size_t terms = 0;
  std::size_t listed = 0;
  std::size_t came_true = 0;
  /// How many would have come true if each term had been given the best-linked partners.
  std::size_t by_popularity = 0;
};

/// When a query asks PubMed about its rows. It uses the answers that the study has kept in any case.
enum class Asking : std::uint8_t {
  kNever,
  /// For the default list of a topic that was fetched, and not about the user's own terms. If PubMed cannot
  /// be reached, that is only a warning.
  kForTopic,
  kAlways,
};

struct CheckOptions {
  Asking asking = Asking::kNever;
  /// The list of a fetched topic ends once it has taken so many requests.
  std::size_t most_requests = 400;
  PubmedOptions pubmed = {};
};

struct PredictOptions : ModelChoice {
  /// Only pairs with this term: its name, a synonym or its id.
  std::optional<std::string> term;
  /// More terms, asked about as one with it: a partner is linked to none of them, and has one row.
  std::vector<std::string> group;
  /// Adds to the group all that lies below its terms in the vocabulary's tree.
  bool with_subtypes = false;
  /// With `term`, its only partners. Without, each pair has one of these.
  std::optional<std::vector<std::string>> candidates;
  /// One kind for pairs of that kind, or two for pairs with one of each. With `term` or `candidates`, the
  /// partner's kinds.
  std::vector<std::string> types;
  std::size_t top = 20;
  Rank rank = Rank::kUseful;
  /// The filters that a useful ranking does without.
  std::set<Filter> keep;
  Sort sort = Sort::kProbability;
  /// Only pairs with one of these.
  std::vector<NewTerm> new_terms;
  /// Scores only so many candidates: those that the untrained decayed walk ranks highest.
  std::optional<std::size_t> shortlist;
  /// Whether unlikely pairs are skipped, which loses under 1% of the top. By default "walk" does so on the
  /// CPU beyond four million pairs, and otherwise a model does beyond a billion.
  std::optional<bool> prune = {};
  /// A second, wider study. A pair that its papers link by the cut-off is left out, or else marked. The
  /// study remembers it for later queries, until one gives `kNoBackground`.
  std::optional<std::filesystem::path> background = {};
  CheckOptions check = {};
};

/// Returns the query's choice of model, with the terms that it names.
ModelChoice choice_of(const PredictOptions& options);

inline constexpr std::string_view kNoBackground = "none";

/// Throws unless `background` is a study that can be read, and another one than `study`.
void check_background(const std::filesystem::path& background, const std::filesystem::path& study);
/// Returns a text that changes whenever the background's file does, for a cache's key.
std::string background_version(const std::filesystem::path& background);

struct TermPair {
  std::string a;
  std::string b;
};

/// The relation that a pair would most likely have, if it came to have one.
struct LikelyRelation {
  std::string relation;
  /// The name of the term that would be the subject.
  std::string subject;
  /// How often a guess of this relation was right in the last window before the cut-off.
  double right = 0;
};

/// How the guesses of `LikelyRelation` fared for the unlinked pairs of a cut-off that then gained a
/// statement.
struct LikelyRecord {
  Month until = 0;
  Span horizon;
  std::size_t pairs = 0;
  std::size_t right = 0;
  /// The relation that most of those pairs gained, and how many did.
  std::string commonest;
  std::size_t commonest_right = 0;

  /// If it does not, no row has a `likely_as`.
  [[nodiscard]] bool beats_commonest() const { return right > commonest_right; }
};

/// What literature beyond the study's own a row was looked up in.
enum class Check : std::uint8_t { kNone, kBackground, kPubmed };

inline constexpr std::array<std::string_view, 3> kCheckNames{"no", "background", "PubMed"};

/// A forecast that two terms will share a paper, whether as cure, as harm or in passing. By the model of a
/// relation, it is a forecast that the relation will be stated, with `term_a` as the subject.
struct Hypothesis {
  /// Ranks count from 1. It is absent, as is `probability`, for a pair that was asked for and is no
  /// candidate.
  std::optional<std::size_t> rank;
  std::string term_a;
  std::string term_b;
  /// Empty where neither a vocabulary nor the records give one.
  std::string id_a;
  std::string id_b;
  std::optional<double> probability;
  /// The probability over what the two terms' numbers of links alone predict.
  std::optional<double> surprise;
  /// Terms linked to both. Those with several papers on each side come first, and then the most specific.
  /// With a new term, they are its similar terms that are linked to the partner.
  std::vector<std::string> bridges;
  /// Why there is no probability.
  std::string note;
  /// With `as_of`: when the study's later papers linked the pair, and whether that was within the horizon,
  /// which is unknown if they end before it does.
  std::optional<Month> linked_in;
  std::optional<bool> came_true;
  /// PubMed's papers with both terms, up to the cut-off, if it has been asked.
  std::optional<std::size_t> pubmed_papers;
  /// The background's papers with both terms, up to the cut-off, and the year of the first. The count is
  /// absent if there is no background, or it does not know one of the terms.
  std::optional<std::size_t> background_papers = {};
  std::optional<int> background_year = {};
  /// The papers that a rising pair, or a relation's candidate, shares so far.
  std::optional<std::size_t> papers = {};
  std::optional<LikelyRelation> likely_as = {};
  Check checked = Check::kNone;
  /// The day of PubMed's answer or of its last file, counted from 1970.
  std::optional<int> checked_on = {};
};

/// What one filter left out: terms, or pairs that would have ranked above the last row.
struct Omission {
  Filter filter = Filter::kHubs;
  std::size_t count = 0;
  std::vector<std::string> examples;
  /// `Filter::kGeneric` leaves out both terms and pairs. This many of its `count` are pairs.
  std::size_t generic_pairs = 0;
};

/// A topic's field: the terms whose papers are on the topic several times as often as papers at large.
struct FieldInfo {
  /// The topic's terms, or the queries that fetched it.
  std::vector<std::string> topic;
  /// The papers on the topic, and the field's terms.
  std::size_t papers = 0;
  std::size_t terms = 0;
  /// Whether the rows may have partners outside the field, since the topic itself was asked about.
  bool looks_beyond = false;
};

/// "The field of APP or MAPT has 412 terms, drawn from the topic's 1,830 papers."
std::string describe_field(const FieldInfo& field);

struct Forecast {
  ModelInfo model;
  std::vector<Hypothesis> hypotheses;
  std::vector<Omission> left_out = {};
  /// Whether the rows are marked with what came true.
  bool looks_back = false;
  /// Whether the rows were looked up in a background.
  bool has_background = false;
  /// What a reader of the rows should know, such as that the papers are all on one topic. Each was also
  /// given to `Context::on_warning`.
  std::vector<Message> warnings = {};
  /// These are for new terms that borrow links. The record is absent if the papers are too few to make one.
  std::vector<Placement> placements = {};
  std::optional<NewTermRecord> new_term_record = {};
  bool is_rising = false;
  /// This is present if the study has enough statements to test `likely_as`.
  std::optional<LikelyRecord> likely_record = {};
  std::optional<FieldInfo> field = {};
  /// Whether PubMed is yet to be asked about some row, and would be with `Asking::kForTopic`.
  bool awaits_check = false;
};

/// Says which terms the forecast's new terms lean on, and how such forecasts have fared.
std::vector<std::string> describe_new_terms(const Forecast& forecast);

/// The address of a PubMed search for papers with both terms.
std::string pubmed_search(std::string_view term_a, std::string_view term_b);

/// Reads a table with the columns term_a and term_b.
std::vector<TermPair> read_pairs(const std::filesystem::path& path);
/// Reads a name on each line, or the names in a table.
std::vector<std::string> read_names(const std::filesystem::path& path);

}  // namespace forelink
