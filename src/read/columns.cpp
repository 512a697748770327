#include "read/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "base/data_file.h"
#include "base/message.h"
#include "base/text.h"
#include "read/table.h"

namespace forelink {
namespace {

using KnownNames = std::map<std::string, Column, std::less<>>;

/// The names of the fields in the data files, in the order of `Field`.
constexpr std::array<std::string_view, static_cast<std::size_t>(Field::kOther)> kFieldNames{
    "id",         "pmid",      "doi",       "year",        "date",     "citation",          "month",
    "title",      "abstract",  "accession", "database",    "links",    "publication_types", "retracted",
    "updated_by", "update_to", "terms",     "comma_terms", "one_term", "heading",           "substance",
    "qualifier",  "term_id",   "term_score"};

/// A tag that is an id and something else is known as the latter.
std::shared_ptr<const KnownNames> known_names(std::string_view file) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<KnownNames>> files;
  const std::scoped_lock lock(mutex);
  auto& known = files[std::string(file)];
  if (known) return known;
  known = std::make_shared<KnownNames>();
  DataMap lists = data_map(file);
  for (std::size_t k = 0; k < kFieldNames.size(); ++k) {
    std::size_t priority = 0;
    for (const auto& name : lists[std::string(kFieldNames[k])])
      (*known)[name] = {static_cast<Field>(k), ++priority, column_key(name)};
  }
  return known;
}

std::string listed_names(std::vector<std::string> names, std::size_t most) {
  const std::size_t more = names.size() - std::min(names.size(), most);
  names.resize(names.size() - more);
  for (auto& name : names) {
    if (name.size() > 60) name = name.substr(0, name.rfind(' ', 60) + 1) + "...";
  }
  return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

FileColumns::FileColumns(std::string_view tags_file) : known_(known_names(tags_file)), is_exact_(true) {}

FileColumns::FileColumns(const ReadOptions& options) : known_(known_names("columns/papers.tsv")) {
  // The user's columns replace those of the fields from `first` to `last`.
  const auto choose = [&](const std::vector<std::string>& names, Field field, Field first, Field last) {
    if (names.empty() || names[0].empty()) return;
    const auto is_replaced = [&](const auto& entry) {
      return entry.second.field >= first && entry.second.field <= last;
    };
    Known changed = *known_;
    std::erase_if(changed, is_replaced);
    for (const auto& name : names) {
      const std::string key = column_key(name);
      const auto usual = known_->find(key);
      const bool keeps_meaning = usual != known_->end() && is_replaced(*usual) &&
                                 usual->second.field != Field::kCitation &&
                                 usual->second.field <= Field::kSubstance;
      changed[key] = keeps_meaning ? usual->second : Column{field, 0, key};
      named_.push_back(name);
    }
    known_ = std::make_shared<const Known>(std::move(changed));
  };
  choose({options.id_column}, Field::kId, Field::kId, Field::kId);
  choose({options.year_column}, Field::kDate, Field::kYear, Field::kCitation);
  choose({options.title_column}, Field::kTitle, Field::kTitle, Field::kTitle);
  choose({options.abstract_column}, Field::kAbstract, Field::kAbstract, Field::kAbstract);
  choose(options.terms_columns, Field::kTerms, Field::kTerms, Field::kTermId);
  // "--id-column none" is for tables whose ids are only row numbers.
  if (options.id_column == "none") std::erase(named_, "none");
}

Column FileColumns::find(const std::string& key) const {
  if (const auto found = known_->find(key); found != known_->end()) return found->second;
  // "term 1", "term 2" and so on.
  const auto numbered = known_->find(std::string_view(key).substr(0, key.find_last_not_of("0123456789") + 1));
  if (!is_exact_ && numbered != known_->end() && numbered->second.field == Field::kOneTerm)
    return numbered->second;
  return {Field::kOther, 0, key};
}

bool FileColumns::has_longer_name(const std::string& key) const {
  const auto next = known_->upper_bound(key);
  return !key.empty() && next != known_->end() && next->first.starts_with(key);
}

Column& FileColumns::meet(std::string_view name) {
  constexpr std::size_t kMostNames = 1000;
  if (const auto found = met_.find(name); found != met_.end()) return found->second;
  Column column = find(is_exact_ ? std::string(name) : column_key(name));
  // Many tables have a column "Source". Only Embase's is a citation.
  if (column.field == Field::kCitation && !is_exact_) column.field = Field::kOther;
  if (met_.size() >= kMostNames && column.field == Field::kOther) return overflow_;
  auto& entry = *met_.emplace(name, std::move(column)).first;
  in_order_.push_back(&entry);
  return entry.second;
}

bool FileColumns::has(Field field) const {
  return std::ranges::any_of(met_, [&](const Met& each) { return each.second.field == field; });
}

bool FileColumns::has_terms() const {
  return std::ranges::any_of(met_, [](const Met& each) {
    return holds_terms(each.second.field) || each.second.field == Field::kTermId;
  });
}

bool FileColumns::has_key(std::string_view key) const {
  return std::ranges::any_of(met_, [&](const Met& each) { return each.second.key == key; });
}

const std::string& FileColumns::vendor() {
  static const auto kVendors = data_rows("tags/vendors.tsv");
  if (std::exchange(met_when_vendor_found_, met_.size()) == met_.size()) return vendor_;
  const auto is_met = [&](const std::string& mark) {
    return std::ranges::all_of(split(mark, '+'), [&](const std::string& key) { return has_key(key); });
  };
  const auto found = std::ranges::find_if(
      kVendors, [&](const auto& row) { return std::ranges::any_of(split(row[1], '|'), is_met); });
  return vendor_ = found != kVendors.end() ? (*found)[0] : "";
}

void FileColumns::require_named(const std::string& file, std::string_view noun,
                                const std::string& found) const {
  const auto missing =
      std::ranges::find_if_not(named_, [&](const std::string& name) { return has_key(column_key(name)); });
  if (missing != named_.end() && !missing->empty())
    throw Error(
        fmt::format("{} has no {} '{}' (found: {}). Name one of those.", file, noun, *missing, found));
}

std::vector<std::string> FileColumns::names_of(Field first, Field last) const {
  auto chosen = in_order_;
  std::erase_if(chosen, [&](const Met* each) {
    return each->second.field < first || each->second.field > last || each->first.empty();
  });
  if (last <= Field::kAbstract)
    std::ranges::stable_sort(chosen, {}, [](const Met* each) { return each->second.priority; });
  std::vector<std::string> names;
  for (const Met* each : chosen) names.push_back(each->first);
  return names;
}

std::string FileColumns::describe() const {
  return listed_names(names_of(Field::kId, Field::kOther), 20);
}

void FileColumns::report(std::string_view noun, bool needs_links, PaperSink& sink) const {
  struct Purpose {
    std::string_view label;
    Field first;
    Field last;
  };
  constexpr std::array kPurposes{Purpose{"id", Field::kId, Field::kId},
                                 Purpose{"PMID", Field::kPmid, Field::kPmid},
                                 Purpose{"DOI", Field::kDoi, Field::kDoi},
                                 Purpose{"any other PMID or DOI", Field::kAccession, Field::kLinks},
                                 Purpose{"year", Field::kYear, Field::kYear},
                                 Purpose{"date", Field::kDate, Field::kCitation},
                                 Purpose{"month", Field::kMonth, Field::kMonth},
                                 Purpose{"title", Field::kTitle, Field::kTitle},
                                 Purpose{"abstract", Field::kAbstract, Field::kAbstract},
                                 Purpose{"terms", Field::kTerms, Field::kTermScore},
                                 Purpose{"type", Field::kPublicationTypes, Field::kUpdateTo}};
  std::vector<std::string> uses;
  for (const auto& [label, first, last] : kPurposes) {
    const auto names = names_of(first, last);
    if (names.empty()) continue;
    uses.push_back(fmt::format("{} from {}", label, join(names, last <= Field::kAbstract ? " or " : ", ")));
  }
  const std::string unused = listed_names(names_of(Field::kOther, Field::kOther), 100);
  if (uses.empty()) return;
  sink.note(fmt::format("{}.{}", join(uses, "; "), unused.empty() ? "" : " Not used: " + unused + "."));

  const std::string found = unused.empty() ? "found: " + describe() : "not used: " + unused;
  const auto remedy = [&](const Message& options) {
    return is_exact_ ? "Export it again with all its fields." : message("Name one with {}.", options);
  };
  if (needs_links && !has_terms() && !has(Field::kAbstract)) {
    sink.warning(message(
        "has no abstracts and no {} of terms ({}), so {}. {}{}", noun, found,
        has(Field::kTitle) ? "only its titles can make links" : "its papers make no links",
        remedy(message("<abstract-column> or <terms-column>")),
        has_key("nihmsid")
            ? " PubMed's CSV is like this: save in its format \"PubMed\" instead, or use forelink fetch."
            : ""));
  } else if (!has(Field::kTitle) && !unused.empty() && !has(Field::kTermId)) {
    sink.warning(message("has no {} of titles ({}). {}", noun, found, remedy(message("<title-column>"))));
  }
}

}  // namespace forelink
