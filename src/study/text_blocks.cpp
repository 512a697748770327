#include "study/text_blocks.h"

#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

#include "base/gaps.h"

namespace forelink {
namespace {

// A block holds each field of all its records in turn, since like texts compress better together. Each text
// comes after its length.
constexpr std::array kBlockFields{&StoredText::doi, &StoredText::title, &StoredText::publication_types,
                                  &StoredText::qualified_terms};
// A block is stored in small pieces, since whole ones would leave much of each page empty. Its pieces are
// numbered from the block's number times `kPiecesPerBlock`.
constexpr std::size_t kPieceBytes = 1000;
constexpr std::int64_t kPiecesPerBlock = std::int64_t{1} << 21U;
constexpr std::size_t kMostHeldBlocks = 32;
constexpr std::size_t kLargestBlock = std::size_t{1} << 30U;

}  // namespace

TextBlocks::Block& TextBlocks::block_of(std::int64_t record) {
  const std::int64_t number = record / kRecordsPerBlock;
  if (const auto found = held_.find(number); found != held_.end()) return found->second;
  if (held_.size() == kMostHeldBlocks) flush();
  Block block;
  std::vector<std::byte> packed;
  Statement query(*database_, "SELECT bytes FROM text_blocks WHERE piece >= ? AND piece < ? ORDER BY piece");
  for (query.with(number * kPiecesPerBlock, (number + 1) * kPiecesPerBlock); query.next();)
    query.append_blob(0, packed);
  if (!packed.empty()) {
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    std::vector<std::byte> plain(size <= kLargestBlock ? size : 0);
    // The frame has a checksum.
    if (ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) != size || plain.empty())
      database_->fail_damaged("a block of titles has changed");
    std::span<const std::byte> rest(plain);
    for (const auto field : kBlockFields) {
      for (StoredText& text : block.texts) {
        const std::size_t length = take_number(rest);
        (text.*field).assign(reinterpret_cast<const char*>(rest.data()), std::min(length, rest.size()));
        rest = rest.subspan((text.*field).size());
      }
    }
  }
  return held_[number] = std::move(block);
}

const StoredText& TextBlocks::read(std::int64_t record) {
  return block_of(record).texts[static_cast<std::size_t>(record % kRecordsPerBlock)];
}

void TextBlocks::write(std::int64_t record, StoredText text) {
  Block& block = block_of(record);
  block.texts[static_cast<std::size_t>(record % kRecordsPerBlock)] = std::move(text);
  block.is_changed = true;
}

void TextBlocks::flush() {
  std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> zstd(ZSTD_createCCtx(), &ZSTD_freeCCtx);
  if (!zstd) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_checksumFlag, 1);
  Statement remove(*database_, "DELETE FROM text_blocks WHERE piece >= ? AND piece < ?");
  Statement insert(*database_, "INSERT INTO text_blocks VALUES (?, ?)");
  for (const auto& [number, block] : held_) {
    if (!block.is_changed) continue;
    std::vector<std::byte> plain;
    for (const auto field : kBlockFields) {
      for (const StoredText& text : block.texts) {
        const auto bytes = std::as_bytes(std::span(text.*field));
        append_number(static_cast<std::uint32_t>(bytes.size()), plain);
        plain.insert(plain.end(), bytes.begin(), bytes.end());
      }
    }
    std::vector<std::byte> packed(ZSTD_compressBound(plain.size()));
    const std::size_t size =
        ZSTD_compress2(zstd.get(), packed.data(), packed.size(), plain.data(), plain.size());
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    std::int64_t piece = number * kPiecesPerBlock;
    remove.run(piece, piece + kPiecesPerBlock);
    for (std::size_t at = 0; at < size; at += kPieceBytes)
      insert.run(piece++, std::span<const std::byte>(packed).subspan(at, std::min(kPieceBytes, size - at)));
  }
  held_.clear();
}

}  // namespace forelink
