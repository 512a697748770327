#include "evaluate/paper/verdicts.h"

#include "pu/metrics.h"

namespace forelink {
namespace {

struct Group {
  void add(float score, std::uint8_t label) {
    scores.push_back(score);
    labels.push_back(label);
    positives += label;
  }
  [[nodiscard]] bool has_both_classes() const { return positives > 0 && positives < labels.size(); }

  std::vector<float> scores;
  std::vector<std::uint8_t> labels;
  std::size_t positives = 0;
};

}  // namespace

PaperRow judge(const std::string& model, const SampledSplit& split, const Verdicts& verdicts) {
  std::array<Group, kPairGroups.size()> groups;
  std::vector<Group> of_new_terms(split.new_terms.size());
  for (std::size_t k = 0; k < split.pairs.size(); ++k) {
    const Pair pair = split.pairs[k];
    groups[0].add(verdicts.scores[k], split.labels[k]);
    groups[split.is_new(pair.b) ? 2 : 1].add(verdicts.scores[k], split.labels[k]);
    for (const TermId term : {pair.a, pair.b}) {
      if (split.is_new(term))
        of_new_terms[term - split.graph->size()].add(verdicts.scores[k], split.labels[k]);
    }
  }

  PaperRow row;
  row.model = model;
  row.until = split.graph->cutoff();
  for (std::size_t k = 0; k < groups.size(); ++k) {
    const Group& group = groups[k];
    if (!group.has_both_classes()) continue;
    const Confusion counts =
        confusion_at(group.scores, group.labels, verdicts.threshold, verdicts.share_of_ties);
    const RankMetrics ranks = rank_metrics(group.scores, group.labels);
    row.groups[k] = {
        group.labels.size(),     group.positives, counts.f1_labeled(), counts.f1_macro(), counts.f1_pu(),
        ranks.average_precision, ranks.auc};
  }
  std::erase_if(of_new_terms, [](const Group& group) { return !group.has_both_classes(); });
  for (const Group& group : of_new_terms) {
    row.new_term_auc = row.new_term_auc.value_or(0) + (rank_metrics(group.scores, group.labels).auc /
                                                       static_cast<double>(of_new_terms.size()));
  }
  return row;
}

}  // namespace forelink
