#include "study/identity.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/data_file.h"
#include "base/hash.h"
#include "base/text.h"
#include "read/values.h"

namespace forelink {
namespace {

/// Bounds the work where thousands of different papers share a title.
constexpr std::size_t kMostRivals = 16;

class Groups {
 public:
  explicit Groups(std::span<const Identity> records) : records_(records), parents_(records.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// Joins the records that agree on a field, where no id forbids it.
  void join_by(std::uint64_t Identity::* field) {
    std::vector<std::uint32_t> order;
    for (std::uint32_t k = 0; k < records_.size(); ++k) {
      if (records_[k].*field != 0) order.push_back(k);
    }
    std::ranges::sort(order, {},
                      [&](std::uint32_t k) { return std::tuple(records_[k].*field, records_[k].key); });
    std::vector<std::uint32_t> rivals;
    for (const auto record : order) {
      if (!rivals.empty() && records_[rivals[0]].*field != records_[record].*field) rivals.clear();
      const bool joined = std::ranges::any_of(rivals, [&](std::uint32_t rival) {
        return join(root(rival), root(record), field == &Identity::title);
      });
      if (!joined && rivals.size() < kMostRivals) rivals.push_back(record);
    }
  }

  std::vector<std::uint32_t> roots() && {
    for (std::uint32_t k = 0; k < parents_.size(); ++k) parents_[k] = root(k);
    return std::move(parents_);
  }

 private:
  struct Ids {
    std::uint64_t pmid;
    std::uint64_t doi;
    unsigned schemes;
  };

  [[nodiscard]] std::uint32_t root(std::uint32_t record) const {
    while (parents_[record] != record) record = parents_[record];
    return record;
  }

  bool join(std::uint32_t a, std::uint32_t b, bool by_title) {
    if (a == b) return true;
    if (ids_.empty()) {
      for (const auto& record : records_) {
        const unsigned scheme =
            record.scheme == IdScheme::kNone ? 0 : 1U << static_cast<unsigned>(record.scheme);
        ids_.push_back({record.pmid, record.doi, scheme});
      }
    }
    const auto differ = [](std::uint64_t x, std::uint64_t y) { return x != 0 && y != 0 && x != y; };
    Ids& kept = ids_[a];
    const Ids& other = ids_[b];
    if (differ(kept.pmid, other.pmid) || differ(kept.doi, other.doi)) return false;
    if (by_title && (kept.schemes & other.schemes) != 0) return false;
    kept = {std::max(kept.pmid, other.pmid), std::max(kept.doi, other.doi), kept.schemes | other.schemes};
    parents_[b] = a;
    return true;
  }

  std::span<const Identity> records_;
  std::vector<std::uint32_t> parents_;
  /// The ids of each group are kept at its root. They are filled in when first needed.
  std::vector<Ids> ids_;
};

}  // namespace

IdScheme scheme_of(std::string_view id) {
  if (id.empty()) return IdScheme::kNone;
  if (!clean_pmid(id).empty()) return IdScheme::kPmid;
  if (!clean_doi(id).empty()) return IdScheme::kDoi;
  if (id.starts_with("2-s2.0-")) return IdScheme::kScopus;
  if (id.starts_with("WOS:")) return IdScheme::kWebOfScience;
  return id.find("openalex.org/") != std::string_view::npos ? IdScheme::kOpenAlex : IdScheme::kOther;
}

std::uint64_t title_hash(std::string_view title, int year) {
  static const auto kCommon = data_list("words/common_titles.txt");
  if (title.empty()) return 0;
  const std::string letters = letters_and_digits(title);
  if (letters.size() < 8 || list_has(kCommon, letters)) return 0;
  return hash_text(letters, static_cast<std::uint64_t>(year));
}

std::vector<std::uint32_t> group_records(std::span<const Identity> records) {
  Groups groups(records);
  // Records whose own id is their PMID cannot share it.
  if (std::ranges::any_of(
          records, [](const auto& record) { return record.pmid != 0 && record.scheme != IdScheme::kPmid; })) {
    groups.join_by(&Identity::pmid);
  }
  groups.join_by(&Identity::doi);
  groups.join_by(&Identity::title);
  return std::move(groups).roots();
}

}  // namespace forelink
