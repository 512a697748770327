// Fits data/weights/senses.tsv, which tells the tagger whether a word means a gene or another ambiguous term.
// It takes the folder of the labeled sets, and prints the weights. Its figures go to standard error.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/data_file.h"
#include "forelink/papers.h"
#include "pu/linear.h"
#include "shared/pubtator.h"
#include "terms/concept_clues.h"
#include "terms/tagging/tagger.h"
#include "terms/tagging/word_usage.h"
#include "terms/vocabulary.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFolds = 5;
constexpr double kCost = 0.5;
/// A feature is kept if so many papers have it, and its weight is at least so large.
constexpr std::size_t kFewestPapers = 2;
constexpr float kLeastWeight = 0.03F;

constexpr std::string_view kHeader =
    R"(# The weights by which the tagger tells whether words mean a gene, or a term whose name has other senses.
# `make fit FIT=senses` writes this file. It fits them to the training sets of BioRED (labeled by Luo et al. 2022),
# GNormPlus (by its team at NCBI) and BC5CDR (by the BioCreative V CDR team). Papers that reviews of software
# engineering (Kitchenham et al. 2010) and of language teaching (Hamilton) screened are taken to name no gene.
# NLM's indexers supply labels too, by the headings that they gave to papers on Alzheimer's disease and on drugs.
feature	word	weight
)";

/// Which of a set's labels are trusted. In a set without marks, nothing is a mention.
struct LabeledSet {
  std::string name;
  bool marks_genes = false;
  bool marks_mesh = false;
  std::vector<LabeledDocument> documents;
  /// Whether its labels are guessed from its papers' headings.
  bool is_indexed = false;
};

bool is_gene_span(const LabeledDocument::Span& span) {
  return span.type.starts_with("Gene");
}

std::string bare_id(const std::string& id) {
  return id.substr(id.find(':') + 1);
}

/// The labelers of MeSH's terms marked only diseases and chemicals.
bool is_marked_kind(const Term& term) {
  return std::ranges::any_of(term.tree_numbers, [](const std::string& number) {
    return number.starts_with('C') || number.starts_with('D') || number.starts_with("F03");
  });
}

const LabeledDocument::Span* span_at(const LabeledDocument& document, const SenseQuestion& question) {
  const auto span = std::ranges::find_if(document.mentions, [&](const auto& each) {
    return each.begin < question.end && question.begin < each.end;
  });
  return span != document.mentions.end() ? &*span : nullptr;
}

bool has_id(const LabeledDocument& document, const std::string& id) {
  return std::ranges::any_of(document.mentions, [&](const auto& span) { return list_has(span.ids, id); });
}

void read_records(const fs::path& path, const std::function<void(const PaperRecord&)>& visit) {
  IngestOptions options;
  options.inputs = {path};
  options.terms_from = TermsFrom::kGiven;
  options.read.needs_dates = false;
  read_papers({}, options, visit);
}

std::vector<LabeledDocument> read_unlabeled(const fs::path& path) {
  std::vector<LabeledDocument> documents;
  read_records(path, [&](const PaperRecord& paper) {
    documents.push_back({paper.id, paper.title, paper.abstract, {}, {}});
  });
  return documents;
}

std::vector<Term> read_terms(const fs::path& path) {
  std::vector<Term> terms = read_vocabularies({}, {path});
  for (Term& term : terms) term.kinds = term.kinds.empty() ? inferred_kinds(term) : term.kinds;
  return with_bare_names(std::move(terms));
}

/// Takes a paper's headings as marks of the words that name them. A term that the texts often name and the
/// indexers next to never give is meant in another sense. Any other mention is marked without an id, as one
/// that is in doubt.
std::vector<LabeledDocument> read_indexed(const fs::path& path, const Dictionary& mesh) {
  constexpr std::size_t kMentionsPerHeading = 30;
  constexpr std::size_t kFewestMentions = 5;
  std::vector<LabeledDocument> documents;
  std::map<std::string, WordUsage::Counts> counts;
  const SenseModel unfitted;
  Tagger tagger(mesh, unfitted);
  read_records(path, [&](const PaperRecord& paper) {
    if (paper.terms.empty()) return;
    LabeledDocument& document =
        documents.emplace_back(LabeledDocument{paper.id, paper.title, paper.abstract, {}, {}});
    for (const Mention& mention : tagger.tag(paper_text(paper.title, paper.abstract))) {
      if (mention.term >= mesh.terms().size()) continue;
      const Term& term = mesh.terms()[mention.term];
      const bool is_indexed = list_has(paper.terms, term.name);
      const std::string words = fold_case(
          paper_text(paper.title, paper.abstract).substr(mention.begin, mention.end - mention.begin));
      document.mentions.push_back({mention.begin, mention.end, words,
                                   is_indexed ? std::vector{term.id} : std::vector<std::string>()});
      ++counts[words].mentioned;
      counts[words].indexed += is_indexed ? 1 : 0;
    }
  });
  for (LabeledDocument& document : documents) {
    std::erase_if(document.mentions, [&](const auto& span) {
      const auto [mentioned, indexed] = counts[span.type];
      return span.ids.empty() && mentioned >= kFewestMentions && kMentionsPerHeading * indexed < mentioned;
    });
  }
  return documents;
}

/// Returns the indexed papers in which neither a heading nor the text has a protein or a gene of MeSH. What
/// looks like a gene there, such as "BID" or "DBP", is taken to be none.
std::vector<LabeledDocument> read_clinical(const fs::path& path, const Dictionary& mesh) {
  std::set<std::string> molecular;
  for (const Term& term : mesh.terms()) {
    const auto is_molecular = [](const std::string& number) {
      return std::ranges::any_of(std::array{"D08", "D12.644", "D12.776", "D23", "G05"},
                                 [&](const char* branch) { return number.starts_with(branch); });
    };
    if (std::ranges::any_of(term.tree_numbers, is_molecular)) molecular.insert(term.name);
  }
  std::vector<LabeledDocument> documents;
  const SenseModel no_genes(std::array{SenseFeature("gene", "", -100)});
  Tagger tagger(mesh, no_genes);
  read_records(path, [&](const PaperRecord& paper) {
    std::vector<std::string> names = paper.terms;
    for (const Mention& mention : tagger.tag(paper_text(paper.title, paper.abstract)))
      names.push_back(mesh.spelling_of(mention.term).name);
    if (!paper.terms.empty() &&
        std::ranges::none_of(names, [&](const auto& name) { return molecular.contains(name); }))
      documents.push_back({paper.id, paper.title, paper.abstract, {}, {}});
  });
  return documents;
}

class SenseFit {
 public:
  explicit SenseFit(const fs::path& data)
      : mesh_(read_terms(data / "mesh.tsv.gz"), {}, {}, Dictionary::Genes::kBundled),
        genes_(read_terms("genes"), {}, {}),
        no_vocabulary_({}, {}, {}, Dictionary::Genes::kBundled),
        sets_{
            {"BioRED", true, true, read_labeled_documents(data / "tagging/biored-train.pubtator.gz")},
            {"GNormPlus", true, false, read_labeled_documents(data / "tagging/gnormplus-train.pubtator.gz")},
            {"BC5CDR", false, true, read_labeled_documents(data / "tagging/bc5cdr-train.pubtator.gz")},
            {"software", true, true, read_unlabeled(data / "reviews/Kitchenham_2010.csv.gz")},
            {"language teaching", true, false, read_unlabeled(data / "reviews/Hamilton.csv.gz")},
            {"clinical", true, false, read_clinical(data / "drugs.jsonl.gz", mesh_), true},
            {"Alzheimer", false, true, read_indexed(data / "alzheimer.xml.gz", mesh_), true}} {
    for (const Term& gene : genes_.terms()) human_.insert(bare_id(gene.id));
    for (const LabeledSet& set : sets_) {
      if (set.marks_genes || !set.is_indexed) collect(set, no_vocabulary_);
      if (set.marks_mesh) collect(set, mesh_);
    }
    matrix_.columns = columns_.size();
  }

  void report() const {
    std::vector<SenseModel> models;
    for (std::size_t fold = 0; fold < kFolds; ++fold) models.emplace_back(weights_without(fold));
    fmt::print(stderr, "By paper, in {} folds:\n", kFolds);
    for (const LabeledSet& set : sets_) {
      const bool is_biomedical = !set.documents[0].mentions.empty();
      if (set.marks_genes) report_set(set, "genes", is_biomedical ? genes_ : no_vocabulary_, models);
      if (set.marks_genes && is_biomedical) report_set(set, "genes", no_vocabulary_, models);
      if (set.marks_mesh && !set.is_indexed) report_set(set, "diseases and chemicals", mesh_, models);
    }
  }

  void print() const {
    auto weights = weights_without(kFolds);
    std::ranges::sort(weights, {}, [](const SenseFeature& each) { return std::pair(each.name, each.word); });
    fmt::print("{}", kHeader);
    for (const SenseFeature& each : weights) fmt::print("{}\t{}\t{:.2f}\n", each.name, each.word, each.value);
  }

 private:
  struct Column {
    std::string name;
    std::string word;
    std::set<std::string> papers;
  };

  /// A paper that is in several sets is in one fold.
  static std::size_t fold_of(const LabeledDocument& document) {
    return SenseFeature("", document.id).key % kFolds;
  }

  /// These two return nothing where the labels do not say.
  static std::optional<bool> is_word_right(const LabeledSet& set, const LabeledDocument& document,
                                           const Term& term, const SenseQuestion& question) {
    if (!set.is_indexed && !document.mentions.empty() && !is_marked_kind(term)) return std::nullopt;
    const auto* span = span_at(document, question);
    if (span != nullptr && !list_has(span->ids, term.id)) return std::nullopt;
    return span != nullptr;
  }

  [[nodiscard]] std::optional<bool> is_gene_right(const LabeledSet& set, const LabeledDocument& document,
                                                  const std::string& id,
                                                  const SenseQuestion& question) const {
    const auto* span = span_at(document, question);
    if (!set.marks_genes) {
      // Part of a disease or a chemical is no gene.
      if (span != nullptr && span->begin <= question.begin && question.end <= span->end) return false;
      return std::nullopt;
    }
    // An indexed paper may name a gene after all, and a name in words or a symbol such as "CYP3A4" then
    // does.
    const auto is_plain = [](const SenseFeature& each) {
      return each.name == "gene: name" || each.name.starts_with("gene: usual") ||
             (each.name == "gene: symbol" && each.word == "capitals and number");
    };
    if (set.is_indexed && std::ranges::any_of(question.features, is_plain)) return std::nullopt;
    if (has_id(document, bare_id(id))) return span != nullptr ? std::optional(true) : std::nullopt;
    // The labels do not say which human gene is that of a mouse, but the two mostly share their symbol.
    const auto is_human = [&](const std::string& each) { return human_.contains(each); };
    if (span != nullptr && is_gene_span(*span) && std::ranges::none_of(span->ids, is_human)) {
      const bool is_symbol = std::ranges::count(question.features, "gene: symbol", &SenseFeature::name) > 0;
      return is_symbol && !span->ids.empty() && span->begin == question.begin && span->end == question.end
                 ? std::optional(true)
                 : std::nullopt;
    }
    return false;
  }

  void add_row(const LabeledDocument& document, const SenseQuestion& question, bool label) {
    for (const SenseFeature& feature : question.features) {
      const auto [number, is_new] = numbers_.try_emplace(feature.key, columns_.size());
      if (is_new) {
        std::string word(feature.word);
        std::ranges::transform(word, word.begin(), lower_case);
        columns_.push_back({std::string(feature.name), std::move(word), {}});
      }
      columns_[number->second].papers.insert(document.id);
      matrix_.pattern.columns.push_back(number->second);
      matrix_.values.push_back(feature.value);
    }
    matrix_.pattern.end_row();
    labels_.push_back(label);
    folds_.push_back(fold_of(document));
  }

  /// Many records have only a title, so each title is also tagged alone.
  void collect(const LabeledSet& set, const Dictionary& dictionary) {
    // With these weights no word is supported, so each of its uses is asked about.
    SenseModel model(std::array{SenseFeature("word", "", -1)});
    const LabeledDocument* current = nullptr;
    model.on_question = [&](const SenseQuestion& question) {
      const bool is_gene = question.term >= dictionary.terms().size();
      if (is_gene && &dictionary == &mesh_) return;
      if (const auto label =
              is_gene ? is_gene_right(set, *current, dictionary.spelling_of(question.term).id, question)
                      : is_word_right(set, *current, dictionary.terms()[question.term], question))
        add_row(*current, question, *label);
    };
    Tagger tagger(dictionary, model);
    for (const LabeledDocument& document : set.documents) {
      current = &document;
      tagger.tag(paper_text(document.title, document.abstract));
      tagger.tag(paper_text(document.title, ""));
    }
  }

  [[nodiscard]] std::vector<SenseFeature> weights_without(std::size_t fold) const {
    SparseMatrix common = matrix_;
    for (std::size_t k = 0; k < common.values.size(); ++k) {
      if (columns_[common.pattern.columns[k]].papers.size() < kFewestPapers) common.values[k] = 0;
    }
    Targets targets(labels_.size());
    for (std::size_t row = 0; row < labels_.size(); ++row)
      (labels_[row] ? targets.positive : targets.negative)[row] = folds_[row] == fold ? 0 : 1;
    const Linear linear =
        fit_linear(*sparse_view(common), targets, {.cost = kCost, .most_steps = 1000, .tolerance = 1e-5});
    std::vector<SenseFeature> weights;
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      const Column& column = columns_[k];
      // Each question has one of these two, so they take the bias.
      const bool is_constant = (column.name == "gene" || column.name == "word") && column.word.empty();
      const float weight = linear.weights[k] + (is_constant ? linear.bias : 0);
      if (std::abs(weight) >= kLeastWeight) weights.emplace_back(column.name, column.word, weight);
    }
    return weights;
  }

  /// Only the papers whose genes are all human count for genes.
  void report_set(const LabeledSet& set, std::string_view kind, const Dictionary& dictionary,
                  std::span<const SenseModel> models) const {
    const bool of_genes = &dictionary != &mesh_;
    std::set<std::string> known = of_genes ? human_ : std::set<std::string>();
    for (const Term& term : dictionary.terms()) {
      if (is_marked_kind(term)) known.insert(term.id);
    }
    std::vector<Tagger> taggers;
    for (const SenseModel& model : models) taggers.emplace_back(dictionary, model);
    double right = 0;
    double found = 0;
    double wanted = 0;
    for (const LabeledDocument& document : set.documents) {
      std::set<std::string> marked;
      for (const auto& span : document.mentions) {
        if (is_gene_span(span) == of_genes) marked.insert(span.ids.begin(), span.ids.end());
      }
      if (std::erase_if(marked, [&](const auto& id) { return !known.contains(id); }) > 0 && of_genes)
        continue;
      std::set<std::string> tagged;
      for (const Mention& mention :
           taggers[fold_of(document)].tag(paper_text(document.title, document.abstract))) {
        const std::string id = bare_id(dictionary.spelling_of(mention.term).id);
        if (mention.certainty <= Certainty::kOneWord && known.contains(id)) tagged.insert(id);
      }
      right += static_cast<double>(
          std::ranges::count_if(tagged, [&](const auto& id) { return marked.contains(id); }));
      found += static_cast<double>(tagged.size());
      wanted += static_cast<double>(marked.size());
    }
    fmt::print(stderr, "  {}, {}{}: ", set.name, kind,
               &dictionary == &no_vocabulary_ ? " with no vocabulary" : "");
    if (wanted == 0) return fmt::print(stderr, "{} in {} papers\n", found, set.documents.size());
    fmt::print(stderr, "F1 {:.3f}, precision {:.3f}, recall {:.3f}\n", 2 * right / (found + wanted),
               right / found, right / wanted);
  }

  Dictionary mesh_;
  Dictionary genes_;
  Dictionary no_vocabulary_;
  std::vector<LabeledSet> sets_;
  std::set<std::string> human_;
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
  std::vector<Column> columns_;
  SparseMatrix matrix_;
  std::vector<bool> labels_;
  std::vector<std::size_t> folds_;
};

}  // namespace
}  // namespace forelink

int main(int count, char** arguments) try {
  if (count != 2) throw std::invalid_argument("name the folder of the labeled sets.");
  const forelink::SenseFit fit(arguments[1]);
  fit.report();
  fit.print();
} catch (const std::exception& error) {
  std::fprintf(stderr, "fit_senses: %s\n", error.what());
  return 1;
}
