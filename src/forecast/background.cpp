#include "forecast/background.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/error.h"
#include "study/load_corpus.h"

namespace forelink {
namespace {

Corpus load_background(const Context& context, const std::filesystem::path& path, Month cutoff) {
  return load_corpus(context, Store(path, Store::Mode::kRead, context), cutoff);
}

}  // namespace

void check_background(const std::filesystem::path& background, const std::filesystem::path& study) {
  std::error_code ignored;
  if (std::filesystem::equivalent(background, study, ignored)) {
    throw UsageError(
        fmt::format("--background {} is the study itself, which links none of its own candidates. Name a "
                    "second study, made from a wider search.",
                    background.string()));
  }
  try {
    const Store store(background, Store::Mode::kRead);
  } catch (const Error& problem) {
    throw Error(
        fmt::format("--background takes a second study, made by forelink ingest: {}", problem.what()));
  }
}

std::string background_version(const std::filesystem::path& background) {
  std::error_code ignored;
  const auto changed = std::filesystem::last_write_time(background, ignored).time_since_epoch();
  return fmt::format("{} {} {}", std::filesystem::absolute(background, ignored).string(),
                     std::filesystem::file_size(background, ignored),
                     static_cast<std::int64_t>(changed.count()));
}

Background::Background(const Context& context, const std::filesystem::path& path, const Graph& graph)
    : name_(path.string()),
      graph_(&graph),
      corpus_(load_background(context, path, graph.cutoff())),
      matcher_(corpus_.terms),
      term_papers_(transpose(corpus_.mentions, corpus_.terms.size())) {
  corpus_.mentions = {};
  corpus_.records = {};
  const auto has_papers = [&](std::uint32_t term) { return !term_papers_.row(term).empty(); };
  for (TermId id = 0; id < graph.size(); ++id)
    known_terms_ += std::ranges::any_of(matcher_.same_as(graph.term(id)), has_papers) ? 1 : 0;
}

std::span<const std::uint32_t> Background::papers_of(const Term& term,
                                                     std::vector<std::uint32_t>& merged) const {
  const auto matches = matcher_.same_as(term);
  if (matches.size() == 1) return term_papers_.row(matches[0]);
  for (const auto match : matches) {
    std::vector<std::uint32_t> both;
    std::ranges::set_union(merged, term_papers_.row(match), std::back_inserter(both));
    merged = std::move(both);
  }
  return merged;
}

std::optional<Background::Shared> Background::shared(const Term& a, const Term& b) const {
  std::vector<std::uint32_t> merged_a;
  std::vector<std::uint32_t> merged_b;
  auto fewer = papers_of(a, merged_a);
  auto more = papers_of(b, merged_b);
  if (fewer.size() > more.size()) std::swap(fewer, more);
  if (fewer.empty()) return std::nullopt;
  // The papers are numbered by date.
  const auto first = std::ranges::find_if(
      fewer, [&](std::uint32_t paper) { return std::ranges::binary_search(more, paper); });
  if (first == fewer.end()) return Shared{};
  return Shared{count_shared({first, fewer.end()}, more), year_of(corpus_.months[*first])};
}

bool Background::links(const Term& a, const Term& b) const {
  return shared(a, b).value_or(Shared{}).papers >= graph_->min_papers();
}

void Background::report_coverage(const Context& context) const {
  const std::string coverage =
      fmt::format("background {} has {} up to {}, and knows {} of the study's {}.", name_,
                  counted(corpus_.months.size(), "paper"), format_cutoff(graph_->cutoff()),
                  grouped(known_terms_), counted(graph_->size(), "term"));
  if (2 * known_terms_ >= graph_->size()) return context.note("The " + coverage);
  context.warn(
      fmt::format("the {} It cannot check pairs with the others. Make it from a search that covers the "
                  "field, with the same --vocab and --terms-from.",
                  coverage));
}

std::shared_ptr<const Background> BackgroundCache::get(const Context& context,
                                                       const std::optional<std::filesystem::path>& path,
                                                       const Graph& graph) const {
  if (!path) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (std::string key = background_version(*path); key != key_) {
    background_ = std::make_shared<const Background>(context, *path, graph);
    key_ = std::move(key);
  }
  return background_;
}

}  // namespace forelink
