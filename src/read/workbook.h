#pragma once

#include <vector>

#include "read/documents.h"
#include "read/zip.h"

namespace forelink {

bool is_workbook(const Zip& zip);

/// Each visible sheet of an .xlsx workbook that has a cell, as TSV with a line for each row. Cells that are
/// formatted as dates become "2001-05-03", and formulas their stored results.
std::vector<Document> sheets_of(const Zip& zip);

}  // namespace forelink
