// Rules in a player's words: labels for names, figures for constants, and a link wherever there is a page. What has no
// plain wording stays rules text.
#pragma once

#include <map>

#include "analysis/wording/printer.h"
#include "report/figure_style.h"

namespace sw {

using PageNames = std::map<const Named*, std::string>;

void extend(Line& line, const Line& more);

bool is_literal(const Expr& expr);     // A constant without a name.
bool is_range_draw(const Expr& expr);  // `uniform` or `triangular`.

// Whether a formula is only a stat's or a field's name, which a unit cannot follow.
bool is_mere_name(const Expr& formula);

// With a capital at its start.
Line as_sentence(Line line);

class Prose {
 public:
  Prose(const Rules& rules, const PageNames& pages) : rules_(rules), pages_(pages), infinite_(infinite_from(rules)) {}

  // For formulas that stand in this effect. What it has fixed is worked out.
  [[nodiscard]] Prose within(const Effect& effect) const {
    Prose inner = *this;
    inner.effect_ = &effect;
    return inner;
  }

  // For a stat's formulas, on an entity that bears this effect.
  [[nodiscard]] Prose as_borne(const Effect& effect) const {
    Prose inner = within(effect);
    inner.is_borne_ = true;
    return inner;
  }

  // As Rules::say, with parts that may hold links.
  template <typename... Parts>
  [[nodiscard]] Line say(Phrase phrase, const Parts&... parts) const {
    return fill(rules_.say(phrase), {Line{parts}...});
  }

  [[nodiscard]] Span link(const Named& named) const;
  [[nodiscard]] Span link_in_sentence(const Named& named) const;
  [[nodiscard]] Line all_of(const std::vector<Line>& items) const { return listed(items, Phrase{"{} and {}"}); }
  [[nodiscard]] Line any_of(const std::vector<Line>& items) const { return listed(items, Phrase{"{} or {}"}); }
  [[nodiscard]] Line links(const std::vector<const Named*>& list) const;

  [[nodiscard]] FigureStyle style(Display display = {}) const { return {.display = display, .infinite = infinite_}; }
  [[nodiscard]] Line value(Type type, Value constant, Display display = {}) const;
  [[nodiscard]] Line value(Type type, const Extent& extent, Display display = {}) const;
  [[nodiscard]] Line assumed(Line figure, bool is_assumed = true) const;

  [[nodiscard]] Line formula(const Expr& converted, Grip needed = Grip::If) const;
  [[nodiscard]] Line condition(const Expr* when) const;  // Empty for null, and for one that always holds.
  [[nodiscard]] Line time(const Expr& duration) const;

  // "level: 3", for each that is not at its default.
  [[nodiscard]] std::vector<Line> settings(const Effect& effect, std::span<const Argument> parameters) const;

  // "squad's members". Empty if it ends at the bearer.
  [[nodiscard]] Line route(const Path& path) const;

  // "+3", "× 1.25", "rounded down". `display` is that of the member which is changed.
  [[nodiscard]] Line change(Change how, const Expr& amount, Display display = {}) const;
  [[nodiscard]] Line change(Change how, Type type, const Extent& amount, Display display = {}) const;

  // "Every 2 seconds: Health -3." Empty if it is too involved for one sentence.
  [[nodiscard]] Line handler(const Handler& handler) const;

  // Nothing if it depends on more than constants and what the effect has fixed.
  [[nodiscard]] std::optional<Value> fixed_value(const Expr& expr) const;

 private:
  static Line fill(std::string_view phrase, const std::vector<Line>& parts);
  [[nodiscard]] Line listed(const std::vector<Line>& items, Phrase last_pair) const;
  [[nodiscard]] Line with_operator(Change how, const Line& amount) const;
  [[nodiscard]] std::optional<Value> amount_for_each_stack(const Expr& amount) const;
  [[nodiscard]] Line conjunction(const Expr& expr) const;
  [[nodiscard]] Line bare(const Expr& expr) const;
  [[nodiscard]] Line constant(const Expr& expr) const;
  [[nodiscard]] Line operation(const Expr& expr) const;
  [[nodiscard]] Line sum(const Expr& expr) const;
  [[nodiscard]] Line trait(const Expr& expr, bool holds) const;
  [[nodiscard]] std::vector<Line> formulas(const std::vector<const Expr*>& list) const;
  [[nodiscard]] Line match(const Expr& expr) const;
  [[nodiscard]] Line negation(const Expr& denied) const;
  [[nodiscard]] Line membership(const Expr& item, const Expr& set) const;
  [[nodiscard]] Line call(const Span& callee, const Expr& expr) const;
  [[nodiscard]] bool needs_no_owner(const Expr& read) const;
  [[nodiscard]] Line owned(const Expr& expr, const Line& thing) const;
  [[nodiscard]] Line member(const Expr& expr) const;
  [[nodiscard]] Line property(const Expr& expr) const;
  [[nodiscard]] Line query(const Expr& expr) const;
  [[nodiscard]] Line queried(const Expr& query) const;
  [[nodiscard]] Line draw(const Expr& expr) const;
  [[nodiscard]] Line code(const Expr& expr) const;
  [[nodiscard]] const Expr& stood_for(const Expr& converted) const;
  [[nodiscard]] std::optional<Value> certain_value(const Expr& expr) const;
  [[nodiscard]] const Expr& without_idle_terms(const Expr& converted) const;
  [[nodiscard]] Line statement(const Stmt& stmt, bool is_last) const;
  [[nodiscard]] Line statements(const Block& body, bool may_branch) const;
  [[nodiscard]] Line occasion(const Handler& handler) const;

  const Rules& rules_;
  const PageNames& pages_;
  double infinite_;
  const Effect* effect_ = nullptr;
  const Local* item_ = nullptr;  // Of the query that is being worded: "it".
  bool is_borne_ = false;
  int depth_ = 0;  // How many names have been replaced by their formulas on the way here.
};

}  // namespace sw
