#include "output/screen_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/data_file.h"
#include "base/message.h"
#include "base/text.h"

namespace forelink {
namespace {

constexpr std::array kVerdictNames{"", "include", "exclude", "conflict"};

std::string shortened(const std::string& title) {
  constexpr std::size_t kTitleBytes = 70;
  const auto space = title.rfind(' ', kTitleBytes);
  return title.size() <= kTitleBytes || space == std::string::npos ? title : title.substr(0, space) + " ...";
}

/// A short number is more likely a row's.
bool has_pmid(const PaperRecord& paper) {
  return paper.pmid.size() > 5;
}

std::string link_to(const PaperRecord& paper) {
  if (!paper.doi.empty()) return "https://doi.org/" + paper.doi;
  return has_pmid(paper) ? "https://pubmed.ncbi.nlm.nih.gov/" + paper.pmid + "/" : "";
}

/// "ann: include (a pilot study); bob: exclude".
std::string describe_votes(const PileEntry& entry) {
  std::vector<std::string> parts;
  for (const auto& [reviewer, includes, note] : entry.decisions)
    parts.push_back(reviewer + (includes ? ": include" : ": exclude") +
                    (note.empty() ? "" : " (" + note + ")"));
  return join(parts, "; ");
}

std::vector<std::size_t> papers_of_list(const Screening& screening, ScreenList list) {
  std::vector<std::size_t> papers;
  if (list == ScreenList::kUndecided) {
    for (const ScreenedPaper& row : screening.rows) papers.push_back(row.paper);
  } else if (list == ScreenList::kDuplicates) {
    while (papers.size() < screening.duplicates.size()) papers.push_back(papers.size());
  } else {
    if (!screening.stopping) throw UsageError(message("that <list> is of decided papers. Add <decisions>."));
    const std::map<ScreenList, ScreenVerdict> wanted{{ScreenList::kIncluded, ScreenVerdict::kInclude},
                                                     {ScreenList::kExcluded, ScreenVerdict::kExclude},
                                                     {ScreenList::kConflicts, ScreenVerdict::kConflict}};
    std::ranges::copy_if(screening.screened, std::back_inserter(papers), [&](std::size_t paper) {
      return list == ScreenList::kScreened || screening.entries[paper].verdict == wanted.at(list);
    });
  }
  return papers;
}

/// A record that came as RIS goes out with its own tags. What RIS has no tag for becomes a note.
void write_ris_record(std::ostream& out, const PaperRecord& paper, const PileEntry& entry,
                      std::span<const std::string> notes) {
  const auto put = [&](std::string_view tag, std::string_view value) {
    if (!value.empty()) out << tag << "  - " << printable(value) << "\r\n";
  };
  const auto put_unless_given = [&](const std::vector<std::string>& tags, std::string_view value) {
    if (std::ranges::none_of(entry.fields, [&](const auto& field) { return list_has(tags, field.ris_tag); }))
      put(tags[0], value);
  };
  const bool was_ris = !entry.fields.empty() && entry.fields[0].ris_tag == "TY";
  put("TY", entry.ris_type);
  put_unless_given({"ID"}, paper.id);
  put_unless_given({"TI", "T1"}, paper.title.empty() ? paper.id : paper.title);
  put_unless_given({"PY", "Y1"}, paper.year ? std::to_string(*paper.year) : "");
  put_unless_given({"AB", "N2"}, paper.abstract);
  put_unless_given({"DO"}, paper.doi);
  put_unless_given({"UR"}, link_to(paper));
  if (has_pmid(paper) && !was_ris) {
    put("AN", paper.pmid);
    put("DB", "PubMed");
  }
  if (!was_ris) {
    for (const auto& term : paper.terms) put("KW", term);
  }
  for (const RecordField& field : std::span(entry.fields).subspan(was_ris ? 1 : 0)) {
    if (!field.ris_tag.empty() && (was_ris || field.ris_tag != "KW")) put(field.ris_tag, field.value);
  }
  for (const RecordField& field : entry.fields) {
    if (field.ris_tag.empty()) put("N1", field.name + ": " + field.value);
  }
  for (const auto& note : notes) put("N1", note);
  put("N1", "Forelink key " + entry.key);
  out << "ER  - \r\n\r\n";
}

Fields duplicate_fields(const DuplicateRecord& duplicate) {
  const auto& [id, title, reason, kept_id, kept_title] = duplicate;
  return {{"id", id}, {"title", title}, {"reason", reason}, {"kept_id", kept_id}, {"kept_title", kept_title}};
}

bool has_text(const PaperRecord& paper) {
  return !paper.title.empty() || !paper.abstract.empty();
}

}  // namespace

Fields screened_paper_fields(const PaperRecord& paper) {
  return {{"title", paper.title},  {"year", paper.year},
          {"doi", paper.doi},      {"pmid", has_pmid(paper) ? paper.pmid : ""},
          {"url", link_to(paper)}, {"abstract", paper.abstract}};
}

ScreenListing::ScreenListing(const Screening& screening, ScreenList list, std::size_t top)
    : screening_(&screening),
      list_(list),
      has_texts_(std::ranges::any_of(screening.pile, has_text)),
      papers_(papers_of_list(screening, list)) {
  papers_.resize(std::min(top, papers_.size()));
  columns_ = (list == ScreenList::kDuplicates ? duplicate_fields({}) : own_fields({}, {}, {}, 0)).names();
  own_columns_ = columns_.size();
  if (list == ScreenList::kDuplicates) return;
  std::set<std::string_view> seen{""};
  for (const PileEntry& entry : screening.entries) {
    for (const RecordField& field : entry.fields) {
      if (seen.insert(field.name).second) columns_.push_back(column_of(field));
    }
  }
  const auto first_then_by_name = [](const std::string& name) {
    return std::tuple(name != "authors", name != "journal", std::string_view(name));
  };
  std::ranges::sort(std::span(columns_).subspan(own_columns_), {}, first_then_by_name);
  columns_.erase(std::ranges::unique(columns_).begin(), columns_.end());
}

std::string ScreenListing::column_of(const RecordField& field) const {
  const auto own = std::span(columns_).first(own_columns_);
  const std::string name = letters_and_digits(field.name);
  const bool clashes = name == "decision" || name == "reviewer" || std::ranges::count(own, name) > 0 ||
                       std::ranges::count(own, field.name) > 0;
  return clashes ? "source_" + field.name : field.name;
}

Fields ScreenListing::own_fields(const PaperRecord& paper, const PileEntry& entry,
                                 const ScreenedPaper& ranked, std::size_t rank) const {
  const bool is_ranked = list_ == ScreenList::kUndecided;
  const bool is_open = is_ranked || list_ == ScreenList::kConflicts;
  const bool is_review = screening_->stopping.has_value();
  const std::string label = is_ranked ? screening_->labels[ranked.label].name : "";
  const ScreenDecision only = entry.decisions.size() == 1 ? entry.decisions[0] : ScreenDecision{};
  Fields fields{
      {"id", paper.id},
      {"probability", ranked.probability, is_ranked},
      {"decision", is_open ? "" : kVerdictNames[static_cast<std::size_t>(entry.verdict)], is_review},
      {"decisions", describe_votes(entry), !is_ranked},
      {"label", label, !label.empty()},
      {"label_rank", ranked.label_rank, !label.empty()},
      {"rank", rank, is_ranked},
      {"expected_recall", ranked.expected_recall, is_ranked},
      {"words", ranked.words, is_ranked}};
  if (has_texts_) fields.update(screened_paper_fields(paper));
  // New columns go last, so that a batch still fits under the header of an older one.
  return fields.update({{"key", entry.key},
                        {"reviewer", is_open ? screening_->reviewer : only.reviewer, is_review},
                        {"note", only.note, is_review}});
}

Json ScreenListing::row(std::size_t k) const {
  if (list_ == ScreenList::kDuplicates) return duplicate_fields(screening_->duplicates[k]);
  const PileEntry& entry = screening_->entries[papers_[k]];
  Json cells = own_fields(screening_->pile[papers_[k]], entry,
                          list_ == ScreenList::kUndecided ? screening_->rows[k] : ScreenedPaper(), k + 1);
  for (const std::string& name : std::span(columns_).subspan(own_columns_)) cells[name] = "";
  for (const RecordField& field : entry.fields) {
    if (field.name.empty()) continue;
    auto& cell = cells[column_of(field)].get_ref<std::string&>();
    cell += (cell.empty() ? "" : "; ") + field.value;
  }
  return cells;
}

Json ScreenListing::rows() const {
  Json all = Json::array();
  for (std::size_t k = 0; k < papers_.size(); ++k) all.push_back(row(k));
  return all;
}

void ScreenListing::write_table(std::ostream& out) const {
  std::vector<std::string> shown(columns_.begin(),
                                 columns_.begin() + static_cast<std::ptrdiff_t>(own_columns_));
  const auto hidden = split("decision year doi pmid url abstract key reviewer note", ' ');
  std::erase_if(shown, [&](const std::string& name) { return list_has(hidden, name); });
  Json all = rows();
  for (Json& cells : all) {
    for (const auto* name : {"title", "kept_title"}) {
      if (cells.contains(name)) cells[name] = shortened(cells[name].get<std::string>());
    }
  }
  write_rows(out, Format::kTable, shown, all);
}

/// One record for each paper, with a note for each of its rows.
void ScreenListing::write_ris(std::ostream& out) const {
  if (list_ == ScreenList::kDuplicates) throw UsageError("the duplicates are a table. Write them as CSV.");
  std::vector<std::size_t> order;
  std::vector<std::vector<std::string>> notes(screening_->pile.size());
  for (std::size_t k = 0; k < papers_.size(); ++k) {
    auto& own = notes[papers_[k]];
    if (own.empty()) order.push_back(papers_[k]);
    if (list_ != ScreenList::kUndecided) {
      own.push_back("Forelink decisions. " + describe_votes(screening_->entries[papers_[k]]));
      continue;
    }
    const ScreenedPaper& ranked = screening_->rows[k];
    const std::string& label = screening_->labels[ranked.label].name;
    own.push_back(fmt::format("Forelink rank {}, probability {:.3f}{}. Words: {}", k + 1, ranked.probability,
                              label.empty() ? "" : " of " + label, join(ranked.words, ", ")));
  }
  for (const std::size_t paper : order)
    write_ris_record(out, screening_->pile[paper], screening_->entries[paper], notes[paper]);
}

void ScreenListing::write(std::ostream& out, Format format) const {
  if (format == Format::kRis) {
    write_ris(out);
  } else if (format == Format::kTable) {
    write_table(out);
  } else if (format == Format::kJson) {
    write_rows(out, format, columns_, rows());
  } else {
    // Some of the names come from the user's files, and need a cell's quoting.
    Json names;
    for (const auto& name : columns_) names[name] = name;
    write_row(out, format, columns_, names);
    for (std::size_t k = 0; k < papers_.size(); ++k) write_row(out, format, columns_, row(k));
  }
}

}  // namespace forelink
