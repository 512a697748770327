#include "terms/abbreviations.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.h"

namespace forelink {
namespace {

constexpr double kLeastAgreement = 0.9;

/// The definitions of a symbol that name one concept, or that name none and have one signature.
struct Reading {
  std::size_t papers = 0;
  const SymbolUse* commonest = nullptr;
};

using Readings = std::map<std::pair<std::uint32_t, Signature>, Reading>;

Abbreviations::Meaning meaning_of(const Readings& readings, NameForms& forms) {
  const auto& [key, best] =
      *std::ranges::max_element(readings, {}, [](const auto& each) { return each.second.papers; });
  Abbreviations::Meaning meaning{.named = key.first, .words = forms.words(best.commonest->long_form)};
  std::size_t all = 0;
  std::size_t agreeing = 0;
  for (const auto& [other, reading] : readings) {
    all += reading.papers;
    if (other == key || are_worded_alike(meaning.words, forms.words(reading.commonest->long_form)))
      agreeing += reading.papers;
  }
  meaning.is_single = static_cast<double>(agreeing) >= kLeastAgreement * static_cast<double>(all);
  if (const auto* gene = GeneNames::bundled().with_symbol(best.commonest->symbol)) {
    const auto words = forms.words(gene->full_name);
    const bool is_described = meaning.is_single && are_worded_alike(meaning.words, words) &&
                              3 * meaning.words.size() >= 2 * words.size();
    if (is_described || is_unmistakable_symbol(gene->symbol)) meaning.gene = gene;
  }
  return meaning;
}

}  // namespace

Abbreviations::Abbreviations(std::span<const SymbolUse> uses, NameForms& forms, const Resolver& resolve) {
  std::map<Signature, Readings> readings;
  for (const SymbolUse& use : uses) {
    if (use.papers == 0 || use.long_form.empty()) continue;
    const std::uint32_t named = resolve(use.long_form);
    Reading& reading = readings[forms.signature(use.symbol)]
                               [{named, named == kNoConcept ? forms.signature(use.long_form) : 0}];
    reading.papers += use.papers;
    const SymbolUse* old = reading.commonest;
    if (old == nullptr ||
        std::tie(use.papers, old->long_form, old->symbol) > std::tie(old->papers, use.long_form, use.symbol))
      reading.commonest = &use;
  }
  readings.erase(0);
  for (const auto& [symbol, own] : readings)
    meanings_.emplace_hint(meanings_.end(), symbol, meaning_of(own, forms));
}

const Abbreviations::Meaning* Abbreviations::find(Signature symbol) const {
  const auto found = meanings_.find(symbol);
  return found != meanings_.end() ? &found->second : nullptr;
}

bool are_worded_alike(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) {
  const auto shared = static_cast<std::size_t>(
      std::ranges::count_if(a, [&](std::uint64_t word) { return std::ranges::binary_search(b, word); }));
  return shared > 0 && 4 * shared >= 3 * std::min(a.size(), b.size());
}

bool is_unmistakable_symbol(std::string_view symbol) {
  return symbol.size() >= 5 && std::ranges::any_of(symbol, is_digit);
}

}  // namespace forelink
