#include "evaluate/paper/export_split.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <list>

#include "base/environment.h"
#include "base/message.h"
#include "base/progress.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "models/trp/training_pairs.h"
#include "models/trp/trp.h"

namespace forelink {
namespace {

constexpr auto kReadme = R"(A Forelink split: <until {0}> <horizon {1}> <seed {2}>

The files are tab-separated and never quoted. Terms and windows are numbered from 0.

terms.tsv        index, name, id, description, and new: 1 for a term first linked in the test window
windows.tsv      window, and its end. The last ends at the cut-off
links.tsv        index_a, index_b, and the first window whose graph has the link. Every later one has it too
features_W.tsv   each term's features in window W: the LSI vector of its description plus that of its contexts
train_pairs.tsv  index_a, index_b, counted_from and labeled_from: the pair is in the loss from the one window on, and
                 labeled from the other on. labeled_from is empty for an unlabeled pair
test_pairs.tsv   index_a, index_b, term_a, term_b, group (known or new), and label: 1 if linked in {3}

Only test_pairs.tsv and the presence of the new terms come from after the cut-off. Do not train on them.

To add your model to the table, write a file with the columns index_a, index_b and score (or term_a, term_b and score):

  forelink backtest STUDY <until {0}> <horizon {1}> <seed {2}> <protocol paper> <scores NAME=FILE>

The paper protocol reads the pairs of test_pairs.tsv. If all scores are from 0 to 1, a yes is a score above 0.5, and
otherwise one above 0. The strict protocol ranks every unlinked pair of terms that are not new; those that your file
leaves out tie for last.
)";

void write_terms(std::ostream& out, const SampledSplit& split) {
  out << "index\tname\tid\tdescription\tnew\n";
  for (TermId id = 0; id < split.size(); ++id) {
    const Term& term = split.term(id);
    out << fmt::format("{}\t{}\t{}\t{}\t{:d}\n", id, tsv_cell(term.name), tsv_cell(term.id),
                       tsv_cell(term.description), split.is_new(id));
  }
}

void write_links(std::ostream& out, const Windows& windows) {
  const Graph& graph = *windows.graph;
  out << "index_a\tindex_b\twindow\n";
  for (TermId a = 0; a < graph.size(); ++a) {
    for (auto entry = graph.links().starts[a]; entry < graph.links().starts[a + 1]; ++entry) {
      const auto window =
          std::ranges::lower_bound(windows.ends, graph.first_linked()[entry]) - windows.ends.begin();
      if (a < graph.links().columns[entry])
        out << fmt::format("{}\t{}\t{}\n", a, graph.links().columns[entry], window);
    }
  }
}

void write_features(std::ostream& out, const Matrix& known, const Matrix& added) {
  out << "index";
  for (std::size_t d = 0; d < known.columns(); ++d) out << "\tf" << d;
  for (std::size_t id = 0; id < known.rows() + added.rows(); ++id) {
    out << fmt::format("\n{}\t{:.5f}", id,
                       fmt::join(id < known.rows() ? known.row(id) : added.row(id - known.rows()), "\t"));
  }
  out << '\n';
}

void write_training_pairs(std::ostream& out, const Windows& windows, std::uint64_t seed) {
  const TrainingPairs training(windows, seed);
  out << "index_a\tindex_b\tcounted_from\tlabeled_from\n";
  for (std::size_t k = 0; k < training.pairs.size(); ++k) {
    const std::size_t labeled = training.labeled_from[k];
    out << fmt::format("{}\t{}\t{}\t{}\n", training.pairs[k].a, training.pairs[k].b, training.counted_from[k],
                       labeled < windows.count() ? std::to_string(labeled) : "");
  }
}

void write_test_pairs(std::ostream& out, const SampledSplit& split) {
  out << "index_a\tindex_b\tterm_a\tterm_b\tgroup\tlabel\n";
  for (std::size_t k = 0; k < split.pairs.size(); ++k) {
    const auto [a, b] = split.pairs[k];
    out << fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", a, b, tsv_cell(split.term(a).name),
                       tsv_cell(split.term(b).name), split.is_new(b) ? "new" : "known", split.labels[k]);
  }
}

}  // namespace

void export_split(const Context& context, const SampledSplit& split, const TrainRequest& request,
                  const std::filesystem::path& folder) {
  const Windows windows(context, *split.graph, request.horizon, as_in_paper(request).trp, request.seed);
  make_folder(folder);

  Progress progress(context, "Writing the split", windows.count() + 6);
  std::list<SafeFile> files;
  const auto open = [&](const std::string& name) -> std::ostream& {
    progress.advance();
    return files.emplace_back(folder / name).stream();
  };
  const Month until = split.graph->cutoff();
  open("README.txt") << message(kReadme, format_cutoff(until), format_span(request.horizon), request.seed,
                                describe_window(until, request.horizon))
                            .text();
  write_terms(open("terms.tsv"), split);
  write_links(open("links.tsv"), windows);
  write_training_pairs(open("train_pairs.tsv"), windows, request.seed);
  write_test_pairs(open("test_pairs.tsv"), split);
  std::ostream& ends = open("windows.tsv") << "window\tend\n";
  const Matrix added = features_by_description(context, windows.space, split.new_terms);
  for (std::size_t window = 0; window < windows.count(); ++window) {
    ends << window << '\t' << format_cutoff(windows.ends[window]) << '\n';
    write_features(open(fmt::format("features_{}.tsv", window)), windows.features[window], added);
  }
  for (SafeFile& file : files) file.commit();
  context.note(fmt::format("Wrote the split to {}; its README.txt explains the files.", folder.string()));
}

}  // namespace forelink
