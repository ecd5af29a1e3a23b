#include "report/reference/folding.h"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/wording/printer.h"
#include "report/style.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

std::set<std::string> words_in(std::string_view text) {
  std::set<std::string> words;
  std::string word;
  for (const char c : lower_case(text) + " ") {
    if ((c >= 'a' && c <= 'z') || (c & 0x80) != 0) {
      word += c;
    } else if (!word.empty()) {
      words.insert(std::exchange(word, ""));
    }
  }
  return words;
}

}  // namespace

bool is_own_field(const Expr& expr) { return expr.node == Node::Field && has_implied_owner(expr); }

bool is_instance_of(const Effect& effect, const Expr& expr) {
  return expr.node == Node::InForce && has_implied_owner(expr) && effect.is_a(expr.id);
}

bool is_helper_of(const Rules& rules, const Effect& effect, Id member) {
  return rules.member(member).display.hidden && std::ranges::count(effect.modifiers, member, &Modifier::member) > 0;
}

void walk_within(const Rules& rules, const Effect& effect, const Expr& formula,
                 const std::function<void(const Expr&)>& visit) {
  std::set<const Expr*> seen = {nullptr};
  for (std::vector<const Expr*> waiting = {&formula}; !waiting.empty();) {
    const Expr* next = waiting.back();
    waiting.pop_back();
    if (!seen.insert(next).second) continue;
    walk(*next, [&](const Expr& part) {
      visit(part);
      const bool is_field = part.node == Node::Field && (has_implied_owner(part) || is_instance_of(effect, part[0]));
      if (const Binding* binding = is_field ? effect.binding(part.id) : nullptr) waiting.push_back(binding->formula);
      if (part.node != Node::Member || !is_helper_of(rules, effect, part.id)) return;
      for (const Modifier* modifier : effect.modifiers)
        waiting.push_back(modifier->member == part.id ? modifier->amount : nullptr);
    });
  }
}

std::optional<Value> EffectFolder::value(const Expr& formula) {
  std::deque<Expr> copies;
  return constant_value(rules_, *with_fields(&formula, copies));
}

std::optional<Value> EffectFolder::field(Id id) {
  // It is unknown while it is being worked out, which ends any loop.
  if (const auto [known, fresh] = fields_.try_emplace(id); !fresh) return known->second;
  if (id == stacks_field) return fields_[id] = parameters_ == AtDefaults ? std::optional<Value>(1) : std::nullopt;
  const Binding* binding = effect_.binding(id);
  // A family's members may bind it otherwise.
  const bool is_open = parameters_ == Unknown && binding && (binding->stored || effect_.abstract);
  if (!binding || !binding->formula || is_open || rules_.fields[id].names_member) return std::nullopt;
  return fields_[id] = value(*binding->formula);
}

const Expr* EffectFolder::with_fields(const Expr* expr, std::deque<Expr>& copies) {
  if (!expr || expr->operands.empty()) return expr;
  const auto is_borne = [&](const Expr& read) {
    return is_borne_ && !read.operands.empty() && read.operands[0] && is_instance_of(effect_, read[0]);
  };
  if (expr->node == Node::Exists && is_borne(*expr)) return &copies.emplace_back(Expr{.type = bool_type, .value = 1});
  if (expr->node == Node::OrElse && is_borne((*expr)[0])) return with_fields(expr->operands[0], copies);
  const bool is_stacks = expr->node == Node::Property && expr->property == Property::Stacks && has_implied_owner(*expr);
  if (is_stacks || is_own_field(*expr) || (expr->node == Node::Field && is_borne(*expr))) {
    const std::optional<Value> known = field(is_stacks ? stacks_field : expr->id);
    return known ? &copies.emplace_back(Expr{.type = expr->type, .value = *known}) : expr;
  }
  Expr& copy = copies.emplace_back(*expr);
  for (const Expr*& operand : copy.operands) operand = with_fields(operand, copies);
  return &copy;
}

bool says_assumed(const Rules& rules, std::string_view doc) {
  return words_in(doc).contains("assumed") ||
         (rules.translation && lower_case(doc).find(lower_case(rules.say("assumed"))) != std::string::npos);
}

std::string assumptions_about(const Rules& rules, const Named& subject, std::string_view doc) {
  std::set<std::string> names = words_in(subject.name + " " + subject.title());
  std::erase_if(names, [](const std::string& word) { return word == "of" || word == "the" || word == "to"; });
  const std::string text = printable(doc);
  std::string found;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(". ", start), text.size() - 1) + 1;
    const std::string sentence = text.substr(start, end - start);
    const std::set<std::string> words = words_in(sentence);
    if (says_assumed(rules, sentence) &&
        std::ranges::any_of(names, [&](const auto& name) { return words.contains(name); }))
      add_to_list(found, sentence, " ");
    start = end + 1;
  }
  return found;
}

bool is_assumed(const Rules& rules, const Effect& effect, const Field& field) {
  return says_assumed(rules, field.doc) || std::ranges::any_of(effect.families, [&](Id family) {
           return !assumptions_about(rules, field, rules.effects[family].doc).empty();
         });
}

std::pair<const Named*, const Expr*> declaration_behind(const Rules& rules, const Expr& part) {
  if (part.node == Node::Constant && part.id != no_id)
    return {&rules.constants[part.id], rules.constants[part.id].formula};
  if (part.node == Node::Call) return {&rules.functions[part.id], rules.functions[part.id].body};
  return {part.node == Node::Table ? &rules.tables[part.id] : nullptr, nullptr};
}

bool rests_on_assumption(const Rules& rules, const Effect* effect, const Expr& formula, Id chosen) {
  bool found = false;
  std::set<const Expr*> seen;
  for (std::vector<const Expr*> waiting = {&formula}; !waiting.empty() && !found;) {
    const Expr& next = *waiting.back();
    waiting.pop_back();
    const auto follow = [&](bool assumed, const Expr* behind) {
      found = found || assumed;
      if (behind && seen.insert(behind).second) waiting.push_back(behind);
    };
    walk(next, [&](const Expr& part) {
      if (const auto [named, behind] = declaration_behind(rules, part); named)
        follow(says_assumed(rules, named->doc), behind);
      const Binding* binding = effect && is_own_field(part) && part.id != chosen ? effect->binding(part.id) : nullptr;
      if (binding) follow(is_assumed(rules, *effect, rules.fields[part.id]), binding->formula);
    });
  }
  return found;
}

}  // namespace sw
