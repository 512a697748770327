#include "report/prisma.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/html.h"

namespace forelink {
namespace {

using BoxLines = std::vector<std::string>;

/// Boxes in two columns, from the top down.
class FlowDrawing {
 public:
  /// An arrow leads from the box above to `left`, and from there to `right`, if that has lines.
  void add_step(const BoxLines& left, const BoxLines& right) {
    // The first stage must be as high as its name is long.
    const std::size_t lines =
        std::max({left.size(), right.size(), std::size_t{bottom_ > kTopEdge ? 1U : 5U}});
    const int height = (kLineHeight * static_cast<int>(lines)) + 30;
    if (bottom_ > kTopEdge) add_arrow(kLeftBox + (kBoxWidth / 2), bottom_, 90);
    const int top = bottom_ + kGap;
    add_box(kLeftBox, top, height, left);
    if (!right.empty()) {
      add_box(kLeftBox + kBoxWidth + kGap, top, height, right);
      add_arrow(kLeftBox + kBoxWidth, top + (height / 2), 0);
    }
    bottom_ = top + height;
  }

  /// Names the steps since the last stage, in the margin.
  void end_stage(std::string_view name) {
    const int top = stage_end_ + kGap;
    shapes_ += fmt::format(
        R"svg(<rect x="10" y="{}" width="30" height="{}" rx="8" fill="#cfe2f5"/><text transform="translate(30 {}) rotate(-90)" text-anchor="middle" font-weight="bold">{}</text>
)svg",
        top, bottom_ - top, (top + bottom_) / 2, name);
    stage_end_ = bottom_;
  }

  [[nodiscard]] std::string svg() const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" class="prisma" role="img" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="Arial, Helvetica, sans-serif" font-size="13" fill="#111">
<title>PRISMA 2020 flow diagram</title><rect width="{0}" height="{1}" fill="#fff"/>
<rect x="{2}" y="10" width="{3}" height="30" rx="8" fill="#ffd966"/><text x="{4}" y="30" text-anchor="middle" font-weight="bold">Identification of studies via databases and registers</text>
{5}</svg>
)",
        kLeftBox + kBothBoxes + 10, bottom_ + 10, kLeftBox, kBothBoxes, kLeftBox + (kBothBoxes / 2), shapes_);
  }

 private:
  static constexpr int kLineHeight = 19;
  static constexpr int kLeftBox = 54;
  static constexpr int kBoxWidth = 330;
  static constexpr int kGap = 30;
  static constexpr int kBothBoxes = (2 * kBoxWidth) + kGap;
  static constexpr int kTopEdge = 26;

  void add_box(int x, int y, int height, const BoxLines& lines) {
    shapes_ += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#111"/>)", x, y,
                           kBoxWidth, height);
    int baseline = y + ((height - (kLineHeight * static_cast<int>(lines.size()))) / 2) - 5;
    for (const auto& line : lines) {
      shapes_ += fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", x + (line.starts_with(' ') ? 24 : 10),
                             baseline += kLineHeight, escaped(trim(line)));
    }
  }

  void add_arrow(int x, int y, int degrees) {
    shapes_ += fmt::format(
        R"svg(<path transform="translate({} {}) rotate({})" d="M0 0H22V-4L29 0L22 4V0" stroke="#111"/>)svg",
        x, y, degrees);
  }

  std::string shapes_;
  int bottom_ = kTopEdge;
  int stage_end_ = kTopEdge;
};

std::string with_count(std::string_view text, std::size_t count) {
  return fmt::format("{} (n = {})", text, grouped(count));
}

BoxLines source_lines(const PrismaCounts& counts) {
  constexpr std::size_t kMostSources = 8;
  constexpr std::size_t kLongestName = 28;
  BoxLines lines{with_count("Records identified", counts.identified) + " from:"};
  std::size_t others = counts.identified;
  for (auto [name, records] : counts.sources) {
    if (lines.size() > kMostSources) break;
    if (count_characters(name) > kLongestName) {
      while (count_characters(name) > kLongestName) name.erase(0, 1);
      while ((static_cast<unsigned char>(name[0]) & 0xC0U) == 0x80U) name.erase(0, 1);
      name.insert(0, "...");
    }
    lines.push_back(with_count(" " + name, records));
    others -= records;
  }
  if (others > 0) lines.push_back(with_count(" Other files", others));
  return lines;
}

}  // namespace

std::string prisma_diagram(const PrismaCounts& counts) {
  BoxLines removed{"Records removed before screening:", with_count(" Duplicate records", counts.duplicates)};
  if (counts.already_known > 0)
    removed.push_back(with_count(" Known before the search", counts.already_known));
  if (counts.unreadable > 0) removed.push_back(with_count(" Unreadable", counts.unreadable));
  if (counts.not_screened > 0)
    removed.push_back(with_count(" Left unread by automation", counts.not_screened));
  BoxLines excluded{with_count("Records excluded", counts.excluded)};
  if (counts.conflicts > 0) excluded.push_back(with_count("Records with an open conflict", counts.conflicts));

  FlowDrawing drawing;
  drawing.add_step(source_lines(counts), removed);
  drawing.end_stage("Identification");
  drawing.add_step({with_count("Records screened", counts.screened)}, excluded);
  drawing.add_step({with_count("Reports sought for retrieval", counts.included),
                    with_count("Also known beforehand", counts.known_positives)},
                   {"Reports not retrieved (n = ____)"});
  drawing.add_step({"Reports assessed for eligibility (n = ____)"},
                   {"Reports excluded, with reasons (n = ____)"});
  drawing.end_stage("Screening");
  drawing.add_step({"Studies included in review (n = ____)", "Reports of included studies (n = ____)"}, {});
  drawing.end_stage("Included");
  return drawing.svg();
}

}  // namespace forelink
