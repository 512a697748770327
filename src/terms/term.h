#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/packer.h"

namespace forelink {

/// An entry of a vocabulary, or a term of a corpus with what the vocabulary says of it.
struct Term {
  std::string name;
  std::string id;
  std::vector<std::string> synonyms;
  std::string description;
  /// Places in a hierarchy, as paths with dots: "C10.228.140".
  std::vector<std::string> tree_numbers;
  /// Kinds are words such as "drug" and "chemical".
  std::vector<std::string> kinds;
  std::vector<std::string> semantic_types;
  /// The ids of a drug's pharmacological classes.
  std::vector<std::string> actions;
  /// The user's own features of the term, which take the place of its description's.
  std::vector<float> vector = {};
  /// The tree numbers of its `actions`, which are filled in only in a corpus.
  std::vector<std::string> class_numbers = {};
  /// How the papers up to the cut-off spell the term, the commonest first. Only a corpus fills this in.
  std::vector<std::string> spellings = {};
};
FORELINK_PACK(Term, name, id, synonyms, description, tree_numbers, kinds, semantic_types, actions, vector,
              class_numbers, spellings)

/// The text by which a model knows a term.
inline std::string describe(const Term& term) {
  return term.name + " " + term.description;
}

struct TermName {
  std::string name;
  /// Spellings with the same key are one term.
  std::string key;
};

/// What a record's spelling becomes. As given, it stays as it is. Otherwise it takes the name of its
/// vocabulary entry, and without one it joins the spellings with the same `plain_name`, unless it is its own
/// id, as an edge list's node is.
TermName name_term(std::string_view spelling, std::string_view id, const Term* entry, bool as_given);

bool is_mesh_tree_number(std::string_view number);

/// The kinds that follow from MeSH tree numbers, pharmacological classes or a gene database's id.
std::vector<std::string> inferred_kinds(const Term& term);

/// Whether indexers put this MeSH heading on every paper that it fits, whatever the topic: "Humans",
/// "Female".
bool is_check_tag(std::string_view name);

}  // namespace forelink
