#include "study/stored_models.h"

#include "base/hash.h"

namespace forelink {

void save_model(const Store& store, const StoredModel& model, const std::map<std::string, Matrix>& matrices) {
  const Database& database = store.database();
  const ModelInfo& info = model.info;
  Transaction transaction(database, Transaction::Mode::kWrite);
  Statement(database, "DELETE FROM matrices WHERE model = (SELECT id FROM models WHERE name = ?)")
      .run(info.name);
  Statement(database, "REPLACE INTO models VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .run(info.name, info.until, info.horizon.months, info.seed, info.papers, info.terms, info.links,
           info.examples, model.version, model.fingerprint);
  const std::int64_t id = database.last_row_id();
  for (const auto& [name, matrix] : matrices) {
    Statement(database, "INSERT INTO matrices VALUES (?, ?, ?, ?, ?, ?)")
        .run(id, name, matrix.rows(), matrix.columns(), hash_values(matrix.values()),
             std::as_bytes(matrix.values()));
  }
  transaction.commit();
}

std::vector<StoredModel> list_models(const Store& store) {
  std::vector<StoredModel> models;
  Statement query(store.database(),
                  "SELECT name, until, horizon, seed, papers, terms, links, examples, version, fingerprint "
                  "FROM models ORDER BY id DESC");
  while (query.next()) {
    const ModelInfo info{.name = std::string(query.text(0)),
                         .until = static_cast<Month>(query.number(1)),
                         .horizon = {static_cast<int>(query.number(2))},
                         .seed = query.count(3),
                         .papers = query.count(4),
                         .terms = query.count(5),
                         .links = query.count(6),
                         .examples = query.count(7)};
    if (info.horizon.months <= 0) store.database().fail_damaged("a model has no horizon");
    models.push_back({info, static_cast<int>(query.number(8)), query.count(9)});
  }
  return models;
}

std::map<std::string, Matrix> load_matrices(const Store& store, const std::string& model) {
  std::map<std::string, Matrix> matrices;
  Statement query(store.database(),
                  "SELECT name, rows, columns, checksum, floats FROM matrices "
                  "WHERE model = (SELECT id FROM models WHERE name = ?)");
  for (query.with(model); query.next();) {
    const auto bytes = query.blob(4);
    const std::size_t rows = query.count(1);
    const std::size_t columns = query.count(2);
    const bool fits =
        rows <= UINT32_MAX && columns <= UINT16_MAX && rows * columns * sizeof(float) == bytes.size();
    if (!fits || hash_values(bytes) != query.count(3))
      store.database().fail_damaged("a model's numbers have changed");
    Matrix& matrix = matrices[std::string(query.text(0))] = Matrix(rows, columns);
    std::ranges::copy(bytes, std::as_writable_bytes(matrix.values()).begin());
  }
  return matrices;
}

}  // namespace forelink
