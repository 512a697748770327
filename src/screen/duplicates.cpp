#include "screen/duplicates.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <unordered_map>

#include "base/hash.h"
#include "base/text.h"
#include "read/values.h"
#include "study/identity.h"

namespace forelink {
namespace {

/// A shorter title, in letters, is too weak a sign without the abstract.
constexpr std::size_t kTellingTitle = 16;
/// Bounds the work where many different papers share a title.
constexpr std::size_t kMostNamesakes = 16;

bool years_fit(const PaperRecord& one, const PaperRecord& other) {
  // A paper may appear online in one year, and in print in the next.
  return !one.year || !other.year || std::abs(*one.year - *other.year) <= 1;
}

/// Gives one number to those records with this title that are one paper. A record without an abstract that
/// fits several papers joins none of them.
void number_namesakes(std::span<const ScreenRecord> records, std::vector<std::size_t> namesakes,
                      std::vector<Identity>& identities) {
  std::ranges::stable_sort(namesakes, {}, [&](std::size_t k) {
    return std::pair(records[k].paper.abstract.empty(), records[k].content_hash);
  });
  std::vector<std::size_t> papers;
  for (const std::size_t k : namesakes) {
    const PaperRecord& own = records[k].paper;
    std::vector<std::size_t> fitting;
    std::ranges::copy_if(papers, std::back_inserter(fitting), [&](std::size_t first) {
      const PaperRecord& other = records[first].paper;
      return years_fit(own, other) &&
             (own.abstract.empty() || word_overlap(own.abstract, other.abstract) >= 0.8);
    });
    if (fitting.size() == 1 || (!fitting.empty() && !own.abstract.empty())) {
      identities[k].title = identities[fitting[0]].title;
    } else if (fitting.empty() && papers.size() < kMostNamesakes) {
      papers.push_back(k);
    }
  }
}

/// An id alone shows nothing, since two files may both number their rows from 1.
Identity identity_of(const ScreenRecord& record) {
  const PaperRecord& paper = record.paper;
  const std::uint64_t pmid = paper.pmid.size() > 5 ? hash_text(paper.pmid) : 0;
  std::uint64_t words = title_hash(paper.title + " " + paper.abstract, paper.year.value_or(0));
  if (words == 0 && !paper.id.empty()) words = hash_text(paper.id, record.content_hash);
  return {record.content_hash, pmid, paper.doi.empty() ? 0 : hash_text(paper.doi), words, IdScheme::kNone};
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::string plain = letters_and_digits(text.find_first_of("<&") == kNotFound ? text : from_html(text));
  if (std::ranges::all_of(plain, [](char c) { return is_letter(c) || is_digit(c); })) return plain;
  utf8proc_uint8_t* mapped = nullptr;
  const auto options = static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange): a set of flags.
      UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK);
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(plain.c_str()), 0, &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return size < 0 ? plain : reinterpret_cast<const char*>(mapped);
}

double word_overlap(std::string_view one, std::string_view other) {
  auto first = words_of(one);
  auto second = words_of(other);
  std::ranges::sort(first);
  std::ranges::sort(second);
  std::vector<std::string> shared;
  std::ranges::set_intersection(first, second, std::back_inserter(shared));
  return static_cast<double>(shared.size()) /
         static_cast<double>(std::max<std::size_t>(1, std::min(first.size(), second.size())));
}

std::vector<std::size_t> first_records(std::span<const ScreenRecord> records) {
  std::vector<Identity> identities(records.size());
  std::ranges::transform(records, identities.begin(), identity_of);
  std::unordered_map<std::string, std::vector<std::size_t>> by_title;
  for (std::size_t k = 0; k < records.size(); ++k) {
    const std::string title = plain_text(records[k].paper.title);
    if (title.size() >= kTellingTitle && title_hash(title, 0) != 0) by_title[title].push_back(k);
  }
  for (const auto& [title, namesakes] : by_title) {
    if (namesakes.size() > 1) number_namesakes(records, namesakes, identities);
  }

  const auto groups = group_records(identities, [&](std::size_t k) { return records[k].paper.title; }).roots;
  std::unordered_map<std::uint32_t, std::size_t> first_of_group;
  std::vector<std::size_t> firsts(records.size());
  for (std::size_t k = 0; k < records.size(); ++k)
    firsts[k] = first_of_group.try_emplace(groups[k], k).first->second;
  return firsts;
}

}  // namespace forelink
