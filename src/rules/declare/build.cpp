// Declares every name, then completes each declaration after those that it needs.
#include <unordered_map>

#include "base/limits.h"
#include "rules/access/hoisting.h"
#include "rules/declare/builder.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

void collect_names(const syntax::Expr& expr, std::vector<std::string_view>& names) {
  if (expr.shape == syntax::Shape::Name || expr.shape == syntax::Shape::Dot) names.push_back(expr.name.text);
  for (const syntax::Expr* item : expr.items) {
    if (item) collect_names(*item, names);
  }
  for (const syntax::Argument& argument : expr.arguments) {
    if (argument.value) collect_names(*argument.value, names);
  }
}

}  // namespace

Named named_from(const syntax::Head& head) {
  return {std::string(head.name.text),
          head.label,
          head.doc,
          head.name.place,
          head.former_names,
          head.origin(),
          head.lost_names,
          head.steady_positions,
          head.saved_names,
          head.display};
}

Type likely_type(const syntax::Expr& expr) {
  using syntax::Shape;
  if (expr.shape == Shape::If) return likely_type(expr[1]) == bool_type ? bool_type : likely_type(expr[2]);
  if (expr.shape == Shape::Operate) return expr.op == Op::Not || is_comparison(expr.op) ? bool_type : number_type;
  const bool logical = expr.shape == Shape::Bool || expr.shape == Shape::And || expr.shape == Shape::Or ||
                       expr.shape == Shape::In || expr.shape == Shape::Is;
  return logical ? bool_type : number_type;
}

bool build_rules(Draft& draft, Rules& rules, Diagnostics& diagnostics) {
  if (!Builder(draft, rules, diagnostics).build()) return false;
  if (diagnostics.mentions) return true;
  for (Definition& definition : rules.definitions) {
    if (!diagnostics.failed()) find_list_reads(rules, definition);
  }
  const size_t errors = diagnostics.errors();
  build_graph(rules, diagnostics);
  if (errors == diagnostics.errors()) check_graph(rules, diagnostics);
  return true;
}

bool Builder::build() {
  if (draft_.pack_line) {
    rules_.name = draft_.pack_line->name.text;
    rules_.title = draft_.pack_line->label;
    rules_.doc = draft_.pack_line->doc;
  }
  rules_.counts_turns = draft_.counts_turns;
  rules_.removed = draft_.removed;
  rules_.tree.texts = {""};
  rules_.tree.text_numbers = {{"", 0}};
  declare_all();
  declare_kinds();
  declare_spellings();
  check_saved_names();
  declare_hidden_effects();
  effect_drafts_.resize(rules_.effects.size());
  for (Id id = 0; id < rules_.effects.size(); ++id) declare_family(id);
  if (work_ > limits::pack_size || fields_lost_) return false;

  complete_in_order();
  for (Id id = 0; id < rules_.attributes.size(); ++id) require(Need::EnumValue, id, no_id, rules_.attributes[id].place);
  for (Id id = standard_layers; id < rules_.layers.size(); ++id) {
    complete_layer(rules_.layers[id], *layer_decls_[id - standard_layers]->as<syntax::Layer>());
  }
  for (MemberDraft& member : member_drafts_) complete_definition(member);
  for (const Id id : effect_order_) complete_effect(id);
  for (Id id = 0; id < rules_.effects.size(); ++id) place_modifiers(id);
  complete_kind_handlers();
  complete_auras();
  check_stat_parameters();
  return work_ <= limits::pack_size && rules_.tree.written_out <= limits::load_steps && !diagnostics_.full();
}

void Builder::report_duplicate(std::string_view name, const Place& place, const Named& earlier, std::string hint) {
  if (earlier.name != name)
    hint = join("it is the former name of ", quote(earlier.name), ", which old saves and programs still use");
  // Members are declared after everything else, wherever they stand.
  const bool swapped =
      earlier.name == name && earlier.place.source == place.source && earlier.place.begin > place.begin;
  Diagnostic& error = diagnostics_.error(
      swapped ? earlier.place : place, join(quote(name), " is already declared"),
      hint.empty() ? "choose another name; to change the first one, start this line with `replace`" : std::move(hint));
  if (earlier.place.source) error.note(swapped ? place : earlier.place, "the first one is here");
}

template <typename T>
T& Builder::add_named(std::vector<T>& list, Sort sort, const syntax::Decl& decl) {
  const Symbol symbol{sort, static_cast<Id>(list.size())};
  T& added = list.emplace_back();
  static_cast<Named&>(added) = named_from(decl);
  auto& names = const_cast<NameMap<Symbol>&>(rules_.name_space(sort));
  std::vector<std::string> spellings = added.former_names;
  spellings.push_back(added.name);
  for (const std::string& name : spellings) {
    const auto [earlier, fresh] = names.try_emplace(name, symbol);
    if (!fresh) report_duplicate(name, added.place, rules_.named(earlier->second));
  }
  return added;
}
template Enum& Builder::add_named(std::vector<Enum>&, Sort, const syntax::Decl&);
template Effect& Builder::add_named(std::vector<Effect>&, Sort, const syntax::Decl&);
template Layer& Builder::add_named(std::vector<Layer>&, Sort, const syntax::Decl&);
template Kind& Builder::add_named(std::vector<Kind>&, Sort, const syntax::Decl&);

void Builder::declare_all() {
  for (const std::string_view name : standard_layer_names) {
    syntax::Decl standard;
    standard.name.text = name;
    Layer& layer = add_named(rules_.layers, Sort::Layer, standard);
    layer.base = static_cast<LayerBase>(rules_.layers.size() - 1);
    layer.fold = layer.base == LayerBase::Factor ? Fold::Product : Fold::Sum;
  }
  std::unordered_map<std::string_view, const syntax::Decl*> pipelines;
  for (const syntax::Decl* decl : draft_.declarations) {
    if (decl->removed) continue;
    declare(*decl);
    if (!decl->as<syntax::Pipeline>()) continue;
    std::vector<std::string_view> spellings(decl->former_names.begin(), decl->former_names.end());
    spellings.push_back(decl->name.text);
    for (const std::string_view name : spellings) {
      const auto [earlier, fresh] = pipelines.try_emplace(name, decl);
      if (!fresh) report_duplicate(name, decl->name.place, named_from(*earlier->second));
    }
  }
}

void Builder::declare(const syntax::Decl& decl) {
  if (decl.as<syntax::Enum>()) {
    declare_enum(decl);
  } else if (decl.as<syntax::Layer>()) {
    declare_layer(decl);
  } else if (decl.as<syntax::Kind>()) {
    unplaced_kinds_.push_back(&decl);
  } else if (decl.as<syntax::Effect>()) {
    add_named(rules_.effects, Sort::Effect, decl).abstract = decl.as<syntax::Effect>()->abstract;
    effect_decls_.push_back(&decl);
  } else if (const auto* constant = decl.as<syntax::Constant>()) {
    add_named(rules_.constants, Sort::Constant, decl);
    tasks(Need::Constant).push_back({&decl, constant->formula});
  } else if (const auto* function = decl.as<syntax::Function>()) {
    add_named(rules_.functions, Sort::Function, decl);
    tasks(Need::Function).push_back({&decl, function->body});
  } else if (const auto* preset = decl.as<syntax::Preset>()) {
    add_named(rules_.presets, Sort::Preset, decl);
    tasks(Need::Preset).push_back({&decl, preset->creation});
  } else if (decl.as<syntax::Table>()) {
    add_named(rules_.tables, Sort::Table, decl);
    tasks(Need::Table).push_back({&decl});
  } else if (decl.as<syntax::Event>()) {
    add_named(rules_.events, Sort::Event, decl);
    tasks(Need::Event).push_back({&decl});
  } else if (decl.as<syntax::Action>()) {
    add_named(rules_.actions, Sort::Action, decl).scenario = decl.keyword.text == "scenario";
    tasks(Need::Signature).push_back({&decl});
    tasks(Need::Action).push_back({&decl});
  }
}

// Inheriting can make a small file stand for a huge pack, so what it makes is counted.
bool Builder::spend(size_t work, const Place& place) {
  const bool was_within = work_ <= limits::pack_size;
  work_ += work;
  if (was_within && work_ > limits::pack_size) {
    diagnostics_.error(place, join("with all that they inherit, the kinds and effects are past the limit of ",
                                   limits::pack_size, " parts"));
  }
  return work_ <= limits::pack_size;
}

int Builder::priority(const syntax::Expr* expr) {
  if (!expr) return 0;
  Checker check = checker({.what = "a priority"});
  const Expr* value = check.constant(*expr, number_type, "a priority");
  const Domain allowed{number_type, true, -1e9, 1e9};
  check.check_fits(*value, "priority", allowed);
  Value kept = value->value;
  return allowed.admit(kept) ? static_cast<int>(kept) : 0;
}

bool Builder::require(Need need, Id id, Id detail, const Place& place) {
  if (need == Need::Binding) {
    BindingDraft& draft = *binding_draft(id, detail);
    const bool done = require(Need::Field, detail, 0, place) && complete_binding(draft);
    binding_of(id, detail).formula = draft.formula;
    return done;
  }
  if (need == Need::EnumValue) return require(Need::Attribute, id, 0, place) && complete_enum_value(id, detail);
  Task& task = tasks(need)[id];
  task.used_early |= task.progress == Progress::Started;
  if (task.progress != Progress::Waiting) return task.progress == Progress::Done;

  // Each waiting declaration holds on to some of the stack, more so if its formula is deep.
  const uint32_t cost = 10 + (task.formula ? task.formula->depth : 10);
  if (depth_ + cost > 2 * limits::tree_depth) {
    diagnostics_.error(place, "this is at the end of too long a chain of declarations that wait for each other's types",
                       "write the type of one of them, as in `stat x: number = ...`");
    task.progress = Progress::Done;
    return true;
  }
  depth_ += cost;
  task.progress = Progress::Started;
  complete(need, id, task);
  task.progress = Progress::Done;
  depth_ -= cost;
  return true;
}

void Builder::complete(Need need, Id id, Task& task) {
  switch (need) {
    case Need::Constant: {
      Constant& constant = rules_.constants[id];
      Checker check = checker({.what = "a constant"});
      Domain domain = check.domain(task.decl->as<syntax::Constant>()->type);
      constant.formula =
          domain.type == Type{} ? check.value(*task.formula) : check.initial(task.formula, task.decl->name, domain);
      const std::optional<Value> value = constant_value(rules_, *constant.formula, &diagnostics_, quote(constant.name));
      constant.type = value ? (domain.type.tag == Type::Error ? constant.formula->type : domain.type) : Type{};
      constant.value = value.value_or(0);
      if (value && !domain.admit(constant.value))
        diagnostics_.error(task.formula->place, describe_misfit(constant.name, domain, *value));
      break;
    }
    case Need::Table: complete_table(rules_.tables[id], *task.decl->as<syntax::Table>()); break;
    case Need::Function: complete_function(rules_.functions[id], *task.decl->as<syntax::Function>()); break;
    case Need::Event:
      rules_.events[id].parameters = parameters(task.decl->as<syntax::Event>()->parameters, true, false);
      break;
    case Need::Signature:
      rules_.actions[id].parameters = parameters(task.decl->as<syntax::Action>()->parameters, true, false);
      break;
    case Need::Action:
      require(Need::Signature, id, 0, task.decl->name.place);
      complete_action(rules_.actions[id], *task.decl->as<syntax::Action>(), task);
      break;
    case Need::Preset:
      rules_.presets[id].creation = checker({.what = "a preset", .allowed = in_statements}).creation(*task.formula);
      break;
    case Need::Member: complete_member(id, task); break;
    case Need::Attribute: complete_attribute(id); break;
    case Need::Field: {
      Field& field = rules_.fields[id];
      BindingDraft& draft = *field_declarations_[id];
      field.domain = field.names_member ? Domain{number_type} : checker().domain(draft.declaration->type);
      const bool stored = rules_.effects[draft.effect].binding(id)->stored;
      if (!stored || (draft.written && draft.written->shape == syntax::Shape::None))
        field.domain.type.optional = field.domain.type.is_choice();
      if (field.domain.type != Type{}) break;
      const Type guess = field.domain.type = draft.written ? likely_type(*draft.written) : number_type;
      Domain found = {};
      draft.progress = Progress::Done;
      draft.formula = checker(effect_scope(draft.effect, "a `let`", stored ? does::draw : 0))
                          .initial(draft.written, draft.declaration->name, found);
      field.domain = found;
      if (task.used_early && !rules_.fits(found.type, guess)) {
        diagnostics_.error(field.place, join(quote(field.name), " depends on itself, so it needs a type"));
        draft_.gaps().places.push_back(draft.written->place);
      }
      break;
    }
    case Need::Binding:
    case Need::EnumValue: break;
  }
}

// Completes what a formula mentions before the formula itself, with a stack of its own, so that a chain of ten
// thousand stats does not become ten thousand nested calls.
void Builder::complete_in_order() {
  struct Visit {
    Need need;
    Id id;
    bool opened;
  };
  std::unordered_map<std::string_view, std::vector<Visit>> by_name;
  std::vector<Visit> stack;
  for (size_t need = tasks_.size(); need-- > 0;) {
    for (Id id = static_cast<Id>(tasks_[need].size()); id-- > 0;) {
      const Task& task = tasks_[need][id];
      stack.push_back({static_cast<Need>(need), id, false});
      if (task.decl && task.formula) by_name[task.decl->name.text].push_back(stack.back());
    }
  }
  while (!stack.empty()) {
    const Visit visit = stack.back();
    const Task& task = tasks(visit.need)[visit.id];
    if (visit.opened || !task.formula || task.progress == Progress::Done) {
      stack.pop_back();
      require(visit.need, visit.id, 0, task.decl ? task.decl->name.place : Place{});
      continue;
    }
    stack.back().opened = true;
    std::vector<std::string_view> names;
    collect_names(*task.formula, names);
    for (const std::string_view name : names) {
      const auto found = by_name.find(name);
      if (found == by_name.end()) continue;
      for (const Visit& next : found->second) {
        if (next.need != visit.need || next.id != visit.id) stack.push_back(next);
      }
      by_name.erase(found);
    }
  }
}

}  // namespace sw
