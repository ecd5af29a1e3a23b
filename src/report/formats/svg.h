// A small canvas for charts. Coordinates are pixels from the top left, and all text is escaped.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sw {

namespace ink {
inline constexpr std::string_view text = "#1f2933";
inline constexpr std::string_view faint = "#616e7c";
inline constexpr std::string_view grid = "#e4e7eb";
inline constexpr std::string_view paper = "#ffffff";

// Colours that people with colour blindness can tell apart. They repeat after `series_colours`.
inline constexpr size_t series_colours = 8;
std::string_view series(size_t index);
}  // namespace ink

enum class Anchor { Start, Middle, End };

struct TextStyle {
  double size = 12;
  Anchor anchor = Anchor::Start;
  std::string_view colour = ink::text;
  bool bold = false;
  double angle = 0;  // In degrees, clockwise.
};

class Svg {
 public:
  struct Point {
    double x;
    double y;
  };

  // The title is what a screen reader says; it is not drawn.
  Svg(double width, double height, std::string_view title);

  void rect(Point corner, double width, double height, std::string_view fill, std::string_view tooltip = {});
  void dot(Point centre, double radius, std::string_view fill, std::string_view tooltip = {});
  void line(std::span<const Point> points, std::string_view colour, double thickness = 1, std::string_view dashes = {});
  void line(Point from, Point to, std::string_view colour, double thickness = 1, std::string_view dashes = {});

  // `at.y` is the middle of the line of text.
  void text(Point at, std::string_view words, const TextStyle& style = {});

  [[nodiscard]] std::string finish() const { return out_ + "</svg>\n"; }

 private:
  void close_shape(std::string_view element, std::string_view tooltip);

  std::string out_;
};

// An estimate on the generous side, since the viewer chooses the font.
double text_width(std::string_view text, double size = 12);

// Round values, at least two and about `count`, that enclose low..high. `whole` keeps them whole.
std::vector<double> round_ticks(double low, double high, int count = 6, bool whole = false);

}  // namespace sw
