#include <fmt/format.h>
#include <fmt/ranges.h>

#include "read/svmlight.h"
#include "support.h"

namespace forelink::test {
namespace {

std::vector<SvmlightRow> rows_in(const std::string& content) {
  TextStream text(ByteStream::of("input", content));
  std::vector<SvmlightRow> rows;
  if (is_svmlight(text)) read_svmlight(text, [&](SvmlightRow& row) { rows.push_back(row); });
  return rows;
}

TEST(Svmlight, ReadsBackWhatIsWrittenInAnyStyle) {
  Random random(0);
  for (int round = 0; round < 50; ++round) {
    std::vector<SvmlightRow> written(1 + random.below(5));
    std::string content = round % 2 == 0 ? "# made by a test\r\n" : "";
    for (SvmlightRow& row : written) {
      row.labels.assign(random.below(3), "+1");
      for (auto index = static_cast<std::uint32_t>(random.below(3)); index < 40;
           index += 1 + random.below(20)) {
        row.features.emplace_back(
            index, round % 3 == 0 ? static_cast<float>(1 + random.below(20)) : random.symmetric(1e-3F));
      }
      auto shuffled = row.features;
      random.shuffle(std::span(shuffled));
      content += fmt::format("{} {}77:0", fmt::join(row.labels, ","), round % 5 == 0 ? "qid:3 " : "");
      for (const auto& [index, value] : shuffled)
        content += fmt::format("{}{}:{}", round % 4 == 0 ? "\t" : " ", index, value);
      row.comment = random.below(2) == 0 ? "doc 7" : "";
      content += row.comment.empty() ? "\n\n" : " # doc 7\r\n";
    }
    const auto read = rows_in(content);
    ASSERT_EQ(read.size(), written.size()) << content;
    for (std::size_t k = 0; k < read.size(); ++k) {
      EXPECT_EQ(std::tie(read[k].labels, read[k].features, read[k].comment),
                std::tie(written[k].labels, written[k].features, written[k].comment));
    }
  }
}

TEST(Svmlight, NamesABadValueAndLeavesOtherFormatsAlone) {
  for (const std::string value : {"nan", "inf", "1e999", "x", ""}) {
    EXPECT_THAT([&] { rows_in("1 1:2\n\n1 4:" + value + "\n"); }, fails_with("line 3: feature 4"));
  }
  EXPECT_THAT([] { rows_in("1 1:2 1:3\n"); }, fails_with("given twice"));
  EXPECT_THAT([] { rows_in("1 1:2 oops\n"); }, fails_with("'oops' is not a feature"));
  EXPECT_TRUE(rows_in("id,title\n1, 3:1 in mice\n").empty());
  EXPECT_TRUE(rows_in("{\"id\":1}\n").empty());
}

}  // namespace
}  // namespace forelink::test
