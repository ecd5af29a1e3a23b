// What each sort of declaration says, as facts. Whatever decides a result must be in some fact's key, and no label,
// comment or place may be.
#include <algorithm>
#include <array>

#include "analysis/diff/outline.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"

namespace sw {
namespace {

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
      default: break;
    }
    return std::move(facts_);
  }

  Facts of(const Definition& definition) {
    const Member& member = rules_.members[definition.member];
    add_name("kind", "belongs to", rules_.kinds[member.kind]).minor = true;
    signature(member.context);
    add("form", "", [&](Printer& p) {
      constexpr std::array forms = {"an input", "a stat", "a roll", "a pool", "a link", "a slot"};
      const std::string form = forms[static_cast<size_t>(definition.form)];
      return definition.stored() ? join(form, " (", p.domain(definition.domain), ")") : form;
    }).minor = !definition.stored();

    constexpr std::array bases = {"default", "", "", "starts at", "default", "holds"};
    add_formula("base", bases[static_cast<size_t>(definition.form)], definition.base);
    if (definition.form == Form::Pool) {
      constexpr std::array refits = {"keep", "shift", "scale"};
      add_formula("low", "bottom", definition.low);
      add_formula("high", "top", definition.high);
      add("raise", "when its top rises,", refits[static_cast<size_t>(definition.on_raise)]).minor = true;
      const bool clamps = definition.on_lower == Refit::Keep;
      add("lower", "when its top falls,", clamps ? "clamp" : refits[static_cast<size_t>(definition.on_lower)]).minor =
          true;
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

  void add_formula(std::string aspect, std::string about, const Expr* formula) {
    if (formula) add(std::move(aspect), std::move(about), [&](Printer& p) { return p.formula(*formula); });
  }

  void add_body(Fact& fact, const Block& body) {
    word(fact, fact.body_key, fact.body, [&](Printer& p) { return p.block(body); });
  }

  void signature(const std::vector<Parameter>& parameters) {
    for (const Parameter& parameter : parameters) scope_.push_back(parameter.local);
    if (parameters.empty()) return;
    add("parameters", "parameters", [&](Printer& p) { return p.parameters(parameters); }).minor = true;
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
  }

  void layer(const Layer& declared) {
    constexpr std::array bases = {"flat", "percent", "factor", "override", "limits", "sequence"};
    constexpr std::array folds = {"sum", "product", "max", "min"};
    add("base", "built on", bases[static_cast<size_t>(declared.base)]);
    add("fold", "fold", folds[static_cast<size_t>(declared.fold)]).minor = true;
    add("order", "order", declared.strongest_first ? "strongest" : "applied").minor = true;
    if (declared.each) scope_ = {declared.amount, declared.rank};
    add_formula("each", "each", declared.each);
  }

  void step(const Step& entry) {
    const bool fixed = entry.layer == no_id;
    const Named& named = fixed ? static_cast<const Named&>(entry) : rules_.layers[entry.layer];
    Fact& fact = add("step " + identity(named), join(fixed ? "step \"" : "layer \"", alias(named).title(), "\""),
                     [&](Printer& p) { return fixed ? p.change(entry.change, *entry.amount) : ""; });
    if (entry.when) word(fact, fact.key, fact.condition, [&](Printer& p) { return "when " + p.formula(*entry.when); });
    fact.mentions.push_back(outline_.item_of(named));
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
      add("with " + identity(rules_.effects[apply->id]), "effect", [&](Printer& p) {
        return p.effect(*apply);
      }).sequence = "effects";
    }
  }

  void effect(Id id) {
    const Effect& declared = rules_.effects[id];
    for (const Binding& entry : declared.bindings) binding(id, entry);
    for (const Modifier* entry : declared.modifiers) modifier(declared, *entry);
    timing(declared);
    conditions(declared);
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
    const Expr* usual = default_amount(declared, entry);
    fact.minor = usual && usual->value != 0;
    if (into.takes_priority() || (into.each && !into.strongest_first)) {
      fact.sequence = join(aspect, " ", identity(into), " ", entry.priority);
    }
  }

  void timing(const Effect& declared) {
    for (const Clause& clause : declared.all(ClauseKind::Lasts))
      add("lasts", "lasts", [&](Printer& p) { return p.duration(*clause.formula); });
    for (const Clause& clause : declared.all(ClauseKind::LastsWhile))
      add_formula("lasts while", "lasts while", clause.formula);
    for (const Clause& limit : declared.all(ClauseKind::LastsEvents)) {
      add("lasts of", "lasts", [&](Printer& p) {
        const std::string count = p.formula(*limit.formula);
        return join(count, " of ", p.name(rules_.events[limit.subject]), limit.on_source ? " on source" : "");
      });
    }
    for (int i = 0; i < static_cast<int>(declared.phases.size()); ++i) {
      const Expr* time = declared.phases[i].duration;
      add(join("phase ", i), phase_title(declared, i) + " lasts",
          [&](Printer& p) { return time ? p.duration(*time) : "for ever"; });
    }
    add("again", "applying it again", [&](Printer& p) {
      const std::string limit =
          declared.formula(ClauseKind::Again) ? ", up to " + p.duration(*declared.formula(ClauseKind::Again)) : "";
      return join(again_phrase(declared.again), limit, declared.per_source ? ", per source" : "");
    }).minor = true;
    add_formula("stacks", "stacks up to", declared.formula(ClauseKind::StacksUpTo));
  }

  void conditions(const Effect& declared) {
    for (const Clause& use : declared.all(ClauseKind::Uses)) {
      const Member& slot = rules_.members[use.subject];
      add("uses " + identity(slot), "uses", [&](Printer& p) {
        const std::string count = use.formula ? p.formula(*use.formula) : "1";
        return join(count, " ", p.name(slot));
      });
    }
    for (const Clause& entry : declared.all(ClauseKind::Requires)) add_formula("requires", "requires", entry.formula);
    for (const Clause& clause : declared.all(ClauseKind::Excludes))
      add_name("excludes", "excludes", rules_.effects[clause.subject]);
    for (const Clause& clause : declared.all(ClauseKind::ActiveWhen))
      add_formula("active", "active when", clause.formula);
    if (declared.rivals == no_id) return;
    add("strongest", "only the strongest", [&](Printer& p) {
      const std::string family = p.name(rules_.effects[declared.rivals]);
      return declared.formula(ClauseKind::OnlyStrongest)
                 ? join(family, " by ", p.formula(*declared.formula(ClauseKind::OnlyStrongest)))
                 : family;
    });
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
