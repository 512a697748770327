#include "read/byte_stream.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

#include "forelink/error.h"
#include "read/limits.h"

namespace forelink {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 16U;
constexpr int kGzipWindow = 16 + MAX_WBITS;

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

std::unique_ptr<ByteStream> ByteStream::of(std::string name, std::string_view bytes) {
  return std::make_unique<ByteStream>(std::move(name), [bytes](std::span<char> out) mutable {
    const std::size_t size = bytes.copy(out.data(), out.size());
    bytes.remove_prefix(size);
    return size;
  });
}

ByteStream::ByteStream(const std::filesystem::path& path) : ByteStream(name_of(path), source_of(path)) {}

ByteStream::ByteStream(std::string name, Source source, std::uint64_t packed_bytes)
    : name_(std::move(name)), source_(std::move(source)), packed_bytes_(packed_bytes), buffer_(kBufferBytes) {
  refill();
  if (starts_with("\x1F\x8B")) {
    gzip_ = std::make_unique<z_stream>();
    if (inflateInit2(gzip_.get(), kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
}

ByteStream::~ByteStream() {
  if (gzip_) inflateEnd(gzip_.get());
}

bool ByteStream::refill() {
  if (!waiting_.empty()) return true;
  const std::size_t size = source_(buffer_);
  position_ += size;
  waiting_ = std::span(buffer_).first(size);
  return size > 0;
}

std::size_t ByteStream::read(std::span<char> out) {
  if (gzip_) return inflate_into(out);
  std::size_t size = 0;
  while (size < out.size() && refill()) {
    const std::size_t taken = std::min(waiting_.size(), out.size() - size);
    std::ranges::copy(waiting_.first(taken), out.subspan(size).begin());
    waiting_ = waiting_.subspan(taken);
    size += taken;
  }
  return size;
}

std::size_t ByteStream::inflate_into(std::span<char> out) {
  gzip_->next_out = reinterpret_cast<Bytef*>(out.data());
  gzip_->avail_out = static_cast<uInt>(out.size());
  while (gzip_->avail_out > 0) {
    if (!refill() && !inside_member_) break;
    // Members may follow one another, and tape archives pad the last with zeros.
    if (!inside_member_ && waiting_.front() == 0) {
      waiting_ = waiting_.subspan(1);
      continue;
    }
    gzip_->next_in = reinterpret_cast<Bytef*>(waiting_.data());
    gzip_->avail_in = static_cast<uInt>(waiting_.size());
    const int status = inflate(gzip_.get(), Z_NO_FLUSH);
    waiting_ = waiting_.last(gzip_->avail_in);
    if (status == Z_BUF_ERROR) {
      throw Error(
          fmt::format("{} is truncated: its gzip data stops early, at byte {}. Download or copy it again.",
                      name_, position()));
    }
    if (status != Z_OK && status != Z_STREAM_END) {
      throw Error(fmt::format("{} is damaged near byte {} (gzip: {}). Download or copy it again.", name_,
                              position_ - waiting_.size(), gzip_->msg != nullptr ? gzip_->msg : "bad data"));
    }
    inside_member_ = status == Z_OK;
    if (!inside_member_) inflateReset(gzip_.get());
  }
  const std::size_t size = out.size() - gzip_->avail_out;
  unpacked_ += size;
  check_unpacking(name_, static_cast<double>(unpacked_), stored_bytes());
  return size;
}

}  // namespace forelink
