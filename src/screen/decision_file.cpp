#include "screen/decision_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>

#include "base/privacy.h"
#include "base/text.h"
#include "read/documents.h"
#include "screen/decisions.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_save(const fs::path& path, int error) {
  throw Error(
      fmt::format("cannot write {}: {}. Nothing was changed. Check that its folder exists, is writable "
                  "and has room.",
                  path.string(), std::generic_category().message(error)));
}

/// Adds all of the text, or else nothing, and waits for the disk.
void append_durably(const fs::path& path, const std::string& text, mode_t mode_if_new = 0666) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_APPEND, mode_if_new);
  if (file < 0) fail_to_save(path, errno);
  const off_t before = lseek(file, 0, SEEK_END);
  errno = ENOSPC;
  const bool is_saved = write(file, text.data(), text.size()) == std::ssize(text) && fsync(file) == 0;
  const int error = errno;
  if (!is_saved) std::ignore = ftruncate(file, before);
  close(file);
  if (!is_saved) fail_to_save(path, error);
}

}  // namespace

DecisionFile::Lock::Lock(const fs::path& file)
    : folder_(open(fs::weakly_canonical(fs::absolute(file)).parent_path().c_str(), O_RDONLY | O_CLOEXEC)) {
  if (folder_ < 0) fail_to_save(file, errno);
  flock(folder_, LOCK_EX);
}

DecisionFile::Lock::~Lock() {
  // This also puts a renamed file's new name on the disk.
  fsync(folder_);
  close(folder_);
}

DecisionFile::DecisionFile(const fs::path& path)
    : path_(fs::weakly_canonical(path)),
      delimiter_(fold_case(path.extension().string()) == ".tsv" ? '\t' : ',') {
  std::ifstream file(path_, std::ios::binary);
  const std::string before(std::istreambuf_iterator<char>(file), {});
  if (!before.empty()) read();
  for (const std::string field :
       {"id", "decision", "reviewer", "note", "key", "title", "doi", "pmid", "time"}) {
    columns_[field] = find_column(header_, decision_columns().at(field));
    if (columns_[field] != Table::kAbsent) continue;
    columns_[field] = header_.size();
    header_.push_back(field);
  }
  const std::string after = content();
  if (after == before) return;
  if (!before.empty()) replace(path_.string() + ".bak", before);
  replace(path_, after);
}

void DecisionFile::read() {
  TextStream text = open_text(path_);
  Table table(text, decision_columns());
  header_ = table.header();
  while (table.next()) {
    auto& cells = rows_.emplace_back();
    for (std::size_t k = 0; k < table.width(); ++k) cells.emplace_back(table.cell(k));
    if (cells.size() > header_.size()) header_.resize(cells.size());
  }
}

std::string DecisionFile::line_of(const std::vector<std::string>& cells) const {
  std::vector<std::string> texts(header_.size());
  for (std::size_t k = 0; k < cells.size(); ++k)
    texts[k] = delimiter_ == '\t' ? printable(cells[k]) : csv_quoted(cells[k]);
  return join(texts, std::string(1, delimiter_)) + '\n';
}

std::string DecisionFile::content() const {
  std::string text = line_of(header_);
  for (const auto& cells : rows_) text += line_of(cells);
  return text;
}

void DecisionFile::replace(const fs::path& target, const std::string& text) const {
  const fs::path draft = path_.parent_path() / fmt::format(".{}.part", path_.filename().string());
  std::error_code error;
  fs::remove(draft, error);
  append_durably(draft, text, fs::exists(path_, error) ? 0600 : 0666);
  copy_rights(path_, draft);
  fs::rename(draft, target, error);
  if (error) fail_to_save(target, error.value());
}

std::size_t DecisionFile::append(const std::map<std::string, std::string>& cells) {
  std::vector<std::string> row(header_.size());
  for (const auto& [field, text] : cells) row[columns_.at(field)] = guard_formula(text);
  append_durably(path_, line_of(row));
  rows_.push_back(std::move(row));
  return rows_.size() - 1;
}

void DecisionFile::remove(std::size_t place) {
  DecisionFile shorter = *this;
  shorter.rows_.erase(shorter.rows_.begin() + static_cast<std::ptrdiff_t>(place));
  replace(path_, shorter.content());
  rows_ = std::move(shorter.rows_);
}

}  // namespace forelink
