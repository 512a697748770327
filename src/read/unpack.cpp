#include "read/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

#include <new>

#include "forelink/error.h"

namespace forelink {
namespace {

constexpr std::size_t kPackedPieceBytes = std::size_t{1} << 16U;

/// libarchive reads gzip too, but does not check its checksum.
class Gunzip {
 public:
  Gunzip(std::string name, ByteStream::Source source) : name_(std::move(name)), source_(std::move(source)) {
    if (inflateInit2(&gzip_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~Gunzip() { inflateEnd(&gzip_); }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;

  std::size_t read(std::span<char> out) {
    gzip_.next_out = reinterpret_cast<Bytef*>(out.data());
    gzip_.avail_out = static_cast<uInt>(out.size());
    while (gzip_.avail_out > 0 && (refill() || inside_member_)) {
      // Members may follow one another, and tape archives pad the last with zeros.
      if (!inside_member_ && *gzip_.next_in == 0) {
        ++gzip_.next_in;
        --gzip_.avail_in;
        continue;
      }
      const int status = inflate(&gzip_, Z_NO_FLUSH);
      if (status == Z_BUF_ERROR) {
        throw Error(
            fmt::format("{} is truncated: its gzip data stops early, at byte {}. Download or copy it again.",
                        name_, taken_));
      }
      if (status != Z_OK && status != Z_STREAM_END) {
        throw Error(fmt::format("{} is damaged near byte {} (gzip: {}). Download or copy it again.", name_,
                                taken_ - gzip_.avail_in, gzip_.msg != nullptr ? gzip_.msg : "bad data"));
      }
      inside_member_ = status == Z_OK;
      if (!inside_member_) inflateReset(&gzip_);
    }
    return out.size() - gzip_.avail_out;
  }

 private:
  bool refill() {
    if (gzip_.avail_in > 0) return true;
    gzip_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
    gzip_.avail_in = static_cast<uInt>(source_(buffer_));
    taken_ += gzip_.avail_in;
    return gzip_.avail_in > 0;
  }

  std::string name_;
  ByteStream::Source source_;
  std::vector<char> buffer_ = std::vector<char>(kPackedPieceBytes);
  z_stream gzip_{};
  bool inside_member_ = false;
  std::uint64_t taken_ = 0;
};

bool is_gzip(std::string_view head) {
  return head.starts_with("\x1F\x8B");
}

}  // namespace

bool is_compressed(std::string_view head) {
  const bool is_bzip2 = head.starts_with("BZh") && head.size() > 4 && head.substr(4).starts_with("1AY&SY");
  return is_gzip(head) || is_bzip2 || head.starts_with("\xFD\x37zXZ") || head.starts_with("\x28\xB5\x2F\xFD");
}

ByteStream::Source decompressed(const std::string& name, std::string_view head, ByteStream::Source packed) {
  if (is_gzip(head)) {
    return [gzip = std::make_shared<Gunzip>(name, std::move(packed))](std::span<char> out) {
      return gzip->read(out);
    };
  }
  const auto reader =
      std::make_shared<ArchiveReader>(name, ArchiveReader::Kind::kCompressed, std::move(packed));
  const bool has_bytes = reader->next_file().has_value();
  return [=](std::span<char> out) { return has_bytes ? reader->read(out) : 0; };
}

ArchiveReader::ArchiveReader(std::string name, Kind kind, ByteStream::Source source)
    : name_(std::move(name)),
      source_(std::move(source)),
      buffer_(kPackedPieceBytes),
      archive_(archive_read_new(), &archive_read_free) {
  if (!archive_) throw std::bad_alloc();
  if (kind == Kind::kTar) {
    archive_read_support_format_tar(archive_.get());
  } else {
    for (const auto support :
         {archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd,
          archive_read_support_format_empty, archive_read_support_format_raw})
      support(archive_.get());
  }
  const auto refill = [](archive* /*archive*/, void* data, const void** bytes) -> la_ssize_t {
    auto& own = *static_cast<ArchiveReader*>(data);
    try {
      *bytes = own.buffer_.data();
      return static_cast<la_ssize_t>(own.source_(own.buffer_));
    } catch (...) {
      own.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(archive_.get(), this, nullptr, refill, nullptr) != ARCHIVE_OK) fail();
}

void ArchiveReader::fail() const {
  if (failure_) std::rethrow_exception(failure_);
  const char* detail = archive_error_string(archive_.get());
  throw Error(fmt::format("{} is truncated or damaged ({}). Download or copy it again.", name_,
                          detail != nullptr ? detail : "bad data"));
}

std::optional<std::string> ArchiveReader::next_file() {
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    // A name that the locale cannot spell is only a warning.
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    const char* name = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) == AE_IFREG) return name != nullptr ? name : "a file";
  }
}

std::size_t ArchiveReader::read(std::span<char> out) {
  const auto size = archive_read_data(archive_.get(), out.data(), out.size());
  if (size < 0) fail();
  return static_cast<std::size_t>(size);
}

}  // namespace forelink
