#pragma once

#include <string>
#include <vector>

namespace forelink {

struct Point {
  double x = 0;
  double y = 0;
  /// The tooltip defaults to the series' name and the value.
  std::string tip = {};
};

struct Series {
  std::string name;
  std::vector<Point> points = {};
  /// The default is the next color of a palette that color-blind readers can tell apart.
  std::string color = {};
};

struct Axis {
  std::string label;
  bool logarithmic = false;
  /// These positions and labels replace the automatic ticks.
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
  /// The diagonal is the line y = x.
  bool diagonal = false;

  /// Adds the point to the series with this name, which is made if there is none.
  void add(const std::string& name, Point point);
};

/// Returns inline SVG with a legend. A point that a logarithmic axis cannot show is left out.
std::string draw(const Chart& chart);

}  // namespace forelink
