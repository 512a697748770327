#include <fmt/format.h>

#include "base/environment.h"
#include "base/message.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "fetch/download_folder.h"
#include "terms/vocabulary.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

constexpr int kFirstEdition = 2020;

fs::path edition_in(const fs::path& folder, int year) {
  return folder / fmt::format("mesh-{}.tsv.gz", year);
}

/// Returns false if the server has no such file, even if it sends a web page in its place.
bool download(Http& http, const fs::path& path) {
  constexpr std::size_t kLargest = std::size_t{2} << 30U;
  bool is_there = fs::exists(path);
  if (is_there) return true;
  http.with_retries([&] {
    SafeFile file(path);
    std::string head;
    std::size_t size = 0;
    const long status = http.request(path.filename().string(), {}, [&](std::string_view piece) {
      size += piece.size();
      if (size > kLargest)
        throw Error(
            fmt::format("{} is over the limit of 2 GiB. Check the base address.", path.filename().string()));
      if (head.size() < 1000) head += piece;
      file.stream() << piece;
    });
    if (status != 200 && status != 404)
      throw Error(
          fmt::format("{} refused the request with status {}. Check the base address.", http.base(), status));
    is_there = status == 200 && (head.starts_with("\x1F\x8B") || head.find("RecordSet") != std::string::npos);
    if (is_there) file.commit();
  });
  return is_there;
}

/// A table is read several times as fast as the XML.
std::string as_table(const std::vector<Term>& terms) {
  std::string table = "id\tname\tsynonyms\ttree_numbers\tdescription\tsemantic_types\tactions\tkinds\n";
  for (const Term& term : terms) {
    const auto list = [](const std::vector<std::string>& items) { return join(items, "|"); };
    table += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", term.id, term.name, list(term.synonyms),
                         list(term.tree_numbers), term.description, list(term.semantic_types),
                         list(term.actions), list(term.kinds));
  }
  return table;
}

}  // namespace

fs::path fetch_mesh(const Context& context, const MeshOptions& options) {
  const fs::path folder = options.folder.empty() ? cache_folder() : options.folder;
  Http http(context,
            setting(options.base_url, "FORELINK_MESH_URL",
                    "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh/"),
            0, options.retries);
  make_folder(folder);
  // An edition comes out late in the year before its own.
  for (int year = current_year() + 1; year >= kFirstEdition; --year) {
    fs::path edition = edition_in(folder, year);
    if (fs::exists(edition)) return edition;
    const std::vector<fs::path> parts{folder / fmt::format("desc{}.gz", year),
                                      folder / fmt::format("supp{}.gz", year)};
    if (!download(http, parts[0]) || !download(http, parts[1])) continue;
    std::vector<Term> terms;
    std::string problem;
    try {
      terms = read_vocabularies(context, parts);
    } catch (const Error& error) {
      problem = error.what();
    }
    if (problem.empty()) write_gzip(edition, as_table(terms));
    for (const auto& part : parts) fs::remove(part);
    if (!problem.empty()) throw Error(problem);
    context.note(fmt::format("Fetched MeSH {}, courtesy of the U.S. National Library of Medicine: {}.", year,
                             counted(terms.size(), "term")));
    return edition;
  }
  throw Error(
      fmt::format("{} has no edition of MeSH, such as desc{}.gz with its supp{}.gz. Check the base address.",
                  http.base(), current_year(), current_year()));
}

fs::path cached_mesh() {
  for (int year = current_year() + 1; year >= kFirstEdition; --year) {
    if (fs::exists(edition_in(cache_folder(), year))) return edition_in(cache_folder(), year);
  }
  throw Error(message("there is no file named mesh, and no MeSH in {}. Run: [forelink fetch <mesh>]",
                      cache_folder().string()));
}

}  // namespace forelink
