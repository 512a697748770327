#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "forelink/forecast.h"

namespace forelink {

struct ExplainOptions : ModelChoice {
  std::size_t bridges = 5;
  /// This many papers are cited for each side of a bridge.
  std::size_t papers = 3;
  /// A stored model has what the rank among all candidates needs. Any other takes one search for it.
  bool with_rank = true;
  /// Either term of the pair may be one of these.
  std::vector<NewTerm> new_terms = {};
};

/// A paper that has two terms.
struct CitedPaper {
  int year = 0;
  std::string pmid;
  std::string doi;
  /// The address is at PubMed or doi.org, and is empty without a PMID or DOI.
  std::string url;
  std::string title;
  /// This sentence reports the `effect`. Without one, it names both terms or joins one sentence for each, and
  /// it is empty if the text names neither.
  std::string sentence;
  /// These are the byte ranges in `sentence` that name the terms.
  std::vector<std::pair<std::size_t, std::size_t>> marks;
  /// These come from the MeSH qualifiers of the two terms.
  bool as_therapy = false;
  bool as_harm = false;
  /// This is "trial", "review", "cell", "animal" or "human", or empty if nothing in the record tells.
  std::string study_type = {};
  /// This is "raises", "lowers" or "no effect" if the paper surely reports that, and otherwise empty.
  std::string effect = {};
  /// In a near miss, these are the terms that the paper has in place of the pair's.
  std::vector<std::string> through = {};
  /// With an effect, these are the chance that it is right, the term that acts, and the one that it acts on.
  std::optional<double> confidence = {};
  std::string actor = {};
  std::string outcome = {};
  /// Whether `sentence` is one sentence that names both terms.
  bool names_both = false;
};

/// How many papers report a link's direction, the opposite one, and no effect.
struct Votes {
  std::size_t supporting = 0;
  std::size_t against = 0;
  std::size_t no_effect = 0;

  [[nodiscard]] std::size_t dissenting() const { return against + no_effect; }
  [[nodiscard]] std::size_t all() const { return supporting + dissenting(); }
};

/// The papers that two terms share.
struct Evidence {
  std::size_t papers = 0;
  int first_year = 0;
  int last_year = 0;
  /// Among the latest 200 papers, these count those with any qualifier, with one of therapy, and of harm.
  std::size_t with_qualifiers = 0;
  std::size_t as_therapy = 0;
  std::size_t as_harm = 0;
  /// A contested link begins with its best paper on each side, the dissenting one first. Then come the trials
  /// that report an effect, and other such papers. If none does, the earliest paper is the first.
  std::vector<CitedPaper> cited;
  /// How many of the papers are separate reports: no review, and no second paper with the same title or
  /// trial.
  std::size_t independent = 0;
  /// The latest 200 papers, counted by their `study_type` and by their `effect`.
  std::map<std::string, std::size_t> study_types = {};
  std::map<std::string, std::size_t> effects = {};
  /// This is "raises" or "lowers", as most trials say, or else most papers. It is empty if none says either.
  std::string direction = {};
  /// The term that acts in most of those papers, and the one that it acts on.
  std::string actor = {};
  std::string outcome = {};
  Votes votes = {};
  Votes trial_votes = {};
  /// How many of the latest 200 papers name both terms in the quoted sentence.
  std::size_t in_one_sentence = 0;

  [[nodiscard]] bool is_contested() const { return votes.supporting > 0 && votes.dissenting() > 0; }
  [[nodiscard]] bool dissents(const CitedPaper& paper) const {
    return !paper.effect.empty() && paper.effect != direction;
  }
  /// Whether the direction has a majority among the trials that report a result, or without any among all
  /// papers.
  [[nodiscard]] bool has_majority() const {
    const Votes& deciding = trial_votes.all() > 0 ? trial_votes : votes;
    return deciding.supporting > deciding.dissenting();
  }
};

/// Papers that come close to linking an unlinked pair.
struct NearMiss {
  /// "text" if the papers name both terms but are not indexed with both, "narrower" if they have a term below
  /// one of them in the tree, and "sibling" if they have a term with the same parent as one.
  std::string kind;
  Evidence evidence;
};

struct TermSummary {
  std::string name;
  std::string id;
  std::vector<std::string> kinds;
  std::string description;
  std::size_t papers = 0;
  std::size_t links = 0;
  std::map<int, std::size_t> papers_by_year;
  /// How the papers spell it, the commonest first.
  std::vector<std::string> spellings = {};
};

/// A new term's bridge is a similar term, with which it has no papers.
struct Bridge {
  TermSummary term;
  /// This is large if both links are stronger than the terms' popularity explains.
  double specificity = 0;
  Evidence with_a;
  Evidence with_b;
};

/// One kind of evidence, and the factor by which it changes the odds of an ordinary pair.
struct Driver {
  std::string name;
  double factor = 1;
};

/// Where and when a statement was made.
struct StatementSource {
  int year = 0;
  /// "PMID:123", a DOI, a trial's number, or what the user's table gave. It may be empty.
  std::string name;
  std::string url;
  std::string title;
  /// As for a `CitedPaper`.
  std::string sentence = {};
  std::vector<std::pair<std::size_t, std::size_t>> marks = {};
};

/// All the statements of one relation between two terms.
struct Stated {
  std::string subject;
  std::string relation;
  std::string object;
  std::size_t statements = 0;
  int first_year = 0;
  /// The earliest comes first, and then the latest ones.
  std::vector<StatementSource> sources;
  /// Whether it goes against the relation that is being forecast.
  bool is_contrary = false;
};

/// A route from a subject to an object through a third term, in typed steps.
struct TypedPath {
  /// "similar_object" or "related_object": the subject has the relation to `through`, which shares subjects
  /// with the object or is near it in the vocabulary. "similar_subject" and "related_subject" mirror those.
  /// In a "chain", statements of any relation lead from the subject to `through`, and on to the object.
  std::string kind;
  std::string through;
  std::vector<Stated> steps;
  /// How many terms `through` shares with the term that it resembles, and their kind if most have the same.
  std::size_t shared = 0;
  std::string shared_kind;
  /// The statements of a few shared terms, two for each.
  std::vector<Stated> shared_steps;
};

struct Explanation {
  ModelInfo model;
  /// Its rank is among all candidates, with nothing filtered.
  Hypothesis hypothesis;
  /// Beyond the 10,000 likeliest pairs, the rank is an estimate.
  bool rank_is_exact = true;
  std::uint64_t candidates = 0;
  /// This is the rank of b among the candidate partners of a.
  std::size_t rank_for_a = 0;
  std::size_t candidates_for_a = 0;
  TermSummary a;
  TermSummary b;
  /// The pair's own papers, if it has any.
  Evidence together;
  std::size_t all_bridges = 0;
  std::vector<Bridge> bridges;
  /// The strongest comes first.
  std::vector<Driver> drivers;
  bool looks_back = false;
  /// The closest kind comes first. A kind without papers is absent.
  std::vector<NearMiss> near_misses = {};
  /// What the reader should know before trusting it, such as that the papers are all on one topic.
  std::vector<Message> warnings = {};
  /// There is one for each term of the pair that borrows its links.
  std::vector<Placement> placements = {};
  /// What has been stated of the two terms themselves, in either direction.
  std::vector<Stated> statements = {};
  /// The model of a relation has these in the place of `bridges`. The strongest comes first.
  std::vector<TypedPath> paths = {};
};

/// How the same query fared one horizon earlier, for terms that then had about as many papers.
struct TermRecord {
  /// This counts the papers of the term or group that was asked about.
  std::size_t papers = 0;
  Month until = 0;
  Span horizon;
  std::size_t terms = 0;
  std::size_t fewest_papers = 0;
  std::size_t most_papers = 0;
  std::size_t listed = 0;
  std::size_t came_true = 0;
  /// Whether the model ranked them, or the untrained walk in its place.
  bool by_model = false;
};

/// A term that fits what is being typed.
struct Completion {
  std::string name;
  std::string id;
  /// The synonym that fits, if the name does not.
  std::string synonym;
  std::size_t papers = 0;
};

}  // namespace forelink
