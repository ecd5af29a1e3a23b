// Labelled charts as SVG. A missing value is a NaN.
#pragma once

#include <string>
#include <vector>

namespace sw {

struct ChartTitle {
  std::string text;
  std::string note;  // In smaller type; may be empty.
};

struct ChartAxis {
  std::string title;
  std::vector<std::string> labels;
  std::vector<double> positions;  // Empty if the labels are names, not numbers.
  bool percent = false;
};

struct Series {
  std::string title;
  std::vector<double> values;      // Over two axes, the second changes fastest.
  std::vector<std::string> texts;  // Each value as people read it.
  bool percent = false;
};

// Lines over numbers, or bars over names. Series of unlike sizes get a panel each.
std::string line_chart(const ChartTitle& title, const ChartAxis& axis, const std::vector<Series>& series);
std::string bar_chart(const ChartTitle& title, const ChartAxis& axis, const std::vector<Series>& series);

// Points in the order of a path, each with a label.
std::string scatter_chart(const ChartTitle& title, const Series& across, const Series& up,
                          const std::vector<std::string>& labels);

// A map for each series.
std::string heat_map(const ChartTitle& title, const ChartAxis& first, const ChartAxis& second,
                     const std::vector<Series>& series);

}  // namespace sw
