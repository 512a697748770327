#pragma once

#include <string>
#include <vector>

namespace forelink {

struct Point {
  double x = 0;
  double y = 0;
  /// Shown when the pointer rests on it; by default its series and its value.
  std::string tip = {};
};

struct Series {
  std::string name;
  std::vector<Point> points = {};
  /// By default the next of a palette that the color-blind can tell apart.
  std::string color = {};
};

struct Axis {
  std::string label;
  bool logarithmic = false;
  /// Places and their labels, where numbers would not do.
  std::vector<std::pair<double, std::string>> ticks = {};
  /// Values that the axis spans even if no point has them.
  std::vector<double> spans = {};
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series = {};
  /// A scatter has no lines, and no scales.
  bool scatter = false;
  /// Draws y = x.
  bool diagonal = false;

  /// The series of that name, added if there is none.
  Series& named(const std::string& name);
};

/// Inline SVG, with a legend below it. A point that a logarithmic axis cannot show is left out.
std::string draw(const Chart& chart);

}  // namespace forelink
