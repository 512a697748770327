#include "study/join_spellings.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/data_file.h"
#include "study/term_decisions.h"
#include "terms/stop_list.h"

namespace forelink {
namespace {

struct Spelling {
  std::string key;
  /// The name that it gives to its term, which is its entry's if it has one.
  std::string name;
  std::string_view written;
  std::string_view source_id;
  Term* entry = nullptr;
  /// Zero if only a decision of the user has the spelling.
  std::uint32_t id = 0;
  ConceptMember::Use use = ConceptMember::Use::kOnlyInDecision;
  std::size_t given_papers = 0;
  /// The number of the last decision that split it off, or zero.
  std::int64_t split_by = 0;
};

class SpellingJoiner {
 public:
  SpellingJoiner(const Store& store, std::span<const SpellingUse> uses, std::span<const SymbolUse> symbols)
      : store_(&store),
        uses_(uses),
        symbols_(symbols),
        as_given_(store.settings().terms_from == TermsFrom::kGiven),
        decisions_(as_given_ ? std::vector<TermDecision>() : read_decisions_on_terms(store)),
        stopped_(stop_list(store)) {}

  JoinedSpellings run(std::span<const StoredSpelling> stored, Corpus& corpus) {
    read(stored);
    add_decided();
    make_members();
    Concepts concepts;
    if (as_given_) {
      concepts.leaders.resize(members_.size());
      std::iota(concepts.leaders.begin(), concepts.leaders.end(), 0);
    } else {
      concepts = join_concepts(members_, symbols_, merges());
      keep_stopped_apart(concepts);
      give_split_symbols(concepts);
    }
    return make_terms(std::move(concepts), corpus);
  }

 private:
  void read(std::span<const StoredSpelling> stored) {
    std::vector<std::uint32_t> used;
    std::vector<std::int64_t> rows;
    for (std::uint32_t id = 1; id < uses_.size(); ++id) {
      if (!uses_[id].is_given && !uses_[id].surest_tag && !uses_[id].is_known) continue;
      used.push_back(id);
      rows.push_back(stored[id].entry);
    }
    entries_ = read_entries(*store_, rows);
    for (const auto id : used) {
      Term* entry = stored[id].entry != 0 ? &entries_.at(stored[id].entry) : nullptr;
      auto [name, key] = name_term(stored[id].name, stored[id].source_id, entry, as_given_);
      spellings_.push_back({std::move(key), std::move(name), stored[id].name, stored[id].source_id, entry, id,
                            uses_[id].is_known ? ConceptMember::Use::kByCutoff : ConceptMember::Use::kLater,
                            uses_[id].given_papers});
    }
  }

  /// A decision holds whatever the cut-off, so a spelling that it names is added if no paper has used it yet.
  void add_decided() {
    if (decisions_.empty()) return;
    std::set<std::string> known;
    for (const Spelling& each : spellings_) {
      if (each.use == ConceptMember::Use::kByCutoff) known.insert({std::string(each.written), each.name});
    }
    for (const TermDecision& decision : decisions_) {
      for (const std::string& written : decision.spellings) {
        if (!known.insert(written).second) continue;
        auto [name, key] = name_term(written, "", nullptr, false);
        spellings_.push_back(
            {.key = std::move(key), .name = std::move(name), .written = written, .source_id = {}});
      }
    }
    for (const TermDecision& decision : decisions_) {
      if (decision.kind == TermDecision::Kind::kSplit) split_off(decision);
    }
  }

  void split_off(const TermDecision& split) {
    for (Spelling& each : spellings_) {
      // A vocabulary's own name takes its entry along, with the other spellings of that.
      const bool is_entry = each.entry != nullptr && list_has(split.spellings, each.entry->name);
      if (!is_entry && !list_has(split.spellings, each.written)) continue;
      each.split_by = split.number;
      if (is_entry) continue;
      each.key = split.spellings[0] + "\n";
      each.name = each.written;
      each.entry = nullptr;
      const auto is_written = [&](const SymbolUse& use) {
        return use.papers > 0 && use.symbol == each.written;
      };
      if (std::ranges::any_of(symbols_, is_written)) each.use = ConceptMember::Use::kByCutoff;
    }
  }

  /// The spellings with one key are one member, and the first of them names it.
  void make_members() {
    std::ranges::sort(spellings_, {}, [](const Spelling& each) {
      const std::string_view entry_id = each.entry != nullptr ? each.entry->id : std::string_view();
      // What only later papers wrote comes last, so that it changes nothing.
      return std::tuple(std::string_view(each.key), each.use == ConceptMember::Use::kLater, each.use,
                        each.entry == nullptr, each.source_id.empty(), ~each.given_papers,
                        std::string_view(each.name), entry_id, each.source_id);
    });
    for (const Spelling& each : spellings_) {
      if (keys_.empty() || keys_.back() != each.key) {
        keys_.push_back(each.key);
        ConceptMember& member = members_.emplace_back();
        member.has_entry = each.entry != nullptr;
        member.use = each.use;
        // The node of an edge list is its own id.
        member.stays_apart = each.split_by != 0 || (each.entry == nullptr && each.written == each.source_id);
        Term& term = member.term;
        // Only as given can two members have one entry.
        if (each.entry != nullptr) term = as_given_ ? Term(*each.entry) : std::move(*each.entry);
        const auto* gene =
            as_given_ || member.has_entry ? nullptr : bundled_gene(each.written, each.source_id);
        if (gene != nullptr) term = entry_of_gene(*gene);
        if (!term.name.empty() && term.name != each.name) term.synonyms.push_back(term.name);
        term.name = each.name;
        if (term.id.empty()) term.id = each.source_id;
      }
      if (each.id != 0) members_.back().papers += uses_[each.id].given_papers + uses_[each.id].tagged_papers;
      member_of_.push_back(static_cast<std::uint32_t>(members_.size() - 1));
    }
  }

  /// Returns the place of the spelling that a decision means, which `add_decided` made sure of.
  [[nodiscard]] std::size_t place_of(const std::string& name) const {
    std::tuple<bool, bool, std::size_t> best{true, true, SIZE_MAX};
    for (std::size_t k = 0; k < spellings_.size(); ++k) {
      const Spelling& each = spellings_[k];
      if (each.name == name || each.written == name)
        best = std::min(best, {each.use == ConceptMember::Use::kLater, each.name != name, k});
    }
    return std::get<2>(best);
  }

  [[nodiscard]] std::vector<std::vector<std::uint32_t>> merges() const {
    std::vector<std::vector<std::uint32_t>> found;
    for (const TermDecision& decision : decisions_) {
      if (decision.kind != TermDecision::Kind::kMerge) continue;
      std::vector<std::uint32_t> merge;
      for (const std::string& name : decision.spellings) {
        const std::size_t place = place_of(name);
        if (spellings_[place].split_by < decision.number) merge.push_back(member_of_[place]);
      }
      if (merge.size() > 1) found.push_back(std::move(merge));
    }
    return found;
  }

  /// A line of the stop list that names one spelling of a concept leaves out that spelling alone.
  void keep_stopped_apart(Concepts& concepts) const {
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      if (stopped_.names(members_[k].term)) concepts.leaders[k] = k;
    }
    Term named;
    for (std::size_t k = 0; k < symbols_.size(); ++k) {
      if (concepts.senses[k].leader == kNoConcept) continue;
      named.name = symbols_[k].symbol;
      if (stopped_.names(named)) concepts.senses[k] = {};
    }
  }

  /// A symbol that the user split off stands for its own term, whatever the papers define it as.
  void give_split_symbols(Concepts& concepts) const {
    for (std::size_t place = 0; place < spellings_.size(); ++place) {
      for (std::size_t k = 0; spellings_[place].split_by != 0 && k < symbols_.size(); ++k) {
        if (symbols_[k].symbol == spellings_[place].written)
          concepts.senses[k] = {concepts.leaders[member_of_[place]], 0, true};
      }
    }
  }

  JoinedSpellings make_terms(Concepts concepts, Corpus& corpus) {
    const auto& leaders = concepts.leaders;
    std::vector<std::uint32_t> numbers(members_.size());
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      if (leaders[k] == k) continue;
      corpus.joined_keys.emplace(keys_[k], keys_[leaders[k]]);
      corpus.joined_keys.emplace(keys_[leaders[k]], keys_[leaders[k]]);
    }
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      if (leaders[k] != k) continue;
      numbers[k] = static_cast<std::uint32_t>(corpus.terms.size());
      corpus.keys.push_back(std::move(keys_[k]));
      corpus.terms.push_back(std::move(members_[k].term));
    }
    JoinedSpellings joined{std::vector<std::uint32_t>(uses_.size()), std::move(concepts.senses)};
    for (std::size_t k = 0; k < spellings_.size(); ++k)
      joined.terms[spellings_[k].id] = numbers[leaders[member_of_[k]]];
    for (SymbolSense& sense : joined.senses) {
      if (sense.leader != kNoConcept) sense.leader = numbers[sense.leader];
    }
    return joined;
  }

  const Store* store_;
  std::span<const SpellingUse> uses_;
  std::span<const SymbolUse> symbols_;
  bool as_given_;
  std::vector<TermDecision> decisions_;
  StopList stopped_;
  std::unordered_map<std::int64_t, Term> entries_;
  std::vector<Spelling> spellings_;
  /// Each spelling has its member here.
  std::vector<std::uint32_t> member_of_;
  std::vector<ConceptMember> members_;
  std::vector<std::string> keys_;
};

}  // namespace

JoinedSpellings join_into_terms(const Store& store, std::span<const StoredSpelling> spellings,
                                std::span<const SpellingUse> uses, std::span<const SymbolUse> symbols,
                                Corpus& corpus) {
  return SpellingJoiner(store, uses, symbols).run(spellings, corpus);
}

}  // namespace forelink
