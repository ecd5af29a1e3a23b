#include "runtime/replication/sharing.h"

#include "base/ranges.h"

namespace sw {
namespace {

class SharingPlanner {
 public:
  SharingPlanner(const Rules& rules, const Program& program, Sharing& out)
      : rules_(rules),
        program_(program),
        vertices_(rules.graph.vertices),
        out_(out),
        chosen_(rules.members.size(), Sight::Unseen),
        followed_members_(rules.members.size()),
        followed_fields_(rules.fields.size()),
        facts_(vertices_.size()) {
    for (const auto& [member, needs] : out.audiences) chosen_[member] = needs;
  }

  void plan() {
    out_.effects.resize(program_.effects.size());
    out_.implied_members.resize(rules_.members.size());
    spread_secrets();
    sum_up_secrets();
    find_implied();
    find_followed();
    for (Id kind = 0; kind < rules_.kinds.size(); ++kind) plan_kind(kind);
    for (Id effect = 0; effect < rules_.effects.size(); ++effect) plan_effect(effect);
  }

 private:
  struct Facts {
    Sight computable = Sight::Seen;  // The narrowest audience of all that it rests on.
    bool reaches_far = false;
    bool implied = false;

    friend bool operator==(const Facts&, const Facts&) = default;
  };

  static bool is_read(Topic topic) { return topic != Topic::KindWatch && topic != Topic::EffectWatch; }

  void spread_secrets() {
    std::vector<std::vector<std::pair<Id, Reach>>> readers(vertices_.size());
    std::vector<Id> changed;
    for (Id id = 0; id < vertices_.size(); ++id) {
      const Graph::Vertex& vertex = vertices_[id];
      for (const Graph::Edge& edge : vertex.reads) readers[edge.to].emplace_back(id, edge.reach);
      if (vertex.topic == Topic::Origin) facts_[id].computable = std::max(chosen_[vertex.id], Sight::Seen);
      facts_[id].reaches_far = vertex.topic == Topic::Clock;
      changed.push_back(id);
    }
    while (!changed.empty()) {
      const Id id = changed.back();
      changed.pop_back();
      const Facts read = facts_[id];
      for (const auto& [reader, reach] : readers[id]) {
        const Facts old = facts_[reader];
        // Owning one entity gives no sight of another's secrets.
        const bool foreign = reach == Reach::Remote && read.computable > Sight::Seen;
        facts_[reader] = {foreign ? Sight::Never : std::max(old.computable, read.computable),
                          old.reaches_far || read.reaches_far || reach == Reach::Remote};
        if (facts_[reader] != old) changed.push_back(reader);
      }
    }
  }

  void sum_up_secrets() {
    out_.computable_members.resize(rules_.members.size(), Sight::Seen);
    out_.computable_fields.resize(rules_.fields.size(), Sight::Seen);
    for (Id id = 0; id < vertices_.size(); ++id) {
      const Graph::Vertex& vertex = vertices_[id];
      const auto raise = [&](Sight& needs) { needs = std::max(needs, facts_[id].computable); };
      if (vertex.topic == Topic::Member || vertex.topic == Topic::Bounds) raise(out_.computable_members[vertex.id]);
      if (vertex.topic == Topic::Field) raise(out_.computable_fields[vertex.detail]);
      if (vertex.topic != Topic::Active) continue;
      for (const Id family : rules_.effects[vertex.id].families) raise(out_.effects[family].computable);
    }
  }

  void imply_family(Id family) {
    for (const Id effect : rules_.family_members(family)) out_.effects[effect].sent = Sight::Implied;
    out_.effects[family].sent = Sight::Implied;
  }

  void find_implied() {
    std::vector<Id> found;
    const auto imply = [&](Id id) {
      if (!std::exchange(facts_[id].implied, true)) found.push_back(id);
    };
    for (const Graph::Vertex& vertex : vertices_) {
      for (const Graph::Edge& edge : vertex.reads) {
        if (edge.reach == Reach::Remote && is_read(vertex.topic)) imply(edge.to);
      }
    }
    while (!found.empty()) {
      const Graph::Vertex& vertex = vertices_[found.back()];
      found.pop_back();
      for (const Graph::Edge& edge : vertex.reads) imply(edge.to);
      if (vertex.topic == Topic::Origin) out_.implied_members[vertex.id] = true;
      if (vertex.topic == Topic::Family) imply_family(vertex.id);
    }
  }

  void follow(const Expr& formula) {
    for_each_access(rules_, formula, [&](const Access& access) {
      if (!access.at || (access.kind != Access::Linked && !access.at->type.is_reference())) return;
      if (access.kind == Access::Member || access.kind == Access::Part || access.kind == Access::Linked)
        followed_members_[access.id] = true;
      if (access.kind == Access::Field) followed_fields_[access.detail] = true;
      if (access.kind == Access::Exists && access.at->type.tag == Type::Instance) imply_family(access.at->type.of);
      if (access.kind != Access::Instance || access.at->property != Property::Source) return;
      for (const Id effect : rules_.family_members(access.id)) out_.effects[effect].follows_source = true;
      out_.effects[access.id].follows_source = true;
    });
  }

  void find_followed() {
    for (const Definition& definition : rules_.definitions)
      for_each_formula(rules_, definition, [&](const Expr& formula) { follow(formula); });
    for (const Effect& effect : rules_.effects) {
      for_each_formula(effect, [&](const Expr& formula, Timing timing) {
        if (!effect.abstract && (timing == Timing::Live || timing == Timing::OnChanges)) follow(formula);
      });
    }
    // An entity at the end of a list `by` a link joins it by its own link, so the others there are not needed.
    for (const FarEntry& far_entry : program_.far_entries) {
      for (const Path::Hop& hop : far_entry.path->hops) {
        if (&hop != &far_entry.path->hops.back() || rules_.members[hop.link].reverses == no_id)
          followed_members_[hop.link] = true;
      }
    }
  }

  [[nodiscard]] Facts facts_of(Topic topic, Id kind, Id member, Id detail = 0) const {
    const Id vertex = rules_.graph.find(topic, kind, member, detail);
    return vertex == no_id ? Facts{} : facts_[vertex];
  }

  void plan_kind(Id id) {
    const KindLayout& layout = program_.kinds[id];
    Sharing::Kind& kind = out_.kinds.emplace_back();
    kind.rows.resize(layout.rows.size());
    const auto plan_read = [&](Id row, Sight readable, const Facts& facts, bool has_one_value) {
      kind.rows[row].readable = readable;
      kind.rows[row].computable = facts.computable;
      if (facts.computable <= readable || !has_one_value) return;
      kind.told.push_back(row);
      kind.told_reach_far |= facts.reaches_far;
    };
    for (const Definition* definition : rules_.kinds[id].definitions) {
      const Id whole = definition->member;
      const Member& member = rules_.members[whole];
      const Facts facts = facts_of(Topic::Member, id, whole);
      const Sight readable = chosen_[whole] == Sight::Unseen ? facts.computable : chosen_[whole];
      if (member.form == Form::List && followed_members_[whole]) kind.followed_lists.push_back(whole);
      for (Id cell = 0; cell <= member.cell_count; ++cell) {
        const Id at = program_.members[cell == 0 ? whole : member.first_cell + cell - 1].row;
        const Row& row = layout.rows[at];
        plan_read(at, readable, facts, row.use != Row::Fresh && member.form != Form::List);
        if (row.stored == no_id) continue;
        Sharing::Row& stored = kind.rows[row.stored];
        stored.owner = at;
        stored.sent = std::max(chosen_[whole], Sight::Seen);
        if (stored.sent == Sight::Seen && (row.tracked || facts_of(Topic::Origin, id, whole).implied))
          stored.sent = Sight::Implied;
        stored.followed =
            member.type.is_reference() && stored.sent != Sight::Never && (row.tracked || followed_members_[whole]);
        if (stored.followed) kind.followed_links.push_back(row.stored);
        if (row.pool == no_id) continue;
        // Whoever sees a pool sees its bounds, as a bar does.
        const PoolLayout& pool = layout.pools[row.pool];
        for (Id top = 0; top <= Id{pool.has_top}; ++top)
          plan_read(at + 1 + top, readable, facts_of(Topic::Bounds, id, whole, top), true);
        if (pool.last_top != no_id) kind.rows[pool.last_top].sent = readable;
      }
    }
    out_.follows_anything |= !kind.followed_links.empty() || !kind.followed_lists.empty();
  }

  void plan_effect(Id id) {
    const Effect& effect = rules_.effects[id];
    const EffectLayout& layout = program_.effects[id];
    const Id list = effect.purpose == Effect::Edge ? effect.serves : no_id;
    Sharing::Effect& plan = out_.effects[id];
    const auto is_implied = [&](const Modifier* modifier) { return out_.implied_members[modifier->member]; };
    const auto starts_at_source = [&](Id entry) { return program_.far_entries[entry].path->root == Path::Source; };
    if (!effect.far_modifiers.empty() || layout.edge_of != no_id || ranges::any_of(effect.modifiers, is_implied))
      plan.sent = Sight::Implied;
    if (list != no_id && chosen_[list] > Sight::Seen) plan.sent = chosen_[list];
    plan.follows_source |= layout.counts_on_source || ranges::any_of(layout.far_entries, starts_at_source) ||
                           (list != no_id && followed_members_[list]);
    for (const FieldCode& code : layout.fields) {
      if (code.cell != no_id && followed_fields_[code.field]) plan.followed_cells.push_back(code.cell);
    }
    out_.follows_anything |= plan.follows_source || !plan.followed_cells.empty() || !effect.far_modifiers.empty();
  }

  const Rules& rules_;
  const Program& program_;
  const std::vector<Graph::Vertex>& vertices_;
  Sharing& out_;
  std::vector<Sight> chosen_;  // Unseen where the host has not said.
  std::vector<bool> followed_members_;
  std::vector<bool> followed_fields_;
  std::vector<Facts> facts_;
};

}  // namespace

Sharing::Sharing(const Rules& rules, const Program& program, std::vector<Audience> audiences_in)
    : audiences(std::move(audiences_in)) {
  SharingPlanner(rules, program, *this).plan();
}

Sight Sharing::needs(const Access& access) const {
  const Access::Kind kind = access.kind;
  Sight sight = Sight::Seen;
  if (kind == Access::Member || kind == Access::Part || kind == Access::Bound || kind == Access::Linked)
    sight = computable_members[access.id];
  if (kind == Access::Field) sight = computable_fields[access.detail];
  if (kind == Access::Active || kind == Access::InForce) sight = effects[access.id].computable;
  return sight > Sight::Seen && access.whose != whose::own ? Sight::Never : sight;
}

bool is_on_paths(const Rules& rules, const Program& program, Id member) {
  const Member& declared = rules.members[member];
  if (declared.edge != no_id) return program.effects[declared.edge].on_paths;
  return program.kinds[declared.kind].rows[program.members[member].row].tracked;
}

}  // namespace sw
