#include "study/earlier_models.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "options/model_settings.h"

namespace forelink {
namespace {

/// Raise this whenever a `transfer` below changes.
constexpr int kPackingVersion = 1;
/// SQLite limits a row to 1 GB, and holds a row in memory twice.
constexpr std::size_t kBytesPerPart = std::size_t{16} << 20U;

/// Copies values to bytes, or back. One list of a struct's members thus serves both directions.
class Packer {
 public:
  Packer() = default;
  Packer(const Database& source, std::string packed) : bytes(std::move(packed)), source_(&source) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  std::string bytes;

 private:
  void require_bytes(std::size_t count) const {
    if (source_ != nullptr && count > bytes.size() - read_)
      source_->fail_damaged("the model from before the last update is cut short");
  }

  void copy(void* memory, std::size_t count) {
    if (count == 0) return;
    require_bytes(count);
    if (source_ == nullptr) {
      bytes.append(static_cast<const char*>(memory), count);
    } else {
      std::memcpy(memory, &bytes[read_], count);
      read_ += count;
    }
  }

  std::size_t transfer_size(std::uint64_t size) {
    transfer(size);
    require_bytes(size);
    return size;
  }

  template <typename Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void transfer(Number& number) {
    copy(&number, sizeof(number));
  }

  void transfer(std::string& text) {
    text.resize(transfer_size(text.size()));
    copy(text.data(), text.size());
  }

  template <typename Item>
  void transfer(std::vector<Item>& items) {
    items.resize(transfer_size(items.size()));
    if constexpr (std::is_arithmetic_v<Item>) {
      copy(items.data(), items.size() * sizeof(Item));
    } else {
      for (Item& item : items) transfer(item);
    }
  }

  template <typename Value>
  void transfer(std::map<std::string, Value>& map) {
    std::vector<std::string> keys;
    for (const auto& entry : map) keys.push_back(entry.first);
    transfer(keys);
    for (const std::string& key : keys) transfer(map[key]);
  }

  void transfer(Matrix& matrix) {
    std::uint64_t rows = matrix.rows();
    std::uint64_t columns = matrix.columns();
    (*this)(rows, columns);
    require_bytes(rows * columns * sizeof(float));
    if (source_ != nullptr) matrix = Matrix(rows, columns);
    copy(matrix.values().data(), matrix.values().size_bytes());
  }

  void transfer(SparsityPattern& pattern) { (*this)(pattern.starts, pattern.columns); }

  // The next two bind every member, so that a new one fails to compile until it is listed.

  void transfer(Term& term) {
    auto& [name, id, synonyms, description, tree_numbers, kinds, semantic_types, actions, vector, classes,
           spellings] = term;
    (*this)(name, id, synonyms, description, tree_numbers, kinds, semantic_types, actions, vector, classes,
            spellings);
  }

  void transfer(Corpus& corpus) {
    auto& [keys, terms, joined_keys, months, has_month, mentions, texts, records, spelling_terms, min_papers,
           is_tagged, usage, with_month, without_terms, over_max_terms, merged, left_out, everyday] = corpus;
    (*this)(keys, terms, joined_keys, months, mentions, records, spelling_terms, min_papers, is_tagged, usage,
            with_month, without_terms, over_max_terms, merged, left_out, everyday);
  }

  void transfer(StoredModel& model) {
    ModelInfo& info = model.info;
    StoredSettings settings = source_ == nullptr ? stored_settings(info) : StoredSettings();
    (*this)(model.version, model.fingerprint, info.horizon.months, info.seed, info.papers, info.terms,
            info.links, info.examples, info.min_papers, info.max_links, info.expected_papers, settings);
    if (source_ != nullptr) restore_settings(std::move(settings), info);
  }

  /// This is null while packing.
  const Database* source_ = nullptr;
  std::size_t read_ = 0;
};

}  // namespace

std::string pack_model(EarlierModel model) {
  Packer packer;
  int version = kPackingVersion;
  packer(version, model.stored.info.until, model.stored, model.corpus, model.matrices);
  return std::move(packer.bytes);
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
  Packer packer(store.database(), std::move(bytes));
  int version = 0;
  packer(version, model.stored.info.until);
  if (version == kPackingVersion) packer(model.stored, model.corpus, model.matrices);
  return model;
}

}  // namespace forelink
