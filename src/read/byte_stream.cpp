#include "read/byte_stream.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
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

}  // namespace

ByteStream::ByteStream(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"), path == "-" ? &leave_open : &std::fclose),
      buffer_(kBufferBytes) {
  if (!file_) fail_to_read(name_);
  refill();
  if (std::string_view(waiting_.data(), waiting_.size()).starts_with("\x1F\x8B")) {
    gzip_ = std::make_unique<z_stream>();
    if (inflateInit2(gzip_.get(), kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
}

ByteStream::~ByteStream() {
  if (gzip_) inflateEnd(gzip_.get());
}

bool ByteStream::refill() {
  if (!waiting_.empty()) return true;
  const std::size_t size = std::fread(buffer_.data(), 1, buffer_.size(), file_.get());
  if (std::ferror(file_.get()) != 0) fail_to_read(name_);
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
  if (unpacked_ > kUnpackedWithoutCheck && unpacked_ > position_ * kMaxCompressionRatio) {
    throw Error(fmt::format(
        "{} unpacks to over {} times its size, which is the limit. If you trust it, gunzip it first.", name_,
        kMaxCompressionRatio));
  }
  return size;
}

}  // namespace forelink
