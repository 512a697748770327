#include <fmt/format.h>
#include <freexl.h>

#include "base/temporary_file.h"
#include "base/text.h"
#include "read/limits.h"
#include "read/workbook.h"

namespace forelink {
namespace {

std::string old_cell_text(const void* workbook, unsigned row, unsigned short column) {
  FreeXL_CellValue cell{};
  if (freexl_get_cell_value(workbook, row, column, &cell) != FREEXL_OK || cell.type == FREEXL_CELL_NULL)
    return "";
  // NOLINTBEGIN(cppcoreguidelines-pro-type-union-access): FreeXL's cell is a tagged union.
  if (cell.type == FREEXL_CELL_INT) return std::to_string(cell.value.int_value);
  if (cell.type == FREEXL_CELL_DOUBLE) return fmt::format("{}", cell.value.double_value);
  return cell.value.text_value != nullptr ? cell.value.text_value : "";
  // NOLINTEND(cppcoreguidelines-pro-type-union-access)
}

/// Writes the active sheet as TSV. `room` is the text that the workbook may still have.
std::string old_sheet_text(const void* workbook, const std::string& name, std::size_t room) {
  unsigned rows = 0;
  unsigned short columns = 0;
  freexl_worksheet_dimensions(workbook, &rows, &columns);
  std::string text;
  for (unsigned row = 0; row < rows; ++row) {
    for (unsigned short column = 0; column < columns; ++column) {
      append_sheet_cell(old_cell_text(workbook, row, column), text);
      text += column + 1 < columns ? '\t' : '\n';
    }
    if (text.size() > room) fail_large_workbook(name);
  }
  return text;
}

}  // namespace

bool is_old_workbook(const ByteStream& bytes) {
  return bytes.head().starts_with("\xD0\xCF\x11\xE0");
}

std::vector<Document> sheets_of_old_workbook(ByteStream& bytes) {
  TemporaryFile copy;
  bytes.drain([&](std::string_view piece) { copy.append(piece); });
  const void* opened = nullptr;
  const int status = freexl_open(copy.path().c_str(), &opened);
  const std::unique_ptr<const void, int (*)(const void*)> workbook(opened, &freexl_close);
  unsigned sheets = 0;
  unsigned protection = 0;
  if (status != FREEXL_OK || freexl_get_info(opened, FREEXL_BIFF_SHEET_COUNT, &sheets) != FREEXL_OK ||
      freexl_get_info(opened, FREEXL_BIFF_PASSWORD, &protection) != FREEXL_OK ||
      protection == FREEXL_BIFF_OBFUSCATED || sheets == 0) {
    throw WrongFormat(fmt::format(
        "{} is a Word file, or an Excel file that is damaged, truncated or protected by a password. Save it "
        "as .xlsx or CSV.",
        bytes.name()));
  }
  std::vector<Document> documents;
  std::size_t room = kMaxWorkbookText;
  for (unsigned sheet = 0; sheet < sheets; ++sheet) {
    const char* own_name = nullptr;
    freexl_get_worksheet_name(opened, static_cast<unsigned short>(sheet), &own_name);
    freexl_select_active_worksheet(opened, static_cast<unsigned short>(sheet));
    const auto text = std::make_shared<std::string>(old_sheet_text(opened, bytes.name(), room));
    room -= text->size();
    if (trim(*text).empty()) continue;
    const auto name = fmt::format("sheet '{}' of {}", own_name != nullptr ? own_name : "", bytes.name());
    documents.push_back({[=] { return ByteStream::of(name, *text, text); }, text->size(), true});
  }
  if (documents.empty()) fail_empty_workbook(bytes.name());
  return documents;
}

}  // namespace forelink
