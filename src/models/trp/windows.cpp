#include "models/trp/windows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/message.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/random.h"
#include "base/text.h"
#include "compute/dense.h"

namespace forelink {
namespace {

/// The LSI space is fitted to a sample of at most this many papers.
constexpr std::size_t kMostFittedTexts = 20'000;
constexpr std::size_t kPapersPerPart = 8192;
constexpr std::array<std::size_t, 2> kSampleSizes{20, 10};

std::vector<Month> window_ends(const Graph& graph, Span horizon, Span length, std::size_t most) {
  const Month first = std::ranges::min(graph.first_linked());
  std::vector<Month> ends;
  for (Month end = graph.cutoff(); end >= first && ends.size() < most; end -= length.months)
    ends.insert(ends.begin(), end);
  if (ends.size() < 2 || ends[0] + horizon.months > graph.cutoff()) {
    throw ShortHistory(
        message("there are too few windows to train trp up to {}: with links from {} on, there {} {} of {}, "
                "and it needs two that end a horizon ({}) apart. Use a shorter <window> or <horizon>, more "
                "<windows>, or add earlier papers.",
                format_cutoff(graph.cutoff()), format_cutoff(first), ends.size() == 1 ? "is" : "are",
                counted(ends.size(), "window"), describe_span(length), describe_span(horizon)));
  }
  return ends;
}

SparsityPattern links_until(const Graph& graph, Month end) {
  SparsityPattern links;
  for (TermId term = 0; term < graph.size(); ++term) {
    for (auto entry = graph.links().starts[term]; entry < graph.links().starts[term + 1]; ++entry) {
      if (graph.first_linked()[entry] <= end) links.columns.push_back(graph.links().columns[entry]);
    }
    links.end_row();
  }
  return links;
}

void check_growth(const Context& context, const Windows& windows) {
  const auto is_learned = [&](Month month) {
    const std::size_t window = windows.first_labeled(month);
    return windows.follows_paper ? month > windows.ends[0]
                                 : window < windows.finished() && month > windows.ends[window];
  };
  if (std::ranges::none_of(windows.graph->first_linked(), is_learned)) {
    throw ShortHistory(
        message("no window after {} has a new link, so trp has nothing to learn from. Use a longer <window>, "
                "more <windows> or another <until>.",
                format_cutoff(windows.ends[0])));
  }
  for (std::size_t k = 1; k < windows.count(); ++k) {
    if (windows.links[k].columns.size() > windows.links[k - 1].columns.size()) continue;
    context.warn(fmt::format("the window {} has no new links, so there is nothing to learn from it.",
                             describe_window(windows.ends[k - 1], {windows.ends[k] - windows.ends[k - 1]})));
  }
}

/// Fits LSI. Names seldom share a word, so without descriptions a paper with no text gives its terms' names.
TextSpace fit_space(const Context& context, const Graph& graph, std::uint64_t seed) {
  std::vector<std::string> texts;
  for (TermId term = 0; term < graph.size(); ++term) texts.push_back(describe(graph.term(term)));
  const bool by_names = !has_descriptions(graph);
  const std::size_t papers = graph.months().size();
  for (std::size_t paper = 0; paper < papers; paper += blocks_in(papers, kMostFittedTexts)) {
    std::string text(graph.text(paper));
    if (text.empty() && by_names) {
      for (const TermId term : graph.paper_terms().row(paper)) text += describe(graph.term(term));
    }
    if (!text.empty()) texts.push_back(std::move(text));
  }
  TextSpace space(context, texts, kLsiRank, seed);
  if (space.words.rows() > 0 || graph.has_vectors()) return space;
  throw Error(
      message("trp has no features: no word is in two of the terms' descriptions or the papers' texts. "
              "Ingest a vocabulary with descriptions (<vocab>), or use <model walk>."));
}

/// Adds to each term the mean vector of its papers in [begin, end): that of the paper's text, or where it has
/// none the mean description of its other terms.
void add_contexts(const Context& context, const Graph& graph, const TextSpace& space,
                  const Matrix& descriptions, std::size_t begin, std::size_t end,
                  const SparsityPattern& links, Matrix& features) {
  const auto papers_of = [&](std::size_t term, std::size_t from, std::size_t to) {
    const auto papers = graph.term_papers().row(term);
    return std::span(std::ranges::lower_bound(papers, from), std::ranges::lower_bound(papers, to));
  };
  for (auto from = begin; from < end; from += kPapersPerPart) {
    const std::size_t to = std::min(end, from + kPapersPerPart);
    std::vector<std::string> texts;
    for (auto paper = from; paper < to; ++paper) texts.emplace_back(graph.text(paper));
    const Matrix vectors = space.fold_in(context, texts);
    parallel_blocks(context, graph.size(), 32, [&](std::size_t first, std::size_t last, std::size_t) {
      for (auto term = first; term < last; ++term) {
        if (links.row(term).empty()) continue;
        const auto sum = features.row(term);
        const float share =
            1 / static_cast<float>(std::max<std::size_t>(papers_of(term, begin, end).size(), 1));
        for (const auto paper : papers_of(term, from, to)) {
          if (!texts[paper - from].empty()) {
            add_scaled(vectors.row(paper - from), share, sum);
            continue;
          }
          const auto terms = graph.paper_terms().row(paper);
          for (const auto other : terms) {
            if (other != term)
              add_scaled(descriptions.row(other), share / static_cast<float>(terms.size() - 1), sum);
          }
        }
      }
    });
  }
}

Matrix widened(const Matrix& features, std::size_t width) {
  Matrix wide(features.rows(), width);
  for (std::size_t row = 0; row < features.rows(); ++row)
    std::ranges::copy(features.row(row), wide.row(row).begin());
  return wide;
}

/// A mean over neighbors cannot count them, so the counts are features: whether a term has links, its links,
/// and its new links and papers in (begin, end]. Each count is log(1 + count / mean), so that it means the
/// same in a field that has grown.
void add_activity(const Graph& graph, Month begin, Month end, Matrix& features) {
  Matrix counts(kActivityFeatures - 1, graph.size());
  float linked_terms = 0;
  for (TermId term = 0; term < graph.size(); ++term) {
    for (const Month month : graph.first_linked().subspan(graph.links().starts[term], graph.degree(term))) {
      counts(0, term) += month <= end ? 1.0F : 0.0F;
      counts(1, term) += month > begin && month <= end ? 1.0F : 0.0F;
    }
    if (counts(0, term) == 0) continue;
    counts(2, term) = static_cast<float>(graph.papers_before(term, papers_until(graph.months(), end)) -
                                         graph.papers_before(term, papers_until(graph.months(), begin)));
    features(term, kLsiRank) = 1;
    ++linked_terms;
  }
  for (std::size_t k = 0; k < counts.rows(); ++k) {
    const auto row = counts.row(k);
    const auto mean = static_cast<float>(std::accumulate(row.begin(), row.end(), 1.0)) / linked_terms;
    for (TermId term = 0; term < graph.size(); ++term)
      features(term, kLsiRank + 1 + k) = std::log1p(row[term] / mean);
  }
}

SparsityPattern sample_rows(const SparsityPattern& links, std::size_t size, Random random) {
  SparsityPattern sample;
  std::vector<std::size_t> places;
  for (std::size_t term = 0; term < links.rows(); ++term) {
    // Floyd's way to choose without replacement.
    const auto row = links.row(term);
    places.clear();
    for (auto last = row.size() - std::min(size, row.size()); last < row.size(); ++last) {
      const std::size_t place = random.below(last + 1);
      places.push_back(std::ranges::find(places, place) == places.end() ? place : last);
    }
    std::ranges::sort(places);
    for (const auto place : places) sample.columns.push_back(row[place]);
    sample.end_row();
  }
  return sample;
}

}  // namespace

bool has_descriptions(const Graph& graph) {
  for (TermId term = 0; term < graph.size(); ++term) {
    if (!graph.term(term).description.empty() || !graph.term(term).vector.empty()) return true;
  }
  return false;
}

Matrix features_by_description(const Context& context, const TextSpace& space, std::span<const Term> terms,
                               std::size_t width) {
  std::vector<std::string> texts(terms.size());
  std::ranges::transform(terms, texts.begin(), [](const Term& term) { return describe(term); });
  Matrix features = space.fold_in(context, texts);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    if (!terms[k].vector.empty()) place_vector(terms[k].vector, features.row(k));
  }
  return widened(features, width);
}

Windows::Windows(const Context& context, const Graph& cutoff_graph, Span forecast_horizon,
                 const TrpOptions& options, std::uint64_t seed)
    : graph(&cutoff_graph), follows_paper(options.follows_paper()), horizon(forecast_horizon) {
  const Span length = options.window.value_or(horizon);
  ends = window_ends(*graph, horizon, length, options.windows);
  for (const Month end : ends) links.push_back(links_until(*graph, end));
  check_growth(context, *this);

  Progress progress(context, "Reading the terms' descriptions and contexts", count() + 1);
  std::vector<Term> terms;
  for (TermId term = 0; term < graph->size(); ++term) {
    terms.push_back(graph->term(term));
    arrivals.push_back(
        std::ranges::min(graph->first_linked().subspan(graph->links().starts[term], graph->degree(term))));
  }
  space = fit_space(context, *graph, seed);
  const Matrix descriptions = features_by_description(context, space, terms);
  for (std::size_t k = 0; k < count(); ++k) {
    progress.advance();
    Matrix& window = features.emplace_back(descriptions);
    add_contexts(context, *graph, space, descriptions,
                 k == 0 ? 0 : papers_until(graph->months(), ends[k - 1]),
                 papers_until(graph->months(), ends[k]), links[k], window);
    if (follows_paper) continue;
    window = widened(window, kLsiRank + kActivityFeatures);
    add_activity(*graph, ends[k] - length.months, ends[k], window);
  }
}

std::uint8_t Windows::first_labeled(Month linked) const {
  return static_cast<std::uint8_t>(std::ranges::lower_bound(ends, linked - horizon.months) - ends.begin());
}

Neighborhoods::Neighborhoods(const Context& context, const Windows& windows, bool sampled, std::uint64_t seed)
    : samples_(sampled ? 2 * windows.count() : 0) {
  parallel_for(context, samples_.size(), [&](std::size_t k, std::size_t) {
    const SparsityPattern& links = windows.links[k / 2];
    samples_[k].first = sample_rows(links, kSampleSizes[k % 2], Random(derive_seed(seed, k)));
    samples_[k].second = transpose(samples_[k].first, links.rows());
  });
  for (std::size_t k = 0; k < windows.count(); ++k) {
    const auto layer = [&](std::size_t at) {
      return sampled ? Neighbors{&samples_[at].first, &samples_[at].second, true}
                     : Neighbors{&windows.links[k], &windows.links[k]};
    };
    inputs_.push_back({&windows.features[k], {layer(2 * k), layer((2 * k) + 1)}});
  }
}

}  // namespace forelink
