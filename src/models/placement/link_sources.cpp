#include "models/placement/link_sources.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace forelink {
namespace {

constexpr std::size_t kTermsForLinks = 100;
constexpr std::size_t kTermsForPapers = 30;
constexpr std::size_t kBorrowedPapers = 100;
/// Only the latest papers of a much studied term are looked at.
constexpr std::size_t kMostPapersPerTerm = 1000;
constexpr std::size_t kPartnersFollowed = 30;
constexpr float kDegreeSmoothing = 10;

}  // namespace

LinkSources::LinkSources(const Context& context, const Graph& graph, Month until, Span horizon)
    : graph_(&graph),
      recency_(graph.months().size()),
      popularity_(graph.size()),
      visibility_(graph.size()),
      degrees_(graph.size()) {
  const std::size_t papers = papers_until(graph.months(), until);
  for (std::size_t paper = 0; paper < papers; ++paper) {
    // The floor keeps very old papers from vanishing in single precision.
    const float age = static_cast<float>(until - graph.months()[paper]) / static_cast<float>(horizon.months);
    recency_[paper] = std::exp2(-std::min(age, 30.0F));
  }
  profiles_ = graph.sum_over_links(context, recency_);
  recency_.resize(papers);

  const double all_papers = std::accumulate(recency_.begin(), recency_.end(), 0.0);
  for (TermId term = 0; term < graph.size(); ++term) {
    const std::size_t first = graph.links().starts[term];
    const auto profile = std::span(profiles_).subspan(first, graph.degree(term));
    for (std::size_t k = 0; k < profile.size(); ++k) {
      const bool is_linked = graph.first_linked()[first + k] <= until;
      profile[k] = is_linked ? std::sqrt(profile[k]) : 0;
      degrees_[term] += is_linked ? 1.0F : 0.0F;
    }
    if (degrees_[term] == 0) continue;
    const float length = std::sqrt(std::inner_product(profile.begin(), profile.end(), profile.begin(), 0.0F));
    for (float& value : profile) value /= length;
    for (const auto paper : graph.term_papers().row(term))
      popularity_[term] += paper < papers ? recency_[paper] : 0;
    visibility_[term] = static_cast<float>(std::sqrt(popularity_[term] / all_papers));
  }
  const auto mentions = static_cast<float>(std::accumulate(popularity_.begin(), popularity_.end(), 0.0));
  for (float& value : popularity_) value /= mentions;
}

void LinkSources::add_profiles(std::span<const TermId> terms, std::span<const float> weights,
                               std::span<float> sums) const {
  float total = 0;
  for (const TermId term : terms) total += weights[term];
  const SparsityPattern& links = graph_->links();
  for (const TermId term : terms) {
    const float share = weights[term] / total;
    for (auto entry = links.starts[term]; entry < links.starts[term + 1]; ++entry)
      sums[links.columns[entry]] += share * profiles_[entry];
  }
}

void LinkSources::add_papers(std::span<const TermId> terms, std::span<const float> similarities,
                             std::span<float> sums) const {
  std::vector<std::pair<std::uint32_t, float>> mentions;
  for (const TermId term : terms) {
    const auto count = static_cast<std::size_t>(graph_->papers_before(term, recency_.size()));
    const float weight =
        similarities[term] * similarities[term] / std::pow(static_cast<float>(count + 1), 0.25F);
    for (const auto paper :
         graph_->term_papers().row(term).first(count).last(std::min(count, kMostPapersPerTerm)))
      mentions.emplace_back(paper, weight * std::sqrt(recency_[paper]));
  }
  std::ranges::sort(mentions);
  std::vector<std::uint32_t> papers;
  std::vector<float> weights;
  for (const auto& [paper, weight] : mentions) {
    if (papers.empty() || papers.back() != paper) {
      papers.push_back(paper);
      weights.push_back(0);
    }
    weights.back() += weight;
  }
  for (const auto place : places_of_largest(weights, kBorrowedPapers)) {
    for (const TermId term : graph_->paper_terms().row(papers[place]))
      sums[term] += degrees_[term] > 0 ? weights[place] : 0;
  }
}

Matrix LinkSources::strengths(const Comparison& comparison) const {
  const auto& [similarities, mentions, familiarity] = comparison;
  Matrix rows(kLinkSources, graph_->size());
  std::ranges::copy(popularity_, rows.row(kPopularTerms).begin());
  const auto similar = places_of_largest(similarities, kTermsForLinks);
  add_profiles(similar, similarities, rows.row(kLinksOfSimilarTerms));
  add_papers(std::span(similar).first(std::min(similar.size(), kTermsForPapers)), similarities,
             rows.row(kPapersOfSimilarTerms));

  const auto borrowed = rows.row(kLinksOfSimilarTerms);
  const auto partners = places_of_largest(borrowed, kPartnersFollowed);
  std::vector<float> specificities(graph_->size());
  for (const TermId term : partners)
    specificities[term] = borrowed[term] / std::sqrt(degrees_[term] + kDegreeSmoothing);
  add_profiles(partners, specificities, rows.row(kLinksOfThosePartners));
  for (TermId term = 0; term < graph_->size(); ++term) {
    rows(kSimilarTerms, term) = similarities[term] * similarities[term] * visibility_[term];
    rows(kNamedTerms, term) = mentions[term] * mentions[term] * visibility_[term];
  }
  return rows;
}

}  // namespace forelink
