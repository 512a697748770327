#include "fetch/distribution.h"

#include <fmt/format.h>
#include <md5.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <regex>

#include "base/safe_file.h"
#include "base/text.h"

namespace forelink {
namespace {

constexpr std::size_t kLargestListing = std::size_t{16} << 20U;
constexpr std::size_t kLargestFile = std::size_t{2} << 30U;

/// Reads a size such as "19M" or "1048576" at the end of a line of a listing.
std::uint64_t size_at_end(std::string_view line) {
  std::string_view size = trim(line);
  size.remove_prefix(size.find_last_of(" \t") + 1);
  const std::size_t unit = size.empty() ? kNotFound : std::string_view("KMG").find(size.back());
  const auto number = parse_number(unit != kNotFound ? size.substr(0, size.size() - 1) : size);
  const double bytes = number.value_or(0) * (unit != kNotFound ? std::pow(1024, unit + 1) : 1);
  return bytes > 0 && bytes < kLargestFile ? static_cast<std::uint64_t>(bytes) : 0;
}

}  // namespace

std::vector<PubmedFile> files_in_listing(std::string_view listing, bool is_baseline) {
  static const std::regex kName(R"(pubmed\d\dn\d{4}\.xml\.gz(?![.\w]))");
  std::map<std::string, std::uint64_t> sizes;
  for (const std::string& line : split(listing, '\n')) {
    for (std::sregex_iterator each(line.begin(), line.end(), kName); each != std::sregex_iterator(); ++each)
      sizes[each->str()] = size_at_end(line);
  }
  std::vector<PubmedFile> files;
  for (const auto& [name, bytes] : sizes) files.push_back({name, is_baseline, bytes});
  return files;
}

std::optional<std::string> Distribution::read_page(const std::string& page) {
  std::string body;
  const long status = http_.request(page, {}, [&](std::string_view piece) {
    if (body.append(piece).size() > kLargestListing)
      throw Error(
          fmt::format("{}{} is far too large for a listing. Check the base address.", http_.base(), page));
  });
  if (status != 200 && status != 404)
    throw Error(
        fmt::format("{}{} was refused with status {}. Check the base address.", http_.base(), page, status));
  return status == 200 ? std::optional(body) : std::nullopt;
}

std::vector<PubmedFile> Distribution::list() {
  std::vector<PubmedFile> files;
  http_.with_retries([&] {
    files = files_in_listing(read_page("baseline/").value_or(""), true);
    if (files.empty())
      throw Error(fmt::format(
          "{}baseline/ lists no file of PubMed's, such as pubmed26n0001.xml.gz. Check the base address.",
          http_.base()));
    const std::string year = files.back().year();
    std::ranges::copy(files_in_listing(read_page("updatefiles/").value_or(""), false),
                      std::back_inserter(files));
    // At the turn of the year, either folder may still hold the files of the other year.
    std::erase_if(files, [&](const PubmedFile& file) { return file.year() != year; });
  });
  return files;
}

void Distribution::download(const PubmedFile& file, const std::filesystem::path& path) {
  static const std::regex kDigest("[0-9a-f]{32}");
  const std::string page = (file.is_baseline ? "baseline/" : "updatefiles/") + file.name;
  http_.with_retries([&] {
    const std::string stated = fold_case(read_page(page + ".md5").value_or("").substr(0, 1000));
    std::smatch expected;
    if (!std::regex_search(stated, expected, kDigest))
      throw TransientFailure(file.name + " has no MD5 checksum beside it");
    SafeFile out(path);
    MD5_CTX md5{};
    MD5Init(&md5);
    std::size_t size = 0;
    const long status = http_.request(page, {}, [&](std::string_view piece) {
      size += piece.size();
      if (size > kLargestFile)
        throw Error(fmt::format("{} is over the limit of 2 GiB. Check the base address.", file.name));
      MD5Update(&md5, reinterpret_cast<const std::uint8_t*>(piece.data()), piece.size());
      out.stream() << piece;
    });
    if (status != 200) throw TransientFailure(fmt::format("status {} for {}", status, file.name));
    std::array<char, MD5_DIGEST_STRING_LENGTH> digest{};
    if (MD5End(&md5, digest.data()) != expected.str())
      throw TransientFailure(file.name + " does not match its MD5 checksum");
    out.commit();
  });
}

}  // namespace forelink
