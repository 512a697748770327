#pragma once

#include <vector>

#include "read/documents.h"
#include "read/zip.h"

namespace forelink {

bool is_workbook(const Zip& zip);

/// Each visible sheet of an .xlsx workbook that has a cell, as TSV with a line for each row. Cells that are
/// formatted as dates become "2001-05-03", and formulas their stored results.
std::vector<Document> sheets_of(const Zip& zip);

/// Word's older files begin like Excel's.
bool is_old_workbook(const ByteStream& bytes);
/// The same for an .xls workbook, with its hidden sheets.
std::vector<Document> sheets_of_old_workbook(ByteStream& bytes);

/// Appends the text as a cell of TSV.
void append_sheet_cell(std::string_view text, std::string& rows);
[[noreturn]] void fail_large_workbook(const std::string& name);
[[noreturn]] void fail_empty_workbook(const std::string& name);

}  // namespace forelink
