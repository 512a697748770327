#include "forelink/study.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "api/forecaster.h"
#include "base/parallel.h"
#include "base/text.h"
#include "compute/dense.h"
#include "graph/graph.h"
#include "graph/link_counter.h"
#include "models/model.h"
#include "read/formats.h"
#include "study/notes.h"
#include "study/paper_scan.h"
#include "study/stored_models.h"
#include "study/stored_vocabulary.h"

namespace forelink {
namespace {

std::unique_ptr<Store> named_store(const std::filesystem::path& path, Store::Mode mode,
                                   const Context& context) {
  if (path.empty()) throw UsageError("the study's name is empty. Name a file, such as my.forelink.");
  return std::make_unique<Store>(path, mode, context);
}

}  // namespace

Study::Study(std::unique_ptr<Store> store, Context context)
    : store_(std::move(store)), context_(std::move(context)) {}
Study::Study(Study&& other) noexcept = default;
Study& Study::operator=(Study&& other) noexcept = default;
Study::~Study() = default;

Study Study::open(const std::filesystem::path& path, Context context) {
  return {named_store(path, Store::Mode::kOpen, context), std::move(context)};
}

Study Study::open_or_create(const std::filesystem::path& path, Context context) {
  return {named_store(path, Store::Mode::kOpenOrCreate, context), std::move(context)};
}

Study Study::temporary(Context context) {
  return {std::make_unique<Store>("", Store::Mode::kOpenOrCreate, context), std::move(context)};
}

StudyInfo Study::info() const {
  LinkCounter links;
  std::map<Month, std::size_t> by_month;
  std::size_t papers = 0;
  const Corpus corpus = scan_papers(context_, *store_, {.spills = true}, [&](const ScannedPaper& paper) {
    links.add(paper.terms);
    ++by_month[paper.month];
    ++papers;
  });
  const StudySettings settings = store_->settings();
  StudyInfo info{.format_version = kStudyFormatVersion,
                 .terms_from = settings.terms_from,
                 .max_terms = settings.max_terms,
                 .papers = papers,
                 .papers_without_terms = corpus.papers_without_terms,
                 .papers_over_max_terms = corpus.papers_over_max_terms,
                 .records_merged = corpus.records_merged,
                 .records_left_out = corpus.records_left_out,
                 .terms = corpus.terms.size(),
                 .linked_terms = links.linked_terms(),
                 .links = links.links(context_),
                 .vocabulary_entries = vocabulary_size(*store_),
                 .is_tagged = corpus.is_tagged,
                 .everyday_mentions = corpus.everyday_mentions,
                 .papers_by_year = {},
                 .last_month = by_month.empty() ? 0 : by_month.rbegin()->first,
                 .years_estimated = store_->years_estimated(),
                 .models = {}};
  for (const auto& [month, count] : by_month) info.papers_by_year[year_of(month)] += count;
  for (const auto& model : list_models(*store_)) info.models.push_back(model.info);
  return info;
}

std::uint64_t Study::revision() const {
  return store_->revision();
}

std::vector<SavedPair> Study::shortlist() const {
  return read_shortlist(*store_);
}

void Study::save(const SavedPair& pair) {
  save_pair(*store_, pair);
}

bool Study::remove(const TermPair& pair) {
  return remove_pair(*store_, pair);
}

std::vector<Completion> complete(const Forecaster& forecaster, std::string_view text, std::size_t most) {
  return forecaster.finder.complete(text, most);
}

std::vector<std::string> kinds_of(const Forecaster& forecaster) {
  const auto kinds = kinds_in(forecaster.graph);
  return {kinds.begin(), kinds.end()};
}

const ModelInfo& model_of(const Forecaster& forecaster) {
  return forecaster.model.info;
}

Embeddings embeddings_of(const Forecaster& forecaster, std::string_view kind) {
  std::vector<std::string> kinds;
  for (const auto& [name, vectors] : forecaster.scorer->embeddings()) {
    kinds.emplace_back(name);
    if (!kind.empty() && kind != name) continue;
    const auto values = vectors->values().first(forecaster.graph.size() * vectors->columns());
    return {vectors->columns(), {values.begin(), values.end()}};
  }
  throw UsageError(fmt::format("the {} model has no embeddings '{}'. Choose from: {}.",
                               forecaster.model.info.name, kind, join(kinds, ", ")));
}

BuildInfo build_info() {
  return {.version = FORELINK_VERSION,
          .study_format_version = kStudyFormatVersion,
          .compiler = FORELINK_COMPILER,
          .simd = simd_target(),
          .threads = worker_count({}),
          .devices = {"cpu"},
          .models = model_names(),
          .formats = readable_formats()};
}

}  // namespace forelink
