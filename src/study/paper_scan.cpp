#include "study/paper_scan.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/progress.h"
#include "base/spool.h"
#include "base/text.h"
#include "study/corpus_terms.h"
#include "study/duplicate_filter.h"
#include "study/record_joins.h"
#include "study/retracted.h"
#include "study/stored_record.h"
#include "study/stored_statements.h"
#include "study/symbols.h"
#include "study/tags.h"

namespace forelink {
namespace {

constexpr std::size_t kPapersPerReport = 8192;
using Numbers = std::span<const std::uint32_t>;

/// One record, or all those of a paper.
struct Draft {
  void join(Draft& other) {
    month = std::min(month, other.month);
    month_known = month_known || other.month_known;
    retracted = retracted || other.retracted;
    tie_breaker += other.tie_breaker;
    for (const auto list : {&Draft::given, &Draft::tags, &Draft::symbols, &Draft::records})
      (this->*list).insert((this->*list).end(), (other.*list).begin(), (other.*list).end());
    if (std::pair(other.text.size(), std::string_view(other.text)) >
        std::pair(text.size(), std::string_view(text)))
      text = std::move(other.text);
  }

  /// A draft without a date has `kEndOfTime`.
  Month month = kEndOfTime;
  bool month_known = false;
  bool retracted = false;
  std::uint64_t tie_breaker = 0;
  std::vector<std::uint32_t> given;
  std::vector<std::uint32_t> tags;
  std::vector<std::uint32_t> symbols;
  std::vector<std::uint32_t> records;
  std::string text;
};

/// A draft, without its text, in the form in which it is spooled.
struct Waiting {
  static constexpr std::size_t kHead = 7;

  static void pack(const Draft& draft, std::vector<std::uint32_t>& row) {
    row = {static_cast<std::uint32_t>(draft.month),
           static_cast<std::uint32_t>(draft.tie_breaker >> 32U),
           static_cast<std::uint32_t>(draft.tie_breaker),
           static_cast<std::uint32_t>(draft.given.size()),
           static_cast<std::uint32_t>(draft.tags.size()),
           static_cast<std::uint32_t>(draft.symbols.size()),
           draft.month_known ? 1U : 0U};
    for (const auto* list : {&draft.given, &draft.tags, &draft.symbols, &draft.records})
      row.insert(row.end(), list->begin(), list->end());
  }

  explicit Waiting(Numbers row)
      : month(static_cast<Month>(row[0])),
        month_known(row[6] != 0),
        tie_breaker((std::uint64_t{row[1]} << 32U) + row[2]),
        given(row.subspan(kHead, row[3])),
        tags(row.subspan(kHead + row[3], row[4])),
        symbols(row.subspan(kHead + row[3] + row[4], row[5])),
        records(row.subspan(kHead + row[3] + row[4] + row[5])) {}

  Month month;
  bool month_known;
  std::uint64_t tie_breaker;
  Numbers given;
  Numbers tags;
  Numbers symbols;
  Numbers records;
};

class PaperScan {
 public:
  PaperScan(const Context& context, const Store& store, const ScanOptions& options)
      : context_(&context),
        store_(&store),
        options_(options),
        spool_(options.spills ? Spool() : Spool(SIZE_MAX)),
        duplicates_(store.database()),
        terms_(store) {}

  Corpus run(const std::function<void(ScannedPaper&)>& visit) && {
    const StudySettings settings = store_->settings();
    corpus_.is_tagged = settings.is_lean ? settings.terms_from != TermsFrom::kGiven : has_tags(*store_);
    read_records();
    join_duplicates();
    terms_.join_spellings(corpus_);
    if (corpus_.is_tagged) {
      replay("Judging the tags", [&](const Waiting& paper, std::size_t) {
        if (paper.month <= options_.learned_by) terms_.learn(paper.given, paper.tags, paper.symbols);
      });
    }
    terms_.settle(corpus_);

    const std::size_t max_terms = settings.max_terms;
    std::vector<std::uint32_t> terms;
    replay("Naming the terms", [&](const Waiting& paper, std::size_t number) {
      corpus_.everyday_mentions += terms_.number(paper.given, paper.tags, paper.symbols, terms);
      corpus_.papers_without_terms += terms.empty() ? 1 : 0;
      corpus_.papers_over_max_terms += terms.size() > max_terms ? 1 : 0;
      if (terms.size() > max_terms) {
        terms.clear();
        visit_statements_alone(paper, visit);
      }
      ScannedPaper scanned{paper.month,   paper.month_known, terms,
                           paper.records, paper.tie_breaker, texts_.empty() ? "" : std::move(texts_[number])};
      visit(scanned);
    });
    return std::move(corpus_);
  }

 private:
  /// A paper with too many terms makes no links, but each of its statements still links its own two.
  void visit_statements_alone(const Waiting& paper, const std::function<void(ScannedPaper&)>& visit) {
    StatementRows& rows = statements_ ? *statements_ : statements_.emplace(store_->database());
    for (const std::uint32_t& record : paper.records) {
      for (const auto& [relation, spellings] : rows.read(record)) {
        const Pair pair =
            Pair{corpus_.spelling_terms.at(spellings.a), corpus_.spelling_terms.at(spellings.b)}.sorted();
        if (pair.a == pair.b || pair.b == kNotInCorpus) continue;
        const std::array terms{pair.a, pair.b};
        ScannedPaper part{paper.month, paper.month_known, terms, std::span(&record, 1), paper.tie_breaker, "",
                          true};
        visit(part);
      }
    }
  }

  void read_records() {
    const Database& database = store_->database();
    const DuplicateFilter filter(database);
    RetractedPapers retracted(database);
    TextReader texts(database);
    std::optional<SymbolReader> symbols;
    const bool has_rows_of_tags = corpus_.is_tagged && !store_->settings().is_lean;
    if (has_rows_of_tags) symbols.emplace(*store_);
    RecordCursor cursor(database);
    Progress progress(*context_, "Loading papers", cursor.count());
    std::size_t seen = 0;
    Draft draft;
    const auto take = [&](Numbers tags) {
      const StoredRecord& record = cursor.record();
      if (++seen % kPapersPerReport == 0) progress.reach(seen);
      if (record.month.value_or(0) > options_.until) return;
      const Identity identity = DuplicateRecords::identity_of(record);
      draft.month = record.month.value_or(kEndOfTime);
      draft.month_known = (record.flags & StoredRecord::kMonthKnown) != 0;
      draft.retracted = retracted.has(record);
      draft.tie_breaker = identity.key;
      draft.given.clear();
      record.append_spellings(draft.given);
      draft.tags.assign(tags.begin(), tags.end());
      if (corpus_.is_tagged) record.append_tags(draft.tags);
      if (symbols) symbols->read(record.id, draft.symbols, terms_.symbols());
      draft.records.assign(1, static_cast<std::uint32_t>(record.id));
      if (options_.texts == Texts::kWith) {
        const StoredText text = texts.read(record);
        draft.text = text.title + (text.title.empty() || text.abstract.empty() ? "" : " ") + text.abstract;
      }
      if (filter.may_have_duplicate(identity)) {
        held_.push_back(draft);
        duplicates_.add(record.id, identity);
      } else {
        count_if_known(draft);
        keep(draft);
      }
    };

    bool more = cursor.next();
    if (has_rows_of_tags) {
      read_tags(*context_, *store_, options_.until, options_.learned_by, terms_.spellings(),
                [&](std::int64_t id, Numbers tags) {
                  for (; more && cursor.record().id <= id; more = cursor.next())
                    take(cursor.record().id == id ? tags : Numbers());
                });
    }
    for (; more; more = cursor.next()) take({});
  }

  void join_duplicates() {
    const RecordGroups groups = std::exchange(duplicates_, DuplicateRecords(store_->database())).group();
    const auto& roots = groups.roots;
    // A paper's later records are joined last, so that no concept is learned from them.
    std::vector<Draft> papers(held_.size());
    const auto join_records = [&](bool later) {
      for (std::size_t k = 0; k < held_.size(); ++k) {
        const Month month = held_[k].month;
        if (later != (month != kEndOfTime && month > options_.learned_by)) continue;
        papers[roots[k]].join(held_[k]);
        held_[k] = {};
      }
    };
    join_records(false);
    for (const Draft& paper : papers) count_if_known(paper);
    join_records(true);
    for (const auto& each : groups.joins) {
      const Draft& paper = papers[roots[each.a]];
      if (options_.on_join && paper.month != kEndOfTime && !paper.retracted) options_.on_join(each.reason);
    }
    for (std::size_t k = 0; k < held_.size(); ++k) {
      if (roots[k] != k) continue;
      std::ranges::sort(papers[k].records);
      keep(papers[k]);
    }
    held_ = {};
  }

  void count_if_known(const Draft& paper) {
    if (paper.month != kEndOfTime && paper.month <= options_.learned_by && !paper.retracted)
      terms_.count_known(paper.given, paper.tags, paper.symbols);
  }

  void keep(Draft& paper) {
    if (paper.month == kEndOfTime || paper.retracted) {
      corpus_.records_left_out += paper.records.size();
      return;
    }
    corpus_.records_merged += paper.records.size() - 1;
    corpus_.papers_with_month += paper.month_known ? 1 : 0;
    terms_.count(paper.given, paper.tags);
    Waiting::pack(paper, row_);
    spool_.write(row_);
    if (options_.texts == Texts::kWith) texts_.push_back(std::move(paper.text));
    ++papers_;
  }

  template <typename Visit>
  void replay(const std::string& step, Visit visit) {
    Progress progress(*context_, step, papers_);
    spool_.rewind();
    for (std::size_t number = 0; number < papers_; ++number) {
      visit(Waiting(spool_.read_numbers()), number);
      if ((number + 1) % kPapersPerReport == 0) progress.reach(number);
    }
  }

  const Context* context_;
  const Store* store_;
  ScanOptions options_;
  Spool spool_;
  std::size_t papers_ = 0;
  std::vector<std::string> texts_;
  std::vector<std::uint32_t> row_;
  /// The records that may describe one paper with others.
  std::vector<Draft> held_;
  DuplicateRecords duplicates_;
  std::optional<StatementRows> statements_;
  CorpusTerms terms_;
  Corpus corpus_;
};

}  // namespace

Corpus scan_papers(const Context& context, const Store& store, const ScanOptions& options,
                   const std::function<void(ScannedPaper&)>& visit) {
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  return PaperScan(context, store, options).run(visit);
}

}  // namespace forelink
