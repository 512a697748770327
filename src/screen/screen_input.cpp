#include "screen/screen_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.h"
#include "base/message.h"
#include "base/text.h"
#include "ingest/file_scan.h"
#include "read/decoder.h"
#include "read/svmlight.h"
#include "screen/duplicates.h"
#include "screen/record_fields.h"

namespace forelink {
namespace {

constexpr std::size_t kKeyDigits = 12;

class SetReader : public FileConsumer {
 public:
  SetReader(Standing standing, std::vector<ScreenRecord>& items, ScreenInput& input, std::size_t& number)
      : standing_(standing), items_(&items), input_(&input), number_(&number), before_(number) {}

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
    item.pmid_is_certain = paper.pmid_is_certain;
    item.fields = named_fields(paper);
    item.ris_type = ris_type_of(paper);
  }

  bool read_other_format(TextStream& text) override {
    if (!is_svmlight(text)) return false;
    read_svmlight(text, [&](SvmlightRow& row) {
      ScreenRecord& item = items_->emplace_back(ScreenRecord{{}, standing_, ++*number_, true, row.features});
      item.paper.id = row.comment;
      item.paper.terms = row.labels;
    });
    count_records(text.name(), 0);
    return true;
  }

  void deletion(const std::string& /*pmid*/, int /*version*/) override {}
  void finish(const FileReport& report) override { count_records(report.name, report.broken); }

 private:
  static void add_terms(const Paper& paper, PaperRecord& record) {
    if (!paper.terms) return;
    for (const GivenTerm& term : *paper.terms) record.terms.push_back(term.name);
  }

  void count_records(const std::string& file, std::size_t broken) {
    if (broken > 0) input_->left_out["broken"] += broken;
    if (standing_ != Standing::kUndecided) return;
    PrismaCounts& prisma = input_->prisma;
    for (ScreenRecord& item : std::span(*items_).last(*number_ - before_)) item.file = prisma.sources.size();
    prisma.sources.emplace_back(as_utf8(std::filesystem::path(file).filename().string()),
                                *number_ - before_ + broken);
    prisma.identified += prisma.sources.back().second;
    prisma.unreadable += broken;
  }

  Standing standing_;
  std::vector<ScreenRecord>* items_;
  ScreenInput* input_;
  std::size_t* number_;
  std::size_t before_;
  std::unordered_map<std::string, std::size_t> partial_;
};

std::uint64_t hash_content(const ScreenRecord& item) {
  const PaperRecord& paper = item.paper;
  if (item.is_svmlight) return hash_values(std::span(item.values));
  return hash_text(paper.title, hash_text(paper.abstract, hash_text(join(paper.terms, "\n"))));
}

/// Returns the positives' records, then the negatives', and then the pile's.
std::vector<ScreenRecord> read_sets(const Context& context, const ScreenOptions& options,
                                    ScreenInput& input) {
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
                 [&, own = standing] { return std::make_unique<SetReader>(own, items, input, number); });
    } catch (const WrongFormat& cause) {
      throw Error(message("no {}: {}", name, cause.message()));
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
  return items;
}

std::string key_of_hash(std::uint64_t hash) {
  return fmt::format("k{:0{}x}", hash >> (64 - (4 * kKeyDigits)), kKeyDigits);
}

std::string key_of_record(const ScreenRecord& item) {
  const PaperRecord& paper = item.paper;
  return paper.title.empty() && paper.abstract.empty() ? key_of_hash(item.content_hash)
                                                       : text_key(paper.title, paper.abstract);
}

RecordNames names_of_record(const ScreenRecord& item) {
  const PaperRecord& paper = item.paper;
  return {0,
          item.standing == Standing::kUndecided,
          paper.id.empty(),
          paper.id.empty() ? std::to_string(item.number_in_set) : paper.id,
          key_of_record(item),
          item.pmid_is_certain ? paper.pmid : "",
          paper.doi,
          paper.title,
          item.file};
}

/// The record that is kept takes from its duplicate whatever it lacks.
void fill_from_duplicate(ScreenRecord& kept, const ScreenRecord& other) {
  for (const auto member : {&PaperRecord::title, &PaperRecord::abstract, &PaperRecord::doi}) {
    if ((kept.paper.*member).empty()) kept.paper.*member = other.paper.*member;
  }
  if (other.pmid_is_certain) kept.paper.pmid = other.paper.pmid;
  if (!kept.paper.year) kept.paper.year = other.paper.year;
  if (kept.standing == other.standing)
    std::ranges::copy(other.paper.terms, std::back_inserter(kept.paper.terms));
  std::set<std::string> own{"", "TY", "id"};
  for (const RecordField& field : kept.fields) own.insert(field.name);
  std::ranges::copy_if(other.fields, std::back_inserter(kept.fields),
                       [&](const RecordField& field) { return !own.contains(field.name); });
  kept.content_hash = hash_content(kept);
}

std::string reason_for_dropping(Standing kept, Standing dropped) {
  if (kept == dropped) return "repeated";
  return kept == Standing::kPositive ? "also among the positives" : "also among the negatives";
}

/// Different papers with the same text get keys that depend on their ids too.
void make_keys_unique(std::span<const PaperRecord> papers, std::vector<PileEntry>& entries) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const PileEntry& entry : entries) ++uses[entry.key];
  for (std::size_t row = 0; row < papers.size(); ++row) {
    std::string& key = entries[row].key;
    if (uses[key] == 1) continue;
    const PaperRecord& paper = papers[row];
    key = key_of_hash(hash_text(fmt::format("{} {} {} {}", key, paper.pmid.size() > 5 ? paper.pmid : "",
                                            paper.doi, paper.year.value_or(0))));
    // Twins that nothing tells apart are counted off.
    if (const std::size_t earlier = uses[key]++; earlier > 0) key = key_of_hash(hash_text(key, earlier));
  }
}

/// Equal svmlight rows may be different papers, so they stay.
void warn_of_equal_rows(const Context& context, std::span<const ScreenRecord> items,
                        std::span<const std::size_t> kept) {
  std::unordered_set<std::uint64_t> positives;
  std::size_t equal = 0;
  for (const std::size_t k : kept) {
    const ScreenRecord& item = items[k];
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

std::string text_key(std::string_view title, std::string_view abstract) {
  return key_of_hash(hash_text(plain_text(title), hash_text(plain_text(abstract))));
}

bool looks_like_key(std::string_view text) {
  return text.size() == kKeyDigits + 1 && text[0] == 'k' &&
         text.find_first_not_of("0123456789abcdef", 1) == kNotFound;
}

ScreenInput::ScreenInput(const Context& context, const ScreenOptions& options) {
  auto items = read_sets(context, options, *this);
  is_svmlight = items[0].is_svmlight;
  std::ranges::transform(items, std::back_inserter(names), names_of_record);
  const auto firsts = first_records(items);
  std::vector<std::size_t> order;
  std::vector<bool> ranked(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) {
    ScreenRecord& kept = items[firsts[k]];
    const bool is_first_in_pile =
        names[k].is_from_pile && !ranked[firsts[k]] &&
        (firsts[k] == k || (options.many_labels && kept.standing == Standing::kPositive));
    if (is_first_in_pile) ranked[firsts[k]] = true;
    if (firsts[k] == k) {
      order.push_back(k);
      continue;
    }
    fill_from_duplicate(kept, items[k]);
    if (is_first_in_pile) continue;
    const std::string reason = reason_for_dropping(kept.standing, items[k].standing);
    ++left_out[reason];
    if (names[k].is_from_pile) ++(is_in_pile(kept.standing) ? prisma.duplicates : prisma.already_known);
    duplicates.push_back({names[k].id, names[k].title, reason, names[firsts[k]].id, kept.paper.title});
  }
  if (std::ranges::count(ranked, true) == 0) {
    throw Error(
        message("the pile is empty: every paper of {} is a known positive or negative. Give <unlabeled> the "
                "papers to screen.",
                name_files(options.unlabeled)));
  }
  if (is_svmlight) warn_of_equal_rows(context, items, order);

  std::ranges::stable_sort(order, {},
                           [&](std::size_t k) { return std::tie(items[k].content_hash, items[k].paper.id); });
  for (const std::size_t k : order) {
    ScreenRecord& item = items[k];
    names[k].row = papers.size();
    entries.push_back(
        {.key = key_of_record(item), .fields = std::move(item.fields), .ris_type = item.ris_type});
    papers.push_back(std::move(item.paper));
    papers.back().id = names[k].id;
    standings.push_back(item.standing);
    is_ranked.push_back(ranked[k]);
    for (const auto& [index, value] : item.values) {
      svmlight_values.pattern.columns.push_back(index);
      svmlight_values.values.push_back(value);
    }
    svmlight_values.pattern.end_row();
  }
  is_from_pile.resize(papers.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    names[k].row = names[firsts[k]].row;
    if (names[k].is_from_pile) is_from_pile[names[k].row] = true;
  }
  make_keys_unique(papers, entries);
  has_comparable_terms = !options.many_labels && terms_are_comparable(papers, standings);
}

}  // namespace forelink
