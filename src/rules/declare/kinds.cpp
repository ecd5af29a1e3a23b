// Kinds and their members.
#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/declare/builder.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

Form form_of(const syntax::Decl& decl) {
  const std::string_view keyword = decl.keyword.text;
  if (keyword == "link" && decl.as<syntax::Member>()->type.form == syntax::TypeName::Many) return Form::List;
  constexpr std::string_view keywords[] = {"input", "stat", "roll", "pool", "link", "slot"};
  return static_cast<Form>(std::find(std::begin(keywords), std::end(keywords), keyword) - std::begin(keywords));
}

Refit refit_of(const syntax::Name& word) {
  if (word.text == "shift") return Refit::Shift;
  return word.text == "scale" ? Refit::Scale : Refit::Keep;
}

// A pool's range is its bounds, which are formulas and no part of its type.
syntax::TypeName stored_type(const syntax::Decl& decl) {
  syntax::TypeName type = decl.as<syntax::Member>()->type;
  if (decl.keyword.text == "pool") type.low = type.high = nullptr;
  if (form_of(decl) == Form::List) type.form = syntax::TypeName::Plain;
  return type;
}

}  // namespace

void Builder::declare_kinds() {
  syntax::Decl world;
  world.name.text = "world";
  world.body = syntax::Kind{};
  syntax::Decl root = world;
  root.name.text = "entity";
  std::vector<syntax::Decl*>& root_lines = root.as<syntax::Kind>()->body;
  for (syntax::Decl* decl : draft_.declarations) {
    if (decl->as<syntax::Member>() || decl->as<syntax::Handler>() || decl->as<syntax::Innate>() || decl->changed_form)
      root_lines.push_back(decl);
    if (decl->keyword.text == "world") world = *decl;
  }
  std::erase_if(unplaced_kinds_, [](const syntax::Decl* decl) { return decl->keyword.text == "world"; });
  if (unplaced_kinds_.size() > limits::kinds) {
    diagnostics_.error(unplaced_kinds_.back()->name.place,
                       join("the pack is past the limit of ", limits::kinds, " kinds"));
    unplaced_kinds_.clear();
  }
  add_kind(&world, no_id, 0);
  add_kind(&root, no_id, 0);
  report_unplaced_kinds();
  kind_members_.resize(rules_.kinds.size());
  kind_handlers_.resize(rules_.kinds.size());
  kind_innates_.resize(rules_.kinds.size());
  steady_for_sub_kinds_.resize(rules_.kinds.size(), SIZE_MAX);
  for (Id id = 0; id < rules_.kinds.size(); ++id) fill_kind(id, kind_decls_[id]->as<syntax::Kind>()->body);
  kind_decls_.clear();
  for (MemberDraft& member : member_drafts_) list_steps(member);
}

// Below a kind whose parent is unknown, the others are not at fault.
void Builder::report_unplaced_kinds() {
  std::erase(unplaced_kinds_, nullptr);
  const auto parent_of = [&](const syntax::Decl* decl) {
    const std::string_view name = decl->as<syntax::Kind>()->parent.text;
    const auto found =
        ranges::find_if(unplaced_kinds_, [&](const syntax::Decl* other) { return other->answers_to(name); });
    return found == unplaced_kinds_.end() ? nullptr : *found;
  };
  for (const syntax::Decl* decl : unplaced_kinds_) {
    const syntax::Decl* top = decl;
    for (size_t depth = 0; depth <= limits::inheritance_depth && parent_of(top); ++depth) top = parent_of(top);
    if (!parent_of(top) && checker().find(Sort::Kind, top->as<syntax::Kind>()->parent) == no_id) continue;
    diagnostics_.error(
        decl->as<syntax::Kind>()->parent.place, join(quote(decl->name.text), " does not lead back to `entity`"),
        join("a kind cannot be its own ancestor, and is limited to ", limits::inheritance_depth, " of them"));
    if (diagnostics_.full()) break;
  }
  for (const syntax::Decl* decl : unplaced_kinds_) {
    draft_.gaps().add(decl->name.text, decl->name.place);
    for (const syntax::Decl* line : decl->as<syntax::Kind>()->body) {
      if (line->name) draft_.gaps().add(line->name.text, line->name.place);
    }
  }
}

void Builder::add_kind(const syntax::Decl* decl, Id parent, size_t depth) {
  const auto id = static_cast<Id>(rules_.kinds.size());
  add_named(rules_.kinds, Sort::Kind, *decl).parent = parent;
  kind_decls_.push_back(decl);
  for (const syntax::Decl*& child : unplaced_kinds_) {
    if (!child || id == world_kind || depth >= limits::inheritance_depth) continue;
    const syntax::Name& wanted = child->as<syntax::Kind>()->parent;
    if (wanted ? !decl->answers_to(wanted.text) : id != root_kind) continue;
    diagnostics_.mention(wanted.place, decl->name.place);
    add_kind(std::exchange(child, nullptr), id, depth + 1);
  }
  rules_.kinds[id].last_descendant = static_cast<Id>(rules_.kinds.size() - 1);
}

void Builder::fill_kind(Id id, const std::vector<syntax::Decl*>& body) {
  Kind& kind = rules_.kinds[id];
  if (kind.parent != no_id) {
    if (!spend(kind_members_[kind.parent].size() * 8, kind.place)) return;
    kind.definitions = rules_.kinds[kind.parent].definitions;
    kind_members_[id] = kind_members_[kind.parent];
  }
  count_steady_inputs(id, body);
  for (const syntax::Decl* line : body) {
    if (line->removed || line->as<syntax::Edit>()) continue;
    if (const auto* written = line->as<syntax::Handler>()) {
      kind_handlers_[id].push_back(written);
    } else if (const auto* innate = line->as<syntax::Innate>()) {
      kind_innates_[id].push_back(innate);
    } else if (line->as<syntax::Member>() && !line->owner) {
      add_member(id, *line);
    } else if (id != root_kind) {
      diagnostics_.error(line->keyword.place,
                         "a kind holds only its own members, handlers, modifiers and changes to what it inherits",
                         "move this to the top level of the file");
    }
  }
  for (const syntax::Decl* line : body) {
    if (!line->removed && line->as<syntax::Edit>()) change_member(id, *line);
  }
}

// Arguments by position go to the inputs in order, so a change that adds or takes away one moves those after it.
void Builder::count_steady_inputs(Id id, const std::vector<syntax::Decl*>& body) {
  Kind& kind = rules_.kinds[id];
  size_t& below = steady_for_sub_kinds_[id];
  if (kind.parent != no_id) below = kind.steady_positions = steady_for_sub_kinds_[kind.parent];
  size_t inputs = 0;
  for (const MemberDraft* inherited : kind_members_[id]) inputs += inherited->decl.keyword.text == "input";
  for (const syntax::Decl* line : body) {
    const bool input = line->keyword.text == "input";
    if (line->changed_form || (input && line->removed)) kind.steady_positions = std::min(kind.steady_positions, inputs);
    if (input && line->from_change) below = std::min(below, inputs);
    inputs += input && !line->removed;
  }
  below = std::min(below, kind.steady_positions);
}

Builder::MemberDraft& Builder::add_member_draft(Id kind, Id member, const syntax::Decl& decl) {
  Definition& definition = rules_.definitions.emplace_back(Definition{.member = member});
  MemberDraft& draft = member_drafts_.emplace_back(MemberDraft{kind, decl, &definition});
  const Id position = rules_.members[member].position;
  rules_.kinds[kind].definitions.resize(std::max<size_t>(position + 1, kind_members_[kind].size()));
  kind_members_[kind].resize(rules_.kinds[kind].definitions.size());
  rules_.kinds[kind].definitions[position] = &definition;
  kind_members_[kind][position] = &draft;
  return draft;
}

void Builder::add_member(Id kind, const syntax::Decl& decl) {
  const syntax::Member& written = *decl.as<syntax::Member>();
  const auto id = static_cast<Id>(rules_.members.size());
  Member member{named_from(decl), kind, form_of(decl)};
  member.takes_context = !written.context.empty();
  member.position = static_cast<Id>(kind_members_[kind].size());
  const bool slot = member.form == Form::Slot;
  std::vector<std::string> spellings = member.former_names;
  spellings.push_back(member.name);
  for (const std::string& name : spellings) {
    const auto global = rules_.value_names.find(name);
    if (!slot && global != rules_.value_names.end()) {
      report_duplicate(name, member.place, rules_.named(global->second),
                       "members, effects, presets and constants cannot share a name");
    }
    if (const Id earlier = rules_.find_member(kind, name, slot); earlier != no_id) {
      return report_duplicate(name, member.place, rules_.members[earlier]);
    }
  }
  for (const std::string& name : spellings) (slot ? rules_.kinds[kind].slots : rules_.kinds[kind].members)[name] = id;
  rules_.members.push_back(std::move(member));
  tasks(Need::Member).push_back({&add_member_draft(kind, id, decl).decl});
}

void Builder::change_member(Id kind, const syntax::Decl& line) {
  const syntax::Edit& edit = *line.as<syntax::Edit>();
  const syntax::Name& name = edited_member(edit);
  if (edit.replacement && edit.replacement->owner) {
    diagnostics_.error(edit.replacement->owner.place, "a kind changes only its own members",
                       "leave the kind's name out, or move this to the top level of the file");
    return;
  }
  const bool slot =
      (edit.replacement && edit.replacement->keyword.text == "slot") ||
      (rules_.find_member(kind, name.text) == no_id && rules_.find_member(kind, name.text, true) != no_id);
  const Id id = checker().find_member(kind, name, slot);
  if (id == no_id) return;
  const Member& member = rules_.members[id];
  if (edit.verb == syntax::Edit::Remove || edit.verb == syntax::Edit::Rename || edit.path.size() > 1) {
    diagnostics_.error(
        name.place, join("a kind cannot remove or rename ", quote(name.text), ", which its parent's formulas may read"),
        "`replace` gives it another formula");
    return;
  }
  if (edit.replacement) {
    const bool is_member = edit.replacement->as<syntax::Member>();
    const Form form = form_of(*edit.replacement);
    if (!is_member || member.form == Form::List ||
        (form != member.form && (!is_input_or_stat(form) || !is_input_or_stat(member.form) ||
                                 (member.takes_context && member.form != Form::Input)))) {
      diagnostics_.error(name.place, join("a kind cannot turn ", quote(name.text), " into another sort of thing"),
                         member.takes_context && member.form == Form::Stat && form == Form::Input
                             ? "declare it as an input in the parent, and make it a stat where it is one"
                             : "only an input can become a stat, and back");
      return;
    }
  }
  MemberDraft* draft = kind_members_[kind][member.position];
  if (!spend(weight_of(draft->decl) + weight_of(draft->decl.as<syntax::Member>()->steps), name.place)) return;
  if (draft->kind != kind) draft = &add_member_draft(kind, id, draft->decl);
  const bool was_input = draft->decl.keyword.text == "input";
  draft_.edit_member(draft->decl, edit);
  const bool moves_inputs = was_input != (draft->decl.keyword.text == "input");
  // A count that was made before the kind's own changes would be off by one.
  size_t& below = steady_for_sub_kinds_[kind];
  if (moves_inputs && (line.from_change || below != SIZE_MAX)) below = rules_.kinds[kind].steady_positions = 0;
  if (edit.replacement && (draft->decl.display != member.display || draft->decl.label != member.label)) {
    diagnostics_.warning(name.place, join(quote(name.text), " keeps the label and `shown` that it has in ",
                                          quote(rules_.kinds[member.kind].name)));
  }
}

// Steps get their names before any formula is checked, since `before` and `after` look them up.
void Builder::list_steps(MemberDraft& draft) {
  const syntax::Member& written = *draft.decl.as<syntax::Member>();
  Definition& definition = *draft.definition;
  definition.form = form_of(draft.decl);
  definition.place = draft.decl.name.place;
  definition.has_top = definition.form == Form::Pool && written.type.high;
  if (rules_.members[definition.member].kind == draft.kind && !written.type.name)
    tasks(Need::Member)[definition.member].formula = written.formula;
  if (!has_steps(definition.form) || work_ > limits::pack_size) return;
  const size_t errors = diagnostics_.errors();
  draft.steps = draft_.all_steps(written);
  // Without its pipeline, it lacks steps and layers that others name.
  if (errors != diagnostics_.errors() || (written.pipeline && draft_.gaps().names.contains(written.pipeline.text)))
    draft_.gaps().add(draft.decl.name.text, definition.place);
  if (!spend(weight_of(draft.steps) + draft.steps.size() * (draft.steps.size() / 64), definition.place))
    draft.steps.clear();
  for (const syntax::Step& step : draft.steps) {
    const Id layer = step.layer ? checker().find(Sort::Layer, step.name) : no_id;
    // A renamed step or layer may be listed under both of its names.
    const auto same = [&](const Step& other) {
      return other.answers_to(step.name.text) || step.answers_to(other.name) ||
             (layer != no_id && other.layer == layer);
    };
    if (const auto earlier = ranges::find_if(definition.steps, same); earlier != definition.steps.end()) {
      const Place& other = earlier->place;
      diagnostics_.error(
          step.name.place.source ? step.name.place : other,
          join(quote(draft.decl.name.text), " already has a step or layer named ", quote(step.name.text)),
          other.source && step.name.place.source ? "choose another name" : "that is the name of a standard layer");
    }
    definition.steps.push_back({named_from(step), layer, step.change});
  }
}

Scope Builder::member_scope(Id kind, Id member, std::string_view what) {
  const Member& of = rules_.members[member];
  return {.what = what,
          .allowed = of.form == Form::Roll ? does::draw : uint8_t{0},
          .self = kind,
          .context = of.context,
          .context_owner = &of};
}

void Builder::complete_member(Id id, const Task& task) {
  Member& member = rules_.members[id];
  const syntax::Member& written = *task.decl->as<syntax::Member>();
  Definition& definition = *kind_members_[member.kind][member.position]->definition;
  const Type guess = member.type =
      written.formula && has_steps(member.form) ? likely_type(*written.formula) : number_type;
  member.context = parameters(written.context, false, true);
  definition.domain = checker().domain(stored_type(*task.decl));
  if (!written.type.name && has_steps(member.form)) {
    definition.base = checker(member_scope(member.kind, id, member.form == Form::Input ? "an input" : "a stat"))
                          .initial(written.formula, task.decl->name, definition.domain);
  }
  if (written.type.name || has_steps(member.form)) member.type = definition.domain.type;
  const bool starts_none = written.formula && written.formula->shape == syntax::Shape::None;
  if (written.type.name && (member.form != Form::Input || starts_none)) member.type.optional = member.type.is_choice();
  add_cells(id);
  if (task.used_early && !rules_.fits(member.type, guess)) {
    diagnostics_.error(member.place, join(quote(member.name), " depends on itself, so it needs a type"),
                       join("write `", member.name, ": ", type_name(rules_, member.type), "`"));
    draft_.gaps().places.push_back(task.decl->extent);
  }
  if (member.type.tag == Type::Error) return;
  if (member.form == Form::List && member.type.tag == Type::Entity) {
    complete_list(id, written);
  } else if (member.type.tag == Type::Text) {
    diagnostics_.error(member.place, "a member cannot hold a text",
                       "use an `enum`, whose members have labels and may have fields of text");
  } else if ((member.form == Form::Link || member.form == Form::List) && member.type.tag != Type::Entity) {
    diagnostics_.error(written.type.name.place, "a link leads to an entity, so its type is a kind");
  } else if (member.form == Form::Pool && member.type != number_type) {
    diagnostics_.error(written.type.name.place, "a pool holds a `number` or an `int`");
  } else if (member.form == Form::Input && member.type.is_reference()) {
    diagnostics_.error(member.place, "an input cannot hold an entity or an instance",
                       member.type.tag == Type::Instance ? join("for the effect itself, write `", member.name,
                                                                ": effect ", type_name(rules_, member.type), "`")
                                                         : join("write `link ", member.name, ": entity`"));
  }
}

// Callers fill in and check arguments by the first declaration, so a sub-kind may leave things out but not alter them.
bool Builder::restates(const syntax::Parameter& written, const Parameter& declared) {
  const Domain& kept = declared.local->domain;
  if (!declared.answers_to(written.name.text)) return false;
  diagnostics_.mention(written.name.place, declared.place);
  Checker check = checker({.what = "a context's default"});
  const Domain domain = check.domain(written.type);
  if (!rules_.fits(domain.type, kept.type) || !rules_.fits(kept.type, domain.type)) return false;
  if (written.type.name && domain.whole != kept.whole) return false;
  if (written.type.low && (domain.low != kept.low || domain.high != kept.high)) return false;
  if (!written.initial) return true;
  const Expr* initial = check.constant(*written.initial, kept.type, "a context's default");
  return initial->type.tag == Type::Error || (declared.initial && initial->value == declared.initial->value);
}

void Builder::complete_definition(MemberDraft& draft) {
  const syntax::Member& written = *draft.decl.as<syntax::Member>();
  Definition& definition = *draft.definition;
  const Member& member = rules_.members[definition.member];
  if (draft.kind != member.kind) {
    definition.domain = checker().domain(stored_type(draft.decl));
    const auto same = [&](const syntax::Parameter& a, const Parameter& b) { return restates(a, b); };
    if (!rules_.fits(definition.domain.type, member.type) || !rules_.fits(member.type, definition.domain.type) ||
        !std::equal(written.context.begin(), written.context.end(), member.context.begin(), member.context.end(),
                    same)) {
      diagnostics_
          .error(definition.place, join(quote(member.name), " must keep the type and parameters that it has in ",
                                        quote(rules_.kinds[member.kind].name)))
          .note(member.place, "it is declared here");
    }
  }
  definition.domain.type = member.type;
  if (definition.form == Form::Link || definition.form == Form::List) return;
  if (definition.form == Form::Pool) return complete_pool(draft);

  Scope scope = member_scope(draft.kind, definition.member, definition.form == Form::Input ? "an input" : "a stat");
  Checker check = checker(scope);
  if (definition.form == Form::Input && member.takes_context) {
    definition.base = check.value(*written.formula, member.type);
    complete_cell_defaults(definition);
    for (const syntax::Argument& setting : written.cell_defaults) {
      const Id cell = check.given_cell(setting, definition.member);
      const Expr* value = check.constant(*setting.value, member.type, "an input's default");
      check.check_fits(*value, member.name, definition.domain);
      if (cell - member.first_cell < definition.cell_defaults.size())
        definition.cell_defaults[cell - member.first_cell] = value->value;
    }
  } else if (definition.form == Form::Input) {
    for (const syntax::Argument& setting : written.cell_defaults) check.given_cell(setting, definition.member);
    definition.base = check.constant(*written.formula, member.type, "an input's default");
    check.check_fits(*definition.base, member.name, definition.domain);
  } else if (!definition.base) {
    definition.base = check.value(*written.formula, member.type);
  }
  if (definition.form != Form::Input && written.type.low) {
    diagnostics_.error(written.type.low->place, "a range limits what is stored, and a stat stores nothing",
                       "add a step such as `cap: at most 20`");
  }
  scope.incoming = member.type;
  Checker check_step = checker(scope);
  for (size_t i = 0; i < draft.steps.size(); ++i) {
    const syntax::Step& written_step = draft.steps[i];
    if (written_step.layer) continue;
    Step& step = definition.steps[i];
    if (const std::string problem = change_problem(member.type, step.change); !problem.empty())
      diagnostics_.error(step.place, problem);
    check_step.guarded(written_step.when, *written_step.amount, member.type, step.when, step.amount);
    check_step.warn_of_bare_share({}, step.change, *written_step.amount);
  }
}

void Builder::complete_pool(MemberDraft& draft) {
  const syntax::Member& written = *draft.decl.as<syntax::Member>();
  Definition& pool = *draft.definition;
  Checker check = checker(member_scope(draft.kind, pool.member, "a pool's bound"));
  pool.low = check.check(*written.type.low, number_type);
  if (written.type.high) pool.high = check.check(*written.type.high, number_type);
  if (written.formula)
    pool.base = checker(member_scope(draft.kind, pool.member, "`starts`")).check(*written.formula, number_type);
  pool.on_raise = refit_of(written.on_raise);
  pool.on_lower = refit_of(written.on_lower);
  if (!pool.high && (pool.on_raise != Refit::Keep || pool.on_lower != Refit::Keep)) {
    diagnostics_.error(pool.place, "this pool has no top to follow");
  }
  if (pool.on_raise != Refit::Keep && pool.on_raise != pool.on_lower && pool.on_lower != Refit::Shift) {
    diagnostics_.warning(written.on_raise.place,
                         join("taking off and putting back an item that raises the top would refill ",
                              quote(draft.decl.name.text), " each time"),
                         join("so that a gear swap does not heal, write `on lower ", written.on_raise.text, "`"));
  }
}

void Builder::complete_kind_handlers() {
  for (Id id = 0; id < rules_.kinds.size(); ++id) {
    Kind& kind = rules_.kinds[id];
    if (kind.parent != no_id) kind.handlers = rules_.kinds[kind.parent].handlers;
    for (const syntax::Handler* written : kind_handlers_[id])
      kind.handlers.push_back(handler(*written, id, no_id, any_phase));
    if (kind.handlers.size() <= limits::handlers) continue;
    diagnostics_.error(kind.handlers.back()->place, join("a kind is limited to ", limits::handlers, " handlers"));
    return;
  }
}

}  // namespace sw
