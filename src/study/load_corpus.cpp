#include "study/load_corpus.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/hash.h"
#include "study/corpus_terms.h"
#include "study/identity.h"
#include "study/tags.h"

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
  PaperSpellings named;
  /// Of papers: their records' ids, and a hash that orders those that are otherwise alike.
  Pattern ids;
  std::vector<std::uint64_t> lots;
  /// Empty unless they are asked for.
  std::vector<std::string> texts;
};

Records read_records(const Database& database, Month until, Texts texts, std::vector<Identity>& identities,
                     std::vector<std::int64_t>& ids) {
  Records records;
  const std::string text =
      texts == Texts::kWith ? "(SELECT trim(title || ' ' || abstract) FROM texts WHERE record = id)" : "NULL";
  Statement query(
      database, "SELECT key, pmid, doi_hash, title_hash, scheme, month, month_known, retracted, spellings, " +
                    text + ", id FROM records WHERE month IS NULL OR month <= ? ORDER BY id");
  for (query.with(until); query.next();) {
    const auto month = query.is_null(5) ? kEndOfTime : static_cast<Month>(query.number(5));
    if (query.count(4) > static_cast<std::size_t>(IdScheme::kOther) || month < 0) {
      database.fail_damaged("a record has an impossible value");
    }
    identities.push_back({hash_text(query.text(0)), query.count(1), query.count(2), query.count(3),
                          static_cast<IdScheme>(query.count(4))});
    records.datings.push_back({month, query.number(6) != 0, query.number(7) != 0});
    query.append_blob(8, records.named.given.columns);
    records.named.given.end_row();
    ids.push_back(query.number(10));
    if (texts == Texts::kWith) records.texts.emplace_back(query.text(9));
  }
  return records;
}

void add_tags(const Context& context, const Store& store, Month until, Month learned_by,
              std::span<const std::int64_t> ids, PaperSpellings& records) {
  Pattern& tags = records.tags;
  read_tags(context, store, until, learned_by, records.spellings, [&](std::int64_t record, auto own) {
    while (tags.rows() < ids.size() && ids[tags.rows()] < record) tags.end_row();
    if (tags.rows() < ids.size() && ids[tags.rows()] == record)
      tags.columns.insert(tags.columns.end(), own.begin(), own.end());
  });
  while (tags.rows() < ids.size()) tags.end_row();
}

void join_rows(const Pattern& records, std::span<const std::uint32_t> members, Pattern& papers) {
  for (const auto record : members)
    papers.columns.insert(papers.columns.end(), records.row(record).begin(), records.row(record).end());
  papers.end_row();
}

/// One row for each paper that has a date and is not retracted.
Records read_papers(const Context& context, const Store& store, Month until, Month learned_by, Texts texts,
                    Corpus& counts) {
  std::vector<Identity> identities;
  std::vector<std::int64_t> ids;
  Records records = read_records(store.database(), until, texts, identities, ids);
  records.named.spellings = read_spellings(store);
  counts.is_tagged = has_tags(store);
  if (counts.is_tagged) add_tags(context, store, until, learned_by, ids, records.named);
  Pattern group_of_record{std::vector<std::size_t>(identities.size() + 1), group_records(identities)};
  std::iota(group_of_record.starts.begin(), group_of_record.starts.end(), 0);
  const Pattern groups = transpose(group_of_record, identities.size());

  Records papers;
  papers.named.spellings = std::move(records.named.spellings);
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
    join_rows(records.named.given, members, papers.named.given);
    if (counts.is_tagged) {
      join_rows(records.named.tags, members, papers.named.tags);
      papers.named.teaches.push_back(dating.month <= learned_by);
    }
    std::uint64_t& lot = papers.lots.emplace_back();
    for (const auto record : members) {
      papers.ids.columns.push_back(static_cast<std::uint32_t>(ids[record]));
      lot += identities[record].key;
    }
    papers.ids.end_row();
    papers.datings.push_back(dating);
    if (texts == Texts::kWithout) continue;
    const auto fullest = std::ranges::max(members, {}, [&](auto record) {
      return std::pair(records.texts[record].size(), std::string_view(records.texts[record]));
    });
    papers.texts.push_back(std::move(records.texts[fullest]));
  }
  return papers;
}

/// Sorts each paper's terms, and the papers by date, terms and text.
void arrange_papers(Records& papers, Pattern mentions, std::size_t max_terms, Corpus& corpus) {
  struct Row {
    /// The month and the first term, which settle most comparisons.
    std::uint64_t head;
    std::span<const std::uint32_t> terms;
    std::size_t paper;
  };
  std::vector<Row> rows;
  rows.reserve(papers.datings.size());
  for (std::size_t paper = 0; paper < papers.datings.size(); ++paper) {
    auto terms = std::span(mentions.columns).subspan(mentions.starts[paper], mentions.row(paper).size());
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
    if (!std::ranges::equal(a.terms, b.terms)) return std::ranges::lexicographical_compare(a.terms, b.terms);
    if (!papers.texts.empty() && papers.texts[a.paper] != papers.texts[b.paper])
      return papers.texts[a.paper] < papers.texts[b.paper];
    return papers.lots[a.paper] < papers.lots[b.paper];
  });
  for (const Row& row : rows) {
    corpus.months.push_back(static_cast<Month>(row.head >> 32U));
    corpus.mentions.columns.insert(corpus.mentions.columns.end(), row.terms.begin(), row.terms.end());
    corpus.mentions.end_row();
    const auto paper = static_cast<std::uint32_t>(row.paper);
    join_rows(papers.ids, std::span(&paper, 1), corpus.records);
    if (!papers.texts.empty()) corpus.texts.push_back(std::move(papers.texts[row.paper]));
  }
}

Corpus load(const Context& context, const Store& store, Month until, Month learned_by, Texts texts) {
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  Corpus corpus;
  Records papers = read_papers(context, store, until, learned_by, texts, corpus);
  Pattern mentions = number_terms(store, std::move(papers.named), corpus);
  arrange_papers(papers, std::move(mentions), store.settings().max_terms, corpus);
  return corpus;
}

}  // namespace

Corpus load_corpus(const Context& context, const Store& store, Month until, Texts texts) {
  return load(context, store, until, until, texts);
}

Corpus load_outcome(const Context& context, const Store& store, Month cutoff, Month until) {
  return load(context, store, until, cutoff, Texts::kWithout);
}

}  // namespace forelink
