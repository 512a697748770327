#include <fmt/format.h>

#include <unordered_set>

#include "api/file_scan.h"
#include "base/text.h"
#include "terms/term_index.h"
#include "terms/vocabulary.h"

namespace forelink {
namespace {

class Lister : public FileConsumer {
 public:
  Lister(const IngestOptions& options, std::span<const Term> entries, const TermIndex& index,
         const std::function<void(const PaperRecord&)>& visit)
      : options_(&options), entries_(entries), index_(&index), visit_(&visit) {}

  void paper(const Paper& paper) override {
    PaperRecord record = record_of(paper);
    if (paper.terms) add_terms(*paper.terms, record);
    (*visit_)(record);
  }

  void deletion(const std::string& /*pmid*/, int /*version*/) override {}
  void finish(const FileReport& /*report*/) override {}

 private:
  void add_terms(const std::vector<GivenTerm>& terms, PaperRecord& record) const {
    const bool as_given = options_->terms_from == TermsFrom::kGiven;
    std::unordered_set<std::string> keys;
    for (const auto& given : terms) {
      const auto found = index_->resolve(given.name, given.id);
      const Term* entry = found ? &entries_[*found] : nullptr;
      TermName term = name_term(given.name, entry, as_given);
      if (!keys.insert(std::move(term.key)).second) continue;
      record.terms.push_back(std::move(term.name));
      record.term_ids.push_back(entry != nullptr && !entry->id.empty() ? entry->id : given.id);
    }
  }

  const IngestOptions* options_;
  std::span<const Term> entries_;
  const TermIndex* index_;
  const std::function<void(const PaperRecord&)>* visit_;
};

}  // namespace

void read_papers(const Context& context, const IngestOptions& options,
                 const std::function<void(const PaperRecord&)>& visit) {
  check_options(options);
  const auto files = list_inputs(options.inputs, options.vocabularies);
  const auto entries = read_vocabularies(context, options.vocabularies);
  const TermIndex index(entries);
  scan_files(context, files, options.read,
             [&] { return std::make_unique<Lister>(options, entries, index, visit); });
}

}  // namespace forelink
