#include "study/stored_models.h"

#include <sqlite3.h>

#include "support.h"

namespace forelink::test {
namespace {

TEST(StoredModels, AMatrixMayBeLargerThanARow) {
  const Store store("", Store::Mode::kOpenOrCreate);
  sqlite3_limit(store.database().handle(), SQLITE_LIMIT_LENGTH, 10'000);
  Random random(1);
  const std::map<std::string, Matrix> matrices{
      {"a", random_matrix(100, 70, random)}, {"a_b", random_matrix(2, 3, random)}, {"none", Matrix(0, 4)}};
  StoredModel model;
  model.info.name = "walk";
  save_model(store, model, matrices);
  const auto loaded = load_matrices(store, "walk");
  ASSERT_EQ(loaded.size(), matrices.size());
  for (const auto& [name, matrix] : matrices) EXPECT_EQ(dense(loaded.at(name)), dense(matrix)) << name;
  store.database().execute("DELETE FROM matrices WHERE rowid = 3");
  EXPECT_THAT([&] { load_matrices(store, "walk"); }, fails_with("damaged"));
}

}  // namespace
}  // namespace forelink::test
