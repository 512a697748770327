#include "read/values.h"

#include "read/decoder.h"
#include "support.h"

namespace forelink::test {
namespace {

using testing::ElementsAre;

TEST(Values, DatesKeepAMonthOnlyWhereItIsCertain) {
  const std::vector<std::tuple<std::string, int, int>> cases{{"2001", 2001, 0},
                                                             {" 2001.0 ", 2001, 0},
                                                             {"2,001", 2001, 0},
                                                             {"2001.5", 2001, 0},
                                                             {"2001-05", 2001, 5},
                                                             {"2001-05-03T10:00:00Z", 2001, 5},
                                                             {"2001/5/3", 2001, 5},
                                                             {"20010503", 2001, 5},
                                                             {"3 May 2001", 2001, 5},
                                                             {"Sept. 3, 2001", 2001, 9},
                                                             {"05/2001", 2001, 5},
                                                             {"25.05.2001", 2001, 5},
                                                             {"5/25/2001 0:00", 2001, 5},
                                                             {"05/03/2001", 2001, 0},
                                                             {"Winter 1998-1999", 1998, 0},
                                                             {"1998-1999", 1998, 0},
                                                             {"1998 Dec-1999 Jan", 1998, 12},
                                                             {"2001 Spring", 2001, 0}};
  for (const auto& [text, year, month] : cases) {
    const auto date = parse_date(text);
    ASSERT_TRUE(date) << text;
    EXPECT_EQ(std::pair(date->year, date->month), std::pair(year, month)) << text;
  }
  for (const auto* text : {"", "n.d.", "0000", "37014", "3-May-01", "16992627", "in press"})
    EXPECT_FALSE(parse_date(text)) << text;
}

TEST(Values, IdsLoseTheirWrappers) {
  for (const auto* text : {"123", "123.0", "PMID: 123", "https://pubmed.ncbi.nlm.nih.gov/123/"})
    EXPECT_EQ(clean_pmid(text), "123");
  for (const auto* text : {"0", "0123", "PMC123", "PubMed Central 123", "paper123", "NA"})
    EXPECT_EQ(clean_pmid(text), "");
  for (const auto* text : {"10.1/AB", "doi:10.1/ab", "https://doi.org/10.1%2FAb?a", "10.1/ab. LK - b"})
    EXPECT_EQ(clean_doi(text), "10.1/ab");
  EXPECT_EQ(clean_doi("file10.txt/2"), "");
}

TEST(Values, ListsSplitWithoutBreakingNames) {
  EXPECT_THAT(split_list("Diabetes Mellitus, Type 2; t(9;22) ;"),
              ElementsAre("Diabetes Mellitus, Type 2", "t(9;22)"));
  EXPECT_THAT(split_list("a;b|c"), ElementsAre("a;b", "c"));
  EXPECT_THAT(split_list(R"(['a, b', "Crohn's"])"), ElementsAre("a, b", "Crohn's"));
  EXPECT_THAT(split_list("[18F]FDG; [3H]"), ElementsAre("[18F]FDG", "[3H]"));
  EXPECT_THAT(split_list("a\nb"), ElementsAre("a", "b"));
  EXPECT_THAT(split_list("NaN"), ElementsAre());
}

std::string decode_in_pieces(std::string_view bytes, Random& random) {
  Decoder decoder;
  std::string text;
  for (std::size_t size = 4; !bytes.empty(); size = 1 + random.below(5)) {
    decoder.decode(bytes.substr(0, size), false, text);
    bytes.remove_prefix(std::min(size, bytes.size()));
  }
  decoder.decode({}, true, text);
  return text;
}

TEST(Decoder, EveryEncodingAndLineEndGivesTheSameTextHoweverItIsCut) {
  struct Character {
    std::string utf8;
    std::u16string utf16;
    std::string decoded;
  };
  const std::vector<Character> alphabet{{"a", u"a", "a"},   {"é", u"é", "é"},        {"€", u"€", "€"},
                                        {"𝛽", u"𝛽", "𝛽"},   {"\r\n", u"\r\n", "\n"}, {"\rb", u"\rb", "\nb"},
                                        {"\n", u"\n", "\n"}};
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string utf8 = "\xEF\xBB\xBF";
    std::string little = "\xFF\xFE";
    std::string big = "\xFE\xFF";
    std::string expected;
    for (int k = 0; k < 40; ++k) {
      const Character& next = alphabet[random.below(alphabet.size())];
      utf8 += next.utf8;
      expected += next.decoded;
      for (const char16_t unit : next.utf16) {
        little += {static_cast<char>(unit % 256), static_cast<char>(unit / 256)};
        big += {static_cast<char>(unit / 256), static_cast<char>(unit % 256)};
      }
    }
    for (const auto& bytes : {utf8, little, big}) ASSERT_EQ(decode_in_pieces(bytes, random), expected);
  }
}

}  // namespace
}  // namespace forelink::test
