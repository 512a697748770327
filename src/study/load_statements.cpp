#include "study/load_statements.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "read/statements.h"
#include "study/retracted.h"
#include "study/stored_record.h"
#include "study/stored_statements.h"
#include "study/stretches.h"
#include "terms/relation_names.h"
#include "terms/substances.h"

namespace forelink {
namespace {

/// Counts the statements under each way of writing a relation, and joins the ways that have one key.
class RelationTally {
 public:
  /// Returns a number for this way of writing it.
  std::uint32_t add(std::string_view written, std::size_t statements) {
    auto found = written_.find(written);
    if (found == written_.end())
      found = written_.emplace(written, Use{static_cast<std::uint32_t>(written_.size()), 0}).first;
    found->second.statements += statements;
    return found->second.number;
  }

  struct Relation {
    /// The commonest way of writing it.
    std::string name;
    std::size_t statements_under_name = 0;
    std::size_t statements = 0;
    std::vector<std::uint32_t> numbers;
  };

  [[nodiscard]] std::map<std::string, Relation> by_key() const {
    std::map<std::string, Relation> relations;
    for (const auto& [written, use] : written_) {
      Relation& relation = relations[relation_key(written)];
      relation.statements += use.statements;
      relation.numbers.push_back(use.number);
      if (use.statements < relation.statements_under_name) continue;
      relation.name = written;
      relation.statements_under_name = use.statements;
    }
    return relations;
  }

  [[nodiscard]] std::size_t size() const { return written_.size(); }

 private:
  struct Use {
    std::uint32_t number;
    std::size_t statements;
  };
  std::map<std::string, Use, std::less<>> written_;
};

std::vector<std::uint32_t> papers_of_records(const Corpus& corpus) {
  const auto& ids = corpus.records.columns;
  std::vector<std::uint32_t> papers(ids.empty() ? 0 : std::ranges::max(ids) + std::size_t{1}, UINT32_MAX);
  for (std::uint32_t paper = 0; paper < corpus.records.rows(); ++paper) {
    for (const auto record : corpus.records.row(paper)) papers[record] = paper;
  }
  return papers;
}

/// Tells the statements that follow from MeSH's qualifiers, but whose subject cannot treat. What a file
/// states outright is never doubted.
class MisplacedRoles {
 public:
  MisplacedRoles(const Store& store, const Corpus& corpus) : corpus_(&corpus), texts_(store.database()) {}

  bool has(std::int64_t record, std::uint32_t paper, std::string_view relation, std::uint32_t subject) {
    if (relation != "treats" || !is_only_a_target(corpus_->terms[subject])) return false;
    // An enzyme can be made into a medicine.
    const auto shows_medicine = [&](std::uint32_t term) {
      const std::string& name = corpus_->terms[term].name;
      return name == "Enzyme Replacement Therapy" || name == "Recombinant Proteins";
    };
    return std::ranges::none_of(corpus_->mentions.row(paper), shows_medicine) &&
           !statements_of_qualifiers(split(texts_.read(record).qualified_terms, '\n')).empty();
  }

 private:
  const Corpus* corpus_;
  TextReader texts_;
};

}  // namespace

Statements load_statements(const Store& store, const Corpus& corpus) {
  Statements statements{&corpus, {}, {}};
  auto& claims = statements.claims;
  std::vector<std::uint32_t> papers;
  RelationTally tally;
  MisplacedRoles misplaced(store, corpus);
  const auto term_of = [&](std::uint32_t spelling) {
    return spelling < corpus.spelling_terms.size() ? corpus.spelling_terms[spelling] : kNotInCorpus;
  };
  visit_statements(store.database(), [&](std::int64_t id, std::string_view relation, auto pairs) {
    if (papers.empty()) papers = papers_of_records(corpus);
    const auto record = static_cast<std::size_t>(id);
    if (record >= papers.size() || papers[record] == UINT32_MAX) return;
    for (const Pair pair : pairs) {
      const Pair terms{term_of(pair.a), term_of(pair.b)};
      if (terms.a != kNotInCorpus && terms.b != kNotInCorpus && terms.a != terms.b &&
          !misplaced.has(id, papers[record], relation, terms.a))
        claims.push_back({papers[record], tally.add(relation, 1), terms.a, terms.b});
    }
  });
  std::vector<std::uint32_t> numbers(tally.size());
  for (const auto& [key, relation] : tally.by_key()) {
    for (const auto number : relation.numbers)
      numbers[number] = static_cast<std::uint32_t>(statements.relations.size());
    statements.relations.push_back(relation.name);
  }
  for (Claim& claim : claims) claim.relation = numbers[claim.relation];
  std::ranges::sort(claims);
  claims.erase(std::ranges::unique(claims).begin(), claims.end());
  claims.shrink_to_fit();
  return statements;
}

std::optional<std::uint32_t> find_relation(const Statements& statements, const std::string& name) {
  const auto found = std::ranges::find(statements.relations, relation_key(name), relation_key);
  if (found == statements.relations.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - statements.relations.begin());
}

std::vector<Claim> load_claims(const Store& store, const Corpus& corpus, const std::string& relation) {
  Statements statements = load_statements(store, corpus);
  const auto number = find_relation(statements, relation);
  std::erase_if(statements.claims, [&](const Claim& claim) { return claim.relation != number; });
  return std::move(statements.claims);
}

std::map<std::string, std::size_t> count_statements(const Store& store,
                                                    const std::vector<bool>* records_in_use) {
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  std::optional<std::vector<std::int64_t>> retracted;
  RelationTally tally;
  visit_statements(store.database(), [&](std::int64_t record, std::string_view relation, auto pairs) {
    if (records_in_use != nullptr) {
      const auto id = static_cast<std::size_t>(record);
      if (id < records_in_use->size() && (*records_in_use)[id]) tally.add(relation, pairs.size());
      return;
    }
    if (!retracted) {
      retracted.emplace();
      const bool has_any = store.database().number("SELECT 1 FROM records WHERE retracted LIMIT 1") != 0;
      RetractedPapers papers(store.database());
      for (RecordCursor cursor(store.database()); has_any && cursor.next();) {
        if (papers.has(cursor.record())) retracted->push_back(cursor.record().id);
      }
    }
    if (!std::ranges::binary_search(*retracted, record)) tally.add(relation, pairs.size());
  });
  std::map<std::string, std::size_t> counts;
  for (const auto& [key, relation] : tally.by_key()) counts[relation.name] = relation.statements;
  return counts;
}

bool holds_trials(const Store& store) {
  if (store.has_format(kFormatWithTopics) && !has_loose_records(store.database())) return false;
  for (Statement query(store.database(), "SELECT key FROM records WHERE key GLOB '*NCT[0-9]*'");
       query.next();) {
    if (!trial_number(query.text(0)).empty()) return true;
  }
  return false;
}

}  // namespace forelink
