#include "study/stored_models.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/hash.h"

namespace forelink {

namespace {

using Matrices = std::map<std::string, Matrix>;
using Settings = std::map<std::string, double>;

/// An option that is absent is stored as zero, which none of them can be.
Settings settings_of(const TrpInfo& info) {
  const TrpOptions& options = info.options;
  const auto number = [](auto value) { return static_cast<double>(value); };
  return {{"risk", number(options.risk)},
          {"prior", options.prior.value_or(0)},
          {"aggregator", number(options.aggregator)},
          {"sample_neighbors", number(options.sample_neighbors)},
          {"window", options.window.value_or(Span{}).months},
          {"windows", number(options.windows)},
          {"epochs", number(options.epochs.value_or(0))},
          {"batch", number(options.batch)},
          {"learning_rate", options.learning_rate},
          {"elbo_weight", options.elbo_weight},
          {"validate", number(options.validate)},
          {"rate_grid", number(options.rate_grid)},
          {"final_prior", info.prior},
          {"labeled_share", info.labeled_share},
          {"final_windows", number(info.windows)},
          {"final_epochs", number(info.epochs)},
          {"final_learning_rate", info.learning_rate}};
}

std::optional<TrpInfo> read_settings(const Database& database, std::int64_t model) {
  Settings settings;
  Statement query(database, "SELECT name, value FROM model_settings WHERE model = ?");
  for (query.with(model); query.next();) settings.emplace(query.text(0), query.real(1));
  if (settings.empty()) return std::nullopt;
  const auto whole = [&](const char* name) {
    return static_cast<std::size_t>(std::clamp<double>(settings[name], 0, INT32_MAX));
  };
  TrpOptions options;
  options.risk = static_cast<Risk>(whole("risk"));
  if (settings["prior"] > 0) options.prior = settings["prior"];
  options.aggregator = static_cast<Aggregator>(whole("aggregator"));
  options.sample_neighbors = whole("sample_neighbors") > 0;
  if (whole("window") > 0) options.window = Span{static_cast<int>(whole("window"))};
  options.windows = whole("windows");
  if (whole("epochs") > 0) options.epochs = whole("epochs");
  options.batch = whole("batch");
  options.learning_rate = settings["learning_rate"];
  options.elbo_weight = settings["elbo_weight"];
  options.validate = whole("validate") > 0;
  options.rate_grid = whole("rate_grid") > 0;
  return TrpInfo{options,
                 settings["final_prior"],
                 settings["labeled_share"],
                 whole("final_windows"),
                 whole("final_epochs"),
                 settings["final_learning_rate"]};
}

void write_matrices(const Database& database, const std::string& table, std::uint64_t owner,
                    const Matrices& matrices) {
  for (const auto& [name, matrix] : matrices) {
    Statement(database, "INSERT INTO " + table + " VALUES (?, ?, ?, ?, ?, ?)")
        .run(owner, name, matrix.rows(), matrix.columns(), hash_values(matrix.values()),
             std::as_bytes(matrix.values()));
  }
}

template <typename Owner>
Matrices read_matrices(const Database& database, const std::string& source, const Owner& owner) {
  Matrices matrices;
  Statement query(database, "SELECT name, rows, columns, checksum, floats FROM " + source);
  for (query.with(owner); query.next();) {
    const auto bytes = query.blob(4);
    const std::size_t rows = query.count(1);
    const std::size_t columns = query.count(2);
    const bool fits =
        rows <= INT32_MAX && columns <= INT32_MAX && rows * columns * sizeof(float) == bytes.size();
    if (!fits || hash_values(bytes) != query.count(3))
      database.fail_damaged("a model's numbers have changed");
    Matrix& matrix = matrices[std::string(query.text(0))] = Matrix(rows, columns);
    std::ranges::copy(bytes, std::as_writable_bytes(matrix.values()).begin());
  }
  return matrices;
}

}  // namespace

void save_model(const Store& store, const StoredModel& model, const std::map<std::string, Matrix>& matrices) {
  const Database& database = store.database();
  const ModelInfo& info = model.info;
  Transaction transaction(database, Transaction::Mode::kWrite);
  for (const std::string table : {"matrices", "model_settings"}) {
    Statement(database, "DELETE FROM " + table + " WHERE model = (SELECT id FROM models WHERE name = ?)")
        .run(info.name);
  }
  Statement(database, "REPLACE INTO models VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .run_sealed(info.name, info.until, info.horizon.months, info.seed, info.papers, info.terms, info.links,
                  info.examples, model.version, model.fingerprint, info.min_papers, info.max_links,
                  info.expected_papers);
  const auto id = static_cast<std::uint64_t>(database.last_row_id());
  write_matrices(database, "matrices", id, matrices);
  for (const auto& [name, value] : info.trp ? settings_of(*info.trp) : Settings()) {
    Statement(database, "INSERT INTO model_settings VALUES (?, ?, ?)").run(id, name, value);
  }
  transaction.commit();
}

std::vector<StoredModel> list_models(const Store& store) {
  std::vector<StoredModel> models;
  Statement query(store.database(),
                  "SELECT name, until, horizon, seed, papers, terms, links, examples, version, fingerprint, "
                  "min_papers, max_links, expected_papers, checksum, id "
                  "FROM models ORDER BY id DESC");
  while (query.next()) {
    query.verify(13);
    const ModelInfo info{.name = std::string(query.text(0)),
                         .until = static_cast<Month>(query.number(1)),
                         .horizon = {static_cast<int>(query.number(2))},
                         .seed = query.count(3),
                         .papers = query.count(4),
                         .terms = query.count(5),
                         .links = query.count(6),
                         .examples = query.count(7),
                         .min_papers = query.count(10),
                         .trp = read_settings(store.database(), query.number(14)),
                         .max_links = query.count(11),
                         .expected_papers = query.count(12)};
    if (info.horizon.months <= 0) store.database().fail_damaged("a model has no horizon");
    models.push_back({info, static_cast<int>(query.number(8)), query.count(9)});
  }
  return models;
}

Matrices load_matrices(const Store& store, const std::string& model) {
  return read_matrices(store.database(), "matrices WHERE model = (SELECT id FROM models WHERE name = ?)",
                       model);
}

Checkpoint::Checkpoint(const Store& store, const StoredModel& model, const TrpOptions& options)
    : database_(&store.database()) {
  const ModelInfo& info = model.info;
  run_ = hash_text(fmt::format("{} {} {} {} {} {} {}", info.min_papers, info.name, model.version, info.until,
                               info.horizon.months, info.seed, settings_of({options})),
                   model.fingerprint);
}

Matrices Checkpoint::load() const {
  return read_matrices(*database_, "checkpoint WHERE run = ?", run_);
}

void Checkpoint::save(const Matrices& state) const {
  Transaction transaction(*database_, Transaction::Mode::kWrite);
  database_->execute("DELETE FROM checkpoint");
  write_matrices(*database_, "checkpoint", run_, state);
  transaction.commit();
}

void Checkpoint::drop() const {
  Statement(*database_, "DELETE FROM checkpoint WHERE run = ?").run(run_);
}

}  // namespace forelink
