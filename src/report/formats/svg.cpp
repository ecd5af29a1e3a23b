#include "report/formats/svg.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "report/formats/escape.h"
#include "report/style.h"

namespace sw {
namespace {

double pixels(double exact) { return std::round(exact * 10) / 10; }

std::string attribute(std::string_view name, std::string_view value) { return join(" ", name, "=\"", value, "\""); }
std::string attribute(std::string_view name, double value) { return attribute(name, format_number(pixels(value))); }

}  // namespace

std::string_view ink::series(size_t index) {
  // After Okabe and Ito, with a violet in place of their yellow, which is lost on white.
  constexpr std::array<std::string_view, series_colours> colours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                                    "#e69f00", "#56b4e9", "#5b3a9b", "#333333"};
  return colours[index % colours.size()];
}

Svg::Svg(double width, double height, std::string_view title) {
  width = std::ceil(width);
  height = std::ceil(height);
  out_ = join("<svg xmlns=\"http://www.w3.org/2000/svg\"", attribute("width", width), attribute("height", height),
              attribute("viewBox", join("0 0 ", width, " ", height)),
              " role=\"img\" font-family=\"Helvetica, Arial, sans-serif\">\n<title>", xml_text(title), "</title>\n");
  rect({0, 0}, width, height, ink::paper);
}

void Svg::close_shape(std::string_view element, std::string_view tooltip) {
  out_ += tooltip.empty() ? "/>\n" : join("><title>", xml_text(tooltip), "</title></", element, ">\n");
}

void Svg::rect(Point corner, double width, double height, std::string_view fill, std::string_view tooltip) {
  out_ += join("<rect", attribute("x", corner.x), attribute("y", corner.y), attribute("width", width),
               attribute("height", height), attribute("fill", fill));
  close_shape("rect", tooltip);
}

void Svg::dot(Point centre, double radius, std::string_view fill, std::string_view tooltip) {
  out_ += join("<circle", attribute("cx", centre.x), attribute("cy", centre.y), attribute("r", radius),
               attribute("fill", fill));
  close_shape("circle", tooltip);
}

void Svg::line(std::span<const Point> points, std::string_view colour, double thickness, std::string_view dashes) {
  std::string list;
  for (const Point& point : points) list += join(list.empty() ? "" : " ", pixels(point.x), ",", pixels(point.y));
  out_ += join("<polyline", attribute("points", list), " fill=\"none\" stroke-linejoin=\"round\"",
               attribute("stroke", colour), attribute("stroke-width", thickness),
               dashes.empty() ? "" : attribute("stroke-dasharray", dashes), "/>\n");
}

void Svg::line(Point from, Point to, std::string_view colour, double thickness, std::string_view dashes) {
  line(std::array{from, to}, colour, thickness, dashes);
}

void Svg::text(Point at, std::string_view words, const TextStyle& style) {
  // Wikis render SVG with librsvg, whose older releases ignore dominant-baseline.
  out_ += join("<text", attribute("x", at.x), attribute("y", at.y + style.size * 0.35),
               attribute("font-size", style.size), attribute("fill", style.colour));
  if (style.anchor != Anchor::Start) out_ += attribute("text-anchor", style.anchor == Anchor::End ? "end" : "middle");
  if (style.bold) out_ += attribute("font-weight", "bold");
  if (style.angle != 0) {
    out_ += attribute("transform", join("rotate(", style.angle, " ", pixels(at.x), " ", pixels(at.y), ")"));
  }
  out_ += join(">", xml_text(words), "</text>\n");
}

double text_width(std::string_view text, double size) { return static_cast<double>(display_width(text)) * size * 0.6; }

std::vector<double> round_ticks(double low, double high, int count, bool whole) {
  // Room is left for rounding outwards.
  constexpr double largest = 1e300;
  low = std::clamp(low, -largest, largest);
  high = std::clamp(high, -largest, largest);
  if (high - low <= std::max(std::fabs(low) * 1e-9, 1 / largest)) high = low + std::max(1.0, std::fabs(low) / 10);

  const double wanted = (high - low) / count;
  double unit = 1;
  while (unit * 10 <= wanted) unit *= 10;
  while (unit > wanted && !whole) unit /= 10;
  const double ratio = wanted / unit;
  const double step = unit * (ratio <= 1.2 ? 1 : ratio <= 2.5 ? 2 : ratio <= 6 ? 5 : 10);

  const double first = std::floor(low / step + 1e-9);
  const int steps = std::max(1, static_cast<int>(std::ceil(high / step - 1e-9) - first));
  std::vector<double> ticks(steps + 1);
  for (int i = 0; i <= steps; ++i) ticks[i] = (first + i) * step;
  return ticks;
}

}  // namespace sw
