// Stored lists, the modifiers of a kind's body and auras are kept as instances of effects that no file declares. So
// they are undone, hashed and saved like any other. Their names are no names of the language.
#include "rules/declare/builder.h"

namespace sw {

syntax::Effect& Builder::add_hidden_effect(Effect::Purpose purpose, Id serves, const Named& owner,
                                           const std::string& prefix, const std::string& suffix) {
  const std::string name = prefix + owner.name + suffix;
  syntax::Decl& decl = hidden_decls_.emplace_back();
  decl.name = {name, owner.place};
  decl.label = owner.title();
  decl.display.hidden = true;
  for (const auto* names : {&owner.former_names, &owner.saved_names}) {
    for (const std::string& former : *names) decl.saved_names.push_back(join(prefix, former, suffix));
  }
  decl.body = syntax::Effect{};
  Effect& effect = add_named(rules_.effects, Sort::Effect, decl);
  decl.name.text = {};
  effect.purpose = purpose;
  effect.serves = serves;
  effect_decls_.push_back(&decl);
  return *decl.as<syntax::Effect>();
}

void Builder::declare_hidden_effects() {
  for (Id id = 0; id < rules_.members.size(); ++id) {
    Member& list = rules_.members[id];
    const Kind& kind = rules_.kinds[list.kind];
    if (list.form != Form::List || kind_members_[list.kind][list.position]->decl.as<syntax::Member>()->by) continue;
    list.edge = static_cast<Id>(rules_.effects.size());
    syntax::Effect& edge = add_hidden_effect(Effect::Edge, id, list, kind.name + ".", "");
    static const syntax::Expr source{.shape = syntax::Shape::Source, .name = {"source"}};
    edge.bearer = {kind.name};
    edge.source = {"entity"};
    edge.clauses = {{.kind = ClauseKind::Again, .names = {{"ignore"}}},
                    {.kind = ClauseKind::LastsWhile, .formula = &source}};
  }
  for (Id id = 0; id < rules_.kinds.size(); ++id) {
    Kind& kind = rules_.kinds[id];
    if (kind.parent != no_id) kind.innate = rules_.kinds[kind.parent].innate;
    if (kind_innates_[id].empty()) continue;
    const auto effect = static_cast<Id>(rules_.effects.size());
    syntax::Effect& body = add_hidden_effect(Effect::Innate, id, kind, "kind ", "");
    body.bearer = {kind.name, kind.place};
    for (const syntax::Innate* lines : kind_innates_[id]) {
      body.modifiers.insert(body.modifiers.end(), lines->modifiers.begin(), lines->modifiers.end());
      body.auras.insert(body.auras.end(), lines->auras.begin(), lines->auras.end());
    }
    for (const syntax::Modifier& line : body.modifiers) {
      if (id == root_kind && line.loops.empty() && !line.owner)
        diagnostics_.error(line.place, "a modifier belongs inside an `effect`");
    }
    kind.innate.push_back(&rules_.tree.exprs.emplace_back(Expr{.node = Node::Apply,
                                                               .does = does::write,
                                                               .derived = true,
                                                               .type = {Type::Instance, effect},
                                                               .id = effect,
                                                               .operands = {nullptr, nullptr},
                                                               .place = kind.place}));
  }
  for (Id id = 0, count = static_cast<Id>(rules_.effects.size()); id < count; ++id) {
    std::map<std::string, std::string> marks;
    for (const syntax::Aura& aura : written_effect(id).auras) {
      const std::string_view written =
          (aura.effect->shape == syntax::Shape::Call ? (*aura.effect)[0] : *aura.effect).name.text;
      const Id given = rules_.find(Sort::Effect, written);
      const std::string gift(given == no_id ? written : rules_.effects[given].name);
      std::string& mark = marks[gift];
      rules_.auras.push_back({.effect = id, .tether = static_cast<Id>(rules_.effects.size()), .place = aura.place});
      aura_decls_.push_back(&aura);
      add_hidden_effect(Effect::Tether, static_cast<Id>(rules_.auras.size() - 1), Named(rules_.effects[id]), "",
                        join(tether_word, gift, mark));
      mark += '+';
    }
  }
}

void Builder::complete_auras() {
  for (Id id = 0; id < rules_.auras.size(); ++id) {
    Aura& aura = rules_.auras[id];
    checker(effect_scope(aura.effect, "an aura")).tether(*aura_decls_[id], aura, rules_);
    const std::vector<Id> givers = rules_.family_members(aura.effect);
    if (!spend(givers.size(), aura.place)) return;
    for (const Id giver : givers) rules_.effects[giver].auras.push_back(id);
  }
}

}  // namespace sw
