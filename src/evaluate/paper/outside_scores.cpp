#include "evaluate/paper/outside_scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "base/message.h"
#include "base/text.h"
#include "models/listed_scores.h"
#include "read/documents.h"
#include "read/table.h"

namespace forelink {
namespace {

struct ScoreTable {
  explicit ScoreTable(const std::filesystem::path& path)
      : text(open_text(path)), table(text, [](const std::string& key) {
          return key.starts_with("term") || key.starts_with("index") || key == "score";
        }) {
    by_index = table.find({"indexa"}) != Table::kAbsent && table.find({"indexb"}) != Table::kAbsent;
    a = table.find({by_index ? "indexa" : "terma"});
    b = table.find({by_index ? "indexb" : "termb"});
    score = table.find({"score", "probability"});
    if (a == Table::kAbsent || b == Table::kAbsent || score == Table::kAbsent) {
      throw Error(fmt::format(
          "{} needs the columns term_a, term_b and score (found: {}). Add a header that names them.",
          text.name(), table.describe_header()));
    }
  }

  TextStream text;
  Table table;
  bool by_index = false;
  std::size_t a = 0;
  std::size_t b = 0;
  std::size_t score = 0;
};

std::vector<std::pair<Pair, double>> read_scores(const Context& context, const std::filesystem::path& path,
                                                 const SampledSplit& split) {
  ScoreTable file(path);
  std::unordered_map<std::string, TermId> ids;
  for (TermId id = 0; id < split.size(); ++id)
    ids[file.by_index ? std::to_string(id) : split.term(id).name] = id;
  for (TermId id = 0; id < split.size() && !file.by_index; ++id)
    ids.emplace(tsv_cell(split.term(id).name), id);

  std::vector<std::pair<Pair, double>> rows;
  std::size_t unknown = 0;
  std::string first_unknown;
  while (file.table.next()) {
    const auto score = parse_number(file.table.cell(file.score));
    if (!score) {
      file.text.fail(file.table.line(),
                     fmt::format("the score '{}' is not a finite number. Mend or remove the row.",
                                 file.table.cell(file.score)));
    }
    const auto a = ids.find(std::string(file.table.cell(file.a)));
    const auto b = ids.find(std::string(file.table.cell(file.b)));
    if (a != ids.end() && b != ids.end()) {
      rows.emplace_back(Pair{a->second, b->second}.sorted(), *score);
    } else if (unknown++ == 0) {
      first_unknown = fmt::format("'{}' on line {}", file.table.cell(a == ids.end() ? file.a : file.b),
                                  file.table.line());
    }
  }
  if (unknown > 0) {
    context.warn(fmt::format("{}: skipped {} with a term that the split does not have, such as {}.",
                             file.text.name(), counted(unknown, "row"), first_unknown));
  }
  return rows;
}

/// Positive floats ascend with their bits.
float stand_in(std::ptrdiff_t rank) {
  return std::bit_cast<float>(0x00800000U + static_cast<std::uint32_t>(rank));
}

}  // namespace

OutsideScores::OutsideScores(const Context& context, const ScoreFile& file, const SampledSplit& split)
    : context_(&context), name_(file.path.string()), split_(&split) {
  auto rows = read_scores(context, file.path, split);
  std::ranges::sort(rows);
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(), &std::pair<Pair, double>::second);
  std::ranges::sort(values);
  const auto not_above = [&](double value) {
    return stand_in(std::ranges::upper_bound(values, value) - values.begin());
  };
  threshold_ = not_above(!values.empty() && values.front() >= 0 && values.back() <= 1 ? 0.5 : 0.0);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (k + 1 < rows.size() && rows[k + 1].first == rows[k].first) continue;
    pairs_.push_back(rows[k].first);
    scores_.push_back(not_above(rows[k].second));
  }
}

void OutsideScores::report_coverage(std::uint64_t scored, std::uint64_t wanted) const {
  if (scored == 0) {
    throw Error(
        message("{} scores none of the test's pairs. Make it from <export-split> with the same <until>, "
                "<horizon> and <seed>.",
                name_));
  }
  if (scored < wanted) {
    context_->warn(fmt::format("{} scores {} of the test's {}; the others tie for last.", name_,
                               grouped(scored), counted(wanted, "pair")));
  }
}

Verdicts OutsideScores::verdicts() const {
  Verdicts verdicts{std::vector(split_->pairs.size(), kUnscored), threshold_};
  std::uint64_t scored = 0;
  for (std::size_t k = 0; k < split_->pairs.size(); ++k) {
    const auto found = std::ranges::equal_range(pairs_, split_->pairs[k]);
    if (!found.empty())
      verdicts.scores[k] = scores_[static_cast<std::size_t>(found.begin() - pairs_.begin())];
    scored += found.size();
  }
  report_coverage(scored, split_->pairs.size());
  return verdicts;
}

std::unique_ptr<Scorer> OutsideScores::scorer() const {
  const Graph& graph = *split_->graph;
  std::vector<Pair> pairs;
  std::vector<float> scores;
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    const auto [a, b] = pairs_[k];
    if (split_->is_new(b) || a == b || graph.link(a, b)) continue;
    pairs.push_back(pairs_[k]);
    scores.push_back(scores_[k]);
  }
  report_coverage(pairs.size(), graph.candidate_count());
  return listed_scores(graph.size(), pairs, scores, kUnscored);
}

void check_score_files(std::span<const ScoreFile> files, std::vector<std::string> other_rows) {
  for (const ScoreFile& file : files) {
    if (std::ranges::count(other_rows, file.name) > 0) {
      throw UsageError(
          message("the table has a row named '{}' already. Give <scores> another name.", file.name));
    }
    other_rows.push_back(file.name);
    // A pipe can be read only once.
    std::error_code ignored;
    if (file.path != "-" && !std::filesystem::is_fifo(file.path, ignored)) const ScoreTable header(file.path);
  }
}

}  // namespace forelink
