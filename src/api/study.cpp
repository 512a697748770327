#include "forelink/study.h"

#include <algorithm>
#include <numeric>

#include "api/forecaster.h"
#include "base/parallel.h"
#include "compute/dense.h"
#include "graph/graph.h"
#include "models/model.h"
#include "read/formats.h"
#include "study/load_corpus.h"
#include "study/notes.h"
#include "study/stored_models.h"
#include "study/stored_vocabulary.h"

namespace forelink {
namespace {

std::unique_ptr<Store> named_store(const std::filesystem::path& path, Store::Mode mode) {
  if (path.empty()) throw UsageError("the study's name is empty. Name a file, such as my.forelink.");
  return std::make_unique<Store>(path, mode);
}

}  // namespace

Study::Study(std::unique_ptr<Store> store, Context context)
    : store_(std::move(store)), context_(std::move(context)) {}
Study::Study(Study&& other) noexcept = default;
Study& Study::operator=(Study&& other) noexcept = default;
Study::~Study() = default;

Study Study::open(const std::filesystem::path& path, Context context) {
  return {named_store(path, Store::Mode::kOpen), std::move(context)};
}

Study Study::open_or_create(const std::filesystem::path& path, Context context) {
  return {named_store(path, Store::Mode::kOpenOrCreate), std::move(context)};
}

Study Study::temporary(Context context) {
  return {std::make_unique<Store>("", Store::Mode::kOpenOrCreate), std::move(context)};
}

StudyInfo Study::info() const {
  const Corpus corpus = load_corpus(context_, *store_);
  const auto degrees = degrees_of(context_, corpus, kEndOfTime);
  const StudySettings settings = store_->settings();
  StudyInfo info{.format_version = kStudyFormatVersion,
                 .terms_from = settings.terms_from,
                 .max_terms = settings.max_terms,
                 .papers = corpus.months.size(),
                 .papers_without_terms = corpus.papers_without_terms,
                 .papers_over_max_terms = corpus.papers_over_max_terms,
                 .records_merged = corpus.records_merged,
                 .records_left_out = corpus.records_left_out,
                 .terms = corpus.terms.size(),
                 .linked_terms = degrees.size() - static_cast<std::size_t>(std::ranges::count(degrees, 0)),
                 .links = std::reduce(degrees.begin(), degrees.end()) / 2,
                 .vocabulary_entries = vocabulary_size(*store_),
                 .is_tagged = corpus.is_tagged,
                 .everyday_mentions = corpus.everyday_mentions,
                 .papers_by_year = {},
                 .last_month = corpus.months.empty() ? 0 : corpus.months.back(),
                 .years_estimated = store_->years_estimated(),
                 .models = {}};
  for (const Month month : corpus.months) ++info.papers_by_year[year_of(month)];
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
