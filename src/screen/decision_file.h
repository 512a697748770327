#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace forelink {

/// The table of decisions that the page writes. Each change is on the disk when its call returns.
class DecisionFile {
 public:
  /// Keeps other Forelink processes from changing the decisions in the file's folder.
  class Lock {
   public:
    explicit Lock(const std::filesystem::path& file);
    ~Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    int folder_;
  };

  /// Makes the file if there is none. One that lacks a column of the page's is written again with it, and
  /// with all its own rows and columns; the old one stays beside it, with ".bak" added to its name.
  explicit DecisionFile(const std::filesystem::path& path);

  /// Takes the cells by field, and returns the row's place.
  std::size_t append(const std::map<std::string, std::string>& cells);
  void remove(std::size_t place);

 private:
  void read();
  [[nodiscard]] std::string line_of(const std::vector<std::string>& cells) const;
  [[nodiscard]] std::string content() const;
  /// Writes this file, or its backup, whole or not at all and with this file's rights.
  void replace(const std::filesystem::path& target, const std::string& text) const;

  std::filesystem::path path_;
  char delimiter_;
  std::vector<std::string> header_;
  std::vector<std::vector<std::string>> rows_;
  std::map<std::string, std::size_t> columns_;
};

}  // namespace forelink
