#include "forecast/background.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/message.h"
#include "base/text.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"
#include "study/study_cache.h"
#include "study/notes.h"

namespace forelink {

void check_background(const std::filesystem::path& background, const std::filesystem::path& study) {
  if (background == kNoBackground) return;
  std::error_code ignored;
  if (std::filesystem::equivalent(background, study, ignored)) {
    throw UsageError(
        message("<background {}> is the study itself, which links none of its own candidates. Name a second "
                "study, made from a wider search.",
                background.string()));
  }
  try {
    const Store store(background, Store::Mode::kRead);
  } catch (const Error& problem) {
    throw Error(message("<background> takes a second study, made by [forelink ingest|ingesting papers]: {}",
                        problem.message()));
  }
}

void save_background(const Store& store, const std::filesystem::path& background) {
  save_note(store, "background", background == kNoBackground ? "" : std::filesystem::weakly_canonical(std::filesystem::absolute(background)).string());
}

std::optional<std::filesystem::path> choose_background(const Context& context, const Store& store,
                                                       const std::optional<std::filesystem::path>& given) {
  if (given) {
    check_background(*given, store.path());
    store.database().try_writing([&] { save_background(store, *given); });
    return given == kNoBackground ? std::nullopt : given;
  }
  const std::filesystem::path remembered = read_note(store, "background");
  if (remembered.empty()) return std::nullopt;
  try {
    check_background(remembered, store.path());
    return remembered;
  } catch (const Error&) {
    context.warn(message("the study's background, {}, is no longer there or cannot be read. Name its new place with "
                         "<background>, or forget it with <background none>.", remembered.string()));
    return std::nullopt;
  }
}

std::string background_version(const std::filesystem::path& background) {
  std::error_code ignored;
  const auto changed = std::filesystem::last_write_time(background, ignored).time_since_epoch();
  return fmt::format("{} {} {}", std::filesystem::absolute(background, ignored).string(),
                     std::filesystem::file_size(background, ignored),
                     static_cast<std::int64_t>(changed.count()));
}

const std::vector<Term>& Background::load(const Context& context, const std::string& relation) {
  const Store store(name_, Store::Mode::kRead, context);
  const auto make = [&] {
    corpus_ = load_corpus(context, store, graph_->cutoff());
    for (const Claim& claim : load_claims(store, corpus_, relation))
      stated_.push_back({claim.subject, claim.object});
    std::ranges::sort(stated_);
    term_papers_ = transpose(std::exchange(corpus_.mentions, {}), corpus_.terms.size());
    corpus_.records = {};
  };
  cache_of(store)
      .within("background", hash_text(relation, static_cast<std::uint64_t>(graph_->cutoff())))
      .keep("papers", make, corpus_, term_papers_, stated_);
  return corpus_.terms;
}

Background::Background(const Context& context, const std::filesystem::path& path, const Graph& graph,
                       const std::string& relation)
    : name_(path.string()), graph_(&graph), matcher_(load(context, relation)) {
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

bool Background::states(const Term& subject, const Term& object) const {
  const auto objects = matcher_.same_as(object);
  return std::ranges::any_of(matcher_.same_as(subject), [&](std::uint32_t a) {
    return std::ranges::any_of(
        objects, [&](std::uint32_t b) { return std::ranges::binary_search(stated_, Pair{a, b}); });
  });
}

void Background::report_coverage(const Context& context) const {
  const std::string coverage =
      fmt::format("background {} has {} up to {}, and knows {} of the study's {}.", name_,
                  counted(corpus_.months.size(), "paper"), format_cutoff(graph_->cutoff()),
                  grouped(known_terms_), counted(graph_->size(), "term"));
  if (2 * known_terms_ >= graph_->size()) return context.note("The " + coverage);
  context.warn(
      message("the {} It cannot check pairs with the others. Make it from a search that covers the field, "
              "with the same <vocab> and <terms-from>.",
              coverage));
}

}  // namespace forelink
