#include <fmt/format.h>

#include "base/random.h"
#include "base/text.h"
#include "fetch/distribution.h"
#include "support.h"

namespace forelink::test {
namespace {

TEST(Listing, EachFileIsFoundOnceAndInOrderAmongItsCompanions) {
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    std::vector<std::string> names;
    std::vector<std::string> lines{"<a href=\"README.txt\">README.txt</a> 2026-01-29 14:48 4.5K"};
    for (std::size_t number = 1; number < 10'000; number += 1 + random.below(2000)) {
      const std::string& name = names.emplace_back(fmt::format("pubmed26n{:04}.xml.gz", number));
      lines.push_back(fmt::format("<a href=\"{0}\">{0}</a>   2026-01-29 14:48   19M  ", name));
      lines.push_back(fmt::format("<a href=\"{0}.md5\">{0}.md5</a>   2026-01-29 14:48   60", name));
      lines.push_back(fmt::format("pubmed26n{:04}_stats.html 585", number));
    }
    random.shuffle(std::span(lines));
    std::vector<std::string> found;
    for (const PubmedFile& file : files_in_listing(join(lines, round % 2 == 0 ? "\n" : "\r\n"), true)) {
      found.push_back(file.name);
      EXPECT_EQ(file.bytes, 19U << 20U);
      EXPECT_EQ(file.year(), "pubmed26");
    }
    EXPECT_EQ(found, names);
  }
}

TEST(Listing, ASizeThatMakesNoSenseIsUnknown) {
  for (const std::string size : {"", "-", "M", "-5K", "1e99G", "nan", "</li>"})
    EXPECT_EQ(files_in_listing("pubmed26n0001.xml.gz " + size, true).at(0).bytes, 0U) << size;
}

}  // namespace
}  // namespace forelink::test
