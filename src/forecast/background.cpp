#include "forecast/background.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/message.h"
#include "base/text.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"
#include "study/notes.h"
#include "study/pubmed_files.h"
#include "study/stored_statements.h"
#include "study/study_cache.h"
#include "terms/relation_names.h"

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
  save_note(store, "background",
            background == kNoBackground
                ? ""
                : std::filesystem::weakly_canonical(std::filesystem::absolute(background)).string());
}

std::optional<std::filesystem::path> choose_background(const Context& context, const Store& store,
                                                       const std::optional<std::filesystem::path>& given) {
  if (given) {
    check_background(*given, store.path());
    store.database().try_writing([&] { save_background(store, *given); });
    return given == kNoBackground ? std::nullopt : given;
  }
  std::filesystem::path remembered = read_note(store, "background");
  if (remembered.empty()) return std::nullopt;
  try {
    check_background(remembered, store.path());
    return remembered;
  } catch (const Error&) {
    context.warn(
        message("the study's background, {}, is no longer there or cannot be read. Name its new place with "
                "<background>, or forget it with <background none>.",
                remembered.string()));
    return std::nullopt;
  }
}

void Background::load_papers(const Context& context, const Store& store, const std::string& relation) {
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
  papers_ = corpus_.months.size();
}

/// The terms are those of all time, which its ingest has prepared already.
void Background::map_papers(const Context& context, const Store& store, const std::string& relation) {
  const Literature& literature = literature_.emplace(context, store, kEndOfTime, kEndOfTime);
  for (const auto& [month, papers] : count_by_month(literature.segments()))
    papers_ += month <= graph_->cutoff() ? papers : 0;
  if (relation.empty()) return;
  const auto make = [&] {
    const auto terms = literature.read_terms(context, store).corpus.spelling_terms;
    const auto is_used = records_in_use(literature.segments(), graph_->cutoff());
    visit_statements(
        store.database(), [&](std::int64_t record, std::string_view name, std::span<const Pair> pairs) {
          const auto id = static_cast<std::size_t>(record);
          if (id >= is_used.size() || !is_used[id] || relation_key(name) != relation_key(relation)) return;
          for (const auto [a, b] : pairs) {
            if (std::max(a, b) < terms.size()) stated_.push_back({terms[a], terms[b]});
          }
        });
    std::ranges::sort(stated_);
    stated_.erase(std::ranges::unique(stated_).begin(), stated_.end());
  };
  cache_of(store)
      .within("background", hash_text(relation, static_cast<std::uint64_t>(graph_->cutoff())))
      .keep("stated", make, stated_);
}

Background::Background(const Context& context, const std::filesystem::path& path, const Graph& graph,
                       const std::string& relation)
    : name_(path.string()), graph_(&graph) {
  const Store store(name_, Store::Mode::kRead, context);
  pubmed_day_ = day_of_pubmed(store);
  store.needs_topic() ? map_papers(context, store, relation) : load_papers(context, store, relation);
  const auto match = [&] {
    for (const Term& term : graph.corpus().terms) {
      std::ranges::copy(matcher().same_as(term), std::back_inserter(matches_.columns));
      matches_.end_row();
    }
    for (TermId id = 0; id < graph.size(); ++id)
      known_terms_ += has_papers(matches_.row(graph.corpus_term(id))) ? 1 : 0;
  };
  graph.cache()
      .within("background", hash_text(background_version(path), store.needs_topic() ? 1 : 0))
      .keep("matches", match, matches_, known_terms_);
}

const TermMatcher& Background::matcher() const {
  return names_
      .made_by([&] {
        return std::make_unique<Names>(
            literature_ ? literature_->read_terms({}, Store(name_, Store::Mode::kRead)).corpus.terms
                        : corpus_.terms);
      })
      ->matcher;
}

std::vector<std::uint32_t> Background::matches_of(const Term& term) const {
  const std::span<const Term> known = graph_->corpus().terms;
  if (std::less()(&term, known.data()) || !std::less()(&term, known.data() + known.size()))
    return matcher().same_as(term);
  const auto row = matches_.row(static_cast<std::size_t>(&term - known.data()));
  return {row.begin(), row.end()};
}

bool Background::has_papers(std::span<const std::uint32_t> terms) const {
  if (!literature_)
    return std::ranges::any_of(terms, [&](auto term) { return !term_papers_.row(term).empty(); });
  return literature_->has_papers(terms, graph_->cutoff());
}

template <typename Visit>
void Background::visit_parts(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b,
                             Visit visit) const {
  std::vector<std::uint32_t> first;
  std::vector<std::uint32_t> second;
  if (!literature_) {
    const auto papers_of = [&](std::span<const std::uint32_t> terms, std::vector<std::uint32_t>& merged) {
      if (terms.size() == 1) return term_papers_.row(terms[0]);
      for (const auto term : terms) {
        std::vector<std::uint32_t> both;
        std::ranges::set_union(merged, term_papers_.row(term), std::back_inserter(both));
        merged = std::move(both);
      }
      return std::span<const std::uint32_t>(merged);
    };
    return visit(papers_of(a, first), papers_of(b, second),
                 [&](std::uint32_t paper) { return corpus_.months[paper]; });
  }
  for (const IndexSegment& segment : literature_->segments()) {
    literature_->find_papers(segment, a, segment.papers_until(graph_->cutoff()), first);
    literature_->find_papers(segment, b, first.empty() ? 0 : first.back() + 1, second);
    visit(first, second, [&](std::uint32_t paper) { return segment.run_of(paper).month; });
  }
}

std::optional<Background::Shared> Background::shared(const Term& a, const Term& b) const {
  const auto like_a = matches_of(a);
  const auto like_b = matches_of(b);
  if (!has_papers(like_a) || !has_papers(like_b)) return std::nullopt;
  Shared shared;
  visit_parts(
      like_a, like_b,
      [&](std::span<const std::uint32_t> fewer, std::span<const std::uint32_t> more, auto month_of_paper) {
        if (fewer.size() > more.size()) std::swap(fewer, more);
        // The papers are numbered by date.
        const auto first = std::ranges::find_if(
            fewer, [&](std::uint32_t paper) { return std::ranges::binary_search(more, paper); });
        if (first == fewer.end()) return;
        shared.papers += count_shared({first, fewer.end()}, more);
        const int year = year_of(month_of_paper(*first));
        shared.first_year = std::min(shared.first_year.value_or(year), year);
      });
  return shared;
}

bool Background::links(const Term& a, const Term& b) const {
  return shared(a, b).value_or(Shared{}).papers >= graph_->min_papers();
}

bool Background::states(const Term& subject, const Term& object) const {
  const auto objects = matches_of(object);
  return std::ranges::any_of(matches_of(subject), [&](std::uint32_t a) {
    return std::ranges::any_of(
        objects, [&](std::uint32_t b) { return std::ranges::binary_search(stated_, Pair{a, b}); });
  });
}

void Background::report_coverage(const Context& context) const {
  const std::string coverage = fmt::format("background {} has {} up to {}, and knows {} of the study's {}.",
                                           name_, counted(papers_, "paper"), format_cutoff(graph_->cutoff()),
                                           grouped(known_terms_), counted(graph_->size(), "term"));
  if (2 * known_terms_ >= graph_->size()) return context.note("The " + coverage);
  context.warn(
      message("the {} It cannot check pairs with the others. Make it from a search that covers the field, "
              "with the same <vocab> and <terms-from>.",
              coverage));
}

}  // namespace forelink
