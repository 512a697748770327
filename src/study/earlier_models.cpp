#include "study/earlier_models.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "options/model_settings.h"
#include "study/notes.h"

namespace forelink {
namespace {

/// Raise this whenever the bytes of `transfer_earlier_model` change, as with a new member of `Term`.
constexpr int kPackingVersion = 1;
/// SQLite limits a row to 1 GB, and holds a row in memory twice.
constexpr std::size_t kBytesPerPart = std::size_t{16} << 20U;

void transfer_earlier_model(Packer& packer, EarlierModel& model) {
  ModelInfo& info = model.stored.info;
  StoredSettings settings = packer.reads() ? StoredSettings() : stored_settings(info);
  packer(model.stored.version, model.stored.fingerprint, info.horizon.months, info.seed, info.papers,
         info.terms, info.links, info.examples, info.min_papers, info.max_links, info.expected_papers,
         settings);
  if (packer.reads()) restore_settings(std::move(settings), info);
  auto& [keys, terms, joined_keys, months, has_month, mentions, texts, records, spelling_terms, min_papers,
         is_tagged, usage, with_month, without_terms, over_max_terms, merged, left_out, everyday, at_large] =
      model.corpus;
  packer(keys, terms, joined_keys, months, mentions, records, spelling_terms, min_papers, is_tagged, usage,
         with_month, without_terms, over_max_terms, merged, left_out, everyday, model.matrices);
}

}  // namespace

std::string pack_model(EarlierModel model) {
  std::string bytes;
  Packer packer([&](std::string_view more) { bytes += more; }, false);
  int version = kPackingVersion;
  packer(version, model.stored.info.until);
  transfer_earlier_model(packer, model);
  return bytes;
}

void keep_earlier_models(const Store& store, const std::map<std::string, std::string>& packed) {
  const Database& database = store.database();
  Transaction transaction(database, Transaction::Mode::kWrite);
  // The time also tells one update from the next, so it never repeats.
  const std::int64_t now = std::max(database.number("SELECT unixepoch()"),
                                    database.number("SELECT max(updated) FROM earlier_models") + 1);
  database.execute("DELETE FROM earlier_models");
  Statement insert(database, "INSERT INTO earlier_models VALUES (?, ?, ?, ?, ?)");
  for (const auto& [name, bytes] : packed) {
    for (std::size_t at = 0; at < bytes.size(); at += kBytesPerPart) {
      const std::string_view part = std::string_view(bytes).substr(at, kBytesPerPart);
      insert.run_sealed(name, at / kBytesPerPart, now, std::as_bytes(std::span(part)));
    }
  }
  transaction.commit();
}

bool has_earlier_models(const Store& store) {
  return store.has_format(kFormatWithUpdates) &&
         store.database().number("SELECT 1 FROM earlier_models LIMIT 1") != 0;
}

void keep_earlier_state(const Store& store, std::int64_t last_record, Month until) {
  const std::int64_t now = std::max(store.database().number("SELECT unixepoch()"),
                                    read_earlier_state(store).value_or(EarlierState()).updated_at + 1);
  save_note(store, "earlier_state", fmt::format("{} {} {}", last_record, until, now));
}

std::optional<EarlierState> read_earlier_state(const Store& store) {
  EarlierState state;
  std::istringstream note(read_note(store, "earlier_state"));
  return note >> state.last_record >> state.until >> state.updated_at ? std::optional(state) : std::nullopt;
}

bool has_earlier_model(const Store& store, const std::string& name) {
  return has_earlier_models(store) &&
         Statement(store.database(), "SELECT 1 FROM earlier_models WHERE name = ?").with(name).next();
}

std::optional<EarlierModel> read_earlier_model(const Store& store, const ModelInfo& successor) {
  if (!has_earlier_models(store)) return std::nullopt;
  EarlierModel model{{successor}};
  model.stored.info.baseline.clear();
  const std::string name = stored_name(successor);
  std::string bytes;
  Statement query(store.database(), "SELECT * FROM earlier_models WHERE name = ? ORDER BY part");
  for (query.with(name); query.next();) {
    query.verify(4);
    model.updated_at = query.number(2);
    bytes += query.text(3);
  }
  if (bytes.empty()) return std::nullopt;
  try {
    Packer packer(bytes);
    int version = 0;
    packer(version, model.stored.info.until);
    if (version == kPackingVersion) transfer_earlier_model(packer, model);
  } catch (const std::out_of_range&) {
    store.database().fail_damaged("the model from before the last update is cut short");
  }
  return model;
}

}  // namespace forelink
