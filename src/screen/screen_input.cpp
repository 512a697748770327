#include "screen/screen_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.h"
#include "base/text.h"
#include "ingest/file_scan.h"
#include "read/svmlight.h"
#include "study/identity.h"

namespace forelink {
namespace {

using Counts = std::map<std::string, std::size_t>;

struct ScreenRecord {
  PaperRecord paper;
  Standing standing = Standing::kUndecided;
  std::size_t number_in_set = 0;
  bool is_svmlight = false;
  std::vector<std::pair<std::uint32_t, float>> values = {};
  std::uint64_t content_hash = 0;
};

class SetReader : public FileConsumer {
 public:
  SetReader(Standing standing, std::vector<ScreenRecord>& items, Counts& left_out, std::size_t& number)
      : standing_(standing), items_(&items), left_out_(&left_out), number_(&number) {}

  void paper(const Paper& paper) override {
    if (paper.terms_partial && !paper.id.empty()) {
      const auto [found, is_first] = partial_.try_emplace(paper.id, items_->size());
      if (!is_first) {
        add_terms(paper, (*items_)[found->second].paper);
        return;
      }
    }
    ScreenRecord& item = items_->emplace_back(ScreenRecord{record_of(paper), standing_, ++*number_});
    add_terms(paper, item.paper);
  }

  bool read_other_format(TextStream& text) override {
    if (!is_svmlight(text)) return false;
    read_svmlight(text, [&](SvmlightRow& row) {
      ScreenRecord& item = items_->emplace_back(ScreenRecord{{}, standing_, ++*number_, true, row.features});
      item.paper.id = row.comment;
      item.paper.terms = row.labels;
    });
    return true;
  }

  void deletion(const std::string& /*pmid*/, int /*version*/) override {}

  void finish(const FileReport& report) override {
    if (report.broken > 0) (*left_out_)["broken"] += report.broken;
  }

 private:
  static void add_terms(const Paper& paper, PaperRecord& record) {
    if (!paper.terms) return;
    for (const GivenTerm& term : *paper.terms) record.terms.push_back(term.name);
  }

  Standing standing_;
  std::vector<ScreenRecord>* items_;
  Counts* left_out_;
  std::size_t* number_;
  std::unordered_map<std::string, std::size_t> partial_;
};

std::uint64_t hash_content(const ScreenRecord& item) {
  const PaperRecord& paper = item.paper;
  if (item.is_svmlight) return hash_values(std::span(item.values));
  return hash_text(paper.title, hash_text(paper.abstract, hash_text(join(paper.terms, "\n"))));
}

/// Records without a PMID or a DOI are one paper if their words are the same. An id alone shows nothing,
/// since two files may both number their rows from 1.
Identity identity_of(const ScreenRecord& item) {
  const PaperRecord& paper = item.paper;
  const auto hash_unless_empty = [](const std::string& text) { return text.empty() ? 0 : hash_text(text); };
  const std::uint64_t pmid = paper.pmid.size() > 5 ? hash_text(paper.pmid) : 0;
  std::uint64_t words = title_hash(paper.title + " " + paper.abstract, 0);
  if (words == 0 && !paper.id.empty()) words = hash_text(paper.id, item.content_hash);
  return {item.content_hash, pmid, hash_unless_empty(paper.doi), words, IdScheme::kNone};
}

/// Keeps one record of each paper, preferring a positive, then a negative, then one from the pile. Within a
/// set, records with different ids stay apart unless they share a PMID or a DOI.
void drop_repeats(std::vector<ScreenRecord>& items, Counts& left_out) {
  std::vector<Identity> identities(items.size());
  std::ranges::transform(items, identities.begin(), identity_of);
  const auto groups = group_records(identities);
  std::vector<std::optional<std::size_t>> kept(items.size());
  std::vector<ScreenRecord> unique;
  for (std::size_t k = 0; k < items.size(); ++k) {
    auto& place = kept[groups[k]];
    const PaperRecord& paper = items[k].paper;
    const bool same_set = place && unique[*place].standing == items[k].standing;
    const bool own_id = same_set && identities[k].pmid == 0 && identities[k].doi == 0 && !paper.id.empty() &&
                        paper.id != unique[*place].paper.id;
    if (!place || own_id) {
      place = unique.size();
      unique.push_back(std::move(items[k]));
    } else if (same_set) {
      ++left_out["repeated"];
      std::ranges::copy(paper.terms, std::back_inserter(unique[*place].paper.terms));
    } else {
      ++left_out[unique[*place].standing == Standing::kPositive ? "also among the positives"
                                                                : "also among the negatives"];
    }
  }
  items = std::move(unique);
}

/// Equal svmlight rows may be different papers, so they stay.
void warn_of_equal_rows(const Context& context, std::span<const ScreenRecord> items) {
  std::unordered_set<std::uint64_t> positives;
  std::size_t equal = 0;
  for (const ScreenRecord& item : items) {
    if (item.standing == Standing::kPositive) positives.insert(item.content_hash);
    equal += item.standing == Standing::kUndecided && positives.contains(item.content_hash) ? 1 : 0;
  }
  if (equal == 0) return;
  context.warn(
      fmt::format("the pile has {} with just the features of a positive. If those are the same papers, "
                  "remove them or give both the same '# id', or the count will be too high.",
                  counted(equal, "row")));
}

/// If only one set was exported with its terms, a classifier would learn the export from them, not the topic.
bool terms_are_comparable(std::span<const PaperRecord> papers, std::span<const Standing> standings) {
  const auto share_with_terms = [&](Standing side) {
    double with_terms = 0;
    for (std::size_t k = 0; k < papers.size(); ++k)
      with_terms += standings[k] == side && !papers[k].terms.empty() ? 1 : 0;
    return with_terms / static_cast<double>(std::ranges::count(standings, side));
  };
  return std::abs(share_with_terms(Standing::kPositive) - share_with_terms(Standing::kUndecided)) < 0.5;
}

}  // namespace

std::string name_files(const std::vector<std::filesystem::path>& paths) {
  return paths[0].string() + (paths.size() > 1 ? " and the files after it" : "");
}

ScreenInput::ScreenInput(const Context& context, const ScreenOptions& options) {
  ReadOptions read = options.read;
  read.needs_dates = false;
  std::vector<ScreenRecord> items;
  for (const auto& [standing, paths, name] :
       {std::tuple(Standing::kPositive, &options.positives, "positives"),
        {Standing::kNegative, &options.negatives, "known negatives"},
        {Standing::kUndecided, &options.unlabeled, "pile to screen"}}) {
    std::size_t number = 0;
    const bool has_labels = standing == Standing::kPositive && !options.label_column.empty();
    read.terms_columns = has_labels ? std::vector{options.label_column} : options.read.terms_columns;
    try {
      scan_files(context, list_inputs(*paths, {}), read,
                 [&, own = standing] { return std::make_unique<SetReader>(own, items, left_out, number); });
    } catch (const WrongFormat& cause) {
      throw Error(fmt::format("no {}: {}", name, cause.what()));
    }
  }
  const bool is_svmlight = items[0].is_svmlight;
  if (!std::ranges::all_of(items,
                           [&](const ScreenRecord& item) { return item.is_svmlight == is_svmlight; })) {
    throw Error(
        "some of the files hold papers and some svmlight rows, whose features cannot be compared. Give one "
        "kind.");
  }
  for (ScreenRecord& item : items) item.content_hash = hash_content(item);
  drop_repeats(items, left_out);
  if (is_svmlight) warn_of_equal_rows(context, items);
  if (std::ranges::count(items, Standing::kUndecided, &ScreenRecord::standing) == 0) {
    throw Error(
        fmt::format("the pile is empty: every paper of {} is a known positive or negative. Give --unlabeled "
                    "the papers to screen.",
                    name_files(options.unlabeled)));
  }

  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t k) { return std::tie(items[k].content_hash, items[k].paper.id); });
  SparseMatrix values;
  for (const std::size_t k : order) {
    ScreenRecord& item = items[k];
    if (item.paper.id.empty()) item.paper.id = std::to_string(item.number_in_set);
    papers.push_back(std::move(item.paper));
    standings.push_back(item.standing);
    for (const auto& [index, value] : item.values) {
      values.pattern.columns.push_back(index);
      values.values.push_back(value);
    }
    values.pattern.end_row();
  }
  features = is_svmlight ? numeric_features(std::move(values))
                         : text_features(context, papers,
                                         !options.many_labels && terms_are_comparable(papers, standings));
}

}  // namespace forelink
