// What an effect's formulas come to before anybody bears it, and whether that rests on a guess.
#pragma once

#include <map>

#include "rules/model/rules.h"

namespace sw {

// A parameter or `let` of the effect that the formula stands in.
bool is_own_field(const Expr& expr);

// Whether the formula asks for a family of this effect on its own entity.
bool is_instance_of(const Effect& effect, const Expr& expr);

// As `walk`, and on into the formulas of the effect's fields and of its modifiers of helpers that are not shown.
void walk_within(const Rules& rules, const Effect& effect, const Expr& formula,
                 const std::function<void(const Expr&)>& visit);

// One that is not shown, and that carries a figure of the effect to the stats which read it.
bool is_helper_of(const Rules& rules, const Effect& effect, Id member);

class EffectFolder {
 public:
  enum Parameters : uint8_t { Unknown, AtDefaults };

  // `given` is by field, or `stacks_field`.
  EffectFolder(const Rules& rules, const Effect& effect, Parameters parameters, const std::map<Id, Value>& given = {})
      : rules_(rules), effect_(effect), parameters_(parameters), fields_(given.begin(), given.end()) {}

  // For a stat's formulas, in which the effect's families then stand for it.
  EffectFolder& as_borne(bool is_borne = true) {
    is_borne_ = is_borne;
    return *this;
  }

  // Nothing if it depends on more than the effect.
  std::optional<Value> value(const Expr& formula);
  std::optional<Value> field(Id id);

  // The formula with a constant for each field that is known. Its new nodes are in `copies`.
  const Expr* with_fields(const Expr* expr, std::deque<Expr>& copies);

 private:
  const Rules& rules_;
  const Effect& effect_;
  Parameters parameters_;
  bool is_borne_ = false;
  std::map<Id, std::optional<Value>> fields_;
};

// A pack owns up to a guess with the word "assumed" in a `##` comment, or in a translation with its word for that.
bool says_assumed(const Rules& rules, std::string_view doc);

// Those of a comment's sentences that say so, and have a word of the subject's name or label.
std::string assumptions_about(const Rules& rules, const Named& subject, std::string_view doc);

// By its own comment, or by a sentence about it in that of the effect or of one of its families.
bool is_assumed(const Rules& rules, const Effect& effect, const Field& field);

// The constant, function or table that a node names, with its formula if it has one. Both are null for other nodes.
std::pair<const Named*, const Expr*> declaration_behind(const Rules& rules, const Expr& part);

// Whether it reads any constant, table, function or field that is assumed. `effect` may be null. A field that is
// `chosen` does not have its default.
bool rests_on_assumption(const Rules& rules, const Effect* effect, const Expr& formula, Id chosen = no_id);

}  // namespace sw
