#pragma once

#include <cstdint>
#include <span>

#include "models/trp/weights.h"

namespace forelink {

// These are TRP's element-wise steps between its matrix products. Each array holds whole rows.

/// out = scale * the sum of `kTrpHalf` values from each of these rows of `table`, which are `stride` apart.
void sum_rows(std::span<const std::uint32_t> rows, const float* table, std::size_t stride, float scale,
              float* out);

/// The largest value in each column of these rows of `table`, if it is above zero, and otherwise zero.
/// `winners` gets the first row that has it, or -1.
void max_of_rows(std::span<const std::uint32_t> rows, const float* table, float* out, std::int32_t* winners);

/// Reverses `max_of_rows`: out = the sum of `errors` over these rows, where `winners` holds `row`.
void sum_where_won(std::span<const std::uint32_t> rows, const float* errors, const std::int32_t* winners,
                   std::uint32_t row, float* out);

/// Zeroes the `values` whose `gates` are not above zero: a ReLU, and its backward pass.
void keep_where_positive(const float* gates, float* values);

/// Adds `errors` to `sums` in the columns where `own` is the larger of a pair, and half of them in a tie.
void add_where_larger(const float* own, const float* rival, const float* errors, float* sums);

/// Equation 5 for `rows` pairs. `inputs` holds W m and `recurrent` U h; `previous` is h, and it and
/// `recurrent` are null in the first window. `inputs` is overwritten with the gates and the candidate.
void gru_gates(std::size_t rows, const float* bias, float* inputs, const float* recurrent,
               const float* previous, float* states);

/// Overwrites `gates` and `recurrent` with the loss's derivatives by W m and U h. `errors` holds its
/// derivatives by the states, and is left with the part that passes straight to the previous states.
void gru_gate_errors(std::size_t rows, float* gates, float* recurrent, const float* previous, float* errors);

}  // namespace forelink
