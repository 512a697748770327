#pragma once

#include "compute/cuda/launch.h"

namespace forelink::gpu {

/// Reduces each row of a sparse matrix to `lanes` values, which start as `Value{}`:
///
///   take(row, entry, lane, value)    takes one entry into a value
///   join(later, value)               takes in the value of some later entries
///   put(row, lane, value)            stores the result
///
/// One thread would hold up all the others on a hub's row, so the pieces of long rows are reduced first.
/// `work` has `lanes` values for each of `matrix.piece_rows`. The order depends on the matrix alone.
template <typename Value, typename Take, typename Join, typename Put>
void reduce_rows(SparseSpan<float> matrix, std::size_t lanes, DeviceSpan<Value> work, Take take, Join join,
                 Put put) {
  launch(matrix.piece_rows.size() * lanes, [=] FORELINK_DEVICE(std::size_t i) {
    const int row = matrix.piece_rows[i / lanes];
    if (row < 0) return;
    const int first = static_cast<int>(i / lanes) * kPieceEntries;
    Value value{};
    FORELINK_OVERLAP
    for (int k = 0; k < kPieceEntries; ++k) take(row, first + k, i % lanes, value);
    work[i] = value;
  });
  launch((matrix.starts.size() - 1) * lanes, [=] FORELINK_DEVICE(std::size_t i) {
    const auto row = static_cast<int>(i / lanes);
    const std::size_t lane = i % lanes;
    const int end = matrix.starts[row + 1];
    int entry = matrix.starts[row];
    Value value{};
    const auto take_until = [&](int last) {
      FORELINK_OVERLAP
      for (; entry < last; ++entry) take(row, entry, lane, value);
    };
    const Pieces pieces(entry, end);
    if (pieces.first < pieces.end) {
      take_until(pieces.first * kPieceEntries);
      FORELINK_OVERLAP
      for (int piece = pieces.first; piece < pieces.end; ++piece)
        join(Value(work[(piece * lanes) + lane]), value);
      entry = pieces.end * kPieceEntries;
    }
    take_until(end);
    put(row, lane, value);
  });
}

/// The `join` of a sum.
struct AddOctet {
  FORELINK_DEVICE void operator()(const Octet& octet, Octet& sum) const {
    for_octet([&](std::size_t k) { sum.values[k] += octet.values[k]; });
  }
};

}  // namespace forelink::gpu
