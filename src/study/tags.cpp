#include "study/tags.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <unordered_set>
#include <utility>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "read/limits.h"
#include "study/long_write.h"
#include "study/stored_record.h"
#include "study/symbols.h"
#include "terms/concept_clues.h"
#include "terms/corpus.h"
#include "terms/tagging/phrase_mining.h"
#include "terms/tagging/tagger.h"
#include "terms/tagging/word_usage.h"

namespace forelink {
namespace {

constexpr std::string_view kWithText =
    "records CROSS JOIN texts ON record = id WHERE (title <> '' OR abstract <> '')";
/// Phrases are mined if (records with two or more terms) * this < (records with text).
constexpr std::size_t kTextsPerIndexed = 10;

constexpr std::string_view kUntagged = "id NOT IN (SELECT record FROM tags)";

std::string known_by(Month until) {
  return fmt::format(
      "NOT retracted AND (month <= {0} OR (month IS NULL AND pmid <> 0 AND "
      "pmid IN (SELECT pmid FROM records WHERE month <= {0})))",
      until);
}

/// Returns nothing if phrases would have to be mined, and may not be.
std::optional<std::vector<Term>> learn_terms(const Store& store, Month until, bool may_mine) {
  const Database& database = store.database();
  const auto spellings = read_spellings(store);
  std::vector<std::size_t> uses(spellings.size());
  std::size_t indexed = 0;
  std::vector<std::uint32_t> ids;
  for (Statement query(database, "SELECT spellings FROM records WHERE " + known_by(until)); query.next();) {
    ids.clear();
    query.append_blob(0, ids);
    indexed += ids.size() > 1 ? 1 : 0;
    for (const auto id : ids) ++uses[id < uses.size() ? id : 0];
  }
  std::vector<std::size_t> order(spellings.size() - 1);
  std::iota(order.begin(), order.end(), 1);
  std::erase_if(order, [&](std::size_t id) { return uses[id] == 0; });
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::tie(uses[b], spellings[a].name, spellings[b].source_id) <
           std::tie(uses[a], spellings[b].name, spellings[a].source_id);
  });

  // Where the tagger cannot tell spellings apart, the most used one stands for all.
  std::vector<Term> terms;
  Tokenizer tokenizer;
  std::unordered_set<std::uint64_t> keys;
  const auto add = [&](const std::string& name, const std::string& id) {
    if (!keys.insert(key_of(tokenizer.tokens(name))).second) return;
    terms.emplace_back().name = name;
    terms.back().id = id;
  };
  for (const auto id : order) add(spellings[id].name, spellings[id].source_id);
  // In this order, the dictionary stays the same when only the counts change.
  std::ranges::sort(terms, {}, &Term::name);
  const std::string texts = fmt::format("FROM {} AND {}", kWithText, known_by(until));
  const auto enough = fmt::format("SELECT 1 {} LIMIT 1 OFFSET {}", texts, kTextsPerIndexed * indexed);
  if (std::cmp_less_equal(database.number("SELECT count(*) FROM records"), kTextsPerIndexed * indexed) ||
      database.number(enough) == 0)
    return terms;
  if (!may_mine) return std::nullopt;
  PhraseMiner miner;
  for (Statement query(database, "SELECT title, abstract " + texts); query.next();)
    miner.add(paper_text(query.text(0), query.text(1)));
  for (const Term& mined : miner.terms()) add(mined.name, "");
  return terms;
}

/// Any vocabulary but MeSH is taken to hold all that its user wants tagged.
Dictionary dictionary_with(std::vector<Term> terms, const Store& store, StoredVocabulary& vocabulary) {
  const auto entries = vocabulary.entries(Role::kVocabulary);
  const bool wants_genes = entries.empty() || std::ranges::any_of(entries, [](const Term& entry) {
                             return std::ranges::any_of(entry.tree_numbers, is_mesh_tree_number);
                           });
  return {with_bare_names(std::move(terms)), vocabulary.entries(Role::kExtra), stop_list(store),
          wants_genes ? Dictionary::Genes::kBundled : Dictionary::Genes::kNone};
}

/// Returns a condition that picks out the untagged texts, if they are few.
std::optional<std::string> few_untagged(const Database& database) {
  const auto tagged = static_cast<std::size_t>(database.number("SELECT count(*) FROM tags"));
  if (!are_few(0, tagged)) return std::nullopt;
  std::vector<std::string> ids;
  for (Statement query(database, fmt::format("SELECT id FROM {} AND {}", kWithText, kUntagged));
       query.next();) {
    ids.push_back(std::to_string(query.number(0)));
    if (!are_few(ids.size(), tagged)) return std::nullopt;
  }
  return fmt::format("id IN ({})", join(ids, ","));
}

/// Tags the records that meet a condition, a batch at a time on every core. `spelling_of` is asked once for
/// each term that is found.
void tag_records(const Context& context, const Store& store, const Dictionary& dictionary,
                 const std::string& condition,
                 const std::function<std::uint32_t(const GivenTerm&)>& spelling_of, const TagVisitor& visit) {
  constexpr std::size_t kBatch = 2048;
  constexpr std::size_t kPerTask = 16;
  struct Item {
    std::int64_t record = 0;
    std::string text;
    std::vector<std::string_view> headings;
    std::vector<std::uint32_t> tags;
  };
  const auto stored = read_spellings(store);
  std::vector<std::uint32_t> given;
  std::vector<Tagger> taggers(worker_count(context), Tagger(dictionary));
  std::vector<std::uint32_t> spellings(dictionary.size());
  Progress progress(context, "Tagging titles and abstracts",
                    static_cast<std::uint64_t>(store.database().number("SELECT max(id) FROM records")));
  Statement query(store.database(),
                  fmt::format("SELECT texts.*, spellings FROM {} AND {} ORDER BY id", kWithText, condition));
  bool more = query.next();
  const auto pass_on_and_refill = [&](std::vector<Item>& batch) {
    for (Item& item : batch) {
      for (auto& packed : item.tags) {
        const auto [term, certainty] = Tag::unpack(packed);
        if (spellings[term] == 0) spellings[term] = spelling_of(dictionary.spelling_of(term));
        packed = Tag{spellings[term], certainty}.packed();
      }
      visit(item.record, item.tags);
    }
    batch.clear();
    for (std::size_t bytes = 0; more && batch.size() < kBatch && bytes < 8 * kMebibyte; more = query.next()) {
      query.verify(kTextColumns);
      batch.push_back({query.number(0), paper_text(query.text(2), query.text(3)), {}, {}});
      given.clear();
      query.append_blob(kTextColumns + 1, given);
      batch.back().headings.reserve(given.size());
      for (const auto id : given) {
        if (id < stored.size()) batch.back().headings.emplace_back(stored[id].name);
      }
      bytes += batch.back().text.size();
    }
  };
  // One task stores the last batch and reads the next, while the others tag this one.
  std::vector<Item> batch;
  std::vector<Item> other;
  for (; more || !batch.empty() || !other.empty(); batch.swap(other)) {
    parallel_for(context, 1 + blocks_in(batch.size(), kPerTask), [&](std::size_t task, std::size_t worker) {
      if (task == 0) return pass_on_and_refill(other);
      for (auto k = (task - 1) * kPerTask; k < std::min(batch.size(), task * kPerTask); ++k) {
        for (const Mention& mention : taggers[worker].tag(batch[k].text, batch[k].headings))
          batch[k].tags.push_back(Tag{mention.term, mention.certainty}.packed());
        keep_surest(batch[k].tags);
      }
    });
    if (!batch.empty()) progress.reach(static_cast<std::uint64_t>(batch.back().record));
  }
}

}  // namespace

bool has_tags(const Store& store) {
  return store.settings().terms_from != TermsFrom::kGiven &&
         store.database().number("SELECT 1 FROM texts WHERE title <> '' OR abstract <> '' LIMIT 1") != 0;
}

Dictionary dictionary_as_of(const Store& store, StoredVocabulary& vocabulary, Month until) {
  const auto entries = vocabulary.entries(Role::kVocabulary);
  auto learned = entries.empty() ? learn_terms(store, until, true) : std::nullopt;
  return dictionary_with(std::move(learned).value_or(std::vector<Term>(entries.begin(), entries.end())),
                         store, vocabulary);
}

void update_tags(const Context& context, const Store& store, StoredVocabulary& vocabulary,
                 Retagging retagging) {
  const Database& database = store.database();
  store.migrate();
  if (!has_tags(store) || store.tags_are_current()) return;
  const LongWrite writing(database, store.bytes());
  Transaction transaction(database, Transaction::Mode::kWrite);
  if (store.tags_are_current()) return;
  SpellingWriter spellings(store, vocabulary);
  spellings.begin();
  const auto few =
      retagging == Retagging::kMayWait && vocabulary_size(store) == 0 ? few_untagged(database) : std::nullopt;
  const auto learned = few ? learn_terms(store, kEndOfTime, false) : std::nullopt;
  const Dictionary dictionary =
      few ? dictionary_with(learned.value_or(std::vector<Term>()), store, vocabulary)
          : dictionary_as_of(store, vocabulary, kEndOfTime);
  const auto fingerprint = static_cast<std::int64_t>(dictionary.fingerprint());
  const bool is_same = store.dictionary() == fingerprint;
  if (few && (!learned || !is_same)) {
    store.set_tags_postponed();
    transaction.commit();
    return;
  }
  // Replacing a record's tags keeps its symbols, which no dictionary affects.
  Statement add(database, "REPLACE INTO tags VALUES (?, ?, ?)");
  tag_records(
      context, store, dictionary, few.value_or(std::string(is_same ? kUntagged : "TRUE")),
      [&](const GivenTerm& term) { return spellings.id_of(term.name, term.id); },
      [&](std::int64_t record, std::span<const std::uint32_t> tags) {
        add.run_sealed(record, std::as_bytes(tags));
      });
  update_symbols(context, store);
  store.set_dictionary(fingerprint);
  store.set_tags_current(true);
  transaction.commit();
}

void read_tags(const Context& context, const Store& store, Month until, Month learned_by,
               std::vector<StoredSpelling>& spellings, const TagVisitor& visit) {
  const Database& database = store.database();
  if (store.tags_are_current() && (vocabulary_size(store) > 0 || store.last_month() <= learned_by)) {
    std::vector<std::uint32_t> tags;
    for (Statement query(database, "SELECT * FROM tags ORDER BY record"); query.next();) {
      query.verify(2);
      tags.clear();
      query.append_blob(1, tags);
      visit(query.number(0), tags);
    }
    return;
  }
  StoredVocabulary vocabulary(store);
  const auto append = [&](const GivenTerm& term) {
    spellings.push_back({term.name, term.id, vocabulary.resolve(term.name, term.id).value_or(0)});
    return static_cast<std::uint32_t>(spellings.size() - 1);
  };
  tag_records(context, store, dictionary_as_of(store, vocabulary, learned_by),
              fmt::format("coalesce(month, 0) <= {}", until), append, visit);
}

}  // namespace forelink
