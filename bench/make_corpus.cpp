// Writes a seeded corpus with the skew of a real one. docs/scale.md describes it.
//
//     make_corpus FOLDER PAPERS TERMS TERMS_PER_PAPER [FILES [SEED [TITLE_LENGTH]]]
//
// With a TITLE_LENGTH, each paper has a PMID, a DOI and a title of about so many characters.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/random.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "forelink/error.h"

namespace forelink {
namespace {

constexpr int kFirstYear = 1991;
constexpr int kYears = 30;
constexpr double kGrowth = 1.06;
constexpr std::size_t kTermsPerTopic = 60;
constexpr std::size_t kRelatedTopics = 4;
/// After a paper's first term, the shares from its topic and from the topic that it pairs that with. The rest
/// come from the whole field.
constexpr double kOwnShare = 0.45;
constexpr double kRelatedShare = 0.25;

/// Terms of Zipf's popularity, in topics of consecutive numbers. Half are there from the start, and the
/// others arrive over the years. Each one's popularity wanders, and each topic changes its relatives.
class Field {
 public:
  Field(std::size_t terms, std::uint64_t seed)
      : random_(seed), weights_(terms), births_(terms), sums_(terms + 1) {
    for (std::size_t rank = 0; rank < terms; ++rank) weights_[rank] = 1 / static_cast<double>(rank + 10);
    random_.shuffle(std::span(weights_));
    for (int& birth : births_) birth = static_cast<int>(random_.below(2 * kYears)) - kYears;
    births_[0] = 0;
    relatives_.resize(((terms / kTermsPerTopic) + 1) * kRelatedTopics);
  }

  void begin_year(int year) {
    for (std::size_t term = 0; term < weights_.size(); ++term) {
      weights_[term] *= std::exp(0.12 * random_.normal());
      sums_[term + 1] =
          sums_[term] + (weights_[term] * std::clamp((year - births_[term] + 1) / 5.0, 0.0, 1.0));
    }
    for (auto& relative : relatives_) {
      if (year == 0 || random_.uniform() < 0.1) relative = random_.below(weights_.size()) / kTermsPerTopic;
    }
  }

  std::vector<std::size_t> paper(double mean_terms) {
    // Few terms vary as genes do, and many as MeSH headings do.
    const int stages = mean_terms < 5 ? 1 : 5;
    double extra = 0;
    for (int k = 0; k < stages; ++k) extra += random_.exponential() * (mean_terms - 1) / stages;
    const auto count = 1 + static_cast<std::size_t>(extra + random_.uniform());

    std::vector<std::size_t> terms{draw(0, weights_.size())};
    const std::size_t own = terms[0] / kTermsPerTopic;
    const std::size_t related = relatives_[(own * kRelatedTopics) + random_.below(kRelatedTopics)];
    for (std::size_t tries = 0; terms.size() < count && tries < 10 * count; ++tries) {
      const double lot = random_.uniform();
      const std::size_t first = (lot < kOwnShare ? own : related) * kTermsPerTopic;
      const std::size_t term = lot < kOwnShare + kRelatedShare
                                   ? draw(first, std::min(first + kTermsPerTopic, weights_.size()))
                                   : draw(0, weights_.size());
      if (std::ranges::count(terms, term) == 0) terms.push_back(term);
    }
    return terms;
  }

 private:
  std::size_t draw(std::size_t begin, std::size_t end) {
    const double lot = std::lerp(sums_[begin], sums_[end], random_.uniform());
    const auto inner = std::span(sums_).subspan(begin + 1, end - begin - 1);
    return begin + static_cast<std::size_t>(std::ranges::upper_bound(inner, lot) - inner.begin());
  }

  Random random_;
  std::vector<double> weights_;
  std::vector<int> births_;
  std::vector<double> sums_;
  std::vector<std::size_t> relatives_;
};

/// Made-up words that follow Zipf's law. They compress no better than those of real titles.
class Titles {
 public:
  explicit Titles(std::uint64_t seed) : random_(derive_seed(seed, 1)), words_(100'000) {
    for (std::size_t rank = 0; rank < words_.size(); ++rank) {
      const auto letters =
          2 + static_cast<std::size_t>(0.6 * std::log(static_cast<double>(rank + 1))) + random_.below(4);
      while (words_[rank].size() < letters) words_[rank] += static_cast<char>('a' + random_.below(26));
    }
  }

  /// It names one of the paper's terms.
  std::string title(std::size_t term, std::size_t length) {
    std::string text = fmt::format("Term{}", term);
    while (text.size() + 4 < length) text.append(" ").append(word());
    return text;
  }
  std::string doi(int year) {
    return fmt::format("10.{}/j.{}.{}.{:09}", 1000 + random_.below(500), word(), year,
                       random_.below(1'000'000'000));
  }

 private:
  const std::string& word() {
    return words_[static_cast<std::size_t>(std::pow(words_.size(), random_.uniform())) - 1];
  }

  Random random_;
  std::vector<std::string> words_;
};

void write_corpus(const std::filesystem::path& folder, std::size_t papers, std::size_t terms,
                  double mean_terms, std::size_t files, std::uint64_t seed, std::size_t title_length) {
  make_folder(folder / "papers");
  SafeFile vocabulary(folder / "terms.tsv");
  vocabulary.stream() << "id\tname\tdescription\n";
  for (std::size_t term = 0; term < terms; ++term) {
    vocabulary.stream() << fmt::format("V{0}\tTerm{0}\tfamily{1} group{2} form{3}\n", term,
                                       term / kTermsPerTopic, term / 10, derive_seed(seed, term) % 500);
  }
  vocabulary.commit();

  Field field(terms, seed);
  Titles titles(seed);
  int year = -1;
  for (std::size_t file = 0; file < files; ++file) {
    SafeFile out(folder / "papers" / fmt::format("{:05}.jsonl", file + 1));
    for (auto paper = file * papers / files; paper < (file + 1) * papers / files; ++paper) {
      const double share = static_cast<double>(paper) / static_cast<double>(papers);
      const auto due =
          static_cast<int>(std::log1p(share * (std::pow(kGrowth, kYears) - 1)) / std::log(kGrowth));
      while (year < due) field.begin_year(++year);
      const auto own = field.paper(mean_terms);
      const std::size_t id = 10'000'000 + paper;
      const std::string text =
          title_length == 0 ? ""
                            : fmt::format(R"(, "pmid": "{}", "doi": "{}", "title": "{}")", id,
                                          titles.doi(kFirstYear + year), titles.title(own[0], title_length));
      out.stream() << fmt::format(R"({{"id": "{}", "year": {}, "terms": ["Term{}"]{}}})", id,
                                  kFirstYear + year, fmt::join(own, R"(", "Term)"), text)
                   << '\n';
    }
    out.commit();
  }
}

int run(const std::vector<std::string>& arguments) {
  const auto number = [&](std::size_t place, double usual) {
    return place < arguments.size() ? parse_number(arguments[place]).value_or(-1) : usual;
  };
  const auto whole = [&](std::size_t place, double usual) {
    return static_cast<std::size_t>(number(place, usual));
  };
  if (std::min({number(1, 0), number(2, 0), number(3, 0), number(4, 1), number(5, 0) + 1, number(6, 0) + 1}) <
      1) {
    std::cerr << "usage: make_corpus FOLDER PAPERS TERMS TERMS_PER_PAPER [FILES [SEED [TITLE_LENGTH]]]\n";
    return 2;
  }
  write_corpus(arguments[0], whole(1, 0), whole(2, 0), number(3, 0), whole(4, 1), whole(5, 0), whole(6, 0));
  return 0;
}

}  // namespace
}  // namespace forelink

int main(int argc, char** argv) {
  try {
    return forelink::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "make_corpus: " << error.what() << '\n';
    return 1;
  }
}
