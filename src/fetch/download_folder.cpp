#include "fetch/download_folder.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/environment.h"
#include "base/message.h"
#include "base/progress.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "read/documents.h"
#include "read/readers.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBatch = 500;

class Visitor : public PaperSink {
 public:
  explicit Visitor(std::function<void(const Paper&)> visit) : visit_(std::move(visit)) {}
  void paper(const Paper& paper) override { visit_(paper); }
  // Ingest reports on the files; here they are only listed.
  void deletion(const std::string& /*pmid*/, int /*version*/) override {}
  void broken(std::size_t /*line*/, std::string_view /*problem*/) override {}
  void warning(const Message& /*text*/) override {}
  void years_are_estimates() override {}

 private:
  std::function<void(const Paper&)> visit_;
};

}  // namespace

void read_batch(const fs::path& file, const std::function<void(const Paper&)>& visit) {
  TextStream text = open_text(file);
  Visitor visitor(visit);
  read_pubmed_xml(text, {}, visitor);
}

bool may_hold(const fs::path& batch, Pmid pmid) {
  const auto parts = split(batch.stem().stem().string(), '-');
  return parts.size() < 3 ||
         (parse_whole(parts[parts.size() - 2]) <= pmid && pmid <= parse_whole(parts.back()));
}

bool is_fetched_batch(const fs::path& file) {
  const std::string name = file.filename().string();
  return name.starts_with("pubmed-") && name.ends_with(".xml.gz");
}

std::set<fs::path> fetched_batches(const fs::path& folder) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (is_fetched_batch(entry.path())) files.insert(entry.path());
  }
  return files;
}

void write_gzip(const fs::path& path, std::string_view text) {
  z_stream gzip{};
  if (deflateInit2(&gzip, 4, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&gzip, &deflateEnd);
  std::string packed(deflateBound(&gzip, text.size()), '\0');
  gzip.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
  gzip.avail_in = static_cast<uInt>(text.size());
  gzip.next_out = reinterpret_cast<Bytef*>(packed.data());
  gzip.avail_out = static_cast<uInt>(packed.size());
  if (deflate(&gzip, Z_FINISH) != Z_STREAM_END) throw std::bad_alloc();
  SafeFile(path).commit(std::string_view(packed).substr(0, gzip.total_out));
}

DownloadFolder::DownloadFolder(const Context& context, fs::path path, std::unordered_set<Pmid> known)
    : context_(&context), path_(std::move(path)), present_(std::move(known)) {
  make_folder(path_);
  const auto files = fetched_batches(path_);
  Progress progress(context, "Looking at what is there", files.size());
  for (const auto& file : files) {
    std::vector<Pmid> ids;
    try {
      read_batch(file, [&](const Paper& paper) {
        ids.push_back(static_cast<Pmid>(parse_whole(paper.pmid).value_or(0)));
      });
      present_.insert(ids.begin(), ids.end());
    } catch (const Error& problem) {
      const fs::path aside = path_ / fmt::format(".{}.damaged", file.filename().string());
      fs::rename(file, aside);
      context.warn(
          message("{} It is now {}, and its papers are fetched again.", problem.message(), aside.string()));
    }
    progress.advance();
  }
}

void DownloadFolder::visit_papers(const std::function<void(const Paper&)>& visit) const {
  for (const auto& file : fetched_batches(path_)) {
    throw_if_cancelled(*context_);
    read_batch(file, visit);
  }
}

/// Returns the ids that did not come.
std::vector<Pmid> DownloadFolder::fetch_batch(Pubmed& pubmed, std::span<const Pmid> ids) {
  auto [xml, received] = pubmed.records(ids);
  std::erase_if(received, [&](Pmid id) { return present_.contains(id); });
  // No other file has these ids, and so none has this name.
  if (!received.empty())
    write_gzip(path_ / fmt::format("{}-{:08}-{:08}.xml.gz", prefix_, std::ranges::min(received),
                                   std::ranges::max(received)),
               xml);
  present_.insert(received.begin(), received.end());
  std::vector<Pmid> missing;
  std::ranges::copy_if(ids, std::back_inserter(missing), [&](Pmid id) { return !present_.contains(id); });
  return missing;
}

void DownloadFolder::fetch(Pubmed& pubmed, std::span<const Pmid> ids, FetchedQuery& row) {
  std::vector<Pmid> lacking;
  std::ranges::copy_if(ids, std::back_inserter(lacking), [&](Pmid id) { return !present_.contains(id); });
  row.wanted = ids.size();
  row.already_there = ids.size() - lacking.size();
  Progress progress(*context_, "Fetching " + counted(lacking.size(), "paper"), lacking.size());
  for (std::size_t first = 0; first < lacking.size(); first += kBatch) {
    const auto batch = std::span(lacking).subspan(first, std::min(kBatch, lacking.size() - first));
    auto missing = fetch_batch(pubmed, batch);
    for (auto asked = batch.size() + 1; !missing.empty() && missing.size() < asked;) {
      asked = missing.size();
      missing = fetch_batch(pubmed, missing);
    }
    row.fetched += batch.size() - missing.size();
    row.missing += missing.size();
    progress.advance(batch.size());
  }
}

std::size_t DownloadFolder::fetch_revised(Pubmed& pubmed, std::span<const Pmid> ids) {
  for (const Pmid id : ids) present_.erase(id);
  const std::string usual = std::exchange(prefix_, fmt::format("pubmed-revised-{}", current_day()));
  FetchedQuery counts;
  fetch(pubmed, ids, counts);
  prefix_ = usual;
  return counts.fetched;
}

}  // namespace forelink
