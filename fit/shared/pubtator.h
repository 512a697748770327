#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace forelink {

/// An abstract with what its labellers marked in it.
struct LabeledDocument {
  struct Span {
    /// Positions in `paper_text(title, abstract)`.
    std::size_t begin = 0;
    std::size_t end = 0;
    /// The set's own word, such as "Disease" or "GeneOrGeneProduct".
    std::string type;
    /// These are bare, as in "D003924" or "3175". "BRCA1/2" has two, and a family of genes has none.
    std::vector<std::string> ids;
  };
  struct Link {
    /// The set's own word, such as "CID" or "Positive_Correlation".
    std::string type;
    std::string id_a;
    std::string id_b;
  };

  std::string id;
  std::string title;
  std::string abstract;
  std::vector<Span> mentions;
  std::vector<Link> relations;
};

/// Reads a file in PubTator's format, which may be compressed. Unlike `read_pubtator`, it keeps the mentions'
/// positions and every relation as it is written.
std::vector<LabeledDocument> read_labeled_documents(const std::filesystem::path& path);

}  // namespace forelink
