#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "base/text.h"

namespace forelink {

/// One sign for or against a mention: "next word" with the word "gene", or "cues nearby" with the value 2.
struct SenseFeature {
  /// Case does not count in the word.
  SenseFeature(std::string_view own_name, std::string_view own_word, float own_value = 1)
      : name(own_name), word(own_word), value(own_value), key(hash_text(name)) {
    for (const char c : word) key = (key ^ static_cast<unsigned char>(lower_case(c))) * 0x100000001B3;
  }

  std::string_view name;
  std::string_view word;
  float value;
  std::uint64_t key;
};

/// The words from `begin` to `end`, in bytes, taken as a mention of a dictionary's term.
struct SenseQuestion {
  std::uint32_t term = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::span<const SenseFeature> features;
};

/// A logistic regression that says whether words mean their term. fit/senses.cpp fits it.
class SenseModel {
 public:
  /// The value of each feature is its weight.
  explicit SenseModel(std::span<const SenseFeature> weights = {});
  /// The model of data/weights/senses.tsv.
  static const SenseModel& built_in();

  [[nodiscard]] float log_odds(const SenseQuestion& question) const;

  /// This is told of each question, so that a fit sees the features that the tagger does.
  std::function<void(const SenseQuestion&)> on_question;

 private:
  struct Weight {
    std::uint64_t key = 0;
    float value = 0;
  };
  [[nodiscard]] std::size_t place_of(std::uint64_t key) const;

  std::vector<Weight> weights_;
};

}  // namespace forelink
