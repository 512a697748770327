#include "study/load_corpus.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/hash.h"
#include "base/text.h"
#include "study/identity.h"
#include "study/stored_vocabulary.h"

namespace forelink {
namespace {

struct Dating {
  /// `kEndOfTime` if there is none.
  Month month = kEndOfTime;
  bool month_known = false;
  bool retracted = false;
};

/// Records, or the papers that they make.
struct Records {
  std::vector<Dating> datings;
  /// Spelling ids, and later term numbers.
  Pattern terms;
  /// Empty unless they are asked for.
  std::vector<std::string> texts;
};

struct Spelling {
  std::string key;
  std::string name;
  std::string source_id;
  const Term* entry = nullptr;
  std::uint32_t id = 0;
  std::size_t uses = 0;
};

Records read_records(const Database& database, Month until, Texts texts, std::vector<Identity>& identities) {
  Records records;
  const std::string text =
      texts == Texts::kWith ? "(SELECT trim(title || ' ' || abstract) FROM texts WHERE record = id)" : "NULL";
  Statement query(
      database, "SELECT key, pmid, doi_hash, title_hash, scheme, month, month_known, retracted, spellings, " +
                    text + " FROM records WHERE month IS NULL OR month <= ?");
  for (query.with(until); query.next();) {
    const auto month = query.is_null(5) ? kEndOfTime : static_cast<Month>(query.number(5));
    if (query.count(4) > static_cast<std::size_t>(IdScheme::kOther) || month < 0) {
      database.fail_damaged("a record has an impossible value");
    }
    identities.push_back({hash_text(query.text(0)), query.count(1), query.count(2), query.count(3),
                          static_cast<IdScheme>(query.count(4))});
    records.datings.push_back({month, query.number(6) != 0, query.number(7) != 0});
    query.append_blob(8, records.terms.columns);
    records.terms.end_row();
    if (texts == Texts::kWith) records.texts.emplace_back(query.text(9));
  }
  return records;
}

/// One row for each paper that has a date and is not retracted.
Records read_papers(const Database& database, Month until, Texts texts, Corpus& counts) {
  std::vector<Identity> identities;
  Records records = read_records(database, until, texts, identities);
  Pattern group_of_record{std::vector<std::size_t>(identities.size() + 1), group_records(identities)};
  std::iota(group_of_record.starts.begin(), group_of_record.starts.end(), 0);
  const Pattern groups = transpose(group_of_record, identities.size());

  Records papers;
  for (std::size_t group = 0; group < groups.rows(); ++group) {
    const auto members = groups.row(group);
    Dating dating;
    for (const auto record : members) {
      const Dating& own = records.datings[record];
      dating = {std::min(dating.month, own.month), dating.month_known || own.month_known,
                dating.retracted || own.retracted};
    }
    if (dating.month == kEndOfTime || dating.retracted) {
      counts.records_left_out += members.size();
      continue;
    }
    counts.records_merged += members.size() - 1;
    for (const auto record : members)
      std::ranges::copy(records.terms.row(record), std::back_inserter(papers.terms.columns));
    papers.terms.end_row();
    papers.datings.push_back(dating);
    if (texts == Texts::kWithout) continue;
    const auto fullest = std::ranges::max(members, {}, [&](auto record) {
      return std::pair(records.texts[record].size(), std::string_view(records.texts[record]));
    });
    papers.texts.push_back(std::move(records.texts[fullest]));
  }
  return papers;
}

/// The spellings that the papers use. Those with one key are one term, and the first of them names it.
std::vector<Spelling> read_spellings(const Store& store, const Records& papers,
                                     const std::unordered_map<std::int64_t, Term>& entries) {
  const Database& database = store.database();
  const bool as_given = store.settings().terms_from == TermsFrom::kGiven;
  std::vector<std::size_t> uses(static_cast<std::size_t>(database.number("SELECT count(*) FROM spellings")) +
                                1);
  for (const auto id : papers.terms.columns) {
    if (id == 0 || id >= uses.size()) database.fail_damaged("a record names a term that is not there");
    ++uses[id];
  }
  std::vector<Spelling> spellings;
  for (Statement query(database, "SELECT id, name, source_id, entry FROM spellings"); query.next();) {
    const std::size_t id = query.count(0);
    if (id == 0 || id >= uses.size()) database.fail_damaged("the terms are not numbered in order");
    if (uses[id] == 0) continue;
    const auto found = entries.find(query.number(3));
    const Term* entry = found != entries.end() ? &found->second : nullptr;
    auto [name, key] = name_term(query.text(1), entry, as_given);
    spellings.push_back({std::move(key), std::move(name), std::string(query.text(2)), entry,
                         static_cast<std::uint32_t>(id), uses[id]});
  }
  std::ranges::sort(spellings, {}, [](const Spelling& each) {
    const std::string_view entry_id = each.entry != nullptr ? each.entry->id : std::string_view();
    return std::tuple(std::string_view(each.key), each.entry == nullptr, each.source_id.empty(), ~each.uses,
                      std::string_view(each.name), entry_id, std::string_view(each.source_id));
  });
  return spellings;
}

/// Fills in the corpus's terms, and turns the papers' spelling ids into their numbers.
void number_terms(const Store& store, Records& papers, Corpus& corpus) {
  const auto entries = entries_in_use(store);
  std::vector<std::uint32_t> term_of;
  for (Spelling& spelling : read_spellings(store, papers, entries)) {
    if (corpus.keys.empty() || corpus.keys.back() != spelling.key) {
      corpus.keys.push_back(std::move(spelling.key));
      Term& term = corpus.terms.emplace_back(spelling.entry != nullptr ? *spelling.entry : Term{});
      if (!term.name.empty() && term.name != spelling.name) term.synonyms.push_back(term.name);
      term.name = std::move(spelling.name);
      if (term.id.empty()) term.id = std::move(spelling.source_id);
    }
    term_of.resize(std::max<std::size_t>(term_of.size(), spelling.id + 1));
    term_of[spelling.id] = static_cast<std::uint32_t>(corpus.terms.size() - 1);
  }
  for (auto& term : papers.terms.columns) term = term_of[term];
}

/// Sorts each paper's terms, and the papers by date, terms and text.
void arrange_papers(Records& papers, std::size_t max_terms, Corpus& corpus) {
  struct Row {
    /// The month and the first term, which settle most comparisons.
    std::uint64_t head;
    std::span<const std::uint32_t> terms;
    std::size_t paper;
  };
  std::vector<Row> rows;
  rows.reserve(papers.datings.size());
  for (std::size_t paper = 0; paper < papers.datings.size(); ++paper) {
    auto terms =
        std::span(papers.terms.columns).subspan(papers.terms.starts[paper], papers.terms.row(paper).size());
    std::ranges::sort(terms);
    terms = terms.first(terms.size() - std::ranges::unique(terms).size());
    corpus.papers_with_month += papers.datings[paper].month_known ? 1 : 0;
    corpus.papers_without_terms += terms.empty() ? 1 : 0;
    corpus.papers_over_max_terms += terms.size() > max_terms ? 1 : 0;
    if (terms.size() > max_terms) terms = {};
    const auto month = static_cast<std::uint64_t>(papers.datings[paper].month);
    rows.push_back({(month << 32U) + (terms.empty() ? 0 : terms[0]), terms, paper});
  }
  std::ranges::sort(rows, [&](const Row& a, const Row& b) {
    if (a.head != b.head) return a.head < b.head;
    if (!papers.texts.empty() && std::ranges::equal(a.terms, b.terms))
      return papers.texts[a.paper] < papers.texts[b.paper];
    return std::ranges::lexicographical_compare(a.terms, b.terms);
  });
  for (const Row& row : rows) {
    corpus.months.push_back(static_cast<Month>(row.head >> 32U));
    corpus.mentions.columns.insert(corpus.mentions.columns.end(), row.terms.begin(), row.terms.end());
    corpus.mentions.end_row();
    if (!papers.texts.empty()) corpus.texts.push_back(std::move(papers.texts[row.paper]));
  }
}

}  // namespace

Corpus load_corpus(const Store& store, Month until, Texts texts) {
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  Corpus corpus;
  Records papers = read_papers(store.database(), until, texts, corpus);
  number_terms(store, papers, corpus);
  arrange_papers(papers, store.settings().max_terms, corpus);
  return corpus;
}

}  // namespace forelink
