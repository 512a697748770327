#include "models/walk/plan.h"

#include <algorithm>

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "graph/backbone.h"

namespace forelink {
namespace {

constexpr std::size_t kMostLabeled = 120'000;
constexpr std::size_t kFewestLabeled = 4'000;
constexpr std::size_t kFewestEntriesPerTerm = 32;

// Bytes at the peak of training, which holds the corpus, two graphs, one set of features and all examples.
constexpr std::size_t kProgramBytes = std::size_t{48} << 20U;
constexpr std::size_t kBytesPerTerm = 6'000;
constexpr std::size_t kBytesPerPaper = 64;
constexpr std::size_t kBytesPerMention = 20;
constexpr std::size_t kBytesPerEntry = 24;
constexpr std::size_t kBytesPerWalkEntry = 96;
/// This includes the labeled pair's unlabeled rows, at both origins.
constexpr std::size_t kBytesPerLabeled = 2'900;
/// The rest is for the threads and the study's cache.
constexpr double kUsableShare = 0.85;

}  // namespace

WalkPlan plan_walk(const Context& context, const Graph& graph, std::size_t max_links) {
  const std::size_t all_entries = graph.links().columns.size();
  std::size_t entries =
      std::min(all_entries, max_links > 0 ? 2 * max_links * graph.size() : kMostWalkEntries);
  WalkPlan plan{max_links > 0 ? max_links : affordable_links(graph, entries), kMostLabeled};
  if (context.memory == 0) return plan;

  const std::size_t fixed =
      kProgramBytes + (kBytesPerTerm * graph.size()) + (kBytesPerPaper * graph.months().size()) +
      (kBytesPerMention * graph.paper_terms().columns.size()) + (kBytesPerEntry * all_entries);
  const auto usable = static_cast<std::size_t>(kUsableShare * static_cast<double>(context.memory));
  const std::size_t fewest_entries = std::min(entries, kFewestEntriesPerTerm * graph.size());
  const std::size_t least =
      fixed + (kBytesPerWalkEntry * fewest_entries) + (kBytesPerLabeled * kFewestLabeled);
  if (least > usable)
    fail_memory(context, "training", static_cast<std::size_t>(static_cast<double>(least) / kUsableShare) + 1);

  // Fewer examples cost less precision than fewer links, so the links are served first.
  const std::size_t affordable = fewest_entries + ((usable - least) * 3 / 4 / kBytesPerWalkEntry);
  if (affordable < entries) {
    entries = affordable;
    plan.max_links = std::min(affordable_links(graph, entries), max_links > 0 ? max_links : SIZE_MAX);
  }
  plan.max_labeled_per_origin =
      std::min(kMostLabeled, (usable - fixed - (kBytesPerWalkEntry * entries)) / kBytesPerLabeled);
  if (plan.max_labeled_per_origin < std::min(kMostLabeled, graph.link_count())) {
    context.note(message("To keep to <memory {}>, the model learns from at most {} in each past window.",
                         format_memory(context.memory), counted(plan.max_labeled_per_origin, "new link")));
  }
  return plan;
}

}  // namespace forelink
