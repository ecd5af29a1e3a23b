#include "analysis/sweep/column.h"

#include <algorithm>

#include "analysis/reach.h"
#include "analysis/sweep/axis.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

std::string without_margins(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
}

// "(HP)" for `(health)`, as a sheet has it.
std::string labelled_context(const Rules& rules, const Expr& read, std::string_view written) {
  std::vector<std::string> labels;
  for (const Expr* index : std::span(read.operands).subspan(1)) {
    if (!index || index->node != Node::Constant || index->type.tag != Type::Enum || index->value == no_choice)
      return std::string(written);
    labels.push_back(choice_title(rules, index->type, index->value));
  }
  return labels.empty() ? std::string(written) : join("(", comma_list(labels), ")");
}

// A column that is just a stat, or its mean, is headed and shown as that stat is.
void take_after_member(const Rules& rules, SweepColumn& column) {
  const Expr& formula = *column.snippet->formula;
  const bool mean = formula.node == Node::Mean;
  const Expr& shown = mean ? formula[0] : formula;
  if (shown.node != Node::Member) return;
  const Member& member = rules.members[shown.id];
  column.display = member.display;
  const std::string_view written = shown.place.text();
  const std::string_view context = written.substr(std::min(member.name.size(), written.size()));
  if (!written.starts_with(member.name) || (!context.empty() && context[0] != '(')) return;
  column.title = mean ? "Mean " + in_sentence(member) : member.title();
  if (!context.empty()) column.title += join(" ", labelled_context(rules, shown, context));
}

}  // namespace

std::pair<std::string, std::string> split_column(const std::string& text) {
  // No formula has a colon after a quote, so such a label may hold anything at all.
  const size_t quote_end = text.starts_with('"') ? text.rfind("\":") : std::string::npos;
  if (quote_end != std::string::npos && quote_end > 0) {
    return {text.substr(1, quote_end - 1), without_margins(text.substr(quote_end + 2))};
  }
  // A label is not rules text. Any colon of a formula is inside brackets, or in a text that it starts with.
  int depth = 0;
  for (size_t i = text.starts_with('"') ? text.find('"', 1) + 1 : 0; i < text.size(); ++i) {
    if (depth == 0 && text[i] == ':') return {without_margins(text.substr(0, i)), without_margins(text.substr(i + 1))};
    depth +=
        (text[i] == '(' || text[i] == '[' || text[i] == '{') - (text[i] == ')' || text[i] == ']' || text[i] == '}');
  }
  return {"", without_margins(text)};
}

std::optional<SweepColumn> make_column(const Rules& rules, const std::string& label, std::shared_ptr<Snippet> snippet,
                                       SweepColumn::End end, Problems& problems) {
  const Expr& formula = *snippet->formula;
  const std::string text = std::string(snippet->written->place.source->text());
  if (snippet->type.tag == Type::Void || snippet->type.tag == Type::Event) {
    problems.error(join(quote(text), " gives no value to show"), {}, formula.place);
    return std::nullopt;
  }
  if (end == SweepColumn::Only && lasting_reach_of(rules, formula).has(Access::Draw)) {
    problems.error(join(quote(text), " is random, so one value would say little"),
                   join("ask for `", snippet->type == bool_type ? "odds(" : "mean(", text, ")`"), formula.place);
    return std::nullopt;
  }
  SweepColumn column{.name = text, .title = text, .snippet = std::move(snippet), .end = end};
  if (column.is_chance()) {
    column.display.percent = true;
  } else {
    take_after_member(rules, column);
  }
  if (!label.empty()) column.name = column.title = label;
  return column;
}

}  // namespace sw
