#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "compute/matrix.h"
#include "forelink/error.h"
#include "terms/corpus.h"

namespace forelink::test {

using Dense = std::vector<std::vector<double>>;

Dense zeros(std::size_t rows, std::size_t columns);
Dense dense(const Matrix& matrix);
Dense product(const Dense& a, const Dense& b);
Matrix random_matrix(std::size_t rows, std::size_t columns, Random& random);

/// Runs the check with each instruction set that this machine has, down to plain C++.
void on_each_target(const std::function<void()>& check);

/// Papers of 1 to 5 terms from 2000 to 2011, in which low-numbered terms are popular and near numbers go
/// together.
Corpus random_corpus(std::size_t terms, std::size_t papers, std::uint64_t seed);

/// A folder that is removed with the object.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  [[nodiscard]] std::filesystem::path write(const std::string& name, std::string_view content) const;
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Matches a callable that throws `Kind` with this in its message.
template <typename Kind = Error>
auto fails_with(const std::string& text) {
  return testing::ThrowsMessage<Kind>(testing::HasSubstr(text));
}

}  // namespace forelink::test
