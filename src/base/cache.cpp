#include "base/cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "base/hash.h"

// A part's file holds the packed values, then its key, and then a checksum of the values.

namespace forelink {
namespace {

constexpr std::uint64_t kAnswerSlots = 256;
constexpr std::size_t kMostAnswerBytes = std::size_t{2} << 20U;
/// For a larger write Linux takes huge pages, which a virtual machine may first have to get back from its
/// host.
constexpr std::size_t kMostBytesPerWrite = std::size_t{256} << 10U;

struct Seal {
  std::uint64_t key = 0;
  std::uint64_t checksum = 0;
};

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Returns null if it fails. The checksum reads every page, so they are mapped at once where that is
/// possible.
std::shared_ptr<void> map_privately(int file, std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  if (memory == MAP_FAILED) return nullptr;
#ifdef MADV_POPULATE_READ
  madvise(memory, size, MADV_POPULATE_READ);
#endif
  return {memory, [size](void* mapped) { munmap(mapped, size); }};
}

/// A write beyond the process's limit would end it.
std::size_t largest_file() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

}  // namespace

Cache Cache::within(std::string_view name, std::uint64_t key) const {
  Cache inner = *this;
  inner.prefix_ += fmt::format("{}.", name);
  inner.key_ = hash_text(fmt::format("{} {}", name, key), key_);
  return inner;
}

Cache Cache::slot_of(std::string_view question) const {
  const std::uint64_t key = hash_text(question);
  Cache slot = within(std::to_string(key % kAnswerSlots), key);
  slot.most_bytes_ = kMostAnswerBytes;
  return slot;
}

bool Cache::read(std::string_view name, const Transfer& transfer) const {
  if (folder_.empty()) return false;
  const OpenFile file(std::fopen((folder_ / (prefix_ + std::string(name))).c_str(), "rbe"), std::fclose);
  Seal seal;
  if (!file || fseeko(file.get(), -off_t{sizeof(seal)}, SEEK_END) != 0) return false;
  const auto size = static_cast<std::size_t>(ftello(file.get()));
  if (std::fread(&seal, sizeof(seal), 1, file.get()) != 1 || seal.key != hash_text(name, key_)) return false;
  const auto memory = map_privately(fileno(file.get()), size);
  if (!memory) return false;
  const std::string_view bytes(static_cast<const char*>(memory.get()), size);
  if (hash_text(bytes, seal.key) != seal.checksum) return false;
  Packer packer(bytes, memory);
  transfer(packer);
  return true;
}

void Cache::write(std::string_view name, const Transfer& transfer) const {
  if (folder_.empty()) return;
  std::size_t size = sizeof(Seal);
  Packer measurer([&](std::string_view bytes) { size += bytes.size(); }, true);
  transfer(measurer);
  if (size > std::min(most_bytes_, largest_file()) || !may_write_()) return;

  std::string draft = (folder_ / "draft.XXXXXX").string();
  OpenFile file(fdopen(mkostemp(draft.data(), O_CLOEXEC), "wb"), std::fclose);
  if (!file) return;
  Seal seal{hash_text(name, key_)};
  XXH3_state_t checksum{};
  XXH3_64bits_reset_withSeed(&checksum, seal.key);
  Packer packer(
      [&](std::string_view bytes) {
        for (std::size_t at = 0; at < bytes.size(); at += kMostBytesPerWrite) {
          const std::string_view piece = bytes.substr(at, kMostBytesPerWrite);
          XXH3_64bits_update(&checksum, piece.data(), piece.size());
          (void)std::fwrite(piece.data(), 1, piece.size(), file.get());
        }
      },
      true);
  transfer(packer);
  seal.checksum = XXH3_64bits_digest(&checksum);
  const bool is_whole = std::fwrite(&seal, sizeof(seal), 1, file.get()) == 1 &&
                        std::ferror(file.get()) == 0 && std::fclose(file.release()) == 0;
  if (!is_whole || std::rename(draft.c_str(), (folder_ / (prefix_ + std::string(name))).c_str()) != 0)
    unlink(draft.c_str());
}

}  // namespace forelink
