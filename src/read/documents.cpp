#include "read/documents.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "read/workbook.h"
#include "read/zip.h"

namespace forelink {
namespace {

bool is_zip(const ByteStream& bytes) {
  return bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06");
}

bool is_hidden(const std::string& member) {
  return std::ranges::any_of(std::filesystem::path(member), [](const std::filesystem::path& part) {
    return (part.string().starts_with('.') && part != "." && part != "..") || part == "__MACOSX";
  });
}

std::vector<Document> documents_in(const Zip& zip) {
  if (is_workbook(zip)) return sheets_of(zip);
  if (zip.members().contains("[Content_Types].xml") || zip.members().contains("META-INF/manifest.xml")) {
    throw WrongFormat(fmt::format(
        "{} is an office document, but no .xlsx workbook. Save it as that or as CSV.", zip.name()));
  }
  const auto shared = std::make_shared<Zip>(zip);
  std::vector<Document> documents;
  for (const auto& [name, member] : zip.members()) {
    if (is_hidden(name)) continue;
    if (const auto bytes = zip.open(name); is_zip(*bytes)) {
      if (const Zip inner(*bytes); is_workbook(inner)) {
        std::ranges::move(sheets_of(inner), std::back_inserter(documents));
        continue;
      }
    }
    documents.push_back({[shared, own = name] { return shared->open(own); }, member.bytes});
  }
  if (documents.empty()) throw WrongFormat(fmt::format("{} holds no files. Make it again.", zip.name()));
  return documents;
}

}  // namespace

std::vector<Document> documents_in(std::unique_ptr<ByteStream> bytes) {
  if (is_zip(*bytes)) return documents_in(Zip(*bytes));
  const auto held = std::make_shared<std::unique_ptr<ByteStream>>(std::move(bytes));
  return {{[held] { return std::move(*held); }, 0}};
}

std::vector<Document> documents_in(const std::filesystem::path& path) {
  auto bytes = std::make_unique<ByteStream>(path);
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return documents_in(std::move(bytes));
  if (is_zip(*bytes)) return documents_in(Zip(path));
  auto documents = documents_in(std::move(bytes));
  documents[0].bytes = std::filesystem::file_size(path, ignored);
  return documents;
}

TextStream open_text(const std::filesystem::path& path) {
  const auto documents = documents_in(path);
  if (documents.size() > 1) {
    throw Error(fmt::format("{} holds {} files or sheets, and one table is wanted. Save that one alone.",
                            path.string(), documents.size()));
  }
  return TextStream(documents[0].open());
}

}  // namespace forelink
