#include "read/documents.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "base/temporary_file.h"
#include "read/limits.h"
#include "read/unpack.h"
#include "read/workbook.h"
#include "read/zip.h"

namespace forelink {
namespace {

/// The files of an archive, by name.
using Members = std::multimap<std::string, Document>;

bool is_zip(const ByteStream& bytes) {
  return bytes.head().starts_with("PK\x03\x04") || bytes.head().starts_with("PK\x05\x06");
}

bool is_tar(const ByteStream& bytes) {
  const std::string_view head = bytes.head();
  return head.size() > 265 && head.substr(257, 5) == "ustar" && (head[262] == '\0' || head[264] == '\0');
}

bool is_hidden(const std::string& member) {
  return std::ranges::any_of(std::filesystem::path(member), [](const std::filesystem::path& part) {
    return (part.string().starts_with('.') && part != "." && part != "..") || part == "__MACOSX";
  });
}

/// A workbook gives its sheets, and any other member is one document.
std::vector<Document> documents_of_member(const Document& member) {
  try {
    const auto bytes = member.open();
    if (is_old_workbook(*bytes)) return sheets_of_old_workbook(*bytes);
    if (!is_zip(*bytes)) return {member};
    const Zip inner(*bytes);
    return is_workbook(inner) ? sheets_of(inner) : std::vector{member};
  } catch (const WrongFormat& problem) {
    // The reader decides whether to skip it.
    return {{[problem]() -> std::unique_ptr<ByteStream> { throw WrongFormat(problem.message()); }}};
  }
}

std::vector<Document> documents_of_archive(const std::string& name, const Members& members) {
  std::vector<Document> documents;
  for (const auto& [path, member] : members) {
    if (!is_hidden(path)) std::ranges::move(documents_of_member(member), std::back_inserter(documents));
  }
  if (documents.empty()) throw WrongFormat(fmt::format("{} holds no files. Make it again.", name));
  return documents;
}

std::vector<Document> documents_of_zip(const Zip& zip) {
  if (is_workbook(zip)) return sheets_of(zip);
  if (zip.members().contains("[Content_Types].xml") || zip.members().contains("META-INF/manifest.xml")) {
    throw WrongFormat(fmt::format(
        "{} is an office document, but no .xlsx workbook. Save it as that or as CSV.", zip.name()));
  }
  const auto shared = std::make_shared<Zip>(zip);
  Members members;
  for (const auto& [name, member] : zip.members())
    members.emplace(name, Document{[shared, own = name] { return shared->open(own); }, member.bytes});
  return documents_of_archive(zip.name(), members);
}

/// A tar archive has its files in any order and no index, so they wait in a temporary file.
std::vector<Document> documents_of_tar(ByteStream& bytes) {
  ArchiveReader tar(bytes.name(), ArchiveReader::Kind::kTar,
                    [&](std::span<char> out) { return bytes.read(out); });
  const auto copy = std::make_shared<TemporaryFile>();
  std::vector<char> piece(kMebibyte / 16);
  Members members;
  while (const auto name = tar.next_file()) {
    const std::uint64_t begin = copy->size();
    while (const std::size_t size = tar.read(piece)) {
      copy->append({piece.data(), size});
      check_unpacking(bytes.name(), static_cast<double>(copy->size()), bytes.stored_bytes());
    }
    const auto read = [copy, at = begin, end = copy->size()](std::span<char> out) mutable {
      out = out.first(static_cast<std::size_t>(std::min<std::uint64_t>(out.size(), end - at)));
      copy->read_at(at, out);
      at += out.size();
      return out.size();
    };
    const auto open = [read, own = fmt::format("{} in {}", *name, bytes.name()),
                       most = bytes.stored_bytes()] { return std::make_unique<ByteStream>(own, read, most); };
    members.emplace(*name, Document{open, copy->size() - begin});
  }
  // The checksum of the compression comes after the archive's end.
  bytes.drain([](std::string_view /*piece*/) {});
  return documents_of_archive(bytes.name(), members);
}

}  // namespace

std::vector<Document> documents_in(std::unique_ptr<ByteStream> bytes, std::uint64_t size) {
  if (is_zip(*bytes)) return documents_of_zip(Zip(*bytes));
  if (is_tar(*bytes)) return documents_of_tar(*bytes);
  if (is_old_workbook(*bytes)) return sheets_of_old_workbook(*bytes);
  const auto held = std::make_shared<std::unique_ptr<ByteStream>>(std::move(bytes));
  return {{[held] { return std::move(*held); }, size}};
}

std::vector<Document> documents_in(const std::filesystem::path& path) {
  auto bytes = std::make_unique<ByteStream>(path);
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return documents_in(std::move(bytes));
  if (is_zip(*bytes) && !bytes->was_compressed()) return documents_of_zip(Zip(path));
  return documents_in(std::move(bytes), std::filesystem::file_size(path, ignored));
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
