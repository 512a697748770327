#include "study/corpus_terms.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "terms/stop_list.h"

namespace forelink {
namespace {

constexpr std::uint32_t kDropped = UINT32_MAX;

struct Spelling {
  std::string key;
  std::string name;
  std::string source_id;
  const Term* entry = nullptr;
  std::uint32_t id = 0;
  std::size_t uses = 0;
};

/// The spellings that the papers use. Those with one key are one term, and the first of them names it.
std::vector<Spelling> spellings_in_use(const Store& store, std::span<const StoredSpelling> stored,
                                       std::span<const CorpusTerms::Use> uses, bool as_given,
                                       std::unordered_map<std::int64_t, Term>& entries) {
  std::vector<std::uint32_t> used;
  std::vector<std::int64_t> rows;
  for (std::uint32_t id = 1; id < uses.size(); ++id) {
    if (uses[id].given == 0 && !uses[id].surest_tag) continue;
    used.push_back(id);
    rows.push_back(stored[id].entry);
  }
  entries = read_entries(store, rows);
  std::vector<Spelling> spellings;
  for (const auto id : used) {
    const Term* entry = stored[id].entry != 0 ? &entries.at(stored[id].entry) : nullptr;
    auto [name, key] = name_term(stored[id].name, stored[id].source_id, entry, as_given);
    spellings.push_back({std::move(key), std::move(name), stored[id].source_id, entry, id, uses[id].given});
  }
  std::ranges::sort(spellings, {}, [](const Spelling& each) {
    const std::string_view entry_id = each.entry != nullptr ? each.entry->id : std::string_view();
    return std::tuple(std::string_view(each.key), each.entry == nullptr, each.source_id.empty(), ~each.uses,
                      std::string_view(each.name), entry_id, std::string_view(each.source_id));
  });
  return spellings;
}

}  // namespace

CorpusTerms::CorpusTerms(const Store& store)
    : store_(&store), source_(store.settings().terms_from), spellings_(read_spellings(store)) {}

CorpusTerms::Use& CorpusTerms::use_of(std::uint32_t spelling) {
  if (spelling == 0 || spelling >= spellings_.size())
    store_->database().fail_damaged("a record names a term that is not there");
  if (spelling >= uses_.size()) uses_.resize(spellings_.size());
  return uses_[spelling];
}

void CorpusTerms::count(Numbers given, Numbers tags) {
  for (const auto id : given) ++use_of(id).given;
  for (const auto packed : tags) {
    const auto [id, certainty] = Tag::unpack(packed);
    auto& surest = use_of(id).surest_tag;
    surest = std::min(surest.value_or(certainty), certainty);
  }
}

void CorpusTerms::join_spellings(Corpus& corpus) {
  std::unordered_map<std::int64_t, Term> entries;
  term_of_.resize(uses_.size());
  for (Spelling& spelling :
       spellings_in_use(*store_, spellings_, uses_, source_ == TermsFrom::kGiven, entries)) {
    if (corpus.keys.empty() || corpus.keys.back() != spelling.key) {
      corpus.keys.push_back(std::move(spelling.key));
      Term& term = corpus.terms.emplace_back(spelling.entry != nullptr ? *spelling.entry : Term{});
      if (!term.name.empty() && term.name != spelling.name) term.synonyms.push_back(term.name);
      term.name = std::move(spelling.name);
      if (term.id.empty()) term.id = std::move(spelling.source_id);
    }
    term_of_[spelling.id] = static_cast<std::uint32_t>(corpus.terms.size() - 1);
  }
  if (corpus.is_tagged) usage_.emplace(corpus.terms);
}

CorpusTerms::Numbers CorpusTerms::joined_tags(Numbers tags) {
  tags_.clear();
  for (const auto packed : tags) {
    const Tag tag = Tag::unpack(packed);
    tags_.push_back(Tag{term_of_[tag.term], tag.certainty}.packed());
  }
  keep_surest(tags_);
  return tags_;
}

void CorpusTerms::learn(Numbers given, Numbers tags) {
  given_.clear();
  for (const auto id : given) given_.push_back(term_of_[id]);
  std::ranges::sort(given_);
  usage_->count(given_, joined_tags(tags));
}

void CorpusTerms::settle(Corpus& corpus) {
  accepted_.assign(corpus.terms.size(), Certainty::kOneWord);
  for (std::uint32_t term = 0; usage_ && term < accepted_.size(); ++term) {
    accepted_[term] = usage_->accepted(term);
    if (accepted_[term] != Certainty::kOneWord) corpus.learned_usage[corpus.keys[term]] = accepted_[term];
  }
  std::vector<bool> is_used(corpus.terms.size());
  for (std::size_t id = 1; id < uses_.size(); ++id) {
    const auto& [given, surest_tag] = uses_[id];
    if ((given > 0 && source_ != TermsFrom::kText) || (surest_tag && *surest_tag <= accepted_[term_of_[id]]))
      is_used[term_of_[id]] = true;
  }

  const StopList stopped(stop_list(*store_));
  numbers_.assign(corpus.terms.size(), kDropped);
  std::uint32_t count = 0;
  for (std::size_t term = 0; term < numbers_.size(); ++term) {
    if (!is_used[term] || (source_ != TermsFrom::kGiven && stopped.names(corpus.terms[term]))) continue;
    if (count < term) {
      corpus.terms[count] = std::move(corpus.terms[term]);
      corpus.keys[count] = std::move(corpus.keys[term]);
    }
    numbers_[term] = count++;
  }
  corpus.terms.resize(count);
  corpus.keys.resize(count);
}

std::size_t CorpusTerms::number(Numbers given, Numbers tags, std::vector<std::uint32_t>& terms) {
  terms.clear();
  for (const auto id : source_ == TermsFrom::kText ? Numbers() : given)
    terms.push_back(numbers_[term_of_[id]]);
  std::size_t everyday = 0;
  for (const auto packed : tags.empty() ? tags : joined_tags(tags)) {
    const auto [term, certainty] = Tag::unpack(packed);
    certainty <= accepted_[term] ? terms.push_back(numbers_[term]) : void(++everyday);
  }
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  if (!terms.empty() && terms.back() == kDropped) terms.pop_back();
  return everyday;
}

}  // namespace forelink
