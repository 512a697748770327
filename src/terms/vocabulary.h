#pragma once

#include <filesystem>
#include <vector>

#include "forelink/context.h"
#include "read/documents.h"
#include "terms/term.h"

namespace forelink {

/// Tells each file's format by its content. The entries are sorted by key; of those with one key, the last is
/// kept. An entry has only the kinds that its file states. The path "genes" names the bundled genes, unless a
/// file has that name.
std::vector<Term> read_vocabularies(const Context& context, const std::vector<std::filesystem::path>& paths);

std::vector<Term> read_vocabulary_documents(const Context& context, const std::vector<Document>& documents);

/// An entry's id, or its name if it has none.
const std::string& vocabulary_key(const Term& entry);

}  // namespace forelink
