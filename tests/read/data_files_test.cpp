#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <stdexcept>

#include "base/data_file.h"
#include "base/embedded.h"
#include "base/text.h"
#include "read/columns.h"
#include "read/table.h"

namespace forelink::test {
namespace {

std::vector<EmbeddedFile> data_files_like(std::string_view folder, std::string_view extension) {
  std::vector<EmbeddedFile> files;
  for (const EmbeddedFile& file : data_files()) {
    if (file.name.starts_with(folder) && file.name.ends_with(extension)) files.push_back(file);
  }
  EXPECT_FALSE(files.empty());
  return files;
}

TEST(DataFiles, EachIsExplainedAndRepeatsNoLine) {
  const std::string_view readme = data_files_like("README", ".md").at(0).content;
  for (const EmbeddedFile& file : data_files()) {
    if (file.name == "README.md") continue;
    SCOPED_TRACE(file.name);
    EXPECT_TRUE(file.name.ends_with(".txt") || file.name.ends_with(".tsv"));
    EXPECT_TRUE(file.content.starts_with("# "));
    EXPECT_NE(readme.find(file.name), kNotFound);
    std::set<std::string> seen;
    for (const auto& line : data_list(file.name)) {
      EXPECT_TRUE(seen.insert(line).second) << line;
      EXPECT_TRUE(file.name.ends_with(".tsv") || line.find_first_of("\t|") == kNotFound) << line;
    }
    EXPECT_GT(seen.size(), 1U);
  }
}

TEST(DataFiles, RowsAreAsWideAsTheHeaderAndRepeatNoValue) {
  for (const EmbeddedFile& file : data_files_like("", ".tsv")) {
    SCOPED_TRACE(file.name);
    const std::size_t width = split(data_list(file.name)[0], '\t').size();
    for (const auto& row : data_rows(file.name)) {
      ASSERT_EQ(row.size(), width) << row[0];
      for (const auto& cell : row) EXPECT_EQ(cell, trim(cell));
    }
    for (const auto& [key, values] : data_map(file.name))
      EXPECT_EQ(std::set(values.begin(), values.end()).size(), values.size()) << key;
  }
}

TEST(DataFiles, AColumnNameIsAKeyAndMeansOneField) {
  for (const EmbeddedFile& file : data_files_like("columns/", ".tsv")) {
    SCOPED_TRACE(file.name);
    std::set<std::string> seen;
    for (const auto& [field, names] : data_map(file.name)) {
      for (const auto& name : names) {
        EXPECT_EQ(name, column_key(name));
        EXPECT_TRUE(seen.insert(name).second) << name;
      }
    }
  }
  EXPECT_EQ(data_map("columns/papers.tsv").size(), static_cast<std::size_t>(Field::kOther))
      << "a field is misspelled, and would be ignored";
}

TEST(DataFiles, ReaderKeepsOrderEmptyCellsAndEntriesWithAHash) {
  EXPECT_TRUE(list_has(data_list("words/missing_values.txt"), "#N/A"));
  EXPECT_THAT(data_rows("spelling/plurals.tsv").back(), ::testing::ElementsAre("s", "", "4"));
  EXPECT_THAT(data_map("spelling/organs.tsv").at("heart"), ::testing::ElementsAre("cardiac", "myocardial"));
  EXPECT_THROW(data_list("words/absent.txt"), std::logic_error);
}

}  // namespace
}  // namespace forelink::test
