#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "forelink/context.h"
#include "forelink/papers.h"

namespace forelink {

/// Asks what a paper found about two terms, which may be free text.
struct Question {
  std::string term_a;
  std::string term_b;
  /// A paper's own id, its PMID or its DOI. Without it, every paper that names both terms is asked.
  std::string id = {};
};

struct PaperFinding {
  /// The id is the paper's, if the question has none.
  Question question;
  /// This is "raises", "lowers" or "no effect". It is empty if the reader is unsure or finds no result.
  std::string effect = {};
  /// With an effect, these are the chance that it is right, and the term that acts on the other.
  std::optional<double> confidence = {};
  std::string actor = {};
  /// The sentence that best reports the result.
  std::string sentence = {};
  std::optional<int> year = {};
  std::string pmid = {};
  std::string doi = {};
  std::string title = {};
  /// Says what the reader should know, such as that no paper has the id or that the paper was retracted.
  std::string note = {};
};

/// Reads a table with the columns term_a and term_b, and perhaps id.
std::vector<Question> read_questions(const std::filesystem::path& path);

/// Answers the questions in order, from the papers of these files and folders. Stores nothing.
std::vector<PaperFinding> findings(const Context& context, const std::vector<std::filesystem::path>& inputs,
                                   const std::vector<Question>& questions, const ReadOptions& options = {});

}  // namespace forelink
