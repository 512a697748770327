#include "screen/label_clues.h"

#include <algorithm>
#include <cmath>

#include "compute/dense.h"
#include "compute/svd.h"
#include "pu/rows.h"

namespace forelink {
namespace {

std::vector<float> sum_of_rows(const Matrix& matrix, std::span<const std::size_t> rows) {
  std::vector<float> sum(matrix.columns());
  for (const std::size_t row : rows) add_scaled(matrix.row(row), 1, sum);
  return sum;
}

}  // namespace

LabelClues::LabelClues(const Context& context, const ScreenInput& input) {
  if (input.is_svmlight) {
    features_ = numeric_features(input.svmlight_values);
  } else {
    const Stems& stems = stems_.emplace(context, input.papers, false);
    features_ = stems.words();
    titles_by_word_ = transpose(stems.titles(1).matrix.pattern, features_.matrix.columns);
  }
  check_features(context, features_);
  const SparseMatrix& x = features_.matrix;
  by_word_ = transpose(x);

  constexpr std::size_t kLabelTopics = 60;
  const std::size_t papers = x.pattern.rows();
  const Matrix basis = svd_basis(context, x, kLabelTopics, 0);
  common_ = Matrix(papers, basis.columns());
  multiply(x, basis, 0, papers, common_);
  topics_ = common_;
  std::vector<float> mean(basis.columns());
  std::vector<float> variances(basis.columns());
  for (std::size_t i = 0; i < papers; ++i) {
    for (std::size_t j = 0; j < variances.size(); ++j) variances[j] += common_(i, j) * common_(i, j);
    normalize(topics_.row(i));
    add_scaled(topics_.row(i), 1 / static_cast<float>(papers), mean);
  }
  for (std::size_t i = 0; i < papers; ++i) {
    add_scaled(mean, -1, topics_.row(i));
    normalize(topics_.row(i));
    // The first direction is what all papers share, and goes altogether.
    for (std::size_t j = 1; j < variances.size(); ++j)
      common_(i, j) *= std::sqrt(variances[j] / (variances[j] + (4 * variances.back())));
  }
}

void LabelClues::add_likeness(std::span<const std::size_t> members, Matrix& clues) const {
  const std::size_t papers = clues.rows();
  const auto count = static_cast<float>(members.size());
  const auto rows = sparse_view(features_.matrix);
  std::vector<float> is_member(papers);
  for (const std::size_t row : members) is_member[row] = 1;
  std::vector<float> words(rows->columns());
  rows->add_rows(is_member, words);
  std::vector<float> likeness(papers);
  rows->multiply(words, likeness);
  const auto common = sum_of_rows(common_, members);
  const auto topics = sum_of_rows(topics_, members);

  const SparseMatrix& x = features_.matrix;
  double squares = 1e-12;
  for (std::size_t i = 0; i < papers; ++i) {
    likeness[i] -= dot(common_.row(i), common);
    float topic = dot(topics_.row(i), topics);
    if (is_member[i] != 0) {
      const auto own = std::span(x.values).subspan(x.pattern.starts[i], x.pattern.row(i).size());
      likeness[i] -= dot(own, own) - dot(common_.row(i), common_.row(i));
      topic -= dot(topics_.row(i), topics_.row(i));
    }
    likeness[i] /= count - is_member[i];
    clues(i, kTopicLikeness) = topic / (count - is_member[i]);
    squares += likeness[i] * likeness[i];
  }
  const auto deviation = static_cast<float>(std::sqrt(squares / static_cast<double>(papers)));
  const auto compress = [](float value) { return std::log(value + std::sqrt((value * value) + 1)); };
  for (std::size_t i = 0; i < papers; ++i) {
    clues(i, kStandardLikeness) = compress(likeness[i] / deviation);
    clues(i, kMeanLikeness) = compress(100 * likeness[i]);
  }
}

std::vector<float> LabelClues::members_with_each_word(std::span<const std::size_t> members) const {
  std::vector<float> having(features_.matrix.columns);
  for (const std::size_t row : members) {
    for (const auto column : features_.matrix.pattern.row(row)) ++having[column];
  }
  return having;
}

float LabelClues::word_lift(std::size_t column, float having, std::size_t members) const {
  // The word's papers are joined by so many average ones, and its first member is mostly put down to chance.
  constexpr float kAveragePapers = 20;
  constexpr float kDiscount = 0.7F;
  if (having <= kDiscount) return 0;
  const float share = static_cast<float>(members) / static_cast<float>(by_word_.columns);
  const auto others = static_cast<float>(by_word_.pattern.row(column).size() - 1);
  const float lift = (having - kDiscount + (kAveragePapers * share)) / (others + kAveragePapers) / share;
  return lift > 1.5F ? std::log(lift) : 0;
}

void LabelClues::add_words(std::span<const std::size_t> members, Matrix& clues) const {
  const auto having = members_with_each_word(members);
  const auto count = static_cast<float>(members.size());
  std::vector<std::uint8_t> is_member(clues.rows());
  for (const std::size_t row : members) is_member[row] = 1;
  for (std::size_t column = 0; column < having.size(); ++column) {
    const float lift = word_lift(column, having[column], members.size());
    if (lift == 0) continue;
    const float without_own = (having[column] - 1) * count / (count - 1);
    const std::array lifts{lift, word_lift(column, without_own, members.size())};
    const std::array weights{lifts[0] * having[column] / count, lifts[1] * without_own / count};
    for (auto entry = by_word_.pattern.starts[column]; entry < by_word_.pattern.starts[column + 1]; ++entry) {
      const auto row = by_word_.pattern.columns[entry];
      clues(row, kBestWord) = std::max(clues(row, kBestWord), lifts[is_member[row]]);
      clues(row, kAllWords) += std::abs(by_word_.values[entry]) * weights[is_member[row]];
    }
  }
  for (std::size_t i = 0; i < clues.rows(); ++i) clues(i, kAllWords) = std::sqrt(clues(i, kAllWords));
}

void LabelClues::add_name(const std::string& name, Matrix& clues) const {
  if (!stems_) return;
  auto columns = stems_->columns_of(name);
  std::erase_if(columns, [&](std::uint32_t column) { return by_word_.pattern.row(column).empty(); });
  const auto rarity_of = [&](std::uint32_t column) {
    return std::log(static_cast<float>(clues.rows() + 1) /
                    static_cast<float>(by_word_.pattern.row(column).size()));
  };
  float total = 0;
  for (const auto column : columns) total += rarity_of(column);
  for (const auto column : columns) {
    const float share = rarity_of(column) / total;
    for (const auto row : titles_by_word_.row(column)) clues(row, kNameInTitle) += share;
    for (auto entry = by_word_.pattern.starts[column]; entry < by_word_.pattern.starts[column + 1]; ++entry) {
      clues(by_word_.pattern.columns[entry], kNameInText) += share;
      clues(by_word_.pattern.columns[entry], kNameWeight) += share * by_word_.values[entry];
    }
  }
  for (std::size_t i = 0; i < clues.rows(); ++i) {
    clues(i, kNameInTitle) *= clues(i, kNameInTitle);
    clues(i, kNameInText) *= clues(i, kNameInText);
    clues(i, kNameWeight) = std::sqrt(clues(i, kNameWeight)) * clues(i, kNameInText);
  }
}

Matrix LabelClues::of(const std::string& name, std::span<const std::size_t> members) const {
  Matrix clues(by_word_.columns, kClueCount);
  const float share = std::log(static_cast<float>(members.size()) / static_cast<float>(clues.rows()));
  for (std::size_t i = 0; i < clues.rows(); ++i) {
    clues(i, kConstant) = 1;
    clues(i, kLabelShare) = share;
  }
  add_likeness(members, clues);
  add_words(members, clues);
  add_name(name, clues);
  return clues;
}

std::vector<float> LabelClues::telling_words(std::span<const std::size_t> members) const {
  auto weights = members_with_each_word(members);
  for (std::size_t column = 0; column < weights.size(); ++column)
    weights[column] *= word_lift(column, weights[column], members.size());
  return weights;
}

}  // namespace forelink
