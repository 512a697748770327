#include "study/symbols.h"

#include <algorithm>
#include <string>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "study/stored_record.h"
#include "terms/concepts.h"
#include "terms/tagging/tagger.h"

namespace forelink {
namespace {

/// Each symbol takes a line, with its long form after a tab.
std::string symbol_lines(std::string_view text) {
  std::string lines;
  for (const auto& [symbol, long_form] : find_symbols(text))
    lines.append(symbol).append(long_form.empty() ? "" : "\t").append(long_form).append("\n");
  return lines;
}

}  // namespace

void update_symbols(const Context& context, const Store& store) {
  constexpr std::size_t kBatch = 1024;
  constexpr std::size_t kMostBytes = std::size_t{8} << 20U;
  const Database& database = store.database();
  if (store.symbols_version() != kConceptsVersion) database.execute("DELETE FROM symbols");
  Statement add(database, "INSERT INTO symbols VALUES (?, ?, ?)");
  // Going by the narrow table of records, it reads only the texts that it needs.
  Statement query(database,
                  "SELECT texts.* FROM records CROSS JOIN texts ON record = id WHERE "
                  "id NOT IN (SELECT record FROM symbols) AND (title <> '' OR abstract <> '') ORDER BY id");
  std::vector<std::pair<std::int64_t, std::string>> batch;
  for (bool more = query.next(); more; batch.clear()) {
    throw_if_cancelled(context);
    for (std::size_t bytes = 0; more && batch.size() < kBatch && bytes < kMostBytes; more = query.next()) {
      query.verify(kTextColumns);
      bytes += batch.emplace_back(query.number(0), paper_text(query.text(2), query.text(3))).second.size();
    }
    parallel_for(context, batch.size(),
                 [&](std::size_t k, std::size_t) { batch[k].second = symbol_lines(batch[k].second); });
    for (const auto& [record, lines] : batch) add.run_sealed(record, lines);
  }
  store.set_symbols_version(kConceptsVersion);
}

SymbolReader::SymbolReader(const Store& store)
    : are_stored_(store.tags_are_current() && store.symbols_version() == kConceptsVersion),
      query_(store.database(),
             are_stored_ ? "SELECT * FROM symbols ORDER BY record" : "SELECT * FROM texts ORDER BY record"),
      has_row_(query_.next()) {}

void SymbolReader::read(std::int64_t record, std::vector<std::uint32_t>& numbers,
                        std::vector<SymbolUse>& uses) {
  numbers.clear();
  while (has_row_ && query_.number(0) < record) has_row_ = query_.next();
  if (!has_row_ || query_.number(0) != record) return;
  query_.verify(are_stored_ ? 2 : kTextColumns);
  const std::string found = are_stored_ ? "" : symbol_lines(paper_text(query_.text(2), query_.text(3)));
  for (std::string_view rest = are_stored_ ? query_.text(1) : found; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    const auto [known, is_new] = numbers_.try_emplace(hash_text(line), uses.size());
    numbers.push_back(known->second);
    if (!is_new) continue;
    const std::size_t tab = line.find('\t');
    SymbolUse& use = uses.emplace_back();
    use.symbol = line.substr(0, tab);
    if (tab != kNotFound) use.long_form = line.substr(tab + 1);
  }
}

}  // namespace forelink
