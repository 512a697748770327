#include "report/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/html.h"

namespace forelink {
namespace {

constexpr double kLeft = 62;
constexpr double kRight = 420;
constexpr double kTop = 32;
constexpr double kBottom = 290;
/// Okabe and Ito's colors. Later series repeat them with dashes.
constexpr std::array kColors{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888"};
constexpr std::array kDashes{"none", "7 3", "2 3"};

/// Maps an axis's values to the drawing's coordinates.
class Scale {
 public:
  Scale(const Axis& axis, std::vector<double> values, double from, double to)
      : axis_(&axis), from_(from), to_(to) {
    values.insert(values.end(), axis.spans.begin(), axis.spans.end());
    std::erase_if(values, [&](double value) { return !shows(value); });
    if (values.empty()) values = {1};
    low_ = transformed(std::ranges::min(values));
    high_ = transformed(std::ranges::max(values));
    const double margin = high_ > low_ ? (high_ - low_) / 25 : 0.5;
    low_ -= margin;
    high_ += margin;
  }

  [[nodiscard]] bool shows(double value) const { return std::isfinite(transformed(value)); }
  [[nodiscard]] double at(double value) const {
    return from_ + ((to_ - from_) * (transformed(value) - low_) / (high_ - low_));
  }

  [[nodiscard]] std::vector<std::pair<double, std::string>> ticks() const {
    if (!axis_->ticks.empty()) return axis_->ticks;
    const double power = std::pow(10, std::floor(std::log10((high_ - low_) / 6)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1})
      step = (high_ - low_) / (factor * power) <= 6 ? factor * power : step;
    if (axis_->logarithmic) step = std::ceil(step);
    std::vector<std::pair<double, std::string>> ticks;
    for (auto k = static_cast<int>(std::ceil(low_ / step)); k * step <= high_; ++k) {
      const double value = axis_->logarithmic ? std::pow(10, k * step) : k * step;
      ticks.emplace_back(value, fmt::format("{:g}", value));
    }
    return ticks;
  }

 private:
  [[nodiscard]] double transformed(double value) const {
    return axis_->logarithmic ? std::log10(value) : value;
  }

  const Axis* axis_;
  double from_;
  double to_;
  double low_ = 0;
  double high_ = 1;
};

std::string line(double x1, double y1, double x2, double y2, std::string_view style = R"(class="grid")") {
  return fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" {}/>)", x1, y1, x2, y2, style);
}

std::string text(double x, double y, std::string_view anchor, std::string_view content,
                 std::string_view style = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)", x, y, anchor, style,
                     escaped(content));
}

std::string draw_axes(const Chart& chart, const Scale& x, const Scale& y) {
  std::string svg;
  for (const auto& [value, label] : x.ticks())
    svg += line(x.at(value), kTop, x.at(value), kBottom) + text(x.at(value), kBottom + 18, "middle", label);
  for (const auto& [value, label] : y.ticks())
    svg += line(kLeft, y.at(value), kRight, y.at(value)) + text(kLeft - 6, y.at(value) + 4, "end", label);
  if (chart.diagonal) svg += line(kLeft, kBottom, kRight, kTop, R"(stroke="#888" stroke-dasharray="4 4")");
  return svg + text((kLeft + kRight) / 2, kBottom + 38, "middle", chart.x.label) +
         text(-(kTop + kBottom) / 2, 12, "middle", chart.y.label, "transform=\"rotate(-90)\"");
}

}  // namespace

void Chart::add(const std::string& name, Point point) {
  const auto found = std::ranges::find(series, name, &Series::name);
  (found != series.end() ? *found : series.emplace_back(Series{name})).points.push_back(std::move(point));
}

std::string draw(const Chart& chart) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  if (chart.diagonal) {
    xs.insert(xs.end(), ys.begin(), ys.end());
    ys = xs;
  }
  const Scale x(chart.x, xs, chart.scatter ? 4 : kLeft, kRight);
  const Scale y(chart.y, ys, chart.scatter ? kBottom + 40 : kBottom, kTop);
  std::string svg = text(chart.scatter ? 0 : kLeft, 18, "start", chart.title, R"(class="title")") +
                    (chart.scatter ? "" : draw_axes(chart, x, y));
  std::string legend;
  for (std::size_t k = 0; k < chart.series.size(); ++k) {
    const Series& series = chart.series[k];
    const std::string color = series.color.empty() ? kColors[k % kColors.size()] : escaped(series.color);
    const std::string stroke = fmt::format(R"(stroke="{}" stroke-width="2" stroke-dasharray="{}")", color,
                                           kDashes[(k / kColors.size()) % kDashes.size()]);
    const auto dot = [&](double left, double top, std::string_view tip) {
      return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"><title>{}</title></circle>)",
                         left, top, chart.scatter ? 2.2 : 3, color, escaped(tip));
    };
    std::string path;
    for (const Point& point : series.points) {
      if (!x.shows(point.x) || !y.shows(point.y)) continue;
      path += fmt::format("{:.1f},{:.1f} ", x.at(point.x), y.at(point.y));
      svg += dot(x.at(point.x), y.at(point.y),
                 point.tip.empty() ? fmt::format("{}: {:.3g}", series.name, point.y) : point.tip);
    }
    if (!chart.scatter) svg += fmt::format(R"(<polyline points="{}" fill="none" {}/>)", path, stroke);
    legend += fmt::format(R"(<li><svg width="24" height="10" aria-hidden="true">{}</svg> {}</li>)",
                          chart.scatter ? dot(18, 5, series.name) : line(0, 5, 24, 5, stroke),
                          escaped(series.name));
  }
  return fmt::format(
      R"(<div class="chart"><svg viewBox="0 0 440 336" role="img" aria-label="{}">{}</svg><ul class="legend">{}</ul></div>)",
      escaped(chart.title), svg, legend);
}

}  // namespace forelink
