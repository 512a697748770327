#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forelink/backtest.h"
#include "forelink/concepts.h"
#include "forelink/context.h"
#include "forelink/error.h"
#include "forelink/explain.h"
#include "forelink/fetch.h"
#include "forelink/follow.h"
#include "forelink/forecast.h"
#include "forelink/paper_backtest.h"
#include "forelink/papers.h"
#include "forelink/survey.h"

namespace forelink {

struct StudyInfo {
  int format_version = 0;
  TermsFrom terms_from = TermsFrom::kBoth;
  std::size_t max_terms = kDefaultMaxTerms;
  /// Papers in use, each counted once.
  std::size_t papers = 0;
  std::size_t papers_without_terms = 0;
  std::size_t papers_over_max_terms = 0;
  /// Records that describe a paper which another record describes too.
  std::size_t records_merged = 0;
  /// Records of papers that are retracted or have no date.
  std::size_t records_left_out = 0;
  std::size_t terms = 0;
  std::size_t linked_terms = 0;
  std::size_t links = 0;
  std::size_t vocabulary_entries = 0;
  /// Whether terms are looked for in titles and abstracts, and some paper has one.
  bool is_tagged = false;
  /// This counts words that spell a term but were used in their everyday sense, once for each paper.
  std::size_t everyday_mentions = 0;
  std::map<int, std::size_t> papers_by_year;
  /// This is the month of the latest paper.
  Month last_month = 0;
  /// Whether a file said that its years are estimates.
  bool years_estimated = false;
  /// The one trained last comes first.
  std::vector<ModelInfo> models;
  /// `records_merged`, by what the records share: "PMID", "DOI" or "title and year".
  std::map<std::string, std::size_t> records_merged_by = {};
  /// Whether the counts that depend on terms are from before the last few papers. See `Study::quick_info`.
  bool is_provisional = false;
  /// Each relation's number of statements.
  std::map<std::string, std::size_t> relations = {};
  /// The last date with a real volume of papers, and how many are dated later. It is absent if the study has
  /// no links, or the counts are provisional.
  std::optional<Month> default_until = {};
  std::size_t stray_papers = 0;
  bool is_lean = false;
  /// Whether it is so vast that each query needs a topic. Its links are then not counted.
  bool needs_topic = false;
};

class Store;
/// A loaded model with its graph, for many quick queries. Threads may share one, each with its own `Study`.
class Forecaster;

/// One SQLite file of papers, terms and trained models. Every method throws `Error` or a subclass, and
/// none prints. Use a `Study` from one thread at a time.
class Study {
 public:
  static Study open(const std::filesystem::path& path, Context context = {});
  /// Opens a study or creates it. A new one that never receives anything is removed again.
  static Study open_or_create(const std::filesystem::path& path, Context context = {});
  /// A study that lasts as long as the object.
  static Study temporary(Context context = {});

  Study(Study&& other) noexcept;
  Study& operator=(Study&& other) noexcept;
  ~Study();

  /// Adds and updates. Each file goes in whole or not at all; those before a failing one stay.
  IngestSummary ingest(const IngestOptions& options);
  /// Adds the papers, terms, marks and followed queries of other studies, as if their files were ingested
  /// here. Shards must all be there, and are read in their own order.
  IngestSummary merge(const std::vector<std::filesystem::path>& paths);
  [[nodiscard]] StudyInfo info() const;
  /// The same, for a report after an ingest. If a large study has gained only a few records since this last
  /// counted in full, it counts only the papers, and repeats the counts of terms and links.
  [[nodiscard]] StudyInfo quick_info() const;

  /// Lists terms with their spellings, the term with the most papers first.
  [[nodiscard]] std::vector<Concept> concepts(const ConceptOptions& options = {}) const;
  /// Makes the terms one, under the name of the first. After this or a split, the next query trains its model
  /// again. Both throw if the study takes its terms as given.
  TermDecision merge_terms(const std::vector<std::string>& names);
  /// Makes a spelling a term of its own.
  TermDecision split_term(const std::string& spelling);
  /// Returns the user's merges and splits, the oldest first.
  [[nodiscard]] std::vector<TermDecision> term_decisions() const;
  void undo_term_decision(std::int64_t number);

  /// Trains a model and stores it in place of any with the same name. If the same training of "trp" was
  /// interrupted, it goes on from the last epoch.
  ModelInfo train(const TrainOptions& options = {});
  [[nodiscard]] Forecast predict(const PredictOptions& options = {}) const;

  /// A linked pair has no probability, but has its papers.
  [[nodiscard]] Explanation explain(const TermPair& pair, const ExplainOptions& options = {}) const;

  /// Loads a model for many queries. Calls that take it ignore the model choice and new terms of their
  /// options.
  [[nodiscard]] std::shared_ptr<const Forecaster> load(ModelChoice choice = {},
                                                       const std::vector<NewTerm>& new_terms = {}) const;
  /// Returns the choice without what makes no difference to the model that `load` gives, for a cache's key.
  [[nodiscard]] ModelChoice settle(ModelChoice choice) const;
  /// The revision changes whenever a loaded model becomes out of date.
  [[nodiscard]] std::uint64_t revision() const;
  /// Given all the `shards` of a query, it combines them into the forecast that it would give without them.
  [[nodiscard]] Forecast predict(const Forecaster& forecaster, const PredictOptions& given,
                                 std::span<const ScoredShard> shards = {}) const;
  /// The best pairs in one shard of the rows, for a query over all pairs.
  [[nodiscard]] ScoredShard score_shard(const Forecaster& forecaster, const PredictOptions& options,
                                        Shard shard) const;
  /// One hypothesis for each pair, in order, ranked among these pairs alone.
  [[nodiscard]] Forecast predict_pairs(const Forecaster& forecaster, const std::vector<TermPair>& pairs,
                                       const std::optional<std::filesystem::path>& background = {}) const;
  [[nodiscard]] Explanation explain(const Forecaster& forecaster, const TermPair& names,
                                    const ExplainOptions& options) const;
  /// The query needs a term. With `by_model`, the first call trains a model. Throws `ShortHistory`.
  [[nodiscard]] TermRecord term_record(const Forecaster& forecaster, const PredictOptions& given,
                                       bool by_model) const;
  /// Fills in `pubmed_papers`. The study keeps each count, and asks again after 30 days.
  void check_pubmed(const Forecaster& forecaster, std::span<Hypothesis> rows,
                    const PubmedOptions& options = {}) const;

  /// Every later query is checked against this wider study, or with `kNoBackground` against none.
  void set_background(const std::filesystem::path& background);
  /// A lean study will quote the abstracts of these studies and fetched folders, and those of its background.
  void set_abstracts(const std::vector<std::filesystem::path>& sources);
  /// Changes with the background and with PubMed's answers, which a forecast depends on beside its model.
  [[nodiscard]] std::string check_version() const;

  /// Lists the pairs that are dismissed or known, and then the shortlist, each with the oldest first. Pairs
  /// are listed and found under their terms' current names, which a loaded model tells without loading the
  /// papers.
  [[nodiscard]] std::vector<MarkedPair> marks(const Forecaster* forecaster = nullptr) const;
  /// Throws if the study lacks a term of a pair that is not marked yet. An empty note keeps the one that the
  /// pair has, unless `clears_note`.
  void mark(const MarkedPair& pair, const Forecaster* forecaster = nullptr, bool clears_note = false);
  /// Takes back that mark. Without one it takes back a dismissal or "known", or else takes the pair off the
  /// shortlist. It concerns only the marks for this relation, or else those that hold for all. Returns false
  /// if there was nothing to take back.
  bool unmark(const TermPair& pair, std::optional<Mark> which = {}, const Forecaster* forecaster = nullptr,
              const std::string& relation = "");

  /// Makes this a lean study of all of PubMed, or brings it up to date, and trains it. A call that was
  /// interrupted goes on at its next file.
  Update fetch_pubmed(const PubmedOptions& options = {});
  /// Adds or fetches papers, and trains every stored model again with its settings. All of it is one
  /// transaction, so other programs see the study as it was until it has succeeded. A vast lean study, or one
  /// of all of PubMed, takes each file by itself.
  Update update(const UpdateOptions& options = {});
  /// Compares today's forecast for a query with an earlier one.
  [[nodiscard]] Changes changes(const ChangeOptions& options = {}) const;
  [[nodiscard]] Changes changes(const Forecaster& forecaster, const ChangeOptions& options) const;
  /// Whether an update has kept an earlier forecast to compare with.
  [[nodiscard]] bool has_been_updated() const;
  /// Lists the PubMed queries that an update fetches. Ingesting what `fetch_papers` wrote adds its query.
  [[nodiscard]] std::vector<FollowedQuery> queries() const;
  [[nodiscard]] bool follows_pubmed() const;
  /// The query's papers stay. Throws if the study does not follow it.
  void unfollow(const std::string& query);

  /// The query names the term, and chooses its leads. Each list has at most `options.top` rows.
  [[nodiscard]] Profile profile(const Forecaster& forecaster, const PredictOptions& options) const;
  /// Forecasts which terms will gain the most share of the papers. It needs no trained model.
  [[nodiscard]] Trends trends(const TrendOptions& options = {}) const;
  /// Lays out the 30,000 best linked terms in a plane, the best linked first. With `within`, they are those
  /// of that topic's field.
  [[nodiscard]] std::vector<MapPoint> map(const Forecaster& forecaster,
                                          const std::vector<std::string>& within = {}) const;

  /// Lists the relations that a query can forecast, by a stored model or by one that is trained like this
  /// one.
  [[nodiscard]] std::vector<std::string> trainable_relations(const Forecaster& forecaster) const;

  [[nodiscard]] Backtest backtest(const BacktestOptions& options = {}) const;
  [[nodiscard]] PaperBacktest backtest_paper(const PaperBacktestOptions& options = {}) const;
  /// Repeats a query in the last window before the model's cut-off. Throws `ShortHistory` if the papers
  /// before that window are too few to train on, or did not yet link the query's term.
  [[nodiscard]] TrackRecord track_record(const PredictOptions& given = {}) const;

 private:
  Study(std::unique_ptr<Store> store, Context context);

  std::unique_ptr<Store> store_;
  Context context_;
};

/// The terms whose names or synonyms fit what is being typed, the best first.
std::vector<Completion> complete(const Forecaster& forecaster, std::string_view text, std::size_t most = 10);
std::vector<std::string> kinds_of(const Forecaster& forecaster);
FieldInfo field_of(const Forecaster& forecaster, const std::vector<std::string>& within);
const ModelInfo& model_of(const Forecaster& forecaster);
/// Whether `Study::term_record` can answer. It cannot for a relation, or with new terms.
bool has_term_record(const Forecaster& forecaster);
/// Whether scoring all pairs takes its model minutes rather than seconds.
bool scores_slowly(const Forecaster& forecaster);
/// Returns the terms that have a link, the best linked first.
std::vector<TermSummary> terms_of(const Forecaster& forecaster);

/// A vector for each of `terms_of`, by rows.
struct Embeddings {
  std::size_t columns = 0;
  std::vector<float> values;
};

/// `kind` is "graph" (the default) or "text" for the walk model, or "trp" for TRP's vectors in its last
/// window.
Embeddings embeddings_of(const Forecaster& forecaster, std::string_view kind = "");

struct ExampleFiles {
  std::filesystem::path papers;
  std::filesystem::path vocabulary;
};

/// Writes the bundled papers on human genes, with their license. It replaces no other file.
ExampleFiles write_example(const std::filesystem::path& folder);

struct BuildInfo {
  std::string version;
  int study_format_version = 0;
  std::string compiler;
  /// The instruction set chosen for this machine.
  std::string simd;
  std::size_t threads = 0;
  std::vector<std::string> devices;
  std::vector<std::string> models;
  std::vector<std::string> formats;
};

BuildInfo build_info();

}  // namespace forelink
