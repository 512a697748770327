#include "terms/concepts.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "terms/concept_clues.h"

namespace forelink {
namespace {

using MemberUse = ConceptMember::Use;

/// Disjoint sets of members, each with what must not be contradicted within one concept.
class ConceptSets {
 public:
  struct Set {
    std::uint32_t parent = 0;
    bool has_authority = false;
    /// Whether papers up to the cut-off made the set, and later ones are now being added.
    bool is_settled = false;
    const GeneNames::Gene* gene = nullptr;
  };

  void add(bool is_authority, const GeneNames::Gene* gene) {
    sets_.push_back({static_cast<std::uint32_t>(sets_.size()), is_authority, false, gene});
  }
  std::uint32_t root(std::uint32_t member) {
    while (sets_[member].parent != member) member = sets_[member].parent = sets_[sets_[member].parent].parent;
    return member;
  }
  Set& of(std::uint32_t member) { return sets_[root(member)]; }

  /// The root of `a` stays the root, unless only the other set is settled.
  void force(std::uint32_t a, std::uint32_t b) {
    if (of(b).is_settled && !of(a).is_settled) std::swap(a, b);
    Set& kept = of(a);
    Set& added = of(b);
    kept.has_authority = kept.has_authority || added.has_authority;
    if (kept.gene == nullptr && !kept.is_settled) kept.gene = added.gene;
    added.parent = kept.parent;
  }
  void join(std::uint32_t a, std::uint32_t b) {
    if (!conflict(a, b)) force(a, b);
  }

  /// Joins the members that share a key. If two of their sets contradict each other, the key is ambiguous,
  /// and only the sets that contradict none are joined.
  template <typename Key>
  void join_by(std::vector<std::pair<Key, std::uint32_t>> keys) {
    std::ranges::sort(keys);
    std::vector<std::uint32_t> free;
    for (auto begin = keys.begin(), end = begin; begin != keys.end(); begin = end) {
      while (end != keys.end() && end->first == begin->first) ++end;
      free.clear();
      for (auto each = begin; each != end; ++each) {
        if (std::none_of(begin, end, [&](const auto& other) { return conflict(each->second, other.second); }))
          free.push_back(each->second);
      }
      for (const auto member : free) join(free[0], member);
    }
  }

 private:
  bool conflict(std::uint32_t a, std::uint32_t b) {
    const Set& one = of(a);
    const Set& other = of(b);
    return &one != &other &&
           ((one.has_authority && other.has_authority) || (one.is_settled && other.is_settled) ||
            (one.gene != nullptr && other.gene != nullptr && one.gene != other.gene));
  }

  std::vector<Set> sets_;
};

/// The first three and the last two letters of a name, without case or a final "s".
std::uint64_t ends_of(std::string_view name) {
  if (name.ends_with('s')) name.remove_suffix(1);
  if (name.size() < 3) return 0;
  std::uint64_t ends = 0;
  for (const char c : {name[0], name[1], name[2], name[name.size() - 2], name.back()})
    ends = (ends << 8U) | static_cast<unsigned char>(lower_case(c));
  return ends;
}

class ConceptJoiner {
 public:
  ConceptJoiner(std::span<ConceptMember> members, std::span<const SymbolUse> symbols)
      : members_(members), symbols_(symbols) {
    for (const ConceptMember& member : members) {
      ConceptClues& clues = clues_.emplace_back(
          member.stays_apart ? ConceptClues() : clues_of(member.term, member.has_entry, forms_));
      std::erase(clues.signatures, 0);
      if (member.use == MemberUse::kOnlyInDecision && clues.gene == nullptr)
        clues.gene = GeneNames::bundled().with_symbol(member.term.name);
    }
  }

  Concepts run(std::span<const std::vector<std::uint32_t>> merges) {
    // Long forms are looked up among the concepts that the names alone give. What the definitions then say
    // of symbols changes the clues, so the sets are made afresh.
    start_sets();
    join_by_rules(false);
    index_names();
    abbreviations_.emplace(symbols_, forms_, [&](std::string_view name) { return concept_named(name); });
    apply_definitions_to_symbols();
    start_sets();
    join_by_rules(false);
    apply(merges);

    choose_leaders(false);
    Concepts concepts{.leaders = {}, .senses = senses()};
    if (std::ranges::count(members_, MemberUse::kLater, &ConceptMember::use) > 0) {
      for (std::uint32_t k = 0; k < members_.size(); ++k) {
        if (members_[k].use == MemberUse::kByCutoff) sets_.of(k).is_settled = true;
      }
      join_by_rules(true);
      choose_leaders(true);
    }
    for (std::uint32_t k = 0; k < members_.size(); ++k) concepts.leaders.push_back(leader_of(k));
    describe(concepts.leaders);
    return concepts;
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> joinable(bool with_later) const {
    std::vector<std::uint32_t> found;
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      if (!members_[k].stays_apart && (with_later || members_[k].use != MemberUse::kLater))
        found.push_back(k);
    }
    return found;
  }

  void start_sets() {
    sets_ = {};
    for (const ConceptClues& clues : clues_) sets_.add(clues.is_authority(), clues.gene);
  }

  /// The surer rules come first, since each join can rule out later ones.
  void join_by_rules(bool with_later) {
    const auto members = joinable(with_later);
    std::vector<std::pair<Signature, std::uint32_t>> names;
    std::vector<std::pair<const GeneNames::Gene*, std::uint32_t>> genes;
    for (const auto k : members) {
      for (const Signature signature : clues_[k].signatures) names.emplace_back(signature, k);
      if (clues_[k].gene != nullptr) genes.emplace_back(clues_[k].gene, k);
    }
    sets_.join_by(std::move(names));
    sets_.join_by(genes);
    for (const auto clue : {&ConceptClues::gene_of_synonyms, &ConceptClues::gene_of_usual_name}) {
      for (const auto k : members) {
        if (clues_[k].*clue != nullptr) genes.emplace_back(clues_[k].*clue, k);
      }
      sets_.join_by(genes);
    }
    if (!abbreviations_) return;
    for (const auto& [symbol, meaning] : abbreviations_->all()) {
      if (meaning.gene != nullptr && meaning.is_single && meaning.named != kNoConcept &&
          !is_family(meaning.named))
        genes.emplace_back(meaning.gene, meaning.named);
    }
    sets_.join_by(std::move(genes));
    for (const auto k : members) {
      const auto* meaning = meaning_of_member(k);
      if (meaning != nullptr && meaning->is_single && meaning->named != kNoConcept)
        sets_.join(meaning->named, k);
    }
  }

  /// A vocabulary may list one member's name among the synonyms of a plural heading, such as "Caspases".
  [[nodiscard]] bool is_family(std::uint32_t member) const {
    const std::string& name = members_[member].term.name;
    return members_[member].has_entry && name.substr(0, name.find(',')).ends_with('s');
  }

  /// Returns what the papers define a member as, if it is a bare symbol.
  [[nodiscard]] const Abbreviations::Meaning* meaning_of_member(std::uint32_t member) const {
    const ConceptClues& clues = clues_[member];
    const bool is_symbol = clues.kind == ConceptClues::Kind::kSymbol && !clues.signatures.empty() &&
                           looks_like_symbol(members_[member].term.name);
    return is_symbol ? abbreviations_->find(clues.signatures[0]) : nullptr;
  }

  /// "Granulin (GRN)" has only a word of its gene's names, which is enough if the texts name that gene.
  bool describes_tagged_gene(const Abbreviations::Meaning& meaning, const GeneNames::Gene* gene) {
    const auto is_tagged = [&](std::uint32_t k) {
      return clues_[k].is_listed_gene() && clues_[k].gene == gene && members_[k].use == MemberUse::kByCutoff;
    };
    if (gene == nullptr ||
        std::ranges::none_of(std::views::iota(0U, static_cast<std::uint32_t>(clues_.size())), is_tagged))
      return false;
    std::string names(gene->full_name);
    for (const std::string& usual : usual_names(gene->symbol)) names.append(", ").append(usual);
    const auto words = forms_.words(names);
    return std::ranges::find_first_of(words, meaning.words) != words.end();
  }

  void apply_definitions_to_symbols() {
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      const auto* meaning = meaning_of_member(k);
      // A keyword is no alias of a gene if the papers define it as another term.
      if (meaning != nullptr && meaning->is_single && meaning->named != kNoConcept)
        clues_[k].gene_of_usual_name = nullptr;
      if (meaning == nullptr || (clues_[k].gene != nullptr && !clues_[k].gene_is_by_symbol)) continue;
      if (!describes_tagged_gene(*meaning, clues_[k].gene)) clues_[k].gene = meaning->gene;
    }
  }

  /// A name beats a synonym, and a synonym of two concepts names neither.
  void index_names() {
    const auto members = joinable(false);
    const auto add = [&](std::unordered_map<Signature, std::uint32_t>& index, Signature name,
                         std::uint32_t k) {
      std::uint32_t& known = index.try_emplace(name, k).first->second;
      if (name == 0 || (known != kNoConcept && sets_.root(known) != sets_.root(k))) known = kNoConcept;
    };
    // Few synonyms are any paper's long form, and their ends rule the others out cheaply.
    std::unordered_set<std::uint64_t> wanted;
    for (const SymbolUse& use : symbols_) {
      if (use.papers == 0 || use.long_form.empty()) continue;
      wanted.insert({ends_of(use.long_form), ends_of(without_member_number(use.long_form))});
    }
    for (const auto k : members) {
      for (const Signature signature : clues_[k].signatures) add(named_, signature, k);
      if (wanted.empty() || clues_[k].kind != ConceptClues::Kind::kHeading) continue;
      for (const std::string& synonym : members_[k].term.synonyms) {
        if (wanted.contains(ends_of(synonym)) && synonym.find(", ") == kNotFound)
          add(by_synonym_, forms_.signature(synonym), k);
      }
    }
  }

  /// Returns the same member for all the names of a set, so that they vote together.
  std::uint32_t concept_named(std::string_view name) {
    const Signature signature = forms_.signature(name);
    const auto root_of = [&](std::uint32_t member) {
      return member == kNoConcept ? member : sets_.root(member);
    };
    if (const auto found = named_.find(signature); found != named_.end()) return root_of(found->second);
    if (const auto found = by_synonym_.find(signature); found != by_synonym_.end()) {
      // "Hexokinase 2" is a synonym of Hexokinase, but only one member of that family.
      const std::string_view family = without_member_number(name);
      const std::uint32_t named = root_of(found->second);
      return !family.empty() && concept_named(family) == named ? kNoConcept : named;
    }
    const std::string_view stem = without_head_noun(name);
    const std::uint32_t named = stem.empty() ? kNoConcept : concept_named(stem);
    return named != kNoConcept && (sets_.of(named).gene != nullptr || forms_.is_named_by_greek_letter(stem))
               ? named
               : kNoConcept;
  }

  void apply(std::span<const std::vector<std::uint32_t>> merges) {
    choose_leaders(false);
    for (const auto& merge : merges) {
      std::vector<std::uint32_t> leaders;
      for (const auto member : merge) leaders.push_back(leader_of(member));
      const auto first =
          std::ranges::find(leaders, MemberUse::kByCutoff, [&](std::uint32_t k) { return members_[k].use; });
      const std::uint32_t leader = first != leaders.end() ? *first : leaders.at(0);
      for (const auto member : merge) sets_.force(leader, member);
      leaders_[sets_.root(leader)] = leader;
      last_merge_[leader] = ++merges_;
    }
  }

  /// With `keeps_old`, a set whose leader papers used by the cut-off keeps it.
  void choose_leaders(bool keeps_old) {
    last_merge_.resize(members_.size());
    std::vector<bool> was_leader(members_.size());
    for (const auto leader : keeps_old ? leaders_ : std::vector<std::uint32_t>()) {
      if (leader != kNoConcept) was_leader[leader] = true;
    }
    const auto rank = [&](std::uint32_t k) {
      const bool is_respelling = respells_gene(k);
      return std::tuple(members_[k].use, !was_leader[k], ~last_merge_[k],
                        is_respelling ? ConceptClues::Kind::kBundledGene : clues_[k].kind, is_respelling,
                        ~members_[k].papers, k);
    };
    leaders_.assign(members_.size(), kNoConcept);
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      std::uint32_t& leader = leaders_[sets_.root(k)];
      if (leader == kNoConcept || rank(k) < rank(leader)) leader = k;
    }
  }

  /// The keywords "Pink-1" and "PARK9" are worse names than their genes' symbols, but "TDP-43" is the usual
  /// one.
  [[nodiscard]] bool respells_gene(std::uint32_t member) const {
    const auto* gene = clues_[member].any_gene();
    if (clues_[member].kind != ConceptClues::Kind::kSymbol || gene == nullptr) return false;
    return std::ranges::none_of(usual_names(gene->symbol), [&](const std::string& usual) {
      return usual == members_[member].term.name;
    });
  }

  std::uint32_t leader_of(std::uint32_t member) { return leaders_[sets_.root(member)]; }

  /// Returns the members that symbols stand for when no paper says otherwise.
  std::unordered_map<Signature, SymbolSense> usual_senses() {
    std::unordered_map<Signature, SymbolSense> usual;
    std::map<const GeneNames::Gene*, std::uint32_t> with_gene;
    for (const auto k : joinable(false)) {
      const ConceptClues& clues = clues_[k];
      // A listed gene's own symbols are left to the tagger.
      if (members_[k].use != MemberUse::kByCutoff || clues.is_listed_gene()) continue;
      if (const auto* gene = clues.any_gene()) {
        with_gene.try_emplace(gene, k);
        if (!is_ambiguous_symbol(gene->symbol))
          usual.try_emplace(forms_.signature(gene->symbol),
                            SymbolSense{k, 0, is_unmistakable_symbol(gene->symbol)});
      }
      if (!clues.stem.empty() && (!clues.is_record() || clues.stem.size() > 3))
        usual.try_emplace(forms_.signature(clues.stem), SymbolSense{k});
      if (clues.kind == ConceptClues::Kind::kSymbol && leader_of(k) != k && !clues.signatures.empty())
        usual.try_emplace(clues.signatures[0], SymbolSense{k});
    }
    for (const auto& [symbol, meaning] : abbreviations_->all()) {
      const auto gene = with_gene.find(meaning.gene);
      if (gene != with_gene.end()) {
        usual.try_emplace(symbol, SymbolSense{gene->second});
      } else if (meaning.is_single && meaning.named != kNoConcept) {
        usual[symbol] = {meaning.named};
      } else {
        usual.erase(symbol);
      }
    }
    usual.erase(0);
    return usual;
  }

  std::vector<SymbolSense> senses() {
    if (symbols_.empty()) return {};
    const auto usual = usual_senses();
    std::vector<SymbolSense> found;
    for (const SymbolUse& use : symbols_) {
      SymbolSense& sense = found.emplace_back();
      const Signature signature = forms_.signature(use.symbol);
      const auto known = usual.find(signature);
      if (known == usual.end()) continue;
      const std::uint32_t leader = leader_of(known->second.leader);
      if (members_[leader].use != MemberUse::kByCutoff) continue;
      if (use.long_form.empty() || known->second.is_unmistakable || defines(use, signature, leader))
        sense = {leader, signature, known->second.is_unmistakable};
    }
    return found;
  }

  /// Whether a paper's own definition of a symbol is that of the concept.
  bool defines(const SymbolUse& use, Signature symbol, std::uint32_t leader) {
    const std::uint32_t named = concept_named(use.long_form);
    if (named != kNoConcept && leader_of(named) == leader) return true;
    const auto* meaning = abbreviations_->find(symbol);
    const auto* gene = sets_.of(leader).gene;
    const auto words = forms_.words(use.long_form);
    return (meaning != nullptr && are_worded_alike(meaning->words, words)) ||
           (gene != nullptr && are_worded_alike(forms_.words(gene->full_name), words));
  }

  static void add_new(std::vector<std::string>& list, std::string_view item) {
    if (!item.empty() && !list_has(list, item)) list.emplace_back(item);
  }

  /// Gives each leader the kinds of its members, and their names and ids as synonyms.
  void describe(std::span<const std::uint32_t> leaders) {
    std::map<std::uint32_t, std::vector<std::uint32_t>> followers;
    std::unordered_set<std::string> names;
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      if (leaders[k] == k && members_[k].use == MemberUse::kByCutoff &&
          clues_[k].kind != ConceptClues::Kind::kBundledGene)
        names.insert(members_[k].term.name);
      if (leaders[k] != k && members_[k].use == MemberUse::kByCutoff) followers[leaders[k]].push_back(k);
      if (!clues_[k].stem.empty() && leaders[k] == k) add_new(members_[k].term.synonyms, clues_[k].stem);
    }
    // The gene DDT is not the insecticide.
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      if (leaders[k] == k && clues_[k].kind == ConceptClues::Kind::kBundledGene &&
          !names.insert(members_[k].term.name).second)
        members_[k].term.name += " gene";
    }
    for (const auto& [leader, others] : followers) {
      Term& term = members_[leader].term;
      bool is_gene = clues_[leader].is_record() || clues_[leader].gene_is_by_symbol;
      for (const auto k : others) {
        const Term& other = members_[k].term;
        for (const auto& kind : other.kinds) add_new(term.kinds, kind);
        for (const auto& synonym : other.synonyms) {
          // "ALS" is an alias of SOD1, but no name for the heading of its protein.
          if (synonym.size() > 3 || !clues_[k].is_listed_gene()) add_new(term.synonyms, synonym);
        }
        for (const std::string_view name : {std::string_view(other.name), clues_[k].stem})
          add_new(term.synonyms, name);
        if (term.id.empty()) term.id = other.id;
        if (term.id != other.id) add_new(term.synonyms, other.id);
        if (term.description.empty()) term.description = other.description;
        if (term.tree_numbers.empty()) term.tree_numbers = other.tree_numbers;
        if (term.vector.empty()) term.vector = other.vector;
        is_gene =
            is_gene || clues_[k].is_record() || (clues_[k].gene_is_by_symbol && clues_[k].gene != nullptr);
      }
      const auto* gene = sets_.of(leader).gene;
      if (is_gene && (gene != nullptr || clues_[leader].is_record())) add_new(term.kinds, "gene");
      if (gene != nullptr && !is_ambiguous_symbol(gene->symbol)) add_new(term.synonyms, gene->symbol);
      if (clues_[leader].is_record()) name_by_stem(leader, names);
    }
  }

  /// The records of several species together are called "BACE1", unless another term already is.
  void name_by_stem(std::uint32_t leader, std::unordered_set<std::string>& taken) {
    std::string stem(clues_[leader].stem);
    if (!taken.insert(stem).second) return;
    Term& term = members_[leader].term;
    clues_[leader].stem = {};
    term.synonyms.push_back(std::exchange(term.name, std::move(stem)));
  }

  std::span<ConceptMember> members_;
  std::span<const SymbolUse> symbols_;
  NameForms forms_;
  std::vector<ConceptClues> clues_;
  ConceptSets sets_;
  std::unordered_map<Signature, std::uint32_t> named_;
  std::unordered_map<Signature, std::uint32_t> by_synonym_;
  std::optional<Abbreviations> abbreviations_;
  /// Each root has its set's leader here.
  std::vector<std::uint32_t> leaders_;
  /// For each member, the number of the user's last merge that it named, from 1.
  std::vector<std::size_t> last_merge_;
  std::size_t merges_ = 0;
};

}  // namespace

Concepts join_concepts(std::span<ConceptMember> members, std::span<const SymbolUse> symbols,
                       std::span<const std::vector<std::uint32_t>> merges) {
  return ConceptJoiner(members, symbols).run(merges);
}

}  // namespace forelink
