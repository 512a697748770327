#include "forecast/target.h"

#include "base/message.h"
#include "forecast/target_kind.h"

namespace forelink {

std::shared_ptr<const Background> Target::background(const Context& context,
                                                     const std::optional<std::filesystem::path>& path) const {
  if (!path) return nullptr;
  const std::scoped_lock lock(background_mutex_);
  if (std::string version = background_version(*path); version != background_version_) {
    background_ = std::make_shared<const Background>(context, *path, *graph_, relation_);
    background_version_ = std::move(version);
  }
  return background_;
}

Snapshot snapshot_of(const Context& context, const Store& store, Corpus corpus, Month until, Span horizon,
                     const std::string& relation, const Cache& cache) {
  Snapshot snapshot{std::make_unique<Corpus>(std::move(corpus)), {}, {}};
  snapshot.graph = std::make_unique<Graph>(context, *snapshot.corpus, until, cache);
  snapshot.target = kind_of(relation)->at(store, *snapshot.graph, horizon);
  return snapshot;
}

void require_gains(const Target& target, const Outcome& outcome) {
  if (!outcome.new_links.empty()) return;
  const Month until = target.graph().cutoff();
  throw ShortHistory(
      message("no candidate of {} {} in {}, so there is nothing to test against. Use another <until> or a "
              "longer <horizon>.",
              format_cutoff(until), kind_of(target.relation())->words.gained,
              describe_window(until, target.horizon())));
}

}  // namespace forelink
