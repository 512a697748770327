#pragma once

#include <map>
#include <string>
#include <vector>

#include "read/text_stream.h"
#include "terms/term.h"

namespace forelink {

/// What the vocabulary files of one call hold.
struct VocabularyEntries {
  std::vector<Term> terms;
  /// For each supplementary concept, by id: the ids or names of the headings that it is mapped to.
  std::map<std::string, std::vector<std::string>> mapped;
  /// For each MeSH entry, by id: its drug classes, where the file names them and gives no ids.
  std::map<std::string, std::vector<std::string>> classes;
  /// The users' own features, by a term's name or id.
  std::map<std::string, std::vector<float>> vectors;
  /// What was left out, by reason.
  std::map<std::string, std::size_t> skipped;
  /// Synonyms that were left out, since they are broader, narrower or only related.
  std::size_t loose_synonyms = 0;
};

/// These two read descriptors and supplementary concepts.
void read_mesh_xml(TextStream& text, VocabularyEntries& entries);
void read_mesh_ascii(TextStream& text, VocabularyEntries& entries);
/// Lines of "name;tree number".
void read_mesh_trees(TextStream& text, VocabularyEntries& entries);

/// Keeps the exact synonyms and drugs' names, and makes a tree number out of ids for each parent.
void read_obo(TextStream& text, VocabularyEntries& entries);
/// A term for each concept, from its English strings that are not suppressed.
void read_mrconso(TextStream& text, VocabularyEntries& entries);

/// Lines of a name and its numbers, as word2vec and node2vec write them, or as a table.
bool is_vector_line(std::string_view line);
void read_vectors(TextStream& text, VocabularyEntries& entries);

/// Joins what refers to another entry: a tree file's numbers, drug classes, and mapped headings, under which
/// a supplementary concept takes its place in the tree.
void join_mesh_entries(VocabularyEntries& entries);

}  // namespace forelink
