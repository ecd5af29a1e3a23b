// Whom a sheet or an explanation speaks to. A terminal gets the rules' own names and text. A page's readers get labels,
// words, "5–30" and ∞, and are told what rests on a guess.
#pragma once

#include "report/reference/grounds.h"
#include "report/reference/prose.h"

namespace sw {

class Voice {
 public:
  explicit Voice(const Rules& rules_in) : rules(rules_in) {}

  // A page's if `format` is "markdown" or "wiki". `questions` are what was asked of the session.
  Voice(Session& session, std::string_view format, Grounds::Questions questions = {});

  [[nodiscard]] bool is_for_page() const { return page_.has_value(); }

  [[nodiscard]] std::string value(Type type, const Extent& extent, Display display = {}) const;
  [[nodiscard]] std::string name(const Named& named) const;

  // "level = 3", or "level: 3".
  [[nodiscard]] std::string setting(const Named& named, std::string_view value) const;

  // `effect` is the one that it stands in, or null.
  [[nodiscard]] std::string formula(const Expr& expr, const Effect* effect = nullptr) const;

  // These three are for a page only.
  [[nodiscard]] Prose prose(const Effect* effect) const { return effect ? page_->prose.within(*effect) : page_->prose; }
  [[nodiscard]] const Grounds& grounds() const { return page_->grounds; }
  [[nodiscard]] std::string parameters_of(const ModifierLine& modifier) const;

  [[nodiscard]] std::string marked(std::string figure, bool is_assumed) const;

  const Rules& rules;

 private:
  struct ForPage {
    World& world;
    Prose prose;
    Grounds grounds;
  };

  std::optional<ForPage> page_;
};

}  // namespace sw
