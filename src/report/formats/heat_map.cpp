#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "report/formats/chart_parts.h"
#include "report/formats/escape.h"

namespace sw {
namespace {

// From pale to dark, so that the order survives in grey and with colour blindness.
std::string heat_colour(double share) {
  constexpr std::array<std::array<double, 3>, 5> stops = {
      {{253, 250, 226}, {185, 226, 185}, {84, 182, 192}, {36, 110, 174}, {20, 42, 104}}};
  const double at = share * (stops.size() - 1);
  const size_t below = std::min(static_cast<size_t>(at), stops.size() - 2);
  std::string colour = "#";
  for (size_t channel = 0; channel < 3; ++channel) {
    const double mixed = std::lerp(stops[below][channel], stops[below + 1][channel], at - static_cast<double>(below));
    const long level = std::lround(mixed);
    colour += {"0123456789abcdef"[level / 16], "0123456789abcdef"[level % 16]};
  }
  return colour;
}

class HeatMap {
 public:
  // Names read best down the side.
  HeatMap(const ChartAxis& first, const ChartAxis& second, const std::vector<Series>& series)
      : turned_(!first.positions.empty() && second.positions.empty()),
        rows_(turned_ ? second : first),
        columns_(turned_ ? first : second),
        series_(series) {
    double widest = 0;
    for (const Series& one : series) widest = std::max(widest, chart::widest_label(one.texts, figure_size));
    const double roomy = std::max(widest + 8, 34.0);
    shows_figures_ = roomy * count(columns_) <= 1500 && count(rows_) <= 100;
    cell_width_ = shows_figures_ ? std::max(roomy, std::min(72.0, 480 / count(columns_)))
                                 : std::clamp(std::floor(900 / count(columns_)), 1.0, 48.0);
    cell_height_ =
        shows_figures_ || rows_.positions.empty() ? 24 : std::clamp(std::floor(600 / count(rows_)), 1.0, 24.0);
    const double label_width = chart::widest_label(columns_.labels);
    slanted_ = columns_.positions.empty() && label_width + 6 > cell_width_;
    head_ = 44 + (slanted_ ? label_width * 0.72 : 0);
    left_ = chart::margin + 24 + chart::widest_label(rows_.labels) + 8;
  }

  std::string draw(const ChartTitle& title) {
    const double caption = series_.size() > 1 ? 24 : 0;
    const double each = caption + head_ + height() + 64;
    const double overhang = slanted_ ? head_ - 44 : 0;
    Svg svg = chart::titled_canvas(title, left_ + std::max(width() + overhang, key_width + 30) + chart::margin,
                                   chart::title_height + each * static_cast<double>(series_.size()));
    double top = chart::title_height;
    for (const Series& one : series_) {
      if (caption > 0) {
        svg.text({chart::margin, top + 8}, shorten(one.title, chart::longest_label), {.size = 14, .bold = true});
      }
      draw_labels(svg, top + caption + head_);
      draw_cells(svg, top + caption + head_, one);
      top += each;
    }
    return svg.finish();
  }

 private:
  static constexpr double figure_size = 11;
  static constexpr double key_width = 240;

  static double count(const ChartAxis& axis) { return static_cast<double>(axis.labels.size()); }
  [[nodiscard]] double width() const { return cell_width_ * count(columns_); }
  [[nodiscard]] double height() const { return cell_height_ * count(rows_); }
  [[nodiscard]] double x(size_t column) const { return left_ + cell_width_ * static_cast<double>(column); }

  void draw_labels(Svg& svg, double top) const {
    svg.text({left_ + width() / 2, top - head_ + 10}, shorten(columns_.title, chart::longest_label),
             {.size = 13, .anchor = Anchor::Middle});
    const double room = slanted_ ? 16 : chart::widest_label(columns_.labels) + 6;
    for (size_t i = 0; i < columns_.labels.size(); i += static_cast<size_t>(std::ceil(room / cell_width_))) {
      svg.text({x(i) + cell_width_ / 2, top - 11}, shorten(columns_.labels[i], chart::longest_label),
               {.anchor = slanted_ ? Anchor::Start : Anchor::Middle, .angle = slanted_ ? -45.0 : 0.0});
    }
    svg.text({chart::margin + 6, top + height() / 2}, shorten(rows_.title, chart::longest_label),
             {.size = 13, .anchor = Anchor::Middle, .angle = -90});
    for (size_t i = 0; i < rows_.labels.size(); i += static_cast<size_t>(std::ceil(20 / cell_height_))) {
      svg.text({left_ - 8, top + cell_height_ * (static_cast<double>(i) + 0.5)},
               shorten(rows_.labels[i], chart::longest_label), {.anchor = Anchor::End});
    }
  }

  void draw_cells(Svg& svg, double top, const Series& one) const {
    chart::Interval extent = chart::extent_of(one.values);
    // A chance has the same colour on every map.
    if (one.percent && extent.low >= 0 && extent.high > 0.5 && extent.high <= 1) extent = {0, 1};
    const std::vector<double> ticks = round_ticks(extent.low, extent.high, 4);
    const chart::Interval scale{ticks.front(), ticks.back()};
    const double gap = std::min(cell_width_, cell_height_) >= 12 ? 1 : 0;
    for (size_t row = 0; row < rows_.labels.size(); ++row) {
      for (size_t column = 0; column < columns_.labels.size(); ++column) {
        const size_t i = turned_ ? column * rows_.labels.size() + row : row * columns_.labels.size() + column;
        const bool missing = std::isnan(one.values[i]);
        const double share = missing ? 0 : scale.share(one.values[i]);
        const double y = top + cell_height_ * static_cast<double>(row);
        svg.rect({x(column), y}, cell_width_ - gap, cell_height_ - gap, missing ? ink::grid : heat_colour(share),
                 join(rows_.title, " ", rows_.labels[row], ", ", columns_.title, " ", columns_.labels[column], ": ",
                      one.texts[i]));
        if (!shows_figures_) continue;
        svg.text({x(column) + (cell_width_ - gap) / 2, y + (cell_height_ - gap) / 2}, one.texts[i],
                 {.size = figure_size, .anchor = Anchor::Middle, .colour = share > 0.61 ? ink::paper : ink::text});
      }
    }
    draw_key(svg, top + height() + 16, ticks, one.percent);
  }

  void draw_key(Svg& svg, double top, const std::vector<double>& ticks, bool percent) const {
    constexpr int shades = 48;
    for (int i = 0; i < shades; ++i) {
      svg.rect({left_ + key_width * i / shades, top}, key_width / shades + 0.5, 10, heat_colour((i + 0.5) / shades));
    }
    const chart::Interval scale{ticks.front(), ticks.back()};
    const double room = text_width(chart::tick_text(ticks.back(), percent), figure_size) + 8;
    const bool crowded = room * static_cast<double>(ticks.size()) > key_width;
    for (size_t i = 0; i < ticks.size(); i += crowded ? ticks.size() - 1 : 1) {
      svg.text({left_ + key_width * scale.share(ticks[i]), top + 21}, chart::tick_text(ticks[i], percent),
               {.size = figure_size, .anchor = Anchor::Middle, .colour = ink::faint});
    }
  }

  bool turned_;
  const ChartAxis& rows_;
  const ChartAxis& columns_;
  const std::vector<Series>& series_;
  bool shows_figures_;
  bool slanted_;
  double cell_width_;
  double cell_height_;
  double head_;
  double left_;
};

}  // namespace

std::string heat_map(const ChartTitle& title, const ChartAxis& first, const ChartAxis& second,
                     const std::vector<Series>& series) {
  return HeatMap(first, second, series).draw(title);
}

}  // namespace sw
