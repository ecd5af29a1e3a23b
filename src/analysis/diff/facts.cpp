// What each sort of declaration says, as facts. Whatever decides a result must be in some fact's key, and no label,
// comment or place may be.
#include <algorithm>

#include "analysis/diff/outline.h"
#include "analysis/wording/clauses.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "rules/model/constants.h"

namespace sw {

// Only named in unevaluated code. With internal linkage, it would need a body.
struct AnyField {
  template <typename T>
  operator T() const;
};

namespace {

// A base counts as one.
template <typename T, typename... Fields>
constexpr size_t field_count() {
  if constexpr (requires { T{Fields()..., AnyField()}; }) return field_count<T, Fields..., AnyField>();
  return sizeof...(Fields);
}

// A field that no fact describes would give a false "No rule changed". When one of these fails, describe the new field
// below (or in the Printer, for Expr and Stmt) if it can decide a result, and then correct the count.
static_assert(field_count<Enum>() == 4 && field_count<Constant>() == 4 && field_count<Parameter>() == 3);
static_assert(field_count<Function>() == 3 && field_count<Table>() == 6 && field_count<Layer>() == 13);
static_assert(field_count<Step>() == 5 && field_count<Member>() == 13 && field_count<Definition>() == 14);
static_assert(field_count<Handler>() == 10 && field_count<Kind>() == 8 && field_count<Field>() == 4);
static_assert(field_count<Binding>() == 4 && field_count<Modifier>() == 13 && field_count<Clause>() == 6);
static_assert(field_count<Phase>() == 2 && field_count<Effect>() == 21 && field_count<Preset>() == 2);
static_assert(field_count<Event>() == 2 && field_count<Action>() == 5 && field_count<Domain>() == 4);
static_assert(field_count<Expr>() == 21 && field_count<Stmt>() == 11);
static_assert(field_count<Attribute>() == 4 && field_count<Aura>() == 8 && field_count<Path>() == 3);
static_assert(field_count<Path::Hop>() == 2 && field_count<Type>() == 3);

std::string_view base_words(Form form) {
  switch (form) {
    case Form::Input:
    case Form::Link: return "default";
    case Form::Pool: return "starts at";
    case Form::Slot: return "holds";
    case Form::List:
    case Form::Stat:
    case Form::Roll: break;
  }
  return "";
}

std::string_view refit_word(Refit refit, std::string_view keep) {
  switch (refit) {
    case Refit::Shift: return "shift";
    case Refit::Scale: return "scale";
    case Refit::Keep: break;
  }
  return keep;
}

std::string domain_text(Printer& printer, const Domain& domain) {
  return printer.domain(domain) + (domain.type.tag == Type::Enum && domain.type.optional ? " or none" : "");
}

bool reads_local(const Expr& expr, const Local* local) {
  const auto reads_it = [&](const Expr* operand) { return operand && reads_local(*operand, local); };
  return (expr.node == Node::Local && expr.local == local) || std::ranges::any_of(expr.operands, reads_it);
}

class FactWriter {
 public:
  explicit FactWriter(const Outline& outline) : outline_(outline), rules_(outline.rules) {}

  Facts of(const Item& item) {
    switch (item.sort) {
      case ItemSort::Clock: add("unit", "counts", rules_.counts_turns ? "turns" : "seconds"); break;
      case ItemSort::Kind: kind(rules_.kinds[item.id]); break;
      case ItemSort::Effect: effect(item.id); break;
      case ItemSort::Preset: preset(*rules_.presets[item.id].creation); break;
      case ItemSort::Constant: constant(rules_.constants[item.id]); break;
      case ItemSort::Function: function(rules_.functions[item.id]); break;
      case ItemSort::Table: table(rules_.tables[item.id]); break;
      case ItemSort::Action: action(rules_.actions[item.id]); break;
      case ItemSort::Event: signature(rules_.events[item.id].parameters); break;
      case ItemSort::Layer: layer(rules_.layers[item.id]); break;
      case ItemSort::Enum: enumeration(rules_.enums[item.id]); break;
      case ItemSort::Attribute: attribute(rules_.attributes[item.id]); break;
      case ItemSort::Member:
      case ItemSort::EnumMember:
      case ItemSort::Field:
      case ItemSort::Step: break;
    }
    return std::move(facts_);
  }

  Facts of(const Definition& definition) {
    const Member& member = rules_.members[definition.member];
    add_name("kind", "belongs to", rules_.kinds[member.kind]).minor = true;
    signature(member.context);
    add("form", "", [&](Printer& p) {
      const std::string form = join(definition.form == Form::Input ? "an " : "a ", form_name(definition.form));
      if (definition.form != Form::List)
        return definition.stored() ? join(form, " (", domain_text(p, definition.domain), ")") : form;
      const std::string items = p.type(member.type);
      return join(form, " (", items, member.reverses == no_id ? "" : " by " + p.member_name(member.reverses), ")");
    }).minor = !definition.stored() && definition.form != Form::List;

    const Fact::Role role = definition.form == Form::Slot ? Fact::Formula : Fact::Amount;
    add_formula("base", std::string(base_words(definition.form)), definition.base, role);
    if (!definition.cell_defaults.empty()) cell_defaults(member, definition);
    if (definition.form == Form::Pool) {
      add_formula("low", "bottom", definition.low, Fact::Formula);
      add_formula("high", "top", definition.high, Fact::Formula);
      add("raise", "when its top rises,", refit_word(definition.on_raise, "keep")).minor = true;
      add("lower", "when its top falls,", refit_word(definition.on_lower, "clamp")).minor = true;
    }
    for (const Step& entry : definition.steps) step(entry);
    return std::move(facts_);
  }

 private:
  using Wording = std::function<std::string(Printer&)>;

  [[nodiscard]] const std::string& identity(const Named& named) const { return outline_.item(named).identity; }
  [[nodiscard]] const Named& alias(const Named& named) const { return *outline_.item(named).alias; }

  // Words something twice: for comparing, which notes what it mentions, and for people.
  void word(Fact& fact, std::string& key, std::string& text, const Wording& wording) {
    Printer canonical(rules_, Printer::Canonical, [&](const Named& named) {
      fact.mentions.push_back(outline_.item_of(named));
      return identity(named);
    });
    canonical.declare(scope_);
    key += wording(canonical) + '\n';
    Printer plain = for_people();
    text = wording(plain);
  }

  [[nodiscard]] Printer for_people() const {
    return Printer(rules_, Printer::ForPeople, [this](const Named& named) { return alias(named).name; });
  }

  [[nodiscard]] Printer for_comparing() const {
    return Printer(rules_, Printer::Canonical, [this](const Named& named) { return identity(named); });
  }

  Fact& add(std::string aspect, std::string about, const Wording& wording) {
    Fact& fact = facts_.emplace_back();
    fact.aspect = std::move(aspect);
    fact.about = std::move(about);
    word(fact, fact.key, fact.text, wording);
    return fact;
  }

  Fact& add(std::string aspect, std::string about, std::string_view text) {
    return add(std::move(aspect), std::move(about), [&](Printer&) { return std::string(text); });
  }

  Fact& add_name(std::string aspect, std::string about, const Named& named) {
    Fact& fact = add(std::move(aspect), std::move(about), [&](Printer& p) { return p.name(named); });
    fact.text = alias(named).title();
    return fact;
  }

  static Fact& seen_as(Fact::Role role, const Expr* formula, Fact& fact) {
    fact.role = role;
    fact.formula = formula;
    return fact;
  }

  void add_formula(std::string aspect, std::string about, const Expr* formula, Fact::Role role = Fact::Amount) {
    if (!formula) return;
    seen_as(role, formula, add(std::move(aspect), std::move(about), [&](Printer& p) { return p.formula(*formula); }));
  }

  void add_body(Fact& fact, const Block& body) {
    word(fact, fact.body_key, fact.body, [&](Printer& p) { return p.block(body); });
    fact.role = Fact::Deed;
    fact.statements = &body;
  }

  void signature(const std::vector<Parameter>& parameters) {
    for (const Parameter& parameter : parameters) scope_.push_back(parameter.local);
    if (parameters.empty()) return;
    Fact& fact = add("parameters", "parameters", [&](Printer& p) { return p.parameters(parameters); });
    fact.minor = true;
    fact.role = Fact::Defaults;
    Printer canonical = for_comparing();
    for (const Parameter& parameter : parameters) {
      fact.frame += canonical.domain(parameter.local->domain);
      // A default is a rule of its own, which may name a constant that changes.
      if (parameter.initial) fact.others.push_back(parameter.initial);
    }
  }

  // It follows the fact of the formula, and adds the cells that a `set` has given another default.
  void cell_defaults(const Member& member, const Definition& definition) {
    facts_.back().at_load = true;
    std::vector<KnownLocal> index(member.context.size());
    for (Id offset = 0; offset < member.cell_count; ++offset) {
      const Id cell = member.first_cell + offset;
      for (size_t i = 0; i < index.size(); ++i) index[i] = {member.context[i].local, rules_.member(cell).arguments[i]};
      std::optional<Value> usual = constant_value(rules_, *definition.base, nullptr, {}, index);
      const Value value = definition.cell_defaults[offset];
      if (usual && definition.domain.admit(*usual) && *usual == value) continue;
      Fact& fact = add("", "", [&](Printer& p) { return p.value(member.type, value); });
      word(fact, fact.aspect, fact.about, [&](Printer& p) { return "default of " + p.member_name(cell); });
      fact.role = Fact::Amount;
      fact.at_load = true;
    }
  }

  // Any other type shows in the code itself.
  void result(Type type) {
    if (type == dice_type) add("result", "gives", "a dice").minor = true;
  }

  void constant(const Constant& declared) { add_formula("value", "", declared.formula); }

  void function(const Function& declared) {
    signature(declared.parameters);
    add_formula("formula", "", declared.body);
    result(declared.body->type);
  }

  void action(const Action& declared) {
    signature(declared.parameters);
    Fact& fact = add("body", "", "");
    fact.minor = true;
    add_body(fact, declared.body);
    result(declared.result);
  }

  void enumeration(const Enum& declared) {
    for (const Named& member : declared.members) {
      Fact& fact = add_name(identity(member), "", member);
      fact.hidden = alias(member).display.hidden;
      if (outline_.ordered.contains(&declared)) fact.sequence = "members";
      // For a member that comes or goes. The changes of the others are told by the fields.
      std::vector<std::string> fields;
      for (const Id id : declared.attributes) {
        const Attribute& field = rules_.attributes[id];
        const Value value = field.values[static_cast<size_t>(&member - declared.members.data())];
        if (!field.display.hidden) fields.push_back(join(in_sentence(alias(field)), " ", field_text(field, value)));
      }
      if (!fields.empty()) fact.condition = join("(", comma_list(fields), ")");
    }
    for (const Id id : declared.attributes) {
      const Attribute& field = rules_.attributes[id];
      add_name(identity(field), "field", field).hidden = alias(field).display.hidden;
    }
  }

  [[nodiscard]] std::string field_text(const Attribute& field, Value value) const {
    const bool percent = alias(field).display.percent && field.domain.type == number_type;
    return percent ? format_number(value * 100, 15) + "%" : for_people().value(field.domain.type, value);
  }

  void attribute(const Attribute& declared) {
    add("domain", "takes", [&](Printer& p) { return domain_text(p, declared.domain); });
    const std::vector<Named>& members = rules_.enums[declared.of].members;
    for (size_t i = 0; i < members.size(); ++i) {
      Fact& fact = add(identity(members[i]), in_sentence(alias(declared)),
                       [&](Printer& p) { return p.value(declared.domain.type, declared.values[i]); });
      fact.text = field_text(declared, declared.values[i]);
      aim(seen_as(Fact::Amount, nullptr, fact), members[i]);
      fact.echo = true;
    }
  }

  void table(const Table& declared) {
    add("between", "between its keys it", declared.linear ? "interpolates" : "holds its value").minor = true;
    std::vector<Value> key;
    table_rows(declared, declared, key);
    // A table of numbers has a value everywhere, so there `else` only stood in for empty cells.
    if (!declared.is_plain() && !is_nothing(declared.otherwise))
      add("else", "anywhere else,", [&](Printer& p) { return p.value(number_type, declared.otherwise); }).minor = true;
    for (Fact& fact : facts_) fact.role = Fact::Amount;
    signature(declared.parameters);
  }

  void table_rows(const Table& declared, const Curve& curve, std::vector<Value>& key) {
    const auto at = [&](Printer& p) {
      std::vector<std::string> parts(key.size());
      for (size_t i = 0; i < key.size(); ++i)
        parts[i] = p.value(declared.is_plain() ? number_type : declared.parameters[i].local->domain.type, key[i]);
      return "at " + comma_list(parts);
    };
    for (size_t i = 0; i < curve.keys.size(); ++i) {
      key.push_back(curve.keys[i]);
      if (key.size() < declared.parameters.size()) {
        table_rows(declared, declared.inner[static_cast<size_t>(curve.values[i])], key);
      } else {
        Fact& fact = add("", "", [&](Printer& p) { return p.value(number_type, curve.values[i]); });
        word(fact, fact.aspect, fact.about, at);
        fact.about += key.size() == 1 ? "," : ":";
        fact.minor = true;
      }
      key.pop_back();
    }
  }

  void layer(const Layer& declared) {
    scope_ = {declared.amount, declared.rank, declared.total, declared.effect};
    std::erase(scope_, nullptr);
    add("base", "built on", layer_base_name(declared.base));
    add_formula("fold", "fold", declared.fold_formula, Fact::Shape);
    if (!declared.fold_formula) add("fold", "fold", fold_name(declared.fold)).minor = true;
    add("order", "order", order_name(declared)).minor = true;
    add_formula("group", "group by", declared.group, Fact::Shape);
    // One modifier at a time shows what these do, but not a formula that tells several apart.
    const bool ranks = declared.each && reads_local(*declared.each, declared.rank);
    add_formula("each", "each", declared.each, ranks ? Fact::Shape : Fact::Amount);
    add_formula("result", "result", declared.result);
    for (Fact& fact : facts_) fact.conditional = true;
  }

  void step(const Step& entry) {
    const bool fixed = entry.layer == no_id;
    const Named& named = fixed ? static_cast<const Named&>(entry) : rules_.layers[entry.layer];
    Fact& fact = add("step " + identity(named), join(fixed ? "step \"" : "layer \"", alias(named).title(), "\""),
                     [&](Printer& p) { return fixed ? p.change(entry.change, *entry.amount) : ""; });
    if (entry.when) word(fact, fact.key, fact.condition, [&](Printer& p) { return "when " + p.formula(*entry.when); });
    fact.mentions.push_back(outline_.item_of(named));
    seen_as(Fact::Amount, entry.amount, fact).when = entry.when;
    fact.sequence = "steps";
    fact.minor = true;
  }

  void kind(const Kind& declared) {
    if (declared.parent != no_id) add_name("parent", "a kind of", rules_.kinds[declared.parent]);
    for (const Expr* own : declared.innate) modifiers_and_auras(rules_.effects[own->id]);
    for (const Handler* entry : declared.handlers) handler(*entry, "");
  }

  void handler(const Handler& entry, const std::string& phase) {
    const Named* subject = nullptr;
    if (entry.trigger == Trigger::Event) subject = &rules_.events[entry.subject];
    if (entry.trigger == Trigger::Applying) subject = &rules_.effects[entry.subject];
    const std::string aspect =
        join("handler ", static_cast<int>(entry.trigger), " ", entry.phase, " ", subject ? identity(*subject) : "");

    scope_ = entry.parameters;
    Fact& fact = add(aspect, phase, [&](Printer& p) {
      const std::string priority = entry.priority != 0 ? join(" priority ", entry.priority) : "";
      return join(entry.always ? "always " : "", p.heading(entry), priority);
    });
    add_body(fact, entry.body);
    fact.formula = entry.formula;
    fact.handler = &entry;
    fact.phase = entry.phase;
    fact.frame = join(entry.priority, entry.always ? " always" : "");
    fact.sequence = join(aspect, " ", entry.priority);
    scope_.clear();
  }

  void preset(const Expr& creation) {
    add_name("kind", "kind", rules_.kinds[creation.id]).minor = creation.id == root_kind;
    for (const Assignment& argument : creation.arguments) {
      const Member& member = rules_.members[rules_.whole_member(argument.id)];
      const std::string index = for_people().member_name(argument.id).substr(alias(member).name.size());
      add_formula(for_comparing().member_name(argument.id), with_index(member, index), argument.value);
      aim(facts_.back(), member);
      // An index that is renamed is known by this mention.
      std::string ignored;
      if (!index.empty()) word(facts_.back(), ignored, ignored, [&](Printer& p) { return p.member_name(argument.id); });
    }
    for (const auto& list : listed_entities(rules_, creation)) {
      const Member& member = rules_.members[list.first];
      Fact& fact = add(identity(member), in_sentence(alias(member)), [&](Printer& p) { return p.items(list.second); });
      aim(seen_as(Fact::Amount, nullptr, fact), member);
      fact.others = list.second;
    }
    for (const Expr* apply : creation.operands) {
      if (apply->derived) continue;
      Fact& fact =
          add("with " + identity(rules_.effects[apply->id]), "effect", [&](Printer& p) { return p.effect(*apply); });
      seen_as(Fact::Amount, apply, fact).sequence = "effects";
    }
  }

  void effect(Id id) {
    const Effect& declared = rules_.effects[id];
    for (const Binding& entry : declared.bindings) binding(id, entry);
    modifiers_and_auras(declared);
    for (int i = 0; i < static_cast<int>(declared.phases.size()); ++i) {
      const Expr* time = declared.phases[i].duration;
      seen_as(Fact::Formula, time, add(join("phase ", i), phase_title(rules_, declared, i) + " lasts", [&](Printer& p) {
                return time ? p.duration(*time) : "for ever";
              }));
    }
    for (const Clause& entry : declared.clauses) clause(declared, entry);
    add("again", "applying it again", join(again_phrase(declared.again), declared.per_source ? ", per source" : ""))
        .minor = true;
    for (const Handler* entry : declared.handlers) handler(*entry, phase_prefix(declared, entry->phase));

    for (const Id parent : declared.parents) add_name("family", "in the family", rules_.effects[parent]);
    add_name("bearer", "for", rules_.kinds[declared.bearer]).minor = true;
    if (declared.source != no_id) add_name("source", "by", rules_.kinds[declared.source]).minor = true;
    if (declared.abstract) add("abstract", "", "abstract").minor = true;
    for (const Id child : outline_.ordered.contains(&declared) ? rules_.family_members(id) : std::vector<Id>()) {
      Fact& fact = add_name("child " + identity(rules_.effects[child]), "", rules_.effects[child]);
      fact.sequence = "children";
      fact.minor = fact.echo = true;
    }
  }

  void modifiers_and_auras(const Effect& declared) {
    for (const Modifier* entry : declared.modifiers) modifier(declared, *entry);
    for (const Modifier* entry : declared.far_modifiers) modifier(declared, *entry);
    for (const Id id : declared.auras) aura(rules_.auras[id]);
  }

  void aim(Fact& fact, const Named& target) const {
    fact.mentions.push_back(fact.target = outline_.item_of(target));
    fact.hidden = alias(target).display.hidden;
  }

  [[nodiscard]] std::string with_index(const Member& member, const std::string& index) const {
    return join(in_sentence(alias(member)), index.empty() ? "" : " ", index);
  }

  [[nodiscard]] std::string phase_prefix(const Effect& declared, int phase) const {
    return phase == any_phase ? "" : join("in ", phase_title(rules_, declared, phase), ",");
  }

  [[nodiscard]] std::string about_modifier(const Effect& declared, const Modifier& entry) const {
    const std::string phase = phase_prefix(declared, entry.phase);
    const std::string target = with_index(rules_.members[entry.member], for_people().modifier_words(entry).index);
    return join(phase, phase.empty() ? "" : " ", target, entry.path ? " of " + for_people().route(*entry.path) : "");
  }

  // A parameter that is one modifier's whole amount is told as that modifier: "armor class +35", not "bonus 35".
  void binding(Id id, const Binding& entry) {
    const Effect& declared = rules_.effects[id];
    const Field& field = rules_.fields[entry.field];
    // Where a `stat` parameter is only a target, the modifiers say it all.
    if (field.names_member && !outline_.read_fields.contains(entry.field)) return;
    const auto is_amount = [&](const Modifier* m) {
      return default_amount(declared, *m) && m->amount->id == entry.field;
    };
    const Modifier* use = nullptr;
    if (std::ranges::count_if(declared.modifiers, is_amount) == 1) {
      use = *std::ranges::find_if(declared.modifiers, is_amount);
    }

    Fact& fact = add(identity(field), in_sentence(alias(field)),
                     [&](Printer& p) { return entry.formula ? p.formula(*entry.formula) : "(no default)"; });
    aim(fact, field);
    seen_as(Fact::Amount, entry.formula, fact);
    const bool is_telling = field.domain.type == dice_type || field.domain.type.tag == Type::Effect;
    fact.minor = use ? entry.formula->value == 0 : !is_telling;
    if (use) {
      fact.about = about_modifier(declared, *use);
      fact.text = for_people().change(use->change, *entry.formula);
      fact.hidden = alias(rules_.members[use->member]).display.hidden;
    }

    // A `let` has no range. It differs from a parameter in being worked out anew on each read.
    add("domain " + identity(field), in_sentence(alias(field)) + ":", [&](Printer& p) {
      return entry.stored ? domain_text(p, field.domain) : "not a parameter";
    }).minor = true;
    facts_.back().target = outline_.item_of(field);
    facts_.back().echo = true;
  }

  void modifier(const Effect& declared, const Modifier& entry) {
    const Member& member = rules_.members[entry.member];
    const Layer& into = rules_.layers[entry.layer];
    const WrittenModifier written = written_modifier(rules_, entry);
    for (const Parameter& parameter : member.context) scope_.push_back(parameter.local);
    for (const WrittenModifier::Stop& stop : written.stops) {
      if (stop.variable) scope_.push_back(stop.variable);
    }
    const std::string place = join("modifier ", identity(member), " ", entry.phase);
    const std::string way = entry.path ? " " + for_comparing().route(*entry.path) : "";
    Fact& fact = add(place + way, about_modifier(declared, entry),
                     [&](Printer& p) { return p.change(entry.change, *written.amount); });
    word(fact, fact.key, fact.condition, [&](Printer& p) {
      std::string tail = entry.layer == default_layer(entry.change) ? "" : " into " + p.name(into);
      if (entry.priority != 0) tail += join(" priority ", entry.priority);
      for (const std::string& loop : p.modifier_words(entry).loops) tail += " " + loop;
      if (written.when) tail += " when " + p.formula(*written.when);
      return tail.empty() ? tail : tail.substr(1);
    });
    // People have the target in `about`.
    std::string ignored;
    word(fact, fact.key, ignored, [&](Printer& p) { return p.modifier_words(entry).target; });
    scope_.clear();

    aim(fact, member);
    seen_as(Fact::Amount, written.amount, fact).when = written.when;
    fact.others = written.address;
    for (const WrittenModifier::Stop& stop : written.stops) fact.others.push_back(stop.where);
    fact.conditional = true;
    fact.path = entry.path ? &*entry.path : nullptr;
    fact.phase = entry.phase;
    fact.frame = join(entry.layer == default_layer(entry.change) ? "" : identity(into), " ", entry.priority);
    const Expr* usual = entry.path ? nullptr : default_amount(declared, entry);
    fact.minor = usual && usual->value != 0;
    if (into.takes_priority() || ((into.each || into.fold_formula) && !into.strongest_first))
      fact.sequence = join(place, " ", identity(into), " ", entry.priority);
  }

  void aura(const Aura& entry) {
    const WrittenAura written = written_aura(rules_, entry);
    const Effect& given = rules_.effects[entry.given];
    const std::string aspect = join("aura ", identity(given), " ", for_comparing().route(entry.path));
    Fact& fact = add(aspect, "gives", [&](Printer& p) { return p.effect(*written.application); });
    word(fact, fact.key, fact.condition, [&](Printer& p) {
      const std::string way = "to " + p.route(entry.path);
      return written.where ? join(way, " where ", p.formula(*written.where)) : way;
    });
    seen_as(Fact::Amount, nullptr, fact).when = written.where;
    for (const Assignment& argument : written.application->arguments) fact.others.push_back(argument.value);
    fact.path = &entry.path;
    fact.given = entry.given;
    fact.sequence = "auras";
  }

  void clause(const Effect& declared, const Clause& entry) {
    const ClauseWords words = clause_words(rules_, declared, entry);
    if (words.brief.empty()) return;
    Fact& fact = add(join("clause ", static_cast<int>(entry.kind)), words.about,
                     [&](Printer& p) { return brief_text(p, entry, words); });
    for (const ClausePiece& piece : words.brief) fact.frame += piece.named ? identity(*piece.named) : piece.words;
    seen_as(Fact::Formula, entry.formula, fact).scales = entry.kind == ClauseKind::ScaledBy;
    if (entry.kind == ClauseKind::Replaces) {
      fact.sequence = fact.aspect;
      fact.replaced = entry.subject;
      fact.frame.clear();
    }
    if (words.brief.size() == 1 && words.brief[0].named) fact.text = alias(*words.brief[0].named).title();
  }

  const Outline& outline_;
  const Rules& rules_;
  std::vector<const Local*> scope_;
  Facts facts_;
};

}  // namespace

Facts item_facts(const Outline& outline, const Item& item) { return FactWriter(outline).of(item); }
Facts definition_facts(const Outline& outline, const Definition& definition) {
  return FactWriter(outline).of(definition);
}

}  // namespace sw
