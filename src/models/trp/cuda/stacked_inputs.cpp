#include "models/trp/cuda/stacked_inputs.h"

#include "base/parallel.h"
#include "compute/cuda/elements.h"
#include "models/trp/cuda/parameters.h"

namespace forelink::gpu {
namespace {

/// Puts the windows' matrices of means, or their transposes, along a diagonal.
void stack_means(const Context& context, std::span<const SageInput> windows, std::size_t layer,
                 bool transposed, SparseArray<float>& out) {
  const std::size_t terms = windows[0].features->rows();
  std::vector<std::size_t> firsts{0};
  for (const SageInput& input : windows)
    firsts.push_back(firsts.back() + input.neighbors[layer].of->columns.size());
  SparsityPattern all{FlatArray<std::size_t>(as_index(windows.size() * terms) + std::size_t{1}),
                      FlatArray<std::uint32_t>(firsts.back())};
  std::vector<float> values(firsts.back());
  parallel_for(context, windows.size(), [&](std::size_t window, std::size_t) {
    const Neighbors& neighbors = windows[window].neighbors[layer];
    std::size_t entry = firsts[window];
    for (std::size_t term = 0; term < terms; ++term) {
      for (const std::uint32_t other : (transposed ? neighbors.by : neighbors.of)->row(term)) {
        all.columns[entry] = static_cast<std::uint32_t>((window * terms) + other);
        values[entry++] = 1 / static_cast<float>(neighbors.of->row(transposed ? other : term).size());
      }
      all.starts[(window * terms) + term + 1] = entry;
    }
  });
  out.assign(all, values);
}

}  // namespace

bool StackedInputs::assign(const Context& context, std::span<const SageInput> windows) {
  layers_agree_ = std::ranges::all_of(
      windows, [](const SageInput& input) { return input.neighbors[0].of == input.neighbors[1].of; });
  if (!layers_agree_) assign_means(context, windows, 1);
  const bool has_new_means = assign_means(context, windows, 0);
  return assign_features(windows) || has_new_means;
}

bool StackedInputs::assign_features(std::span<const SageInput> windows) {
  if (std::ranges::equal(windows, sources_, {}, &SageInput::features)) return false;
  sources_.clear();
  const Matrix& first = *windows[0].features;
  row_length_ = padded_length(first.columns());
  const std::size_t size = first.rows() * row_length_;
  features_.resize(windows.size() * size);
  Array<float> given;
  for (const SageInput& input : windows) {
    narrow({given.assign(input.features->values()), first.columns()},
           {features_.part(sources_.size() * size, size), row_length_});
    sources_.push_back(input.features);
  }
  return true;
}

bool StackedInputs::assign_means(const Context& context, std::span<const SageInput> windows,
                                 std::size_t layer) {
  std::vector<const SparsityPattern*> sources;
  for (const SageInput& input : windows) {
    if (!input.neighbors[layer].is_sample) sources.push_back(input.neighbors[layer].of);
  }
  Means& means = means_[layer];
  const bool can_keep = sources.size() == windows.size();
  if (can_keep && sources == means.sources) return false;
  means.sources.clear();
  stack_means(context, windows, layer, false, means.of);
  stack_means(context, windows, layer, true, means.by);
  if (can_keep) means.sources = std::move(sources);
  return true;
}

}  // namespace forelink::gpu
