#include "screen/paper_index.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "read/values.h"
#include "screen/duplicates.h"

namespace forelink {
namespace {

/// A spreadsheet may have turned 0123 into 123, "123.0" or "123,00".
std::string comparable_id(std::string id) {
  const auto point = std::min(id.find_first_of(".,"), id.size());
  const auto number = parse_whole(id.substr(0, point));
  const bool is_whole = id.size() - point <= 3 && id.find_first_not_of('0', point + 1) == kNotFound;
  return number && is_whole ? std::to_string(*number) : guard_formula(std::move(id));
}

/// Whether the titles differ only as saving a file can make them: cut short, or with their accents garbled.
bool is_same_title(std::string_view one, std::string_view other) {
  const auto ascii = [](std::string_view title) {
    std::string kept;
    std::ranges::copy_if(title, std::back_inserter(kept),
                         [](char c) { return static_cast<unsigned char>(c) < 0x80; });
    return plain_text(kept);
  };
  const std::string first = ascii(one);
  const std::string second = ascii(other);
  const std::size_t shorter = std::min(first.size(), second.size());
  return (shorter >= 8 && first == second) ||
         (shorter >= 30 && (first.starts_with(second) || second.starts_with(first)));
}

std::string describe_reference(const PaperReference& reference) {
  for (const auto* name :
       {&reference.id, &reference.key, &reference.pmid, &reference.doi, &reference.title}) {
    if (!name->empty()) return "'" + *name + "'";
  }
  return "a row without an id";
}

template <typename Lookup>
std::vector<std::size_t> records_under(const Lookup& lookup, const std::string& name) {
  const auto found = name.empty() ? lookup.end() : lookup.find(name);
  return found != lookup.end() ? found->second : std::vector<std::size_t>();
}

}  // namespace

PaperIndex::PaperIndex(const ScreenInput& input) : input_(&input) {
  for (std::size_t k = 0; k < input.names.size(); ++k) {
    const RecordNames& names = input.names[k];
    by_key_[names.key].push_back(k);
    if (const std::string& key = input.entries[names.row].key; key != names.key) by_key_[key].push_back(k);
    by_pmid_[names.pmid].push_back(k);
    by_doi_[names.doi].push_back(k);
    by_title_[plain_text(names.title)].push_back(k);
    if (names.is_from_pile || !names.is_numbered) by_id_[comparable_id(names.id)].push_back(k);
  }
}

PaperIndex::Records PaperIndex::with_id(const PaperReference& reference) const {
  const std::string& id = reference.id.empty() ? reference.pmid : reference.id;
  Records records = records_under(by_id_, comparable_id(id));
  if (records.empty()) records = records_under(by_pmid_, clean_pmid(id));
  if (records.empty()) records = records_under(by_doi_, clean_doi(id));
  return records;
}

PaperMatch PaperIndex::only_one(Records records, const PaperReference& reference) const {
  const auto& names = input_->names;
  const auto prefer = [&](const auto& fits) {
    if (records.size() > 1 && std::ranges::any_of(records, fits))
      std::erase_if(records, [&](std::size_t k) { return !fits(k); });
  };
  prefer([&](std::size_t k) { return names[k].is_from_pile; });
  if (records.size() > 1) {
    const std::string key = text_key(reference.title, reference.abstract);
    prefer([&](std::size_t k) { return names[k].key == key; });
  }
  prefer([&](std::size_t k) { return comparable_id(names[k].id) == comparable_id(reference.id); });
  prefer([&](std::size_t k) { return names[k].id == reference.id; });
  if (std::ranges::all_of(records, [&](std::size_t k) { return names[k].row == names[records[0]].row; }))
    return {records[0]};
  return {.problem = fmt::format("several papers of the pile fit {}. Add the column key, as screen lists it.",
                                 describe_reference(reference))};
}

PaperMatch PaperIndex::find(const PaperReference& reference) const {
  const auto& names = input_->names;
  const std::string title = plain_text(reference.title);
  const std::string pmid = clean_pmid(reference.pmid);
  const std::string doi = clean_doi(reference.doi);
  Records by_title = records_under(by_title_, title);
  const auto contradiction = [&](std::string_view name, std::size_t record) {
    return PaperMatch{.problem = message("the decision is on '{}', but its {} is that of '{}'. Mend the row, "
                                         "or give <unlabeled> the pile that it was made on.",
                                         reference.title, name, names[record].title)};
  };

  for (const auto& [name, records] : {std::pair("key", records_under(by_key_, reference.key)),
                                      {"PMID", records_under(by_pmid_, pmid)},
                                      {"DOI", records_under(by_doi_, doi)}}) {
    if (records.empty()) continue;
    Records fitting = records;
    // Another database may word the title a little differently, unless that wording is another paper's.
    std::erase_if(fitting, [&](std::size_t k) {
      if (title.empty() || names[k].title.empty()) return false;
      if (!by_title.empty())
        return std::ranges::none_of(by_title,
                                    [&](std::size_t other) { return names[other].row == names[k].row; });
      return !is_same_title(reference.title, names[k].title) &&
             word_overlap(reference.title, names[k].title) < 0.7;
    });
    return fitting.empty() ? contradiction(name, records[0]) : only_one(fitting, reference);
  }

  // The row's PMID and DOI have fitted nothing, so a paper that has either is another paper.
  const auto is_another = [&](std::size_t k) {
    return (!pmid.empty() && !names[k].pmid.empty()) || (!doi.empty() && !names[k].doi.empty());
  };
  std::erase_if(by_title, is_another);
  if (!by_title.empty()) return only_one(by_title, reference);

  Records by_id = with_id(reference);
  std::erase_if(by_id, is_another);
  if (by_id.empty() || (title.empty() && looks_like_key(reference.key))) {
    return {.problem =
                message("the decision on {} fits no paper. Remove the row, or add its paper to <unlabeled>.",
                        describe_reference(reference))};
  }
  PaperMatch match = only_one(by_id, reference);
  if (match.problem) return match;
  if (!title.empty() && !is_same_title(reference.title, names[match.record].title))
    return contradiction("id", match.record);
  match.is_by_number = title.empty() && names[match.record].is_numbered;
  return match;
}

}  // namespace forelink
