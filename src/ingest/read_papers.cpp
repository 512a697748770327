#include <algorithm>
#include <exception>
#include <utility>

#include "base/progress.h"
#include "base/spool.h"
#include "base/text.h"
#include "ingest/file_scan.h"
#include "ingest/term_sources.h"
#include "study/load_corpus.h"
#include "study/record_joins.h"
#include "study/record_writer.h"
#include "study/tags.h"
#include "terms/stop_list.h"
#include "terms/tagging/tagger.h"

namespace forelink {
namespace {

using Visit = std::function<void(const PaperRecord&)>;

/// Returns the record with its terms as it spells them.
PaperRecord record_with_terms(const Paper& paper) {
  PaperRecord record = record_of(paper);
  for (const auto& [name, id] : paper.terms.value_or(std::vector<GivenTerm>())) {
    record.terms.push_back(name);
    record.term_ids.push_back(id);
  }
  return record;
}

void spool_record(const PaperRecord& record, Spool& spool) {
  for (const auto* text :
       {&record.id, &record.pmid, &record.doi, &record.title, &record.abstract, &record.left_out})
    spool.write(*text);
  for (const auto number : {record.year, record.month}) spool.write(number ? std::to_string(*number) : "");
  spool.write(std::to_string(record.terms.size()));
  for (const auto* list : {&record.terms, &record.term_ids}) {
    for (const auto& text : *list) spool.write(text);
  }
  spool.write(std::to_string(record.statements.size()));
  for (const auto& [subject, relation, object] : record.statements) {
    for (const auto* text : {&subject, &relation, &object}) spool.write(*text);
  }
}

PaperRecord next_record(Spool& spool) {
  PaperRecord record;
  for (auto* text :
       {&record.id, &record.pmid, &record.doi, &record.title, &record.abstract, &record.left_out})
    *text = spool.read();
  for (auto* number : {&record.year, &record.month}) *number = parse_whole(spool.read());
  const auto terms = static_cast<std::size_t>(parse_whole(spool.read()).value_or(0));
  for (auto* list : {&record.terms, &record.term_ids})
    std::generate_n(std::back_inserter(*list), terms, [&] { return spool.read(); });
  record.statements.resize(static_cast<std::size_t>(parse_whole(spool.read()).value_or(0)));
  for (auto& [subject, relation, object] : record.statements) {
    for (auto* text : {&subject, &relation, &object}) *text = spool.read();
  }
  return record;
}

/// Tells which of the listed records belong to one paper.
class JoinLog {
 public:
  void add(const Paper& paper, std::int64_t row) {
    const auto [first, is_new] = first_with_row_.try_emplace(row, joins_.size() + 1);
    joins_.push_back(is_new ? RecordJoin() : RecordJoin{first->second, shared_key(paper)});
  }

  /// Adds the joins between records that were stored apart.
  void complete(const Store& store) {
    for (const StoredJoin& each : find_joins(store))
      joins_[first_with_row_.at(each.record) - 1] = {first_with_row_.at(each.same_as),
                                                     std::string(name_of(each.reason))};
  }

  [[nodiscard]] const RecordJoin& of(std::size_t record) const { return joins_[record]; }

 private:
  /// What a record shares with the one that it replaces.
  static std::string shared_key(const Paper& paper) {
    if (paper.source.empty() && paper.id != paper.pmid && paper.id != paper.doi && !paper.id.empty())
      return "id";
    if (!paper.pmid.empty()) return "PMID";
    return paper.doi.empty() ? "content" : "DOI";
  }

  std::vector<RecordJoin> joins_;
  std::unordered_map<std::int64_t, std::size_t> first_with_row_;
};

/// Passes each record on, and with a store also writes it there.
class Lister : public FileConsumer {
 public:
  Lister(const Store* store, SpellingWriter& spellings, JoinLog* joins, const Visit& visit)
      : joins_(joins), visit_(&visit) {
    if (store == nullptr) return;
    transaction_.emplace(store->database(), Transaction::Mode::kWrite);
    writer_.emplace(*store, spellings);
  }

  void paper(const Paper& paper) override {
    if (writer_ && paper.date) {
      writer_->put(paper);
    } else if (writer_) {
      // Another input may yet date it.
      Paper dated = paper;
      dated.date = Date{2000};
      writer_->put(dated);
    }
    if (writer_ && joins_ != nullptr) joins_->add(paper, writer_->last_row());
    (*visit_)(record_with_terms(paper));
  }
  void deletion(const std::string& pmid, int version) override {
    if (writer_) writer_->remove(pmid, version);
  }
  void finish(const FileReport& /*report*/) override {
    if (writer_) writer_->finish();
    if (transaction_) transaction_->commit();
  }

 private:
  JoinLog* joins_;
  const Visit* visit_;
  std::optional<Transaction> transaction_;
  std::optional<RecordWriter> writer_;
};

/// Gives a record the terms that it would have in a study.
class TermNamer {
 public:
  TermNamer(const Context& context, const Store& store, StoredVocabulary& vocabulary)
      : source_(store.settings().terms_from),
        vocabulary_(&vocabulary),
        stopped_(source_ == TermsFrom::kGiven ? std::vector<std::string>() : stop_list(store)) {
    if (source_ != TermsFrom::kGiven) corpus_ = load_corpus(context, store);
    if (!has_tags(store)) return;
    tagger_.emplace(dictionary_.emplace(dictionary_as_of(store, vocabulary, kEndOfTime)));
  }
  TermNamer(const TermNamer&) = delete;
  TermNamer& operator=(const TermNamer&) = delete;

  PaperRecord named(PaperRecord record) {
    const auto given = std::exchange(record.terms, {});
    const auto given_ids = std::exchange(record.term_ids, {});
    keys_.clear();
    for (std::size_t k = 0; source_ != TermsFrom::kText && k < given.size(); ++k)
      add(given[k], given_ids[k], Certainty::kSure, record);
    if (!tagger_) return record;
    const std::string text = paper_text(record.title, record.abstract);
    std::size_t byte = 0;
    std::size_t character = 0;
    const auto characters_until = [&](std::size_t end) {
      character += count_characters(std::string_view(text).substr(byte, end - byte));
      byte = end;
      return character;
    };
    const std::size_t abstract_start = count_characters(record.title) + 1;
    const std::vector<std::string_view> headings(given.begin(), given.end());
    for (const Mention& mention : tagger_->tag(text, headings)) {
      const GivenTerm term = dictionary_->spelling_of(mention.term);
      const auto place = add(term.name, term.id, mention.certainty, record);
      if (!place) continue;
      const bool in_title = mention.begin < record.title.size();
      const std::size_t start = characters_until(mention.begin) - (in_title ? 0 : abstract_start);
      const std::size_t end = characters_until(mention.end) - (in_title ? 0 : abstract_start);
      record.mentions.push_back(
          {*place, in_title, start, end, text.substr(mention.begin, mention.end - mention.begin)});
    }
    return record;
  }

 private:
  /// The term's place among the record's, unless it is left out.
  std::optional<std::size_t> add(const std::string& name, const std::string& id, Certainty certainty,
                                 PaperRecord& record) {
    const Term* entry = vocabulary_->find(name, id);
    auto [own_name, key] = name_term(name, id, entry, source_ == TermsFrom::kGiven);
    Term term;
    term.name = std::move(own_name);
    term.id = entry != nullptr && !entry->id.empty() ? entry->id : id;
    if (const auto joined = corpus_.joined_keys.find(key);
        joined != corpus_.joined_keys.end() && !stopped_.names(term)) {
      key = joined->second;
      const auto place = std::ranges::lower_bound(corpus_.keys, key);
      if (place == corpus_.keys.end() || *place != key) return std::nullopt;
      const Term& whole = corpus_.terms[static_cast<std::size_t>(place - corpus_.keys.begin())];
      term.name = whole.name;
      term.id = whole.id;
    }
    const auto learned = corpus_.learned_usage.find(key);
    if (certainty > (learned != corpus_.learned_usage.end() ? learned->second : Certainty::kOneWord) ||
        stopped_.names(term))
      return std::nullopt;
    const auto [found, is_new] = keys_.emplace(std::move(key), record.terms.size());
    if (is_new) {
      record.terms.push_back(std::move(term.name));
      record.term_ids.push_back(std::move(term.id));
    }
    return found->second;
  }

  TermsFrom source_;
  StoredVocabulary* vocabulary_;
  StopList stopped_;
  std::optional<Dictionary> dictionary_;
  std::optional<Tagger> tagger_;
  Corpus corpus_;
  std::unordered_map<std::string, std::size_t> keys_;
};

}  // namespace

void read_papers(const Context& context, const IngestOptions& options, const Visit& visit) {
  check_options(options);
  const auto files = list_inputs(options.inputs, TermSources::paths(options));
  const Store store("", Store::Mode::kOpenOrCreate);
  StoredVocabulary vocabulary(store);
  TermSources(context, options).add_to(store, vocabulary);
  SpellingWriter spellings(store, vocabulary);
  JoinLog joins;
  const auto scan = [&](const Store* target, const Visit& take) {
    scan_files(context, files, options.read, [&] {
      return std::make_unique<Lister>(target, spellings, options.shows_joins ? &joins : nullptr, take);
    });
  };
  if (options.terms_from == TermsFrom::kGiven && !options.shows_joins) {
    TermNamer namer(context, store, vocabulary);
    scan(nullptr, [&](const PaperRecord& record) { visit(namer.named(record)); });
    return;
  }

  // What a text mentions depends on all the papers, so they go through a temporary study first.
  Spool spool;
  std::size_t records = 0;
  std::exception_ptr failure;
  try {
    scan(&store, [&](const PaperRecord& record) {
      spool_record(record, spool);
      ++records;
    });
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    failure = std::current_exception();
  }
  spool.rewind();
  TermNamer namer(context, store, vocabulary);
  if (options.shows_joins) joins.complete(store);
  for (std::size_t k = 0; k < records; ++k) {
    throw_if_cancelled(context);
    PaperRecord record = namer.named(next_record(spool));
    if (options.shows_joins) record.join = joins.of(k);
    visit(record);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace forelink
