#include "study/stored_models.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <optional>

#include "base/hash.h"
#include "options/model_settings.h"
#include "options/read.h"
#include "study/long_write.h"
#include "study/stored_vocabulary.h"
#include "terms/relation_names.h"

namespace forelink {

namespace {

using Matrices = std::map<std::string, Matrix>;

void read_settings(const Database& database, std::int64_t id, ModelInfo& model) {
  StoredSettings settings;
  Statement query(database, "SELECT name, value FROM model_settings WHERE model = ?");
  for (query.with(id); query.next();) settings.emplace(query.text(0), query.real(1));
  restore_settings(std::move(settings), model);
}

std::uint64_t bytes_in(const Matrices& matrices) {
  std::uint64_t bytes = 0;
  for (const auto& [name, matrix] : matrices) bytes += matrix.values().size_bytes();
  return bytes;
}

/// SQLite limits a row to 1 GB, so a large matrix goes on in further rows. Their names are the matrix's own,
/// a line break and a number.
void write_matrices(const Database& database, const std::string& table, std::uint64_t owner,
                    const Matrices& matrices) {
  const auto most = static_cast<std::size_t>(sqlite3_limit(database.handle(), SQLITE_LIMIT_LENGTH, -1)) / 16;
  Statement insert(database, "INSERT INTO " + table + " VALUES (?, ?, ?, ?, ?, ?)");
  for (const auto& [name, matrix] : matrices) {
    auto rest = std::as_bytes(matrix.values());
    for (std::size_t number = 0; number == 0 || !rest.empty(); ++number) {
      const auto part = rest.first(std::min(rest.size(), most));
      insert.run(owner, number == 0 ? name : fmt::format("{}\n{:06}", name, number), matrix.rows(),
                 matrix.columns(), hash_values(part), part);
      rest = rest.subspan(part.size());
    }
  }
}

template <typename Owner>
Matrices read_matrices(const Database& database, const std::string& source, const Owner& owner) {
  const auto require_intact = [&](bool holds) {
    if (!holds) database.fail_damaged("a model's numbers have changed");
  };
  const Transaction snapshot(database, Transaction::Mode::kRead);
  const auto study_bytes =
      static_cast<std::size_t>(database.number("PRAGMA page_count") * database.number("PRAGMA page_size"));
  Matrices matrices;
  std::span<std::byte> unfilled;
  Statement query(database, "SELECT name, rows, columns, checksum, floats FROM " + source + " ORDER BY name");
  for (query.with(owner); query.next();) {
    if (query.text(0).find('\n') == std::string_view::npos) {
      const std::size_t rows = query.count(1);
      const std::size_t columns = query.count(2);
      require_intact(unfilled.empty() && rows <= INT32_MAX && columns <= INT32_MAX &&
                     rows * columns * sizeof(float) <= study_bytes);
      Matrix& matrix = matrices[std::string(query.text(0))] = Matrix(rows, columns);
      unfilled = std::as_writable_bytes(matrix.values());
    }
    const auto bytes = query.blob(4);
    require_intact(bytes.size() <= unfilled.size() && hash_values(bytes) == query.count(3));
    std::ranges::copy(bytes, unfilled.begin());
    unfilled = unfilled.subspan(bytes.size());
  }
  require_intact(unfilled.empty());
  return matrices;
}

std::vector<std::string> names_in_place_of(const Database& database, const std::string& name) {
  std::vector<std::string> names;
  for (Statement query(database, "SELECT name FROM models"); query.next();) {
    if (relation_key(query.text(0)) == relation_key(name)) names.emplace_back(query.text(0));
  }
  return names;
}

/// Without a place, the model comes after all others.
void write_model_rows(const Database& database, std::optional<std::int64_t> place, const StoredModel& model,
                      const Matrices& matrices) {
  const ModelInfo& info = model.info;
  const std::string name = stored_name(info);
  // More papers may have changed how a relation's name is written.
  for (const std::string& old : names_in_place_of(database, name)) {
    for (const std::string table : {"matrices", "model_settings"}) {
      Statement(database, "DELETE FROM " + table + " WHERE model = (SELECT id FROM models WHERE name = ?)")
          .run(old);
    }
    Statement(database, "DELETE FROM models WHERE name = ?").run(old);
  }
  Statement(database,
            fmt::format("REPLACE INTO models VALUES ({}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {})",
                        place ? std::to_string(*place) : "NULL", static_cast<std::int64_t>(model.term_rules)))
      .run_sealed(name, info.until, info.horizon.months, info.seed, info.papers, info.terms, info.links,
                  info.examples, model.version, model.fingerprint, info.min_papers, info.max_links,
                  info.expected_papers);
  const auto id = static_cast<std::uint64_t>(database.last_row_id());
  write_matrices(database, "matrices", id, matrices);
  for (const auto& [setting, value] : stored_settings(info)) {
    Statement(database, "INSERT INTO model_settings VALUES (?, ?, ?)").run(id, setting, value);
  }
}

/// Returns the row of a model that is still as it was read.
std::optional<std::int64_t> row_of_model(const Database& database, const StoredModel& model) {
  Statement query(database, "SELECT id FROM models WHERE id = ? AND fingerprint = ? AND version = ?");
  return query.with(model.row, model.fingerprint, model.version).next() ? std::optional(model.row)
                                                                        : std::nullopt;
}

}  // namespace

std::string stored_name(const ModelInfo& model) {
  return model.relation.empty() ? model.name : model.name + ":" + model.relation;
}

void save_model(const Store& store, const StoredModel& model, const std::map<std::string, Matrix>& matrices) {
  store.migrate();
  const LongWrite writing(store.database(), bytes_in(matrices));
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  write_model_rows(store.database(), std::nullopt, model, matrices);
  transaction.commit();
}

void replace_model(const Store& store, const StoredModel& old, const StoredModel& model,
                   const std::map<std::string, Matrix>& matrices) {
  store.migrate();
  const LongWrite writing(store.database(), bytes_in(matrices));
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  if (const auto row = row_of_model(store.database(), old))
    write_model_rows(store.database(), row, model, matrices);
  transaction.commit();
}

void confirm_model(const Store& store, const StoredModel& model, std::uint64_t term_rules) {
  store.migrate();
  Statement(store.database(), "UPDATE models SET term_rules = ? WHERE id = ? AND fingerprint = ?")
      .run(term_rules, model.row, model.fingerprint);
}

std::vector<StoredModel> list_models(const Store& store) {
  std::vector<StoredModel> models;
  Statement query(
      store.database(),
      fmt::format("SELECT name, until, horizon, seed, papers, terms, links, examples, version, fingerprint, "
                  "min_papers, max_links, expected_papers, checksum, id, {} "
                  "FROM models ORDER BY id DESC",
                  store.has_format(2) ? "term_rules" : "0"));
  while (query.next()) {
    query.verify(13);
    ModelInfo info{{.seed = query.count(3), .min_papers = query.count(10), .max_links = query.count(11)},
                   std::string(query.text(0)),
                   static_cast<Month>(query.number(1)),
                   {static_cast<int>(query.number(2))},
                   query.count(4),
                   query.count(5),
                   query.count(6),
                   query.count(7),
                   query.count(12)};
    if (const auto colon = info.name.find(':'); colon != std::string::npos) {
      info.relation = info.name.substr(colon + 1);
      info.name.resize(colon);
    }
    if (info.horizon.months <= 0) store.database().fail_damaged("a model has no horizon");
    read_settings(store.database(), query.number(14), info);
    models.push_back(
        {info, static_cast<int>(query.number(8)), query.count(9), query.count(15), query.number(14)});
  }
  return models;
}

Matrices load_matrices(const Store& store, const std::string& model) {
  return read_matrices(store.database(), "matrices WHERE model = (SELECT id FROM models WHERE name = ?)",
                       model);
}

RecordSums sum_records(const Store& store, Month cutoff) {
  Statement query(store.database(),
                  "SELECT count(*), count(*) FILTER (WHERE month > ?1), "
                  "sum(checksum) FILTER (WHERE month <= ?1 OR (month IS NULL AND pmid <> 0)) FROM records");
  query.with(cutoff).next();
  return {query.count(0), query.count(1), derive_seed(hash_term_sources(store), query.count(2))};
}

std::uint64_t hash_training(const StoredModel& model) {
  Arguments arguments;
  arguments.train = options_of(model.info);
  return hash_text(describe_values(kTrain, kTraining, arguments), model.fingerprint + model.version);
}

Matrices Checkpoint::load() const {
  return read_matrices(*database_, "checkpoint WHERE run = ?", run_);
}

void Checkpoint::save(const Matrices& state) const {
  const LongWrite writing(*database_, bytes_in(state));
  Transaction transaction(*database_, Transaction::Mode::kWrite);
  database_->execute("DELETE FROM checkpoint");
  write_matrices(*database_, "checkpoint", run_, state);
  transaction.commit();
}

void Checkpoint::drop() const {
  Statement(*database_, "DELETE FROM checkpoint WHERE run = ?").run(run_);
}

}  // namespace forelink
