#include "read/byte_stream.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "forelink/error.h"
#include "read/limits.h"
#include "read/unpack.h"

namespace forelink {
namespace {

int leave_open(std::FILE* /*file*/) {
  return 0;
}

[[noreturn]] void fail_to_read(const std::string& name) {
  throw Error(fmt::format("cannot read {}: {}. Check the path and its permissions.", name,
                          std::generic_category().message(errno)));
}

std::string name_of(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

ByteStream::Source source_of(const std::filesystem::path& path) {
  std::FILE* opened = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (opened == nullptr) fail_to_read(name_of(path));
  const std::shared_ptr<std::FILE> file(opened, path == "-" ? &leave_open : &std::fclose);
  return [file, name = name_of(path)](std::span<char> out) {
    const std::size_t size = std::fread(out.data(), 1, out.size(), file.get());
    if (std::ferror(file.get()) != 0) fail_to_read(name);
    return size;
  };
}

}  // namespace

void check_unpacking(const std::string& name, double unpacked, std::uint64_t packed) {
  if (unpacked <= kUnpackedWithoutCheck || unpacked <= static_cast<double>(packed) * kMaxCompressionRatio)
    return;
  throw Error(fmt::format(
      "{} unpacks to over {} times its size, which is the limit. If you trust it, unpack it first.", name,
      kMaxCompressionRatio));
}

std::unique_ptr<ByteStream> ByteStream::of(std::string name, std::string_view bytes,
                                           std::shared_ptr<void> owner) {
  const auto read = [bytes, kept = std::move(owner)](std::span<char> out) mutable {
    const std::size_t size = bytes.copy(out.data(), out.size());
    bytes.remove_prefix(size);
    return size;
  };
  return std::make_unique<ByteStream>(std::move(name), read);
}

ByteStream::ByteStream(const std::filesystem::path& path) : ByteStream(name_of(path), source_of(path)) {}

ByteStream::ByteStream(std::string name, Source source, std::uint64_t packed_bytes)
    : name_(std::move(name)), packed_bytes_(packed_bytes) {
  source_ = [this, stored = std::move(source)](std::span<char> out) {
    const std::size_t size = stored(out);
    position_ += size;
    return size;
  };
  read_head();
  was_compressed_ = is_compressed(head_);
  if (!was_compressed_) return;
  source_ = [this, unpack = decompressed(name_, head_, std::move(source_))](std::span<char> out) {
    const std::size_t size = unpack(out);
    unpacked_ += size;
    check_unpacking(name_, static_cast<double>(unpacked_), stored_bytes());
    return size;
  };
  read_head();
}

/// Takes the first bytes from the source, and leaves a source that gives them again.
void ByteStream::read_head() {
  constexpr std::size_t kBytes = 512;
  head_.resize(kBytes);
  head_.resize(read(head_));
  source_ = [waiting = head_, rest = std::move(source_)](std::span<char> out) mutable {
    if (waiting.empty()) return rest(out);
    const std::size_t size = waiting.copy(out.data(), out.size());
    waiting.erase(0, size);
    return size;
  };
}

std::size_t ByteStream::read(std::span<char> out) {
  std::size_t size = 0;
  for (std::size_t more = 1; more > 0 && size < out.size(); size += more) more = source_(out.subspan(size));
  return size;
}

void ByteStream::drain(const std::function<void(std::string_view piece)>& take) {
  std::string piece(kMebibyte / 16, '\0');
  while (const std::size_t size = read(piece)) take({piece.data(), size});
}

}  // namespace forelink
