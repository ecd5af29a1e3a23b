// What each sort of declaration says, as facts. Whatever decides a result must be in some fact's key, and no label,
// comment or place may be.
#include <algorithm>

#include "analysis/diff/outline.h"
#include "analysis/wording/clauses.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

struct AnyField {
  template <typename T>
  operator T() const;
};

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

std::string_view base_words(Form form) {
  switch (form) {
    case Form::Input:
    case Form::Link: return "default";
    case Form::Pool: return "starts at";
    case Form::Slot: return "holds";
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
      case ItemSort::Enum:
        for (const Named& member : rules_.enums[item.id].members) add_name(identity(member), "", member);
        break;
      case ItemSort::Member:
      case ItemSort::EnumMember:
      case ItemSort::Attribute:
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
      return definition.stored() ? join(form, " (", p.domain(definition.domain), ")") : form;
    }).minor = !definition.stored();

    const Fact::Role role = definition.form == Form::Slot ? Fact::Formula : Fact::Amount;
    add_formula("base", std::string(base_words(definition.form)), definition.base, role);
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
    Printer plain(rules_, Printer::ForPeople, [&](const Named& named) { return alias(named).name; });
    text = wording(plain);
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
    Printer canonical(rules_, Printer::Canonical, [&](const Named& named) { return identity(named); });
    for (const Parameter& parameter : parameters) {
      fact.frame += canonical.domain(parameter.local->domain);
      // A default is a rule of its own, which may name a constant that changes.
      if (parameter.initial) fact.defaults.push_back(parameter.initial);
    }
  }

  void constant(const Constant& declared) { add_formula("value", "", declared.formula); }

  void function(const Function& declared) {
    signature(declared.parameters);
    add_formula("formula", "", declared.body);
  }

  void action(const Action& declared) {
    signature(declared.parameters);
    Fact& fact = add("body", "", "");
    fact.minor = true;
    add_body(fact, declared.body);
  }

  void table(const Table& declared) {
    add("between", "between its keys it", declared.linear ? "interpolates" : "holds its value").minor = true;
    for (size_t i = 0; i < declared.keys.size(); ++i) {
      const std::string at = "at " + Printer(rules_).value(number_type, declared.keys[i]);
      add(at, at + ",", [&](Printer& p) { return p.value(number_type, declared.values[i]); }).minor = true;
    }
    for (Fact& fact : facts_) fact.role = Fact::Amount;
  }

  void layer(const Layer& declared) {
    add("base", "built on", layer_base_name(declared.base));
    add("fold", "fold", fold_name(declared.fold)).minor = true;
    add("order", "order", declared.strongest_first ? "strongest" : "applied").minor = true;
    if (declared.each) scope_ = {declared.amount, declared.rank};
    add_formula("each", "each", declared.each, Fact::Shape);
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
      const Member& member = rules_.members[argument.id];
      add_formula(identity(member), in_sentence(alias(member)), argument.value);
      facts_.back().mentions.push_back(facts_.back().target = outline_.item_of(member));
    }
    for (const Expr* apply : creation.operands) {
      Fact& fact =
          add("with " + identity(rules_.effects[apply->id]), "effect", [&](Printer& p) { return p.effect(*apply); });
      seen_as(Fact::Amount, apply, fact).sequence = "effects";
    }
  }

  void effect(Id id) {
    const Effect& declared = rules_.effects[id];
    for (const Binding& entry : declared.bindings) binding(id, entry);
    for (const Modifier* entry : declared.modifiers) modifier(declared, *entry);
    for (int i = 0; i < static_cast<int>(declared.phases.size()); ++i) {
      const Expr* time = declared.phases[i].duration;
      seen_as(Fact::Formula, time, add(join("phase ", i), phase_title(declared, i) + " lasts", [&](Printer& p) {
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
  }

  static std::string phase_prefix(const Effect& declared, int phase) {
    return phase == any_phase ? "" : join("in ", phase_title(declared, phase), ",");
  }

  [[nodiscard]] std::string about_modifier(const Effect& declared, const Modifier& entry) const {
    const std::string phase = phase_prefix(declared, entry.phase);
    return join(phase, phase.empty() ? "" : " ", in_sentence(alias(rules_.members[entry.member])));
  }

  // A parameter that is one modifier's whole amount is told as that modifier: "armor class +35", not "bonus 35".
  void binding(Id id, const Binding& entry) {
    const Effect& declared = rules_.effects[id];
    const Field& field = rules_.fields[entry.field];
    const auto is_amount = [&](const Modifier* m) {
      return default_amount(declared, *m) && m->amount->id == entry.field;
    };
    const Modifier* use = nullptr;
    if (std::ranges::count_if(declared.modifiers, is_amount) == 1) {
      use = *std::ranges::find_if(declared.modifiers, is_amount);
    }

    Fact& fact = add(identity(field), in_sentence(alias(field)),
                     [&](Printer& p) { return entry.formula ? p.formula(*entry.formula) : "(no default)"; });
    fact.mentions.push_back(fact.target = outline_.item_of(field));
    seen_as(Fact::Amount, entry.formula, fact);
    fact.minor = !use || entry.formula->value == 0;
    if (use) {
      fact.about = about_modifier(declared, *use);
      Printer plain(rules_, Printer::ForPeople, [&](const Named& named) { return alias(named).name; });
      fact.text = plain.change(use->change, *entry.formula);
    }

    // A `let` has no range. It differs from a parameter in being worked out anew on each read.
    add("domain " + identity(field), in_sentence(alias(field)) + ":", [&](Printer& p) {
      return entry.stored ? p.domain(field.domain) : "not a parameter";
    }).minor = true;
    facts_.back().target = outline_.item_of(field);
  }

  void modifier(const Effect& declared, const Modifier& entry) {
    const Member& member = rules_.members[entry.member];
    const Layer& into = rules_.layers[entry.layer];
    const std::string aspect = join("modifier ", identity(member), " ", entry.phase);
    Fact& fact =
        add(aspect, about_modifier(declared, entry), [&](Printer& p) { return p.change(entry.change, *entry.amount); });
    word(fact, fact.key, fact.condition, [&](Printer& p) {
      std::string tail = entry.layer == default_layer(entry.change) ? "" : " into " + p.name(into);
      if (entry.priority != 0) tail += join(" priority ", entry.priority);
      if (entry.when) tail += " when " + p.formula(*entry.when);
      return tail.empty() ? tail : tail.substr(1);
    });
    fact.mentions.push_back(fact.target = outline_.item_of(member));
    seen_as(Fact::Amount, entry.amount, fact).when = entry.when;
    fact.phase = entry.phase;
    fact.frame = join(entry.layer == default_layer(entry.change) ? "" : identity(into), " ", entry.priority);
    const Expr* usual = default_amount(declared, entry);
    fact.minor = usual && usual->value != 0;
    if (into.takes_priority() || (into.each && !into.strongest_first)) {
      fact.sequence = join(aspect, " ", identity(into), " ", entry.priority);
    }
  }

  void clause(const Effect& declared, const Clause& entry) {
    const ClauseWords words = clause_words(rules_, declared, entry);
    if (words.brief.empty()) return;
    Fact& fact = add(join("clause ", static_cast<int>(entry.kind)), words.about,
                     [&](Printer& p) { return brief_text(p, entry, words); });
    for (const ClausePiece& piece : words.brief) fact.frame += piece.named ? identity(*piece.named) : piece.words;
    seen_as(Fact::Formula, entry.formula, fact);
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
