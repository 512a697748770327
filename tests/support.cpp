#include "support.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <fstream>
#include <set>

namespace forelink::test {

Dense zeros(std::size_t rows, std::size_t columns) {
  return Dense(rows, std::vector<double>(columns));
}

Dense dense(const Matrix& matrix) {
  Dense result;
  for (std::size_t i = 0; i < matrix.rows(); ++i)
    result.emplace_back(matrix.row(i).begin(), matrix.row(i).end());
  return result;
}

Dense product(const Dense& a, const Dense& b) {
  Dense result = zeros(a.size(), b[0].size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t k = 0; k < b.size(); ++k) {
      for (std::size_t j = 0; j < b[0].size(); ++j) result[i][j] += a[i][k] * b[k][j];
    }
  }
  return result;
}

Matrix random_matrix(std::size_t rows, std::size_t columns, Random& random) {
  Matrix matrix(rows, columns);
  for (float& value : matrix.values()) value = random.symmetric(1);
  return matrix;
}

void on_each_target(const std::function<void()>& check) {
  for (auto targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    SCOPED_TRACE(hwy::TargetName(targets & -targets));
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

Corpus random_corpus(std::size_t terms, std::size_t papers, std::uint64_t seed) {
  if (terms == 0) return {};
  Random random(seed);
  Corpus corpus;
  for (std::size_t k = 0; k < terms; ++k) {
    corpus.keys.push_back(fmt::format("T{:04}", k));
    Term& term = corpus.terms.emplace_back();
    term.name = corpus.keys.back();
    term.description = fmt::format("family{} shape{}", k / 10, k % 3);
    term.tree_numbers = {fmt::format("C01.{}.{}", k / 4, k)};
    term.kinds = {k % 2 == 0 ? "drug" : "disease"};
  }
  for (std::size_t paper = 0; paper < papers; ++paper) {
    const std::size_t topic = random.below(1 + random.below(terms));
    std::set<std::uint32_t> chosen;
    for (auto left = 1 + random.below(5); left > 0; --left) {
      chosen.insert(random.below(5) == 0 ? random.below(1 + random.below(terms))
                                         : (topic + random.below(15)) % terms);
    }
    corpus.months.push_back(month_of(2000 + static_cast<int>(12 * paper / papers)));
    corpus.mentions.columns.insert(corpus.mentions.columns.end(), chosen.begin(), chosen.end());
    corpus.mentions.end_row();
  }
  return corpus;
}

Folder::Folder() {
  std::string name = (std::filesystem::temp_directory_path() / "forelink-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("no temporary folder");
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Folder::write(const std::string& name, std::string_view content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

}  // namespace forelink::test
