#include "study/corpus_terms.h"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>
#include <utility>

#include "base/data_file.h"
#include "study/stored_vocabulary.h"
#include "terms/stop_list.h"

namespace forelink {
namespace {

constexpr std::uint32_t kDropped = kNotInCorpus;

/// Sorts the values, and removes repeats and `kDropped`. A paper has few, and counting the smaller ones for
/// each takes no branches, which makes it several times as fast as a sort.
void make_ascending_set(std::vector<std::uint32_t>& values) {
  constexpr std::size_t kLanes = 8;
  constexpr std::size_t kMost = 96;
  const std::size_t count = values.size();
  if (count > kMost) {
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    if (values.back() == kDropped) values.pop_back();
    return;
  }
  std::array<std::uint32_t, kMost> ranked;  // NOLINT(*member-init): only the first `count` are used.
  std::fill_n(ranked.begin(), count, kDropped);
  values.resize((count + kLanes - 1) / kLanes * kLanes, kDropped);
  for (const auto value : std::span(values).first(count)) {
    std::uint32_t smaller = 0;
    for (const auto other : values) smaller += other < value ? 1 : 0;
    ranked[smaller] = value;
  }
  std::size_t kept = 0;
  for (const auto value : std::span(ranked).first(count)) {
    values[kept] = value;
    kept += value != kDropped ? 1 : 0;
  }
  values.resize(kept);
}

}  // namespace

CorpusTerms::CorpusTerms(const Store& store)
    : store_(&store), source_(store.settings().terms_from), spellings_(read_spellings(store)) {}

SpellingUse& CorpusTerms::use_of(std::uint32_t spelling) {
  if (spelling == 0 || spelling >= spellings_.size())
    store_->database().fail_damaged("a record names a term that is not there");
  if (spelling >= uses_.size()) uses_.resize(spellings_.size());
  return uses_[spelling];
}

void CorpusTerms::count(Numbers given, Numbers tags) {
  for (const auto id : given) use_of(id).is_given = true;
  for (const auto packed : tags) {
    const auto [id, certainty] = Tag::unpack(packed);
    auto& surest = use_of(id).surest_tag;
    surest = std::min(surest.value_or(certainty), certainty);
  }
}

void CorpusTerms::count_known(Numbers given, Numbers tags, Numbers symbols) {
  for (const auto id : given) {
    SpellingUse& use = use_of(id);
    use.is_known = true;
    ++use.given_papers;
  }
  for (const auto packed : tags) {
    const auto [id, certainty] = Tag::unpack(packed);
    SpellingUse& use = use_of(id);
    use.is_known = true;
    use.tagged_papers += certainty <= Certainty::kOneWord ? 1 : 0;
  }
  for (const auto symbol : symbols) ++symbols_.uses()[symbol].papers;
}

void CorpusTerms::count(std::uint32_t spelling, std::optional<Certainty> certainty,
                        std::size_t known_papers) {
  const std::array mention{certainty ? Tag{spelling, *certainty}.packed() : spelling};
  certainty ? count({}, mention) : count(mention, {});
  SpellingUse& use = use_of(spelling);
  use.is_known = use.is_known || known_papers > 0;
  if (!certainty) use.given_papers += known_papers;
  if (certainty && *certainty <= Certainty::kOneWord) use.tagged_papers += known_papers;
}

void CorpusTerms::join_spellings(Corpus& corpus) {
  auto [terms, senses] = join_into_terms(*store_, spellings_, uses_, symbols_.uses(), corpus);
  term_of_ = std::move(terms);
  symbols_.set_senses(std::move(senses));
  if (corpus.is_tagged) usage_.emplace(corpus.terms, vocabulary_size(*store_) == 0);
}

CorpusTerms::Numbers CorpusTerms::joined_tags(Numbers tags) {
  tags_.clear();
  for (const auto packed : tags) {
    const Tag tag = Tag::unpack(packed);
    tags_.push_back(Tag{term_of_[tag.term], tag.certainty}.packed());
  }
  make_ascending_set(tags_);
  // A term's surest tag comes first.
  tags_.erase(std::ranges::unique(tags_, {}, [](auto packed) { return Tag::unpack(packed).term; }).begin(),
              tags_.end());
  return tags_;
}

void CorpusTerms::learn(Numbers given, Numbers tags, Numbers symbols) {
  given_.clear();
  for (const auto id : given) given_.push_back(term_of_[id]);
  make_ascending_set(given_);
  usage_->count(given_, joined_tags(tags));
  if (symbols.empty()) return;
  for (const auto packed : tags_) {
    if (Tag::unpack(packed).certainty <= Certainty::kOneWord) given_.push_back(Tag::unpack(packed).term);
  }
  make_ascending_set(given_);
  symbols_.learn(symbols, given_);
}

/// Each spelling is also a synonym, so that it finds its term and is marked in quotes.
void CorpusTerms::list_spellings(Corpus& corpus) {
  std::vector<std::tuple<std::uint32_t, std::string_view, std::size_t>> uses;
  for (std::size_t id = 1; id < uses_.size(); ++id) {
    const std::size_t papers =
        std::max(source_ == TermsFrom::kText ? 0 : uses_[id].given_papers, uses_[id].tagged_papers);
    if (papers > 0) uses.emplace_back(term_of_[id], spellings_[id].name, papers);
  }
  for (std::uint32_t k = 0; k < symbols_.uses().size(); ++k) {
    const SymbolUse& use = symbols_.uses()[k];
    if (use.papers > 0 && symbols_.term_of(k) != kNoConcept)
      uses.emplace_back(symbols_.term_of(k), use.symbol, use.papers);
  }
  std::ranges::sort(uses);
  for (std::size_t k = 1; k < uses.size(); ++k) {
    auto& [term, name, papers] = uses[k - 1];
    if (term == std::get<0>(uses[k]) && name == std::get<1>(uses[k]))
      std::get<2>(uses[k]) += std::exchange(papers, 0);
  }
  std::ranges::stable_sort(uses, std::greater(), [](const auto& use) { return std::get<2>(use); });
  for (const auto& [number, name, papers] : uses) {
    if (papers == 0) break;
    Term& term = corpus.terms[number];
    term.spellings.emplace_back(name);
    if (name != term.name && !list_has(term.synonyms, name)) term.synonyms.emplace_back(name);
  }
}

void CorpusTerms::settle(Corpus& corpus) {
  accepted_.assign(corpus.terms.size(), Certainty::kOneWord);
  for (std::uint32_t term = 0; usage_ && term < accepted_.size(); ++term) {
    accepted_[term] = usage_->accepted(term);
    if (accepted_[term] != Certainty::kOneWord) corpus.learned_usage[corpus.keys[term]] = accepted_[term];
  }
  std::vector<bool> is_used(corpus.terms.size());
  for (std::size_t id = 1; id < uses_.size(); ++id) {
    const SpellingUse& use = uses_[id];
    if ((use.is_given && source_ != TermsFrom::kText) ||
        (use.surest_tag && *use.surest_tag <= accepted_[term_of_[id]]))
      is_used[term_of_[id]] = true;
  }
  symbols_.settle();
  for (std::uint32_t k = 0; k < symbols_.uses().size(); ++k) {
    if (symbols_.uses()[k].papers > 0 && symbols_.term_of(k) != kNoConcept)
      is_used[symbols_.term_of(k)] = true;
  }
  list_spellings(corpus);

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
  corpus.spelling_terms.assign(uses_.size(), kNotInCorpus);
  for (std::size_t id = 1; id < uses_.size(); ++id) {
    if (uses_[id].is_given) corpus.spelling_terms[id] = numbers_[term_of_[id]];
  }
}

std::size_t CorpusTerms::number(Numbers given, Numbers tags, Numbers symbols,
                                std::vector<std::uint32_t>& terms) {
  terms.clear();
  for (const auto id : source_ == TermsFrom::kText ? Numbers() : given)
    terms.push_back(numbers_[term_of_[id]]);
  std::size_t everyday = 0;
  const Numbers joined = tags.empty() ? tags : joined_tags(tags);
  for (const auto packed : joined) {
    const auto [term, certainty] = Tag::unpack(packed);
    certainty <= accepted_[term] ? terms.push_back(numbers_[term]) : void(++everyday);
  }
  for (const auto symbol : symbols) {
    // Where the tagger has met the term in this text, its judgment stands.
    const std::uint32_t term = symbols_.term_of(symbol);
    if (term != kNoConcept &&
        !std::ranges::binary_search(joined, term, {}, [](auto packed) { return Tag::unpack(packed).term; }))
      terms.push_back(numbers_[term]);
  }
  make_ascending_set(terms);
  return everyday;
}

}  // namespace forelink
