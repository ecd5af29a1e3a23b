#include "report/voice.h"

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/values.h"

namespace sw {

Voice::Voice(Session& session, std::string_view format, Grounds::Questions questions) : rules(session.rules()) {
  static const PageNames no_pages;
  if (format == "markdown" || format == "wiki")
    page_.emplace(ForPage{session.world(), {rules, no_pages}, Grounds::of_session(session, std::move(questions))});
}

std::string Voice::value(Type type, const Extent& extent, Display display) const {
  return page_ ? plain_text(page_->prose.value(type, extent, display)) : brief_extent(rules, type, extent, display);
}

std::string Voice::name(const Named& named) const { return page_ ? in_sentence(named) : named.name; }

std::string Voice::setting(const Named& named, std::string_view value) const {
  return page_ ? rules.say("{}: {}", name(named), value) : join(named.name, " = ", value);
}

std::string Voice::formula(const Expr& expr, const Effect* effect) const {
  return page_ ? plain_text(prose(effect).formula(expr)) : expr.place.excerpt();
}

std::string Voice::parameters_of(const ModifierLine& modifier) const {
  if (modifier.effect == no_id) return {};
  const Effect& effect = rules.effects[modifier.effect];
  std::vector<Argument> parameters;
  for (const Id field : effect.parameters) {
    if (Value given = 0; page_->world.get_field(modifier.instance, field, given) == Status::Ok)
      parameters.push_back({field, given});
  }
  std::string text;
  for (const Line& line : page_->prose.settings(effect, parameters)) add_to_list(text, plain_text(line));
  return text;
}

std::string Voice::marked(std::string figure, bool is_assumed) const {
  return is_assumed ? rules.say("{} (assumed)", figure) : std::move(figure);
}

}  // namespace sw
