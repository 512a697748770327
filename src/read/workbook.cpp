#include "read/workbook.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "read/limits.h"
#include "read/xml.h"

namespace forelink {
namespace {

constexpr auto kWorkbookPart = "xl/workbook.xml";
constexpr std::size_t kMostColumns = 16'384;
constexpr std::int64_t kMostRows = 1'048'576;

/// What the sheets of a workbook share.
struct Shared {
  /// The strings that cells refer to by number, end to end.
  std::string strings;
  std::vector<std::uint32_t> ends{0};
  std::vector<bool> style_is_date;
  bool counts_from_1904 = false;
};

void read_part(const Zip& zip, const std::string& part, const std::function<void(XmlReader&)>& watch) {
  if (!zip.members().contains(part)) return;
  TextStream text(zip.open(part));
  XmlReader xml(text);
  watch(xml);
  xml.read();
}

void read_strings(const Zip& zip, Shared& shared) {
  const auto check_size = [&] {
    if (shared.strings.size() + (shared.ends.size() * sizeof(std::uint32_t)) > kMaxWorkbookText)
      fail_large_workbook(zip.name());
  };
  read_part(zip, "xl/sharedStrings.xml", [&](XmlReader& xml) {
    for (const auto* path : {"si/t", "si/r/t"})
      xml.on_exact_text(path, [&](std::string_view text) { shared.strings += text; });
    xml.on_close("si", [&] {
      check_size();
      shared.ends.push_back(static_cast<std::uint32_t>(shared.strings.size()));
    });
  });
}

/// Whether a number format shows a day or a year, outside its quotes and brackets.
bool shows_date(std::string_view code) {
  char closer = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (closer != 0) {
      if (c == closer) closer = 0;
    } else if (c == '"' || c == '[') {
      closer = c == '[' ? ']' : c;
    } else if (c == '\\') {
      ++at;
    } else if (std::string_view("dDyY").find(c) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

void read_styles(const Zip& zip, Shared& shared) {
  // The built-in formats of dates.
  std::set<std::string, std::less<>> dates{"14", "15", "16", "17", "22", "27", "30", "31", "36", "57"};
  read_part(zip, "xl/styles.xml", [&](XmlReader& xml) {
    xml.on_open("numFmts/numFmt", [&](const XmlAttributes& format) {
      const std::string id(format["numFmtId"]);
      shows_date(format["formatCode"]) ? void(dates.insert(id)) : void(dates.erase(id));
    });
    xml.on_open("cellXfs/xf", [&](const XmlAttributes& style) {
      shared.style_is_date.push_back(dates.contains(style["numFmtId"]));
    });
  });
}

/// Writes a sheet as TSV, a row at a time.
class SheetReader {
 public:
  SheetReader(std::unique_ptr<ByteStream> bytes, std::shared_ptr<const Shared> shared)
      : text_(std::move(bytes)), xml_(text_), shared_(std::move(shared)) {
    xml_.on_open("row", [this](const XmlAttributes& row) {
      const auto number = std::min(parse_whole(row["r"]).value_or(0), kMostRows);
      for (++row_; row_ < number; ++row_) rows_ += '\n';
      column_ = cells_ = 0;
    });
    xml_.on_open("row/c", [this](const XmlAttributes& cell) { open_cell(cell); });
    for (const auto* path : {"row/c/v", "row/c/is/t", "row/c/is/r/t"})
      xml_.on_exact_text(path, [this](std::string_view text) { value_ += text; });
    xml_.on_close("row/c", [this] { write_cell(); });
    xml_.on_close("row", [this] { rows_ += '\n'; });
  }

  bool has_cell() {
    while (!has_cell_ && xml_.read_record()) {
    }
    return has_cell_;
  }

  std::size_t read(std::span<char> out) {
    while (rows_.size() < out.size() && xml_.read_record()) {
    }
    const std::size_t size = rows_.copy(out.data(), out.size());
    rows_.erase(0, size);
    return size;
  }

 private:
  void open_cell(const XmlAttributes& cell) {
    std::size_t named = 0;
    for (const char c : cell["r"].substr(0, 3)) {
      if (c >= 'A' && c <= 'Z') named = (26 * named) + static_cast<std::size_t>(c - 'A' + 1);
    }
    cells_ = std::min(std::max(cells_ + 1, named), kMostColumns);
    type_ = cell["t"];
    const auto style = static_cast<std::size_t>(parse_whole(cell["s"]).value_or(0));
    is_date_ = style < shared_->style_is_date.size() && shared_->style_is_date[style];
    value_.clear();
  }

  [[nodiscard]] std::string number_text(double number) const {
    using std::chrono::year;
    // A year that was typed into a column of dates is a day in 1905.
    if (!is_date_ || number < 2200 || number > 2'000'000)
      return number == std::floor(number) && std::abs(number) < 1e18 ? fmt::format("{:.0f}", number) : value_;
    const std::chrono::sys_days start = shared_->counts_from_1904 ? year(1904) / 1 / 1 : year(1899) / 12 / 30;
    const std::chrono::year_month_day day(start + std::chrono::days(static_cast<int>(number)));
    return fmt::format("{}-{:02}-{:02}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                       static_cast<unsigned>(day.day()));
  }

  [[nodiscard]] std::string cell_text() const {
    if (value_.empty() || type_ == "e") return "";
    if (type_ == "b") return value_ == "1" ? "true" : "false";
    if (type_ == "s") {
      const auto k = static_cast<std::size_t>(parse_whole(trim(value_)).value_or(INT64_MAX));
      if (k + 1 >= shared_->ends.size())
        text_.fail(xml_.line(), "a cell refers to text that the workbook lacks. Save it again.");
      return shared_->strings.substr(shared_->ends[k], shared_->ends[k + 1] - shared_->ends[k]);
    }
    const auto number = type_.empty() || type_ == "n" ? parse_number(value_) : std::nullopt;
    return number ? number_text(*number) : value_;
  }

  void write_cell() {
    const std::string text = cell_text();
    if (trim(text).empty()) return;
    if (rows_.size() > kMaxRecordBytes) text_.fail_oversized(xml_.line());
    has_cell_ = true;
    for (; column_ + 1 < cells_; ++column_) rows_ += '\t';
    append_sheet_cell(text, rows_);
  }

  TextStream text_;
  XmlReader xml_;
  std::shared_ptr<const Shared> shared_;
  std::string rows_;
  std::int64_t row_ = 0;
  /// The column that `rows_` has reached, from 0, and that of the open cell, from 1.
  std::size_t column_ = 0;
  std::size_t cells_ = 0;
  std::string type_;
  std::string value_;
  bool is_date_ = false;
  bool has_cell_ = false;
};

}  // namespace

void append_sheet_cell(std::string_view text, std::string& rows) {
  const bool quoted = text.find_first_of("\r\n") != kNotFound || trim(text).starts_with('"');
  if (quoted) rows += '"';
  for (std::size_t at = 0; at < text.size(); ++at) {
    // Excel's escape of a carriage return.
    if (text[at] == '_' && text.compare(at, 7, "_x000D_") == 0) {
      at += 6;
    } else {
      rows.append(quoted && text[at] == '"' ? 2 : 1, text[at] == '\t' ? ' ' : text[at]);
    }
  }
  if (quoted) rows += '"';
}

void fail_large_workbook(const std::string& name) {
  throw Error(fmt::format("{} holds over {} MiB of text, which is the limit for a workbook. Save it as CSV.",
                          name, kMaxWorkbookText / kMebibyte));
}

void fail_empty_workbook(const std::string& name) {
  throw WrongFormat(fmt::format("{} is a workbook without a filled sheet. Export it again.", name));
}

bool is_workbook(const Zip& zip) {
  return zip.members().contains(kWorkbookPart);
}

std::vector<Document> sheets_of(const Zip& zip) {
  const auto shared = std::make_shared<Shared>();
  read_strings(zip, *shared);
  read_styles(zip, *shared);
  std::map<std::string, std::string, std::less<>> parts;
  read_part(zip, "xl/_rels/workbook.xml.rels", [&](XmlReader& xml) {
    xml.on_open("Relationship", [&](const XmlAttributes& link) {
      const std::string target(link["Target"]);
      parts[std::string(link["Id"])] = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    });
  });
  std::vector<std::pair<std::string, std::string>> sheets;
  read_part(zip, kWorkbookPart, [&](XmlReader& xml) {
    xml.on_open("workbookPr", [&](const XmlAttributes& settings) {
      shared->counts_from_1904 = settings["date1904"] == "1" || settings["date1904"] == "true";
    });
    xml.on_open("sheets/sheet", [&](const XmlAttributes& sheet) {
      const auto part = parts.find(sheet["id"]);
      if (part == parts.end() || (!sheet["state"].empty() && sheet["state"] != "visible")) return;
      sheets.emplace_back(fmt::format("sheet '{}' of {}", sheet["name"], zip.name()), part->second);
      parts.erase(part);
    });
  });

  std::vector<Document> documents;
  const auto archive = std::make_shared<Zip>(zip);
  for (const auto& sheet : sheets) {
    if (!SheetReader(zip.open(sheet.second), shared).has_cell()) continue;
    const Zip::Member& member = zip.members().at(sheet.second);
    const auto open = [=] {
      const auto reader = std::make_shared<SheetReader>(archive->open(sheet.second), shared);
      // One shared string can fill any number of cells.
      auto read = [=, written = 0.0](std::span<char> out) mutable {
        const std::size_t size = reader->read(out);
        written += static_cast<double>(size);
        check_unpacking(sheet.first, written - static_cast<double>(shared->strings.size()),
                        member.packed_bytes);
        return size;
      };
      return std::make_unique<ByteStream>(sheet.first, std::move(read));
    };
    documents.push_back({open, member.bytes + shared->strings.size(), true});
  }
  if (documents.empty()) fail_empty_workbook(zip.name());
  return documents;
}

}  // namespace forelink
