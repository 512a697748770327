#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "graph/graph.h"

namespace forelink {

/// Knows what each class of drugs is linked to in a graph, which must outlive it.
class DrugClasses {
 public:
  explicit DrugClasses(const Graph& graph);

  /// Whether one of the drug's classes is already known for the partner, so that the pair is a truism. That
  /// is so if a good part of the partner's papers have the class's own heading, or if most of the drug's
  /// classmates are linked to the partner. `own` is the drug's number, if it is in the graph.
  [[nodiscard]] bool inherits(const Term& drug, std::optional<TermId> own, TermId partner) const;

 private:
  struct Class {
    std::optional<TermId> heading;
    std::vector<TermId> members;

    friend void pack(Packer& packer, Class& each) { packer(each.heading, each.members); }
  };

  void gather(const Graph& graph);

  const Graph* graph_;
  std::map<std::string, Class> classes_;
};

}  // namespace forelink
