#include "models/walk/plain_score.h"

#include <cmath>

namespace forelink {

Network PlainScore::network(LogisticLine line) const {
  // Hardswish leaves any value above 3 as it is, so one unit with a large bias carries the sum through.
  constexpr float kBias = 32;
  Network network(inputs);
  Matrix& parameters = network.parameters();
  for (const auto& [feature, weight] : weights) parameters(feature, 0) = weight;
  parameters(network.first_bias_row(), 0) = kBias;
  parameters(network.second_weights_row(), 0) = 1;
  parameters(network.output_weights_row(), 0) = static_cast<float>(line.slope);
  parameters(network.output_bias_row(), 0) = static_cast<float>(line(-kBias));
  return network;
}

Network PlainScore::calibrated(const TrainingSet& examples) const {
  constexpr double kLeastSlope = 0.05;
  std::vector<Trials> trials;
  double labeled = 0;
  double odds = 0;
  for (const auto& part : examples.parts) {
    for (std::span row(part); !row.empty(); row = row.subspan(examples.width())) {
      Trials& pair = trials.emplace_back(Trials{0, 1, row[inputs + 1], row[inputs]});
      for (const auto& [feature, weight] : weights) pair.x += weight * row[feature];
      labeled += pair.successes;
      odds += std::exp(pair.x + pair.offset);
    }
  }
  // The fit pulls toward logit p = x, so x is first shifted to where that gives about the right total.
  const double shift = std::log(labeled / odds);
  for (Trials& pair : trials) pair.x += shift;
  const LogisticLine line = fit_logistic_line(trials, kLeastSlope);
  return network({line(shift), line.slope});
}

}  // namespace forelink
