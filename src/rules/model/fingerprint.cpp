#include "rules/model/fingerprint.h"

#include <utility>

#include "base/digest.h"
#include "base/ranges.h"

namespace sw {
namespace {

// It takes the tree's enums by their numbers, and saves keep it. So those enums grow only at their ends, which the
// committed saves' test holds them to.
class Fingerprinter {
 public:
  uint64_t finish(const Rules& rules) {
    add(rules.counts_turns, rules.enums, rules.attributes, rules.constants, rules.functions, rules.tables, rules.layers,
        rules.kinds, rules.members, rules.auras, rules.fields, rules.effects, rules.presets, rules.events,
        rules.actions, rules.tree.texts);
    return digest_.finish();
  }

 private:
  template <typename... Parts>
  void add(const Parts&... parts) {
    (one(parts), ...);
  }

  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void one(T whole) {
    digest_.add(static_cast<uint64_t>(whole));
  }
  void one(double number) { digest_.add(bits_of(number)); }
  void one(std::string_view text) { digest_.add_text(text); }
  template <typename T>
  void one(const std::vector<T>& items) {
    add(items.size());
    for (const T& item : items) one(item);
  }
  template <typename T>
  void one(const T* item) {
    add(item != nullptr);
    if (item) one(*item);
  }

  // What a thousand children inherit is gone through once.
  template <typename T>
  void shared(const std::vector<const T*>& items) {
    add(items.size());
    for (const T* item : items) {
      uint64_t& known = shared_[item];
      if (known == 0) {
        const Digest outer = std::exchange(digest_, {});
        one(*item);
        known = std::exchange(digest_, outer).finish();
      }
      add(known);
    }
  }

  void one(const Type& it) { add(it.tag, it.of, it.optional); }
  void one(const Domain& it) { add(it.type, it.whole, it.low, it.high); }
  void one(const Local& it) { add(it.name, it.domain); }
  void one(const Assignment& it) { add(it.id, it.value); }
  void one(const Expr& it) {
    add(it.node, it.op, it.property, it.query, it.over, it.part, it.draw, it.flags, it.type, it.id, it.value, it.local,
        it.step, it.operands, it.arguments);
  }
  void one(const Stmt& it) { add(it.verb, it.change, it.family, it.local, it.target, it.value, it.body, it.otherwise); }

  void one(const Named& it) { add(it.name); }
  void one(const Enum& it) { add(it.name, it.members); }
  void one(const Attribute& it) { add(it.name, it.of, it.domain, it.values); }
  void one(const Constant& it) { add(it.name, it.type, it.value); }
  void one(const Parameter& it) { add(it.local, it.initial); }
  void one(const Function& it) { add(it.name, it.parameters, it.body); }
  void one(const Curve& it) { add(it.keys, it.values); }
  void one(const Table& it) { add(it.name, it.keys, it.values, it.linear, it.parameters, it.inner, it.otherwise); }
  void one(const Layer& it) {
    add(it.name, it.base, it.fold, it.strongest_first, it.by_priority, it.each, it.group, it.fold_formula, it.result);
  }
  void one(const Step& it) { add(it.name, it.layer, it.change, it.amount, it.when); }
  void one(const Member& it) { add(it.name, it.kind, it.form, it.type, it.context, it.reverses, it.edge); }
  void one(const Definition& it) {
    add(it.member, it.form, it.domain, it.base, it.steps, it.low, it.high, it.on_raise, it.on_lower);
  }
  void one(const Handler& it) {
    add(it.trigger, it.subject, it.formula, it.priority, it.phase, it.always, it.parameters, it.body);
  }
  void one(const Kind& it) {
    add(it.name, it.parent, it.innate);
    shared(it.definitions);
    shared(it.handlers);
  }
  void one(const Field& it) { add(it.name, it.effect, it.domain); }
  void one(const Binding& it) { add(it.field, it.stored, it.formula); }
  void one(const Path::Hop& it) { add(it.link, it.kind); }
  void one(const Path& it) { add(it.root, it.root_kind, it.hops); }
  void one(const Aura& it) { add(it.effect, it.tether, it.given, it.path); }
  void one(const Modifier& it) {
    add(it.member, it.layer, it.change, it.amount, it.when, it.priority, it.phase, it.path ? &*it.path : nullptr);
  }
  void one(const Clause& it) { add(it.kind, it.formula, it.subject, it.on_source); }
  void one(const Phase& it) { add(it.name, it.duration); }
  void one(const Effect& it) {
    add(it.name, it.purpose, it.abstract, it.bearer, it.source, it.parents, it.bindings, it.parameters, it.auras,
        it.clauses, it.phases, it.rivals, it.again, it.per_source);
    shared(it.modifiers);
    shared(it.far_modifiers);
    // Where a line with a path stands among the others decides between overrides.
    for (const Modifier* reaching : it.far_modifiers) {
      add(ranges::count_if(it.modifiers, [&](const Modifier* other) {
        return other->effect == reaching->effect && other->place.begin < reaching->place.begin;
      }));
    }
    shared(it.handlers);
  }
  void one(const Preset& it) { add(it.name, it.creation); }
  void one(const Event& it) { add(it.name, it.parameters); }
  void one(const Action& it) { add(it.name, it.scenario, it.parameters, it.result, it.body); }

  Digest digest_;
  std::unordered_map<const void*, uint64_t> shared_;
};

}  // namespace

uint64_t fingerprint_of(const Rules& rules) { return Fingerprinter().finish(rules) | 1; }

}  // namespace sw
