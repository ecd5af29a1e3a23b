// Works out what each computed thing reads, kind by kind.
#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "rules/access/summary.h"
#include "rules/declare/build.h"

namespace sw {
namespace {

class GraphBuilder {
 public:
  explicit GraphBuilder(Rules& rules)
      : rules_(rules), graph_(rules.graph), modifiers_(rules.members.size()), far_modifiers_(rules.members.size()) {}

  // False if the graph would be too large.
  bool build() {
    for (Id id = 0; id < rules_.effects.size(); ++id) {
      const Effect& effect = rules_.effects[id];
      if (effect.abstract) continue;
      for (const Modifier* modifier : effect.modifiers) modifiers_[modifier->member].emplace_back(id, modifier);
      for (const Modifier* modifier : effect.far_modifiers) far_modifiers_[modifier->member].emplace_back(id, modifier);
      if (effect.watches()) watchers_.push_back(id);
    }
    for (Id kind = 0; kind < rules_.kinds.size() && within_limit(); ++kind) {
      for (const Definition* definition : rules_.kinds[kind].definitions) {
        vertex(Topic::Member, kind, definition->member);
        for (Id i = 0; i < definition->hoisted_reads.size(); ++i)
          vertex(Topic::HoistedRead, kind, definition->member, i);
      }
      vertex(Topic::KindWatch, kind, concerns::pools);
      for (size_t i = 0; i < rules_.kinds[kind].handlers.size(); ++i) {
        if (is_watcher(rules_.kinds[kind].handlers[i]->trigger))
          vertex(Topic::KindWatch, kind, concerns::of_handler(i));
      }
      for (const Id id : watchers_) {
        if (rules_.is_a(kind, rules_.effects[id].bearer)) vertex(Topic::EffectWatch, kind, id);
      }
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
    if (effect.may_be_inactive()) vertex(Topic::Active, kind, id);
    for (const Binding& binding : effect.bindings) {
      if (!binding.stored && binding.formula && binding.formula->node != Node::Constant)
        vertex(Topic::Field, kind, id, binding.field);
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
    edges_.push_back({vertex(topic, kind_, id, detail), reach, effect_, place});
  }

  void expand(Id index) {
    const Graph::Vertex at = graph_.vertices[index];
    kind_ = at.kind;
    effect_ = no_id;
    switch (at.topic) {
      case Topic::Member: expand_member(at.id, no_id); break;
      case Topic::Partial: expand_member(at.id, at.detail); break;
      case Topic::HoistedRead: read(rules_.definition(kind_, at.id).hoisted_reads[at.detail]); break;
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
        for (const Clause& clause : rules_.effects[at.id].all(ClauseKind::ActiveWhen)) read(clause.formula);
        if (const Id rivals = rules_.effects[at.id].rivals; rivals != no_id)
          edge(Topic::Strongest, rivals, 0, rules_.effects[at.id].place);
        break;
      case Topic::FamilyField:
      case Topic::FamilyActive: expand_family(at); break;
      case Topic::Strongest: expand_strongest(at.id); break;
      case Topic::Reaching: expand_reaching(at.id, at.detail); break;
      case Topic::KindWatch: expand_kind_watch(at.id); break;
      case Topic::EffectWatch: expand_effect_watch(at.id); break;
      case Topic::Origin:
      case Topic::Family:
      case Topic::Clock: break;
    }
    std::stable_sort(edges_.begin(), edges_.end(),
                     [](const auto& a, const auto& b) { return std::tie(a.to, a.reach) < std::tie(b.to, b.reach); });
    // A watcher that reads the clock is an error, which is reported for each place.
    const bool watches = at.topic == Topic::KindWatch || at.topic == Topic::EffectWatch;
    const auto end = std::unique(edges_.begin(), edges_.end(), [&](const auto& a, const auto& b) {
      return a.to == b.to && a.reach == b.reach && a.effect == b.effect &&
             !(watches && graph_.vertices[a.to].topic == Topic::Clock);
    });
    graph_.vertices[index].reads.assign(edges_.begin(), end);
    edges_.clear();
  }

  void expand_member(Id member, Id stop) {
    const Definition& definition = rules_.definition(kind_, member);
    edge(Topic::Origin, member, 0, definition.place);
    if (const Id stored = rules_.members[member].edge; stored != no_id)
      edge(Topic::Family, stored, 0, definition.place);
    if (!definition.stored()) read(definition.base);
    for (size_t i = 0; i < definition.steps.size() && i < stop; ++i) {
      const Step& step = definition.steps[i];
      effect_ = no_id;
      read(step.when);
      read(step.amount);
      if (step.layer == no_id) continue;
      for (const Expr* formula : rules_.layers[step.layer].formulas()) read(formula);
      for (const auto& [effect, modifier] : far_modifiers_[member]) {
        const Id bearer = rules_.effects[effect].bearer;
        if (modifier->layer != step.layer || !rules_.is_a(kind_, modifier->path->end_kind())) continue;
        for (Id kind = bearer; kind <= rules_.kinds[bearer].last_descendant; ++kind)
          edges_.push_back({vertex(Topic::Reaching, kind, effect, member), Reach::Remote, effect, modifier->place});
      }
      for (const auto& [effect, modifier] : modifiers_[member]) {
        ++work_;
        if (modifier->layer != step.layer || !can_bear(effect)) continue;
        effect_ = effect;
        read_modifier(*modifier);
      }
    }
  }

  void read_modifier(const Modifier& modifier) {
    read(modifier.when);
    read(modifier.amount);
    read_active(effect_, modifier.place);
    for (const Clause& clause : rules_.effects[effect_].all(ClauseKind::ScaledBy)) {
      if (is_scalable(modifier.change, rules_.members[modifier.member].type)) read(clause.formula);
    }
  }

  void expand_reaching(Id effect, Id member) {
    effect_ = effect;
    edge(Topic::Family, effect, 0, rules_.effects[effect].place);
    for (const Modifier* modifier : rules_.effects[effect].far_modifiers) {
      if (modifier->member == member) read_modifier(*modifier);
    }
  }

  void read_active(Id effect, const Place& place) {
    if (rules_.effects[effect].may_be_inactive()) edge(Topic::Active, effect, 0, place);
  }

  void expand_family(const Graph::Vertex& at) {
    const Place& place = rules_.effects[at.id].place;
    edge(Topic::Family, at.id, 0, place);
    for (const Id effect : rules_.family_members(at.id)) {
      ++work_;
      if (!can_bear(effect)) continue;
      if (at.topic == Topic::FamilyActive) read_active(effect, place);
      if (at.topic == Topic::FamilyField) read_field(effect, at.detail, place);
    }
  }

  void expand_strongest(Id family) {
    edge(Topic::Family, family, 0, rules_.effects[family].place);
    for (const Id effect : rules_.family_members(family)) {
      ++work_;
      if (!can_bear(effect) || rules_.effects[effect].rivals != family) continue;
      effect_ = effect;
      read(rules_.effects[effect].formula(ClauseKind::OnlyStrongest));
      for (const Clause& clause : rules_.effects[effect].all(ClauseKind::ActiveWhen)) read(clause.formula);
    }
  }

  void expand_kind_watch(Id concern) {
    for (const Definition* definition : rules_.kinds[kind_].definitions) {
      if (concern != concerns::pools || definition->form != Form::Pool) continue;
      edge(Topic::Bounds, definition->member, 0, definition->low->place);
      if (definition->high) edge(Topic::Bounds, definition->member, 1, definition->high->place);
    }
    for (size_t i = 0; const Handler* handler : rules_.kinds[kind_].handlers) {
      if (concerns::of_handler(i++) == concern && is_watcher(handler->trigger)) read(handler->formula);
    }
  }

  void expand_effect_watch(Id effect) {
    effect_ = effect;
    for (const Clause& clause : rules_.effects[effect].clauses) {
      if (info_of(clause.kind).timing == Timing::InSettling) read(clause.formula);
    }
    for (const Handler* handler : rules_.effects[effect].handlers) {
      if (!is_watcher(handler->trigger)) continue;
      read(handler->formula);
      if (!handler->always) read_active(effect, handler->place);
    }
  }

  // Adds an edge to the topic on this entity, on others of the subject's kind, or both.
  template <typename Detail>
  void reach(const Access& access, Topic topic, const Detail& detail) {
    const Id root = access.subject_kind(rules_);
    const Place& place = access.at->place;
    const bool in_world = kind_ == world_kind;
    // After `self is hero`, a read is about heroes only.
    if ((access.whose & (in_world ? whose::own | whose::world : whose::own)) && rules_.is_a(kind_, root)) {
      const bool has_arguments =
          topic != Topic::Family && access.kind != Access::Linked && access.at->operands.size() > 1;
      edge(topic, access.id, detail(kind_), place, has_arguments ? Reach::Contextual : Reach::Direct);
    }
    if (!(access.whose & (in_world ? whose::anyone : whose::anyone | whose::world))) return;
    for (Id kind = root; kind <= rules_.kinds[root].last_descendant; ++kind)
      edges_.push_back({vertex(topic, kind, access.id, detail(kind)), Reach::Remote, effect_, place});
  }

  void reach(const Access& access, Topic topic) {
    reach(access, topic, [&](Id /*kind*/) { return access.detail; });
  }

  void read(const Expr* formula) {
    if (formula && within_limit())
      work_ += for_each_access(rules_, *formula, [this](const Access& access) { add_edges(access); });
  }

  void add_edges(const Access& access) {
    const Place& place = access.at->place;
    switch (access.kind) {
      case Access::Linked:
      case Access::Member: return reach(access, Topic::Member);
      case Access::Bound: return reach(access, Topic::Bounds);
      case Access::Part:
        return reach(access, Topic::Partial,
                     [&](Id kind) { return rules_.definition(kind, access.id).stop_for(*access.at); });
      case Access::Field:
        if (!access.of_this) return reach(access, Topic::FamilyField);
        return read_field(effect_, access.detail, place);
      case Access::Active: return access.of_this ? read_active(effect_, place) : reach(access, Topic::FamilyActive);
      case Access::InForce: return reach(access, Topic::FamilyActive);
      case Access::Elapsed:
      case Access::Remaining: edge(Topic::Clock, 0, 0, place); [[fallthrough]];
      case Access::Instance:
        // A change to an instance reaches its own modifiers and watchers without an edge.
        if (access.of_this) return;
        [[fallthrough]];
      case Access::Instances: return reach(access, Topic::Family);
      // These never change, come with one of the above, or are followed at run time.
      case Access::Constant:
      case Access::Function:
      case Access::Table:
      case Access::Preset:
      case Access::Attribute:
      case Access::Setting:
      case Access::Choices:
      case Access::Order:
      case Access::Exists:
      case Access::Draw:
      // These are only in statements, whose results are never kept.
      case Access::Now:
      case Access::Entities:
      case Access::Assign:
      case Access::AssignField:
      case Access::Adjust:
      case Access::Apply:
      case Access::Remove:
      case Access::Emit:
      case Access::Create:
      case Access::Destroy:
      case Access::Call:
      case Access::Refuse:
      case Access::Cancel:
      case Access::Wait:
      case Access::Explore: return;
    }
  }

  void read_field(Id effect, Id field, const Place& place) {
    const Binding* binding = rules_.effects[effect].binding(field);
    if (binding && !binding->stored && binding->formula && binding->formula->node != Node::Constant)
      edge(Topic::Field, effect, field, place);
  }

  const Rules& rules_;
  Graph& graph_;
  std::vector<std::vector<std::pair<Id, const Modifier*>>> modifiers_;  // For each member, with their effects.
  std::vector<std::vector<std::pair<Id, const Modifier*>>> far_modifiers_;
  std::vector<Id> watchers_;
  std::vector<Graph::Edge> edges_;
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
