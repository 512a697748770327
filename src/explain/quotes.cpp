#include "explain/quotes.h"

#include <algorithm>
#include <cmath>

#include "base/data_file.h"
#include "findings/reader.h"
#include "terms/kinship.h"

namespace forelink {
namespace {

AskedTerm asked_about(const Term& term, std::uint32_t number, const std::vector<Mention>& mentions) {
  AskedTerm asked{term.name, std::vector<ByteRange>(), main_kind(term.kinds)};
  for (const Mention& each : mentions) {
    if (each.term == number) asked.mentions->emplace_back(each.begin, each.end);
  }
  return asked;
}

/// A drug mostly acts on other things, and a disease is mostly acted on.
int readiness_of(const Term& term) {
  return (list_has(term.kinds, "drug") ? 1 : 0) - (list_has(term.kinds, "disease") ? 1 : 0);
}

/// A trial on "dementia in the prevention of Alzheimer's disease" may give its results under the broader name
/// alone. So where its title has both names, the mentions of the broader disease go to the narrower one.
void adopt_broader(const Passage& passage, const Dictionary& dictionary, std::uint32_t term,
                   std::vector<Mention>& mentions) {
  const auto is_in_title = [&](std::uint32_t number) {
    return std::ranges::any_of(mentions, [&](const Mention& each) {
      return each.term == number && each.end <= passage.text.find('\n');
    });
  };
  if (!passage.compares_groups || !list_has(dictionary.terms()[term].kinds, "disease") || !is_in_title(term))
    return;
  for (std::uint32_t other = 0; other < dictionary.terms().size(); ++other) {
    if (!is_in_title(other) || !is_subtype(dictionary.terms()[term], dictionary.terms()[other])) continue;
    for (Mention& each : mentions) each.term = each.term == other ? term : each.term;
  }
}

void append_sentence(const Passage& passage, const Sentence& sentence, const std::vector<Mention>& mentions,
                     CitedPaper& paper) {
  if (!paper.sentence.empty()) paper.sentence += " \u2026 ";
  const std::size_t begin = passage.words[sentence.first].begin;
  const std::string_view text = passage.text_of(sentence);
  for (const Mention& each : mentions) {
    if (each.begin >= begin && each.end <= begin + text.size())
      paper.marks.emplace_back(paper.sentence.size() + each.begin - begin,
                               paper.sentence.size() + each.end - begin);
  }
  paper.sentence += text;
}

}  // namespace

int Quoter::quote(const Passage& passage, std::uint32_t a, std::uint32_t b, CitedPaper& paper) {
  auto mentions = tagger_.tag(passage.text);
  if (!are_kin(dictionary_->terms()[a], dictionary_->terms()[b], Filter::kAncestors)) {
    for (const auto term : {a, b}) adopt_broader(passage, *dictionary_, term, mentions);
  }
  std::erase_if(mentions, [&](const Mention& each) {
    return (each.term != a && each.term != b) || each.certainty == Certainty::kOtherSense;
  });
  if (mentions.empty()) return 0;
  const Term& term_a = dictionary_->terms()[a];
  const Term& term_b = dictionary_->terms()[b];
  const TermPlaces in_a(passage, asked_about(term_a, a, mentions));
  const TermPlaces in_b(passage, asked_about(term_b, b, mentions));
  const auto named_in = [&](const Sentence& sentence) {
    return in_a.share_in(sentence) + in_b.share_in(sentence);
  };
  if (in_a.is_named() && in_b.is_named()) {
    const Finding finding = FindingReader::built_in().read(
        passage, in_a, in_b, std::pow(kOddsOfGivenOrder, readiness_of(term_a) - readiness_of(term_b)));
    const Sentence& best = passage.sentences[finding.sentence.value_or(0)];
    const auto effect = finding.effect;
    if (effect) {
      paper.effect = name_of(*effect);
      paper.confidence = finding.confidence;
      paper.actor = finding.b_acts ? term_b.name : term_a.name;
      paper.outcome = finding.b_acts ? term_a.name : term_b.name;
    }
    if (effect || named_in(best) == 2) {
      append_sentence(passage, best, mentions, paper);
      return named_in(best) == 2 ? kBothInOneSentence : 2;
    }
  }
  // An abstract ends with what it found, so the last sentence that fits is taken.
  const auto last_with = [&](auto test) {
    return std::find_if(passage.sentences.rbegin(), passage.sentences.rend(), test);
  };
  if (const auto both = last_with([&](const Sentence& each) { return named_in(each) == 2; });
      both != passage.sentences.rend()) {
    append_sentence(passage, *both, mentions, paper);
    return kBothInOneSentence;
  }
  int named = 0;
  for (const TermPlaces* term : {&in_a, &in_b}) {
    const auto own = last_with([&](const Sentence& each) { return term->share_in(each) > 0; });
    if (own == passage.sentences.rend()) continue;
    append_sentence(passage, *own, mentions, paper);
    ++named;
  }
  return named;
}

}  // namespace forelink
