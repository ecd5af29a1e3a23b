#include "report/balance/worth_report.h"

#include <nlohmann/json.hpp>
#include <set>

#include "analysis/precision.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/formats/chart.h"
#include "report/formats/document.h"
#include "report/formats/escape.h"
#include "report/sweep/table_report.h"

namespace sw {
namespace {

using Stretch = InputWorth::Stretch;

class WorthWords {
 public:
  explicit WorthWords(const Worth& worth) : worth_(worth) {
    for (const InputWorth& input : worth.inputs) {
      for (size_t i = 1; i < input.stretches.size(); ++i) {
        const std::array pair = {input.stretches[i - 1].result, input.stretches[i].result};
        const bool is_shown = worth.in_full || i == input.present || i == input.present + 1;
        if (is_shown && brief(pair[0]) == brief(pair[1])) digits_ = std::max(digits_, digits_to_tell_apart(pair, 5));
      }
    }
  }

  // The two sides of a breakpoint never look alike.
  [[nodiscard]] std::string result(Value value) const {
    if (digits_ == 0 || is_nothing(value)) return brief(value);
    return worth_.display.percent ? format_number(100 * value, digits_) + "%" : format_number(value, digits_);
  }

  // A small gain is never rounded away.
  [[nodiscard]] std::string gain(Value value) const {
    if (is_nothing(value) || value == 0) return value == 0 ? "0" : "—";
    const Display display{.percent = worth_.display.percent};
    return join(value > 0 ? "+" : "", figure_text(worth_.pack->rules, number_type, value, display));
  }

  static std::string amount(const InputWorth& input, double value) {
    return input.display.percent ? format_number(100 * value) + "%" : format_number(value);
  }

  [[nodiscard]] std::string breakpoint(const InputWorth& input, bool above) const {
    const Stretch& present = input.stretches[input.present];
    if (const Stretch* other = above ? input.next() : input.previous()) {
      const std::string at = amount(input, above ? other->first : other->last);
      return is_nothing(other->result) ? join("no result at ", at) : join(result(other->result), " at ", at);
    }
    const double end = above ? present.last : present.first;
    if (std::fabs(end - input.value) < input.point / 2) return above ? "at its top" : "at its bottom";
    if (above ? input.reaches_top : input.reaches_bottom) return "none";
    return join(above ? "none up to " : "none down to ", amount(input, end));
  }

 private:
  [[nodiscard]] std::string brief(Value value) const {
    return figure_text(worth_.pack->rules, number_type, value, worth_.display);
  }

  const Worth& worth_;
  int digits_ = 0;  // 0 if brief figures will do.
};

void add_overview(Document& document, const Worth& worth) {
  const WorthWords words(worth);
  std::vector<std::vector<Line>> rows = {{{"Input"}, {"Now"}, {"Point"}, {"Worth"}, {"Next change"}, {"Change below"}}};
  for (const InputWorth& input : worth.inputs) {
    rows.push_back({{input.title},
                    {WorthWords::amount(input, input.value)},
                    {WorthWords::amount(input, input.point)},
                    {{words.gain(input.gain()), Span::Strong}},
                    {words.breakpoint(input, true)},
                    {words.breakpoint(input, false)}});
  }
  const std::string caption = join(worth.title, " is ", words.result(worth.result));
  worth.inputs.empty() ? document.paragraph({caption}) : document.grid(std::move(rows), "lrrrll", {caption});
}

void add_stretches(Document& document, const Worth& worth, const InputWorth& input) {
  const WorthWords words(worth);
  std::vector<std::vector<Line>> rows = {{{input.title}, {worth.title}, {"Step"}, {""}}};
  Value last = nothing;
  for (const Stretch& stretch : input.stretches) {
    const std::string from = WorthWords::amount(input, stretch.first);
    const bool is_present = &stretch == &input.stretches[input.present];
    rows.push_back(
        {{stretch.first == stretch.last ? from : join(from, " to ", WorthWords::amount(input, stretch.last))},
         {words.result(stretch.result)},
         {is_nothing(last) || is_nothing(stretch.result) ? "" : words.gain(stretch.result - last)},
         {is_present ? "now " + WorthWords::amount(input, input.value) : stretch.failure}});
    last = stretch.result;
  }
  document.grid(std::move(rows), "lrrl");
}

Document worth_document(const Worth& worth) {
  Document document;
  if (!worth.in_full) add_overview(document, worth);
  for (const InputWorth& input : worth.inputs) {
    if (worth.in_full) add_stretches(document, worth, input);
  }
  std::vector<std::string> titles;
  titles.reserve(worth.unread.size());
  for (const Member* member : worth.unread) titles.push_back(in_sentence(*member));
  if (!titles.empty()) document.paragraph({join("It does not depend on ", and_list(titles, 12, "or"), ".")});
  return document;
}

std::string worth_csv(const Worth& worth) {
  const auto cell = [&](Value value) { return csv_value(worth.pack->rules, number_type, value); };
  std::string out = worth.in_full
                        ? csv_record({"input", "from", "to", "result"})
                        : csv_record({"input", "value", "point", "worth", "next_at", "next", "below_at", "below"});
  for (const InputWorth& input : worth.inputs) {
    const std::string name = csv_cell(input.name);
    const Stretch next = input.next() ? *input.next() : Stretch{nothing, nothing};
    const Stretch below = input.previous() ? *input.previous() : Stretch{nothing, nothing};
    if (!worth.in_full) {
      out += csv_record({name, cell(input.value), cell(input.point),
                         is_nothing(input.gain()) ? "" : format_number(input.gain()), cell(next.first),
                         cell(next.result), cell(below.last), cell(below.result)});
      continue;
    }
    for (const Stretch& stretch : input.stretches)
      out += csv_record({name, cell(stretch.first), cell(stretch.last), cell(stretch.result)});
  }
  return out;
}

std::string worth_svg(const Worth& worth) {
  const WorthWords words(worth);
  Series series{.title = worth.title, .percent = worth.display.percent};
  if (worth.in_full && worth.inputs.size() == 1) {
    const InputWorth& input = worth.inputs[0];
    ChartAxis axis{.title = input.title, .percent = input.display.percent};
    for (const Stretch& stretch : input.stretches) {
      for (const double at : std::set{stretch.first, stretch.last}) {
        axis.positions.push_back(at);
        axis.labels.push_back(WorthWords::amount(input, at));
        series.values.push_back(stretch.result);
        series.texts.push_back(words.result(stretch.result));
      }
    }
    return line_chart({join(worth.title, " by ", in_sentence(*input.member))}, axis, {series});
  }
  ChartAxis axis{.title = "One more point"};
  for (const InputWorth& input : worth.inputs) {
    axis.labels.push_back(join(input.title, " +", WorthWords::amount(input, input.point)));
    series.values.push_back(input.gain());
    series.texts.push_back(words.gain(input.gain()));
  }
  return bar_chart({"What each input is worth", join(worth.title, " is ", words.result(worth.result))}, axis, {series});
}

}  // namespace

std::string render_worth(const Worth& worth, std::string_view format, const Style& style) {
  if (format == "csv") return worth_csv(worth);
  return format == "svg" ? worth_svg(worth) : render_document(worth_document(worth), format, style);
}

void add_worth_json(Json& reply, const Worth& worth) {
  reply["value"] = number_json(worth.result);
  reply["percent"] = worth.display.percent;
  Json inputs = Json::array();
  for (const InputWorth& input : worth.inputs) {
    const auto breakpoint = [](const Stretch* other, double Stretch::* end) {
      return other ? Json{{"at", number_json(other->*end)}, {"result", number_json(other->result)}} : Json();
    };
    Json stretches = Json::array();
    for (const Stretch& stretch : input.stretches) {
      stretches.push_back({{"from", number_json(stretch.first)},
                           {"to", number_json(stretch.last)},
                           {"result", number_json(stretch.result)}});
      if (!stretch.failure.empty()) stretches.back()["error"] = stretch.failure;
    }
    inputs.push_back({{"name", input.name},
                      {"label", input.title},
                      {"value", number_json(input.value)},
                      {"point", number_json(input.point)},
                      {"worth", number_json(input.gain())},
                      {"next", breakpoint(input.next(), &Stretch::first)},
                      {"below", breakpoint(input.previous(), &Stretch::last)},
                      {"stretches", std::move(stretches)}});
  }
  reply["inputs"] = std::move(inputs);
  reply["unread"] = Json::array();
  for (const Member* member : worth.unread) reply["unread"].push_back(member->name);
}

}  // namespace sw
