// Works out what each computed thing reads, kind by kind.
#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "rules/build/build.h"

namespace sw {
namespace {

// Whose entity or instance a reference may be, as a set of these.
enum Whose : uint8_t { Nobodys = 0, Own = 1, Others = 2 };

class GraphBuilder {
 public:
  explicit GraphBuilder(Rules& rules) : rules_(rules), graph_(rules.graph), modifiers_(rules.members.size()) {}

  // False if the graph would be too large.
  bool build() {
    for (Id id = 0; id < rules_.effects.size(); ++id) {
      const Effect& effect = rules_.effects[id];
      if (effect.abstract) continue;
      for (const Modifier* modifier : effect.modifiers) modifiers_[modifier->member].emplace_back(id, modifier);
      const auto watches = [](const Handler* handler) { return handler->trigger >= Trigger::Whenever; };
      if (!effect.lasts_while.empty() || std::any_of(effect.handlers.begin(), effect.handlers.end(), watches))
        watchers_.push_back(id);
    }
    for (Id kind = 0; kind < rules_.kinds.size() && within_limit(); ++kind) {
      for (const Definition* definition : rules_.kinds[kind].definitions) {
        vertex(Topic::Member, kind, definition->member);
        for (Id i = 0; i < definition->list_reads.size(); ++i) vertex(Topic::ListRead, kind, definition->member, i);
      }
      vertex(Topic::KindWatch, kind);
      vertex(Topic::EffectWatch, kind);
      // Tests and tools may read any field, so a loop among them is an error even if the pack reads none.
      for (Id id = 0; id < rules_.effects.size() && within_limit(); ++id) {
        if (rules_.effects[id].bearer == kind && !rules_.effects[id].abstract) add_effect(kind, id);
      }
    }
    for (Id next = 0; next < graph_.vertices.size() && within_limit(); ++next) expand(next);
    return within_limit();
  }

 private:
  [[nodiscard]] bool within_limit() const { return work_ <= 10 * limits::pack_size; }
  [[nodiscard]] bool can_bear(Id effect) const { return rules_.is_a(kind_, rules_.effects[effect].bearer); }

  void add_effect(Id kind, Id id) {
    const Effect& effect = rules_.effects[id];
    if (!effect.active_when.empty() || effect.rivals != no_id) vertex(Topic::Active, kind, id);
    for (const Binding& binding : effect.bindings) {
      if (!binding.stored && binding.formula->node != Node::Constant) vertex(Topic::Field, kind, id, binding.field);
    }
  }

  Id vertex(Topic topic, Id kind, Id id = 0, Id detail = 0) {
    const auto [found, fresh] =
        graph_.index.try_emplace({topic, kind, id, detail}, static_cast<Id>(graph_.vertices.size()));
    if (fresh) graph_.vertices.push_back({topic, kind, id, detail, {}});
    work_ += fresh ? 20 : 4;
    return found->second;
  }

  void edge(Topic topic, Id id, Id detail, const Place& place, Reach reach = Reach::Direct) {
    edges_.push_back({vertex(topic, kind_, id, detail), reach, place});
  }

  void expand(Id index) {
    const Graph::Vertex at = graph_.vertices[index];
    kind_ = at.kind;
    effect_ = no_id;
    switch (at.topic) {
      case Topic::Member: expand_member(at.id, no_id); break;
      case Topic::Partial: expand_member(at.id, at.detail); break;
      case Topic::ListRead: read(rules_.definition(kind_, at.id).list_reads[at.detail]); break;
      case Topic::Bounds: {
        const Definition& pool = rules_.definition(kind_, at.id);
        read(at.detail == 0 ? pool.low : pool.high);
        if (at.detail == 1) edge(Topic::Bounds, at.id, 0, pool.place);
        break;
      }
      case Topic::Field:
        effect_ = at.id;
        if (const Binding* binding = rules_.effects[at.id].binding(at.detail); binding && !binding->stored)
          read(binding->formula);
        break;
      case Topic::Active:
        effect_ = at.id;
        for (const Expr* condition : rules_.effects[at.id].active_when) read(condition);
        if (const Id rivals = rules_.effects[at.id].rivals; rivals != no_id)
          edge(Topic::Strongest, rivals, 0, rules_.effects[at.id].place);
        break;
      case Topic::FamilyField:
      case Topic::FamilyActive: expand_family(at); break;
      case Topic::Strongest: expand_strongest(at.id); break;
      case Topic::KindWatch: expand_kind_watch(); break;
      case Topic::EffectWatch: expand_effect_watch(); break;
      default: break;
    }
    std::stable_sort(edges_.begin(), edges_.end(),
                     [](const auto& a, const auto& b) { return std::tie(a.to, a.reach) < std::tie(b.to, b.reach); });
    // A watcher that reads the clock is an error, which is reported for each place.
    const bool watches = at.topic == Topic::KindWatch || at.topic == Topic::EffectWatch;
    const auto end = std::unique(edges_.begin(), edges_.end(), [&](const auto& a, const auto& b) {
      return a.to == b.to && a.reach == b.reach && !(watches && graph_.vertices[a.to].topic == Topic::Clock);
    });
    graph_.vertices[index].reads.assign(edges_.begin(), end);
    edges_.clear();
  }

  void expand_member(Id member, Id stop) {
    const Definition& definition = rules_.definition(kind_, member);
    edge(Topic::Origin, member, 0, definition.place);
    if (!definition.stored()) read(definition.base);
    for (size_t i = 0; i < definition.steps.size() && i < stop; ++i) {
      const Step& step = definition.steps[i];
      effect_ = no_id;
      read(step.when);
      read(step.amount);
      if (step.layer == no_id) continue;
      read(rules_.layers[step.layer].each);
      for (const auto& [effect, modifier] : modifiers_[member]) {
        ++work_;
        if (modifier->layer != step.layer || !can_bear(effect)) continue;
        effect_ = effect;
        read(modifier->when);
        read(modifier->amount);
        read_active(effect, modifier->place);
      }
    }
  }

  void read_active(Id effect, const Place& place) {
    if (!rules_.effects[effect].active_when.empty() || rules_.effects[effect].rivals != no_id)
      edge(Topic::Active, effect, 0, place);
  }

  void expand_family(const Graph::Vertex& at) {
    const Place& place = rules_.effects[at.id].place;
    edge(Topic::Family, at.id, 0, place);
    for (const Id effect : rules_.family_members(at.id)) {
      ++work_;
      if (!can_bear(effect)) continue;
      if (at.topic == Topic::FamilyActive) read_active(effect, place);
      const Binding* binding = at.topic == Topic::FamilyField ? rules_.effects[effect].binding(at.detail) : nullptr;
      if (binding && !binding->stored && binding->formula->node != Node::Constant)
        edge(Topic::Field, effect, at.detail, place);
    }
  }

  void expand_strongest(Id family) {
    edge(Topic::Family, family, 0, rules_.effects[family].place);
    for (const Id effect : rules_.family_members(family)) {
      ++work_;
      if (!can_bear(effect) || rules_.effects[effect].rivals != family) continue;
      effect_ = effect;
      read(rules_.effects[effect].strength);
      for (const Expr* condition : rules_.effects[effect].active_when) read(condition);
    }
  }

  void expand_kind_watch() {
    for (const Definition* definition : rules_.kinds[kind_].definitions) {
      if (definition->form != Form::Pool) continue;
      edge(Topic::Bounds, definition->member, 0, definition->low->place);
      if (definition->high) edge(Topic::Bounds, definition->member, 1, definition->high->place);
    }
    for (const Handler* handler : rules_.kinds[kind_].handlers) {
      if (handler->trigger >= Trigger::Whenever) read(handler->formula);
    }
  }

  void expand_effect_watch() {
    for (const Id effect : watchers_) {
      if (!can_bear(effect)) continue;
      effect_ = effect;
      for (const Expr* condition : rules_.effects[effect].lasts_while) read(condition);
      for (const Handler* handler : rules_.effects[effect].handlers) {
        if (handler->trigger < Trigger::Whenever) continue;
        read(handler->formula);
        if (!handler->always) read_active(effect, handler->place);
      }
    }
  }

  // Adds an edge to the topic on this entity, on others of the subject's kind, or both.
  template <typename Detail>
  void reach(Whose whose, const Expr& read, Topic topic, Id id, const Detail& detail, Reach own_reach = Reach::Direct) {
    const Type subject = read[0].type;
    const Id root = subject.tag == Type::Entity ? subject.of : rules_.effects[subject.of].bearer;
    // After `self is hero`, a read is about heroes only.
    if ((whose & Own) && rules_.is_a(kind_, root)) edge(topic, id, detail(kind_), read.place, own_reach);
    for (Id kind = root; (whose & Others) && kind <= rules_.kinds[root].last_descendant; ++kind) {
      edges_.push_back({vertex(topic, kind, id, detail(kind)), Reach::Remote, read.place});
    }
  }

  void read_member(const Expr& expr, Whose whose) {
    const Reach own_reach = expr.operands.size() > 1 ? Reach::Contextual : Reach::Direct;
    if (expr.node == Node::Member)
      return reach(whose, expr, Topic::Member, expr.id, [](Id) { return Id{0}; }, own_reach);
    if (expr.part >= Part::PoolMin)
      return reach(whose, expr, Topic::Bounds, expr.id, [&](Id) { return Id{expr.part == Part::PoolMax}; });
    reach(
        whose, expr, Topic::Partial, expr.id, [&](Id kind) { return rules_.definition(kind, expr.id).stop_for(expr); },
        own_reach);
  }

  void read_instance(const Expr& expr, Whose whose) {
    const bool active = expr.node == Node::Property && expr.property == Property::Active;
    if (expr.node == Node::Property && (expr.property == Property::Elapsed || expr.property == Property::Remaining)) {
      edge(Topic::Clock, 0, 0, expr.place);
    }
    if (expr[0].node == Node::This) {
      if (active) read_active(effect_, expr.place);
      const Binding* binding = expr.node == Node::Field ? rules_.effects[effect_].binding(expr.id) : nullptr;
      if (binding && !binding->stored && binding->formula->node != Node::Constant)
        edge(Topic::Field, effect_, expr.id, expr.place);
    } else if (expr.node == Node::Field) {
      reach(whose, expr, Topic::FamilyField, expr[0].type.of, [&](Id) { return expr.id; });
    } else if (active) {
      reach(whose, expr, Topic::FamilyActive, expr[0].type.of, [](Id) { return Id{0}; });
    }
  }

  // A reference that was loaded from somewhere may lead anywhere, even back here.
  Whose loaded(const Expr& expr) {
    if (!expr.type.is_reference()) return Nobodys;
    edge(Topic::Foreign, 0, 0, expr.place);
    return Others;
  }

  // Adds the edges of a formula, and says whose its value is if that is a reference.
  Whose read(const Expr* formula) {
    if (!formula || !within_limit()) return Nobodys;
    const Expr& expr = *formula;
    ++work_;
    if (expr.node == Node::Self || expr.node == Node::This) return Own;
    if (expr.node == Node::Constant) return Nobodys;
    if (expr.node == Node::World) return kind_ == world_kind ? Own : loaded(expr);
    if (expr.node == Node::Local) {
      const auto found =
          std::find_if(locals_.rbegin(), locals_.rend(), [&](const auto& local) { return local.first == expr.local; });
      return found == locals_.rend() ? loaded(expr) : found->second;
    }
    const size_t outer = locals_.size();
    std::vector<Whose> operands;
    for (const Expr* operand : expr.operands) {
      operands.push_back(read(operand));
      if (expr.node == Node::Query && operands.size() == 1) locals_.emplace_back(expr.local, operands[0]);
    }
    const Whose result = combine(expr, operands);
    locals_.resize(outer);
    return expr.type.is_reference() ? result : Nobodys;
  }

  Whose combine(const Expr& expr, const std::vector<Whose>& operands) {
    switch (expr.node) {
      case Node::Call: {
        const Function& function = rules_.functions[expr.id];
        for (size_t i = 0; i < operands.size(); ++i) locals_.emplace_back(function.parameters[i].local, operands[i]);
        return read(function.body);
      }
      case Node::Member:
      case Node::Part: read_member(expr, operands[0]); return loaded(expr);
      case Node::Field:
      case Node::Property: read_instance(expr, operands[0]); return loaded(expr);
      case Node::Incoming: return loaded(expr);
      case Node::InForce:
      case Node::Query:
        reach(operands[0], expr, expr.node == Node::Query ? Topic::Family : Topic::FamilyActive, expr.id,
              [](Id) { return Id{0}; });
        return operands[0];
      default: break;
    }
    unsigned any = Nobodys;
    for (const Whose operand : operands) any |= operand;
    return static_cast<Whose>(any);
  }

  const Rules& rules_;
  Graph& graph_;
  std::vector<std::vector<std::pair<Id, const Modifier*>>> modifiers_;  // For each member, with their effects.
  std::vector<Id> watchers_;
  std::vector<Graph::Edge> edges_;
  std::vector<std::pair<const Local*, Whose>> locals_;
  Id kind_ = no_id;
  Id effect_ = no_id;
  size_t work_ = 0;
};

}  // namespace

void build_graph(Rules& rules, Diagnostics& diagnostics) {
  if (GraphBuilder(rules).build()) return;
  diagnostics.error({}, join("for all of its kinds together, the pack's formulas are past the limit of ",
                             limits::pack_size, " parts"));
}

}  // namespace sw
