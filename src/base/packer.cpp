#include "base/packer.h"

#include <cstring>
#include <stdexcept>

namespace forelink {

void Packer::require(std::size_t count, std::size_t bytes_each) const {
  if (reads() && count > (bytes_.size() - at_) / bytes_each)
    throw std::out_of_range("the bytes are cut short");
}

void Packer::copy(void* memory, std::size_t count) {
  if (count == 0) return;
  require(count, 1);
  reads() ? void(std::memcpy(memory, &bytes_[at_], count)) : sink_({static_cast<const char*>(memory), count});
  at_ += count;
}

void Packer::align() {
  std::array<char, kArrayAlignment> padding{};
  if (aligns_) copy(padding.data(), (kArrayAlignment - (at_ % kArrayAlignment)) % kArrayAlignment);
}

std::size_t Packer::transfer_size(std::uint64_t size) {
  transfer(size);
  require(size, 1);
  return size;
}

void Packer::transfer(std::string& text) {
  text.resize(transfer_size(text.size()));
  copy(text.data(), text.size());
}

void Packer::transfer(std::vector<bool>& bits) {
  std::vector<std::uint8_t> bytes(bits.begin(), bits.end());
  transfer(bytes);
  if (reads()) bits.assign(bytes.begin(), bytes.end());
}

}  // namespace forelink
