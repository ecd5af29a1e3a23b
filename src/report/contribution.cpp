#include "report/contribution.h"

#include "base/text.h"

namespace sw {
namespace {

bool is_relative(Change change) { return change == Change::Increase || change == Change::Reduce; }
bool has_sign(Change change) { return change == Change::Add || change == Change::Subtract || is_relative(change); }

Change opposite(Change change) {
  if (is_relative(change)) return change == Change::Increase ? Change::Reduce : Change::Increase;
  return change == Change::Add ? Change::Subtract : Change::Add;
}

// The change whose amount is a layer's signed one.
Change signed_change(Change change) {
  if (change == Change::Divide) return Change::Multiply;
  return change == Change::Subtract || change == Change::Reduce ? opposite(change) : change;
}

class OperationWriter {
 public:
  OperationWriter(const Voice& voice, Type type, Display display)
      : voice_(voice), rules_(voice.rules), type_(type), display_(display) {}

  [[nodiscard]] std::string sign(Change change) const {
    // Beside a percentage, "+ 20%" would read as twenty points.
    switch (change) {
      case Change::Add: return "+";
      case Change::Subtract: return "-";
      case Change::Increase: return display_.percent ? rules_.say("increased by") : "+";
      case Change::Reduce: return display_.percent ? rules_.say("reduced by") : "-";
      case Change::Multiply: return "×";
      case Change::Divide: return "÷";
      case Change::AtLeast: return rules_.say("at least");
      case Change::AtMost: return rules_.say("at most");
      case Change::Set: break;
    }
    return "=";
  }

  [[nodiscard]] std::string with_figure(Change change, std::string_view figure) const {
    const bool flips = has_sign(change) && figure.starts_with('-');
    return join(sign(flips ? opposite(change) : change), " ", figure.substr(flips ? 1 : 0));
  }

  [[nodiscard]] std::string with_amount(Change change, Extent amount) const {
    const bool is_negative = type_ == number_type && has_sign(change) && amount.low < 0;
    if (is_negative && amount.high <= 0) return with_amount(opposite(change), {0 - amount.high, -amount.low});
    const bool is_ratio = change == Change::Multiply || change == Change::Divide;
    const std::string text =
        voice_.value(type_, amount, {.percent = is_relative(change) || (display_.percent && !is_ratio)});
    return join(sign(change), " ",
                is_negative || (!amount.fixed() && sign(change) == "-") ? join("(", text, ")") : text);
  }

 private:
  const Voice& voice_;
  const Rules& rules_;
  Type type_;
  Display display_;
};

}  // namespace

bool is_plain_figure(std::string_view formula) {
  const std::string_view digits = formula.substr(formula.starts_with('-') ? 1 : 0);
  return formula == "true" || formula == "false" || digits.find_first_not_of("0123456789_.%") == std::string_view::npos;
}

ContributionWords contribution_words(const Voice& voice, Type type, Display display, const StepLine& step,
                                     const ModifierLine* modifier) {
  const OperationWriter writer(voice, type, display);
  const Contribution& line = modifier ? static_cast<const Contribution&>(*modifier) : step;
  if (!line.applied) {
    const bool is_figure = !line.formula.empty() && is_plain_figure(line.formula);
    return {is_figure ? writer.with_figure(line.change, line.formula) : writer.sign(line.change)};
  }
  const std::string written = writer.with_amount(line.change, line.amount);
  if (!modifier || type != number_type) return {written};

  const auto leads_on = [&](Change change, const Extent& amount) {
    const auto result = [&](Value from, Value by) { return apply_change(change, Addends::Numbers, from, by); };
    // A range's ends may come from either end of the amount.
    const auto reaches = [&](Value to) {
      for (const Value from : {line.before.low, line.before.high}) {
        if (number::equal(result(from, amount.low), to) || number::equal(result(from, amount.high), to)) return true;
      }
      return false;
    };
    return reaches(line.after.low) && reaches(line.after.high);
  };
  if (leads_on(line.change, line.amount)) return {written};
  const Change change = signed_change(line.change);
  const std::string counted = writer.with_amount(change, modifier->counted);
  if (leads_on(change, modifier->counted)) return {counted, written};

  // Percentages in one layer are each a share of what entered it.
  const Extent moved{line.after.low - line.before.low, line.after.high - line.before.high};
  const auto is_share = [&](Value part, Value whole) {
    return number::equal(part, whole * modifier->counted.low) || number::equal(part, whole * modifier->counted.high);
  };
  if (is_relative(change) && is_share(moved.low, step.before.low) && is_share(moved.high, step.before.high))
    return {voice.rules.say("{} of {}", counted, voice.value(type, step.before, display)),
            counted == written ? "" : written};
  if (change == Change::Multiply && moved.low == 0 && moved.high == 0) return {"× 1", written};
  return {writer.with_amount(Change::Add, {number::min(moved.low, moved.high), number::max(moved.low, moved.high)}),
          written};
}

}  // namespace sw
