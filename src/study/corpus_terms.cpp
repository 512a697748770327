#include "study/corpus_terms.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "base/text.h"
#include "terms/stop_list.h"
#include "terms/tagging/word_usage.h"

namespace forelink {
namespace {

struct Spelling {
  std::string key;
  std::string name;
  std::string source_id;
  const Term* entry = nullptr;
  std::uint32_t id = 0;
  /// As a paper's own term.
  std::size_t uses = 0;
};

/// The spellings that the papers use. Those with one key are one term, and the first of them names it.
std::vector<Spelling> spellings_in_use(const Store& store, const PaperSpellings& papers,
                                       std::unordered_map<std::int64_t, Term>& entries) {
  const auto& stored = papers.spellings;
  std::vector<std::size_t> uses(stored.size());
  std::vector<bool> is_tag(stored.size());
  const auto checked = [&](std::uint32_t id) {
    if (id == 0 || id >= stored.size())
      store.database().fail_damaged("a record names a term that is not there");
    return id;
  };
  for (const auto id : papers.given.columns) ++uses[checked(id)];
  for (const auto packed : papers.tags.columns) is_tag[checked(Tag::unpack(packed).term)] = true;
  std::vector<std::int64_t> rows;
  for (std::size_t id = 1; id < stored.size(); ++id) {
    if (uses[id] > 0 || is_tag[id]) rows.push_back(stored[id].entry);
  }
  entries = read_entries(store, rows);

  const bool as_given = store.settings().terms_from == TermsFrom::kGiven;
  std::vector<Spelling> spellings;
  for (std::uint32_t id = 1; id < stored.size(); ++id) {
    if (uses[id] == 0 && !is_tag[id]) continue;
    const auto found = entries.find(stored[id].entry);
    const Term* entry = found != entries.end() ? &found->second : nullptr;
    auto [name, key] = name_term(stored[id].name, stored[id].source_id, entry, as_given);
    spellings.push_back({std::move(key), std::move(name), stored[id].source_id, entry, id, uses[id]});
  }
  std::ranges::sort(spellings, {}, [](const Spelling& each) {
    const std::string_view entry_id = each.entry != nullptr ? each.entry->id : std::string_view();
    return std::tuple(std::string_view(each.key), each.entry == nullptr, each.source_id.empty(), ~each.uses,
                      std::string_view(each.name), entry_id, std::string_view(each.source_id));
  });
  return spellings;
}

/// Returns each spelling's term.
std::vector<std::uint32_t> join_spellings(const Store& store, const PaperSpellings& papers, Corpus& corpus) {
  std::unordered_map<std::int64_t, Term> entries;
  std::vector<std::uint32_t> term_of(papers.spellings.size());
  for (Spelling& spelling : spellings_in_use(store, papers, entries)) {
    if (corpus.keys.empty() || corpus.keys.back() != spelling.key) {
      corpus.keys.push_back(std::move(spelling.key));
      Term& term = corpus.terms.emplace_back(spelling.entry != nullptr ? *spelling.entry : Term{});
      if (!term.name.empty() && term.name != spelling.name) term.synonyms.push_back(term.name);
      term.name = std::move(spelling.name);
      if (term.id.empty()) term.id = std::move(spelling.source_id);
    }
    term_of[spelling.id] = static_cast<std::uint32_t>(corpus.terms.size() - 1);
  }
  return term_of;
}

/// The papers' terms with the tags that count, and without their own unless `with_given`.
Pattern add_tags(PaperSpellings& papers, std::span<const std::uint32_t> term_of, bool with_given,
                 Corpus& corpus) {
  WordUsage usage(corpus.terms);
  Pattern tags;
  std::vector<std::uint32_t> row;
  for (std::size_t paper = 0; paper < papers.tags.rows(); ++paper) {
    row.clear();
    for (const auto packed : papers.tags.row(paper)) {
      const Tag tag = Tag::unpack(packed);
      row.push_back(Tag{term_of[tag.term], tag.certainty}.packed());
    }
    keep_surest(row);
    tags.columns.insert(tags.columns.end(), row.begin(), row.end());
    tags.end_row();
    row.assign(papers.given.row(paper).begin(), papers.given.row(paper).end());
    std::ranges::sort(row);
    if (papers.teaches[paper]) usage.count(row, tags.row(paper));
  }
  papers.tags = {};

  std::vector<Certainty> accepted(corpus.terms.size());
  for (std::uint32_t term = 0; term < accepted.size(); ++term) {
    accepted[term] = usage.accepted(term);
    if (accepted[term] != Certainty::kOneWord) corpus.learned_usage[corpus.keys[term]] = accepted[term];
  }
  Pattern terms;
  for (std::size_t paper = 0; paper < tags.rows(); ++paper) {
    if (with_given)
      terms.columns.insert(terms.columns.end(), papers.given.row(paper).begin(),
                           papers.given.row(paper).end());
    for (const auto packed : tags.row(paper)) {
      const auto [term, certainty] = Tag::unpack(packed);
      certainty <= accepted[term] ? terms.columns.push_back(term) : void(++corpus.everyday_mentions);
    }
    terms.end_row();
  }
  return terms;
}

/// Removes the terms that the stop list names or that no paper has, and numbers the rest again.
Pattern drop_terms(const Store& store, const Pattern& papers, Corpus& corpus) {
  const StopList stopped(stop_list(store));
  std::vector<bool> is_kept(corpus.terms.size());
  for (const auto term : papers.columns) is_kept[term] = true;
  std::vector<std::uint32_t> numbers(corpus.terms.size());
  std::uint32_t count = 0;
  for (std::size_t term = 0; term < numbers.size(); ++term) {
    is_kept[term] = is_kept[term] && !stopped.names(corpus.terms[term]);
    if (!is_kept[term]) continue;
    std::swap(corpus.terms[count], corpus.terms[term]);
    std::swap(corpus.keys[count], corpus.keys[term]);
    numbers[term] = count++;
  }
  corpus.terms.resize(count);
  corpus.keys.resize(count);
  Pattern kept;
  kept.columns.reserve(papers.columns.size());
  for (std::size_t paper = 0; paper < papers.rows(); ++paper) {
    for (const auto term : papers.row(paper)) {
      if (is_kept[term]) kept.columns.push_back(numbers[term]);
    }
    kept.end_row();
  }
  return kept;
}

}  // namespace

Pattern number_terms(const Store& store, PaperSpellings papers, Corpus& corpus) {
  const auto term_of = join_spellings(store, papers, corpus);
  for (auto& term : papers.given.columns) term = term_of[term];
  const TermsFrom source = store.settings().terms_from;
  if (source == TermsFrom::kGiven) return std::move(papers.given);
  if (papers.tags.rows() > 0) {
    papers.given = add_tags(papers, term_of, source == TermsFrom::kBoth, corpus);
  } else if (source == TermsFrom::kText) {
    papers.given = {std::vector<std::size_t>(papers.given.starts.size()), {}};
  }
  return drop_terms(store, papers.given, corpus);
}

}  // namespace forelink
