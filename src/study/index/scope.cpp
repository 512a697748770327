#include "study/index/scope.h"

#include <fmt/format.h>

#include <cmath>

#include "base/progress.h"
#include "base/text.h"
#include "forelink/error.h"
#include "study/concept_list.h"
#include "study/study_cache.h"
#include "terms/topic.h"

namespace forelink {
namespace {

// These keep a view to what the model handles in seconds.
constexpr std::size_t kMostFieldTerms = 4000;
constexpr std::size_t kMostNeighbors = 500;
constexpr std::size_t kMostStrangers = 1000;
constexpr std::size_t kMostMentions = 8'000'000;

/// Sums a weight over each term's papers. A paper's weight is the greatest of its terms'.
std::vector<double> weigh_terms(const Context& context, const Literature& literature,
                                std::span<const std::pair<std::uint32_t, float>> weights,
                                std::size_t& weighted_papers) {
  std::vector<double> sums(literature.term_count());
  std::vector<std::uint32_t> found;
  Progress progress(context, "Drawing the field", literature.segments().size());
  for (const IndexSegment& segment : literature.segments()) {
    std::vector<float> of_paper(segment.papers_until(literature.until()));
    for (const auto& [term, weight] : weights) {
      literature.find_papers(segment, std::span(&term, 1), static_cast<std::uint32_t>(of_paper.size()),
                             found);
      for (const auto paper : found) of_paper[paper] = std::max(of_paper[paper], weight);
    }
    weighted_papers +=
        static_cast<std::size_t>(std::ranges::count_if(of_paper, [](float each) { return each > 0; }));
    literature.visit_terms(context, segment, [&](std::uint32_t term, std::span<const std::uint32_t> papers) {
      double sum = 0;
      for (const auto paper : papers) sum += of_paper[paper];
      sums[term] += sum;
    });
    progress.advance();
  }
  return sums;
}

/// Takes terms into a view while it has room for their papers.
class ScopeChooser {
 public:
  explicit ScopeChooser(const CountedTerms& terms) : terms_(&terms), is_chosen_(terms.papers.size()) {}

  void take(std::uint32_t term) { is_chosen_[term] = true; }

  /// Takes those with the greatest merit above zero, and returns them.
  template <typename Merit>
  std::vector<std::uint32_t> take_best(std::size_t most, std::size_t most_mentions, Merit merit) {
    std::vector<std::pair<double, std::uint32_t>> order;
    for (std::uint32_t term = 0; term < is_chosen_.size(); ++term) {
      if (const double own = merit(term); own > 0 && !is_chosen_[term]) order.emplace_back(-own, term);
    }
    std::ranges::sort(order);
    std::vector<std::uint32_t> taken;
    for (const auto& [rank, term] : order) {
      if (taken.size() == most) break;
      if (terms_->papers[term] > most_mentions || is_check_tag(terms_->corpus.terms[term].name)) continue;
      most_mentions -= terms_->papers[term];
      take(taken.emplace_back(term));
    }
    return taken;
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> chosen;
    for (std::size_t term = 0; term < is_chosen_.size(); ++term) {
      if (is_chosen_[term]) chosen.push_back(terms_->corpus.keys[term]);
    }
    return chosen;
  }

 private:
  const CountedTerms* terms_;
  std::vector<bool> is_chosen_;
};

/// The scope gets one `part` of the usual room.
std::vector<std::string> choose_scope(const Context& context, const Store& store,
                                      const std::vector<std::string>& topic, Month cutoff, std::size_t part) {
  const Literature literature(context, store, cutoff, cutoff);
  const CountedTerms terms = literature.read_terms(context, store);
  const TermIndex index(terms.corpus.terms, literature.cache());
  ScopeChooser chooser(terms);
  std::vector<std::pair<std::uint32_t, float>> weights;
  try {
    for (const std::string& name : topic)
      chooser.take(weights.emplace_back(term_meant(store, terms.corpus, index, name), 1).first);
  } catch (const Error& unknown) {
    throw ShortHistory(unknown.message());
  }
  TopicShare at_large;
  const auto shared = weigh_terms(context, literature, weights, at_large.on_topic);
  for (const auto& [month, papers] : count_by_month(literature.segments()))
    at_large.all += month <= cutoff ? papers : 0;
  const auto share_of = [&](std::uint32_t term) {
    return TopicShare{static_cast<std::size_t>(shared[term]), terms.papers[term]};
  };
  // A cosine favors neither the rare terms nor the common ones.
  const auto cosine = [&](double sum, std::uint32_t term) {
    return sum / std::sqrt(std::max(1.0, static_cast<double>(terms.papers[term])));
  };

  const auto field = chooser.take_best(kMostFieldTerms / part, kMostMentions / part, [&](std::uint32_t term) {
    return is_in_field(share_of(term), at_large) ? cosine(shared[term], term) : 0;
  });
  for (const auto term : field) weights.emplace_back(term, share_of(term).value());
  std::size_t ignored = 0;
  const auto closeness = weigh_terms(context, literature, weights, ignored);
  // Neighbors have met the topic, and serve as bridges. Strangers have not, and are the topic's own
  // candidates.
  chooser.take_best(kMostNeighbors / part, kMostMentions / 4 / part,
                    [&](std::uint32_t term) { return shared[term] > 0 ? cosine(closeness[term], term) : 0; });
  chooser.take_best(kMostStrangers / part, kMostMentions / 4 / part,
                    [&](std::uint32_t term) { return shared[term] > 0 ? 0 : closeness[term]; });
  return chooser.keys();
}

}  // namespace

std::vector<std::string> scope_of(const Context& context, const Store& store,
                                  const std::vector<std::string>& topic, Month cutoff) {
  const std::string question = fmt::format("{} {}", std::min(cutoff, store.last_month()), join(topic, "\n"));
  return cache_of(Store(store, std::nullopt)).remember("scope", question, [&] {
    return choose_scope(context, store, topic, cutoff, 1);
  });
}

std::vector<std::string> scope_of_view(const Context& context, const Store& store, Month cutoff) {
  constexpr std::size_t kPartForExtra = 4;
  const View& view = store.view().value();
  auto keys = scope_of(context, store, view.topic, cutoff);
  const auto extra_keys = keys_of_names(context, store, view.extra, cutoff);
  std::vector<std::string> known;
  for (std::size_t k = 0; k < extra_keys.size(); ++k) {
    if (!extra_keys[k].empty()) known.push_back(view.extra[k]);
  }
  if (known.empty()) return keys;
  const auto choose = [&] { return choose_scope(context, store, known, cutoff, kPartForExtra); };
  std::ranges::move(cache_of(store).remember("scope", std::to_string(cutoff), choose),
                    std::back_inserter(keys));
  std::ranges::sort(keys);
  return keys;
}

std::vector<std::string> keys_of_names(const Context& context, const Store& store,
                                       const std::vector<std::string>& names, Month cutoff) {
  if (names.empty()) return {};
  return cache_of(Store(store, std::nullopt))
      .remember("keys", fmt::format("{} {}", cutoff, join(names, "\n")), [&] {
        const Literature literature(context, store, cutoff, cutoff);
        const Corpus corpus = literature.read_terms(context, store).corpus;
        const TermIndex index(corpus.terms, literature.cache());
        std::vector<std::string> keys;
        for (const std::string& name : names) {
          const auto found = index.matches(trim(name));
          keys.push_back(found.size() == 1 ? corpus.keys[found[0]] : "");
        }
        return keys;
      });
}

}  // namespace forelink
