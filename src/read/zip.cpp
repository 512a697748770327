#include "read/zip.h"

#include <fmt/format.h>
#include <zip.h>

#include <cstdio>
#include <vector>

#include "forelink/error.h"
#include "read/limits.h"

namespace forelink {
namespace {

[[noreturn]] void fail_damaged(const std::string& name, std::string_view detail) {
  throw Error(fmt::format("{} is truncated or damaged (zip: {}). Download or copy it again.", name, detail));
}

}  // namespace

Zip::Zip(const std::filesystem::path& path) : name_(path.string()) {
  int error = 0;
  zip* archive = zip_open(path.c_str(), ZIP_RDONLY, &error);
  std::error_code ignored;
  list(archive, error, std::filesystem::file_size(path, ignored));
}

Zip::Zip(ByteStream& bytes) : name_(bytes.name()) {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy(std::tmpfile(), &std::fclose);
  std::vector<char> piece(kMebibyte / 16);
  std::uint64_t size = 0;
  for (auto read = piece.size(); read == piece.size(); size += read) {
    read = bytes.read(piece);
    if (!copy || std::fwrite(piece.data(), 1, read, copy.get()) != read || std::fflush(copy.get()) != 0)
      throw Error(fmt::format("cannot copy {} to a temporary file. Free some space, or unzip it.", name_));
  }
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_filep_create(copy.get(), 0, -1, &error);
  // The source closes the file.
  if (source != nullptr) static_cast<void>(copy.release());  // NOLINT(bugprone-unused-return-value)
  zip* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  if (archive == nullptr) zip_source_free(source);
  list(archive, zip_error_code_zip(&error), std::min(size, bytes.stored_bytes()));
}

void Zip::list(zip* archive, int error, std::uint64_t size) {
  if (archive == nullptr)
    fail_damaged(name_, error == ZIP_ER_NOZIP ? "the index at its end is missing" : "its index is wrong");
  archive_.reset(archive, &zip_discard);
  double unpacked = 0;
  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(archive, 0));
  for (std::uint64_t index = 0; index < count; ++index) {
    zip_stat_t facts;
    if (zip_stat_index(archive, index, 0, &facts) != 0) fail_damaged(name_, zip_strerror(archive));
    if (std::string_view(facts.name).ends_with('/')) continue;
    if (facts.encryption_method != ZIP_EM_NONE)
      throw Error(fmt::format("{} is protected by a password. Unzip it, and give the folder.", name_));
    std::string name = facts.name;
    if (members_.contains(name)) name += fmt::format(" ({})", index + 1);
    members_[name] = {index, facts.size, std::min(facts.comp_size, size)};
    unpacked += static_cast<double>(facts.size);
  }
  check_unpacking(name_, unpacked, size);
}

std::unique_ptr<ByteStream> Zip::open(const std::string& member) const {
  const auto found = members_.find(member);
  if (found == members_.end()) fail_damaged(name_, member + " is missing");
  const std::string name = fmt::format("{} in {}", member, name_);
  zip_file_t* opened = zip_fopen_index(archive_.get(), found->second.index, 0);
  if (opened == nullptr) {
    throw Error(fmt::format("cannot unpack {} (zip: {}). Unzip it with another program, and give the folder.",
                            name, zip_strerror(archive_.get())));
  }
  const std::shared_ptr<zip_file_t> file(opened, [archive = archive_](auto* each) { zip_fclose(each); });
  auto read = [file, name, left = found->second.bytes](std::span<char> out) mutable {
    const auto size = zip_fread(file.get(), out.data(), out.size());
    if (size < 0) fail_damaged(name, zip_file_strerror(file.get()));
    if (static_cast<std::uint64_t>(size) > left || (size == 0 && left > 0))
      fail_damaged(name, "its size is not what the index says");
    left -= static_cast<std::uint64_t>(size);
    return static_cast<std::size_t>(size);
  };
  return std::make_unique<ByteStream>(name, std::move(read), found->second.packed_bytes);
}

}  // namespace forelink
