#include "models/cuda/select.h"

#include <thrust/copy.h>

#include "compute/cuda/launch.h"

namespace forelink::gpu {
namespace {

struct IsSelected {
  FORELINK_DEVICE bool operator()(std::uint32_t place) const {
    const TermPair pair = strip.pair_at(place);
    return scores[place] >= least && pair.a < pair.b && !is_linked(pair);
  }

  [[nodiscard]] FORELINK_DEVICE bool is_linked(TermPair pair) const {
    const auto wanted = static_cast<int>(pair.b);
    for (int low = links.starts[pair.a], high = links.starts[pair.a + 1]; low < high;) {
      const int middle = low + ((high - low) / 2);
      if (links.columns[middle] == wanted) return true;
      if (links.columns[middle] < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return false;
  }

  Strip strip;
  DeviceSpan<const float> scores;
  SparseSpan<float> links;
  float least;
};

}  // namespace

std::size_t select_candidates(Strip strip, DeviceSpan<const float> scores, SparseSpan<float> links,
                              float least, DeviceSpan<std::uint32_t> places) {
  const thrust::counting_iterator<int> first(0);
  std::uint32_t* out = places.part(0, strip.size()).address();
  const IsSelected is_selected{strip, scores, links, least};
  return with_thrust([&](auto policy) {
    return thrust::copy_if(policy, first, first + static_cast<int>(strip.size()), out, is_selected) - out;
  });
}

void gather_scores(DeviceSpan<const float> scores, DeviceSpan<const std::uint32_t> places,
                   DeviceSpan<float> selected) {
  launch(selected.size(), [=] FORELINK_DEVICE(std::size_t k) { selected[k] = scores[places[k]]; });
}

}  // namespace forelink::gpu
