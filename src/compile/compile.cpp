// Lays out kinds and effects, and has their code assembled.
#include <algorithm>
#include <unordered_map>

#include "base/limits.h"
#include "base/ranges.h"
#include "base/text.h"
#include "base/ticks.h"
#include "compile/assembler.h"
#include "compile/columns.h"
#include "compile/masks.h"
#include "compile/modifiers.h"
#include "rules/access/summary.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

uint64_t initial_memory(const Handler& handler) {
  if (handler.trigger == Trigger::Every) return never;
  return handler.trigger == Trigger::Change ? bits_of(nothing) : 0;
}

bool needs_cell(const Handler& handler) { return handler.trigger == Trigger::Every || is_watcher(handler.trigger); }

std::optional<uint32_t> listener_key(const Handler& handler) {
  if (handler.trigger == Trigger::Event) return keys::event(handler.subject);
  return handler.trigger == Trigger::Applying ? std::optional(keys::applying) : std::nullopt;
}

class Compiler {
 public:
  Compiler(const Rules& rules, Program& program)
      : rules_(rules),
        program_(program),
        assembler_(rules, program, program.code),
        columns_(rules, program),
        modified_(rules.members.size()),
        on_path_(rules.members.size()) {}

  void run(Diagnostics& diagnostics) {
    for (const Modifier& modifier : rules_.modifiers) {
      if (modifier.member != no_id) modified_[modifier.member] = true;
    }
    find_tracked_links();
    program_.members.resize(rules_.members.size() + rules_.cells.size());
    program_.kinds.resize(rules_.kinds.size());
    family_rows_.resize(rules_.kinds.size());
    for (Id kind = 0; kind < rules_.kinds.size(); ++kind) lay_out_kind(kind);
    program_.effects.resize(rules_.effects.size() + 1);
    program_.custom_effect = static_cast<Id>(rules_.effects.size());
    locate_fields();
    program_.events.resize(rules_.events.size());
    for (const Handler& handler : rules_.handlers) {
      if (handler.trigger == Trigger::Applying) program_.effects[handler.subject].intercepted = true;
    }
    for (Id effect = 0; effect < rules_.effects.size(); ++effect) classify_effect(effect);

    for (Id kind = 0; kind < rules_.kinds.size(); ++kind) assemble_kind(kind);
    for (Id effect = 0; effect < rules_.effects.size(); ++effect) assemble_effect(effect);
    assemble_globals();
    assembler_.check_limits(diagnostics);
    if (!diagnostics.failed()) assign_masks(rules_, program_);
  }

 private:
  static Id add_row(KindLayout& layout, Row::Use use, Id member = no_id, uint64_t initial = 0) {
    layout.rows.push_back({.use = use, .member = member});
    layout.initial_cells.push_back(initial);
    return static_cast<Id>(layout.rows.size() - 1);
  }

  [[nodiscard]] MemberLayout member_layout(Id member, Id kind, Id row) const {
    const Id kinds = rules_.kinds[kind].last_descendant - kind + 1;
    const Type type = rules_.member(member).type;
    return {.row = row,
            .valid_offset = valid_offset(row / 64),
            .first_kind = kind,
            .kind_count = kinds,
            .plain_kind_count = type.is_reference() ? 0 : kinds,
            .addends = type.addends()};
  }

  void find_tracked_links() {
    const auto follow = [&](const Path& path) {
      for (const Path::Hop& hop : path.hops) on_path_[hop.link] = true;
    };
    for (const Aura& aura : rules_.auras) follow(aura.path);
    for (const Modifier& modifier : rules_.modifiers) {
      if (modifier.path) follow(*modifier.path);
    }
    program_.reversed_by.resize(rules_.members.size());
    for (Id id = 0; id < rules_.members.size(); ++id) {
      if (const Id link = rules_.members[id].reverses; link != no_id) program_.reversed_by[link].push_back(id);
    }
  }

  // The member itself, and then each of its cells.
  template <typename Visit>
  void for_each_cell(Id id, const Visit& visit) const {
    visit(id);
    for (Id i = 0; i < rules_.members[id].cell_count; ++i) visit(rules_.members[id].first_cell + i);
  }

  void add_member_rows(Id kind, Id id) {
    KindLayout& layout = program_.kinds[kind];
    const Member& member = rules_.member(id);
    program_.members[id] = member_layout(id, kind, add_row(layout, Row::Cached, id));
    if (member.reverses != no_id) layout.reverse_lists.push_back(id);
    if (member.form == Form::Link && (on_path_[id] || !program_.reversed_by[id].empty()))
      layout.tracked_links.push_back(id);
    if (member.form != Form::Pool) return;
    if (!member.takes_context) layout.pools.push_back({program_.members[id].row});
    add_row(layout, Row::Cached, id);
    add_row(layout, Row::Cached, id);
  }

  // A kind's rows begin with its parent's, so that one member has one row in all of them.
  void lay_out_kind(Id id) {
    const Kind& kind = rules_.kinds[id];
    KindLayout& layout = program_.kinds[id];
    if (kind.parent != no_id) layout = program_.kinds[kind.parent];
    for (const Definition* definition : kind.definitions) {
      MemberLayout& member = program_.members[definition->member];
      if (member.row == no_id) for_each_cell(definition->member, [&](Id cell) { add_member_rows(id, cell); });
      if (layout.rows[member.row].definition != definition)
        for_each_cell(definition->member, [&](Id cell) { lay_out_member(layout, cell, *definition); });
      const Row& row = layout.rows[member.row];
      const bool agrees = member.first_kind == id || member.bare_stored == row.stored;
      member.bare_stored = row.bare_input && agrees ? row.stored : no_id;
    }
    lay_out_hoisted_reads(id);
    for (size_t i = layout.handlers.size(); i < kind.handlers.size(); ++i) {
      const Handler& handler = *kind.handlers[i];
      const bool timer = handler.trigger == Trigger::Every;
      layout.handlers.push_back({&handler});
      if (const auto key = listener_key(handler)) layout.listeners.push_back({*key, static_cast<uint32_t>(i)});
      if (!needs_cell(handler)) continue;
      layout.handlers[i].cell = add_row(layout, timer ? Row::Timer : Row::Hidden, no_id, initial_memory(handler));
      layout.rows.back().mask.wakes = timer ? 0 : concerns::bit(concerns::of_handler(i));
    }
    ranges::sort(layout.listeners, {}, [&](const KindLayout::Listener& listener) {
      return std::tuple(listener.key, -kind.handlers[listener.position]->priority, listener.position);
    });

    layout.kept_rows.clear();
    layout.initial_valid.assign(layout.rows.size() / 64 + 1, 0);
    layout.stored_rows.clear();
    for (const PoolLayout& pool : layout.pools) {
      if (pool.last_top != no_id) layout.stored_rows.push_back(pool.last_top);
    }
    for (size_t row = 0; row < layout.rows.size(); ++row) {
      if (layout.rows[row].use != Row::Cached && layout.rows[row].use != Row::Fresh)
        layout.kept_rows.push_back(static_cast<Id>(row));
      if (layout.rows[row].stored != no_id) layout.stored_rows.push_back(layout.rows[row].stored);
      layout.initial_valid[row / 64] |= uint64_t{layout.rows[row].use == Row::Plain} << (row % 64);
    }
  }

  void lay_out_hoisted_reads(Id id) {
    KindLayout& layout = program_.kinds[id];
    if (rules_.kinds[id].parent != no_id) family_rows_[id] = family_rows_[rules_.kinds[id].parent];
    for (const Definition* definition : rules_.kinds[id].definitions) {
      const Id row = program_.members[definition->member].row;
      for (size_t i = layout.rows[row].hoisted_rows.size(); i < definition->hoisted_reads.size(); ++i) {
        // Many stats ask for the same families, so those share a row.
        const Expr& read = *definition->hoisted_reads[i];
        const bool family = read.node == Node::Exists && read[0].node == Node::InForce && read[0][0].node == Node::Self;
        const auto fresh = static_cast<Id>(layout.rows.size());
        const Id cache = family ? family_rows_[id].try_emplace(read[0].id, fresh).first->second : fresh;
        if (cache == fresh) add_row(layout, Row::Cached);
        layout.rows[row].hoisted_rows.push_back(cache);
      }
    }
  }

  void lay_out_member(KindLayout& layout, Id id, const Definition& definition) {
    const Member& member = rules_.member(id);
    const Id row = program_.members[id].row;
    const bool is_cell = id != definition.member;
    const auto is_fixed = [](const Step& step) { return step.layer == no_id; };
    const auto is_required = [](const Parameter& parameter) { return !parameter.initial; };
    const bool altered =
        modified_[definition.member] || std::any_of(definition.steps.begin(), definition.steps.end(), is_fixed);
    Id stored = layout.rows[row].stored;
    Row::Use use = Row::Cached;
    if (!definition.stored() || member.stores_cells()) {
      stored = no_id;
      if (definition.form == Form::Roll || definition.form == Form::List || member.stores_cells() ||
          std::any_of(member.context.begin(), member.context.end(), is_required))
        use = Row::Fresh;
    } else if (!altered) {
      stored = row;
      use = Row::Plain;
    } else if (stored == no_id || stored == row) {
      stored = add_row(layout, Row::Hidden, id);
    }
    layout.rows[row] = {.use = use, .stored = stored, .member = id, .definition = &definition};
    layout.rows[row].tracked = definition.form == Form::Link && ranges::count(layout.tracked_links, id) > 0;
    if (definition.form == Form::Input && stored != no_id) {
      const auto by_layer = [](const Step& a, const Step& b) { return a.layer < b.layer; };
      layout.rows[row].bare_input = use == Row::Cached && !is_cell && definition.steps.size() == standard_layers &&
                                    std::is_sorted(definition.steps.begin(), definition.steps.end(), by_layer);
      Value initial = is_cell ? definition.cell_defaults[id - rules_.members[definition.member].first_cell]
                              : definition.base->value;
      definition.domain.admit(initial);
      layout.initial_cells[stored] = bits_of(tidy(initial));
    }
    for (PoolLayout& pool : ranges::equal_range(layout.pools, row, {}, &PoolLayout::row)) {
      layout.rows[row].pool = static_cast<Id>(&pool - layout.pools.data());
      pool.has_top = definition.high != nullptr;
      lay_out_bounds(layout, row, definition);
      const bool follows_top =
          definition.high && (definition.on_raise != Refit::Keep || definition.on_lower != Refit::Keep);
      if (!follows_top) pool.last_top = no_id;
      if (!follows_top || pool.last_top != no_id) continue;
      pool.last_top = add_row(layout, Row::Hidden);
      layout.rows.back().mask.wakes = concerns::bit(concerns::pools);
    }
  }

  // A constant bound is never computed.
  void lay_out_bounds(KindLayout& layout, Id row, const Definition& pool) const {
    std::optional<Value> low = constant_value(rules_, *pool.low);
    std::optional<Value> high = low && pool.high ? constant_value(rules_, *pool.high) : std::nullopt;
    if (low && pool.domain.whole) low = number::ceil(*low);
    if (high) high = number::max(pool.domain.whole ? number::floor(*high) : *high, *low);
    for (const auto& [bound, value] : {std::pair(row + 1, low), std::pair(row + 2, high)}) {
      layout.rows[bound].use = value ? Row::Plain : Row::Cached;
      layout.initial_cells[bound] = bits_of(tidy(value.value_or(0)));
    }
  }

  void assemble_kind(Id id) {
    const Kind& kind = rules_.kinds[id];
    KindLayout& layout = program_.kinds[id];
    const KindLayout* parent = kind.parent == no_id ? nullptr : &program_.kinds[kind.parent];
    const auto inherits = [&](size_t row) {
      return parent && row < parent->rows.size() && parent->rows[row].definition == layout.rows[row].definition;
    };
    for (size_t row = 0; row < layout.rows.size(); ++row) {
      Row& plan = layout.rows[row];
      if (!plan.definition || plan.definition->form == Form::List) continue;
      if (plan.member != plan.definition->member) {
        plan.code = layout.rows[program_.members[plan.definition->member].row].code;
        plan.context = rules_.member(plan.member).arguments.data();
        continue;
      }
      plan.code = inherits(row) ? parent->rows[row].code : &assembler_.member(*plan.definition);
      plan.context = plan.code->default_context.data();
      for (size_t i = 0; i < plan.hoisted_rows.size(); ++i) {
        const Chunk*& code = chunks_[plan.definition->hoisted_reads[i]];
        if (!code) code = &assembler_.hoisted_read(*plan.definition, *plan.definition->hoisted_reads[i]);
        layout.rows[plan.hoisted_rows[i]].code = code;
      }
      if (plan.definition->columnar && plan.use == Row::Cached)
        plan.columns = columns_.compile(plan, plan.hoisted_rows);
    }
    for (PoolLayout& pool : layout.pools) {
      const Definition& definition = *layout.rows[pool.row].definition;
      pool.starts = first_amount(definition);
      for (const bool top : {false, true}) {
        const Chunk*& code = chunks_[static_cast<const void*>(top ? &definition.high : &definition.low)];
        Row& bound = layout.rows[pool.row + 1 + top];
        bound.code = code = code ? code : &assembler_.bound(definition, top);
        bound.context = layout.rows[pool.row].context;
      }
    }
    for (size_t i = 0; i < layout.handlers.size(); ++i) assemble_handler(layout.handlers[i], i);
    assembler_.lifecycle(kind, layout);
    layout.create =
        &assembler_.creation({.node = Node::Create, .id = id, .operands = kind.innate, .place = kind.place}, kind);
  }

  // That of a pool with an index takes the index.
  Formula first_amount(const Definition& pool) {
    const Member& member = rules_.members[pool.member];
    if (!member.takes_context || !pool.base) return assembler_.formula(pool.base, member.name);
    std::vector<const Local*> index;
    index.reserve(member.context.size());
    for (const Parameter& parameter : member.context) index.push_back(parameter.local);
    const Chunk*& code = chunks_[static_cast<const void*>(&pool.base)];
    return {code = code ? code : &assembler_.function(index, *pool.base, Role::Formula, quote(member.name))};
  }

  void assemble_handler(HandlerCode& code, size_t position) {
    if (is_watcher(code.handler->trigger)) code.concern = concerns::bit(concerns::of_handler(position));
    const Chunk*& body = chunks_[code.handler];
    if (!body) body = &assembler_.handler(*code.handler);
    code.body = body;
    code.formula = assembler_.formula(code.handler->formula, code.handler->owner->name,
                                      code.handler->trigger == Trigger::Whenever ? Role::Condition : Role::Formula);
    if (code.handler->trigger == Trigger::Every) code.period = to_period(code.formula.constant);
  }

  // Code is shared within a family, so it can name a parameter's cell only where the whole family agrees on it.
  void locate_fields() {
    constexpr Id unseen = no_id - 1;
    program_.field_positions.resize(rules_.fields.size());
    program_.field_cells.assign(rules_.fields.size(), unseen);
    for (Id id = 0; id < rules_.effects.size(); ++id) {
      const Effect& effect = rules_.effects[id];
      for (Id position = 0, cells = 0; const Binding& binding : effect.bindings) {
        if (rules_.fields[binding.field].effect == id) program_.field_positions[binding.field] = position;
        ++position;
        const Id cell = binding.stored ? cells++ : no_id;
        Id& agreed = program_.field_cells[binding.field];
        if (!effect.abstract) agreed = agreed == unseen || agreed == cell ? cell : no_id;
      }
    }
    ranges::replace(program_.field_cells, unseen, no_id);
  }

  // What other code needs to know of an effect before its own is made.
  void classify_effect(Id id) {
    const Effect& effect = rules_.effects[id];
    EffectLayout& layout = program_.effects[id];
    layout.first_kind = effect.bearer;
    layout.kind_count = effect.abstract ? 0 : rules_.kinds[effect.bearer].last_descendant - effect.bearer + 1;
    layout.source_kind = effect.source;
    layout.again = effect.again;
    layout.hidden = effect.purpose != Effect::Declared;
    layout.conditional = effect.may_be_inactive() && !is_steady_tether(effect);
    layout.watches = effect.watches();
    layout.by_source = (effect.per_source && effect.again != Again::Separate) || effect.purpose == Effect::Tether;
    if (effect.purpose == Effect::Tether) layout.tether_of = effect.serves;
    if (effect.purpose == Effect::Edge && on_path_[effect.serves]) layout.edge_of = effect.serves;
    layout.displaces =
        effect.has(ClauseKind::Replaces) || (effect.again == Again::Separate && effect.formula(ClauseKind::Again));
    program_.has_watching_effects |= layout.watches;
    for (const Id family : effect.families) {
      layout.intercepted |= program_.effects[family].intercepted;
      program_.effects[family].family_conditional |= layout.conditional;
    }
    layout.sees_pools = layout.intercepted || effect.again == Again::Handler || effect.has(ClauseKind::Uses);
    for_each_formula(effect, [&](const Expr& formula, Timing timing) {
      layout.sees_pools |=
          (timing == Timing::OnApplying || timing == Timing::OnChanges) && formula.node != Node::Constant;
    });
  }

  void assemble_effect(Id id) {
    const Effect& effect = rules_.effects[id];
    EffectLayout& layout = program_.effects[id];
    if (effect.abstract) return;
    const auto add_cell = [&](uint64_t initial) {
      layout.initial_cells.push_back(initial);
      return layout.cell_count++;
    };
    for (const Binding& binding : effect.bindings) {
      const Field& field = rules_.fields[binding.field];
      Formula code;
      if (!binding.stored) {
        code = assembler_.formula(binding.formula, field.name, Role::Field, &field.domain);
      } else if (std::optional<Value> fixed =
                     binding.formula ? constant_value(rules_, *binding.formula) : std::nullopt) {
        if (field.domain.admit(*fixed)) code.constant = *fixed;
      }
      layout.fields.push_back({binding.field, binding.stored ? add_cell(bits_of(code.constant)) : no_id, code});
    }
    for (const Handler* handler : effect.handlers) {
      const auto position = static_cast<uint32_t>(layout.handlers.size());
      assemble_handler(layout.handlers.emplace_back(HandlerCode{
                           handler, nullptr, {}, needs_cell(*handler) ? add_cell(initial_memory(*handler)) : no_id}),
                       position);
      if (const auto key = listener_key(*handler)) layout.entries.push_back({*key, position});
      layout.has_timers |= handler->trigger == Trigger::Every;
      layout.listens |= handler->trigger == Trigger::Applying;
    }
    if (effect.has(ClauseKind::Pace)) {
      layout.pace_cell = add_cell(bits_of(1));
      add_cell(0);
      add_cell(0);
    }
    layout.first_phase_cell = layout.cell_count;
    for (size_t i = 1; i < effect.phases.size(); ++i) add_cell(never);
    layout.first_count_cell = layout.cell_count;
    for (const Clause& limit : effect.all(ClauseKind::LastsEvents)) {
      const uint32_t position = add_cell(0) - layout.first_count_cell;
      program_.events[limit.subject].counted = true;
      layout.counts_on_source |= limit.on_source;
      if (!limit.on_source) layout.entries.push_back({keys::event_limit(limit.subject), position});
    }
    assemble_clauses(effect, layout);
    for (const Modifier* modifier : modifiers_in_order(rules_, id)) add_modifier(*modifier, layout);
    for (const Id aura : effect.auras) add_far_entry({&rules_.auras[aura].path, keys::aura, aura}, layout);
    layout.on_paths = !layout.far_entries.empty() || layout.edge_of != no_id;
    layout.has_timers |= effect.phases.size() > 1;
    layout.listens |= layout.watches || layout.by_source || layout.counts_on_source;
    assembler_.lifecycle(effect, layout);
  }

  void assemble_clauses(const Effect& effect, EffectLayout& layout) {
    const auto code = [&](const Expr* expr) { return assembler_.formula(expr, effect.name); };
    const auto condition = [&](const Expr* expr) { return assembler_.formula(expr, effect.name, Role::Condition); };
    static constexpr Domain room{number_type, false, 0};
    for (const Clause& use : effect.all(ClauseKind::Uses)) {
      layout.entries.push_back({keys::slot(use.subject), static_cast<uint32_t>(layout.uses.size())});
      layout.uses.push_back(use.formula ? assembler_.formula(use.formula, "uses", Role::Formula, &room)
                                        : Formula{nullptr, 1});
    }
    for (const Clause& clause : effect.all(ClauseKind::Lasts))
      layout.length = std::min(layout.length, constant_length(rules_, *clause.formula).value_or(never));
    const Expr* const last_phase = effect.phases.size() > 1 ? effect.phases.back().duration : nullptr;
    if (last_phase && effect.has(ClauseKind::Lasts) && !(last_phase->does & does::draw))
      layout.last_phase = code(last_phase);
    for (const Clause& clause : effect.all(ClauseKind::LastsWhile))
      layout.lasts_while.push_back(condition(clause.formula));
    for (const Clause& clause : effect.all(ClauseKind::ActiveWhen))
      layout.active_when.push_back(condition(clause.formula));
    layout.strength = effect.formula(ClauseKind::OnlyStrongest)
                          ? assembler_.formula(effect.formula(ClauseKind::OnlyStrongest), effect.name, Role::Modifier)
                          : Formula{nullptr, 0};
    layout.max_stacks = code(effect.formula(ClauseKind::StacksUpTo));
    static constexpr Domain count{number_type, true, 1};
    if (effect.again == Again::Separate)
      layout.max_instances = assembler_.formula(effect.formula(ClauseKind::Again), "up to", Role::Formula, &count);
    for (const Clause& clause : effect.all(ClauseKind::Pace))
      layout.paces.push_back(assembler_.formula(clause.formula, "pace", Role::Modifier, &room));
    for (const Clause& clause : effect.all(ClauseKind::ScaledBy))
      layout.scales.push_back(assembler_.formula(clause.formula, "scaled by", Role::Modifier, &room));

    for (uint32_t i = 0; i < effect.all(ClauseKind::Excludes).size(); ++i) {
      layout.entries.push_back({keys::exclusion(effect.all(ClauseKind::Excludes)[i].subject), i});
      layout.conflicts.push_back(keys::family(effect.all(ClauseKind::Excludes)[i].subject));
    }
    for (const Id family : effect.families) {
      layout.entries.push_back({keys::family(family), 0});
      if (!rules_.effects[family].excluded_by.empty()) layout.conflicts.push_back(keys::exclusion(family));
    }
  }

  // With no `where`, it is only as conditional as its giver.
  [[nodiscard]] bool is_steady_tether(const Effect& effect) const {
    return effect.purpose == Effect::Tether && effect.formula(ClauseKind::ActiveWhen)->node == Node::Property &&
           !program_.effects[rules_.auras[effect.serves].effect].family_conditional;
  }

  void add_modifier(const Modifier& modifier, EffectLayout& layout) {
    ModifierCode code = plan_modifier(rules_, modifier, layout);
    if (code.cell == no_id && !code.amount.present()) {
      const Chunk*& chunk = chunks_[&modifier];
      code.amount.chunk = chunk = chunk ? chunk : &assembler_.modifier(modifier);
    }
    program_.shares.push_back(shares_of(code));
    const uint32_t key = keys::modifier(modifier.member, modifier.layer);
    const auto item = static_cast<uint32_t>(program_.modifiers.size());
    program_.modifiers.push_back(code);
    if (modifier.path) return add_far_entry({&*modifier.path, key, item}, layout);
    layout.entries.push_back({key, item, program_.members[modifier.member].row});
  }

  void add_far_entry(const FarEntry& entry, EffectLayout& layout) {
    layout.far_entries.push_back(static_cast<Id>(program_.far_entries.size()));
    program_.far_entries.push_back(entry);
  }

  std::vector<Formula> defaults(const std::vector<Parameter>& parameters) {
    std::vector<Formula> list;
    list.reserve(parameters.size());
    for (const Parameter& parameter : parameters) list.push_back(assembler_.formula(parameter.initial, parameter.name));
    return list;
  }

  void assemble_globals() {
    for (const Layer& layer : rules_.layers) {
      const bool collects = layer.strongest_first || layer.group;
      const bool plain = has_total(layer.base) && !layer.each && !layer.fold_formula && !collects;
      const auto code = [&](const Expr* formula) { return assembler_.layer_formula(layer, formula); };
      program_.layers.push_back({layer.base, layer.fold, layer.strongest_first, plain, collects, code(layer.each),
                                 code(layer.group), code(layer.fold_formula), code(layer.result)});
    }
    for (const Preset& preset : rules_.presets)
      program_.presets.push_back(&assembler_.creation(*preset.creation, preset));
    for (Id id = 0; id < rules_.events.size(); ++id) {
      program_.events[id].deliver = &assembler_.event(id);
      program_.events[id].defaults = defaults(rules_.events[id].parameters);
    }
    for (const Action& action : rules_.actions) {
      std::vector<const Local*> parameters;
      parameters.reserve(action.parameters.size());
      for (const Parameter& parameter : action.parameters) parameters.push_back(parameter.local);
      program_.actions.push_back(&assembler_.action(static_cast<Id>(&action - rules_.actions.data()), parameters));
      program_.action_defaults.push_back(defaults(action.parameters));
    }
  }

  const Rules& rules_;
  Program& program_;
  Assembler assembler_;
  ColumnCompiler columns_;
  std::vector<std::map<Id, Id>> family_rows_;  // For each kind: the rows that cache whether a family is in force.
  std::vector<bool> modified_;                 // For each member: some effect has a modifier on it.
  std::vector<bool> on_path_;                  // And: some path goes through it.
  std::unordered_map<const void*, const Chunk*> chunks_;
};

}  // namespace

void compile(const Rules& rules, Program& program, Diagnostics& diagnostics) {
  Compiler(rules, program).run(diagnostics);
}

}  // namespace sw
