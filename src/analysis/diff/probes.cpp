#include "analysis/diff/probes.h"

#include <algorithm>

#include "analysis/diff/deeds.h"
#include "analysis/diff/far.h"
#include "analysis/diff/lookups.h"
#include "analysis/diff/outfits.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

// Every effect and preset may bear on every stat. Together they get so many probes of stats that are not their own
// targets, each its nearest first.
constexpr size_t most_downstream = 20'000;
constexpr size_t fewest_downstream = 2;

bool is_value(const Fact& fact) { return fact.role != Fact::Formula; }

Access reading(Id member) { return {.kind = Access::Member, .id = member, .whose = whose::own}; }

// Members and effects go by their ids in the new pack.
class ProbePlanner {
 public:
  ProbePlanner(const Comparison& comparison, const Claims& claims, const ProbeOptions& options)
      : setting_(comparison, claims, options),
        sides_(comparison),
        claims_(claims),
        rules_(comparison.after.rules),
        stats_(rules_.members.size()),
        askers_(rules_.effects.size()) {}

  std::vector<Probe> plan() {
    link_stats();
    breadth_ = std::max(fewest_downstream, most_downstream / rules_.kinds.size());
    for (const Kind& kind : rules_.kinds) try_kind(kind);

    std::vector<std::pair<Twins, Entries>> effects;
    for (const Effect& effect : rules_.effects) {
      const Twins ids = sides_.ids(effect);
      if (ids[0] == no_id || effect.abstract || sides_.before.rules.effects[ids[0]].abstract) continue;
      effects.emplace_back(ids, entries_of(ids));
      changed_effects_[ids[1]] = effects.back().second;
    }
    const auto in_play = std::ranges::count_if(effects, [](const auto& pair) { return !pair.second.empty(); });
    breadth_ = std::max(fewest_downstream, most_downstream / (in_play + rules_.presets.size() + 1));
    for (const Preset& preset : rules_.presets) try_preset(preset);
    for (const auto& [effect, entries] : effects) try_effect(effect, entries);

    probe_lookups(setting_, probes_);
    for (const Action& action : rules_.actions) {
      if (sides_.ids(action)[0] != no_id) probe_action(setting_, sides_.ids(action), probes_);
    }
    std::erase_if(probes_, [&](const Probe& probe) { return !is_wanted(probe.subjects); });
    for (size_t i = 0, plain = probes_.size(); i < plain; ++i) {
      if (!probes_[i].outfits.empty()) probes_.push_back(with_outfits(probes_[i]));
    }
    return std::move(probes_);
  }

 private:
  struct Stat {
    std::vector<Id> readers;
    std::vector<Id> sources;
    bool affected = false;  // A changed fact is among its own, or among those of what it rests on.
    bool relevant = false;  // It is affected, or something that is rests on it.
    bool feeds = false;     // A changed fact rests on it.
  };

  // Where an effect, or an argument of a preset, comes into the stats.
  struct Entry {
    Subjects subjects;
    std::set<int> phases = {0};
    bool moves = false;    // What it brings in may differ.
    bool touched = false;  // It has changed itself, or goes into a fact that has.
  };
  using Entries = std::map<Id, Entry>;

  // A stat whose formulas ask about a family.
  struct Asker {
    Id member;
    int side;
    Id field;  // no_id if it asks about something else.
    bool changed;
  };

  [[nodiscard]] bool is_wanted(const Subjects& subjects) const {
    const std::set<Id>* doubts = setting_.options.doubts;
    return !doubts || std::ranges::any_of(subjects, [&](Id subject) { return doubts->contains(subject); });
  }

  [[nodiscard]] bool waits() const { return !setting_.options.after[1].empty(); }

  [[nodiscard]] Id member_id(int side, Id id) const { return sides_.ids(sides_[side].rules.members[id], side)[1]; }

  // The facts of the new pack, and those of the old that have changed.
  template <typename Visit>
  void for_each_fact(const Named& named, Twins kind, const Visit& visit) const {
    const Item& item = sides_.after.item(named);
    for (const Fact& fact : sides_.after.facts(item, kind[1])) visit(1, fact);
    if (item.counterpart == no_id) return;
    for (const Fact& fact : sides_.before.facts(sides_.before.items[item.counterpart], kind[0])) {
      if (fact.changed) visit(0, fact);
    }
  }

  // The members that some statements assign, or put a modifier on.
  [[nodiscard]] std::vector<Id> members_moved(int side, const Consequences& found) const {
    std::vector<Id> members;
    for (const Access& access : found.accesses) {
      if (access.kind == Access::Assign) members.push_back(member_id(side, access.id));
      if (access.kind != Access::Apply) continue;
      for (const Modifier* modifier : sides_[side].rules.effects[access.id].modifiers)
        members.push_back(member_id(side, modifier->member));
    }
    std::erase(members, no_id);
    return members;
  }

  void link_stats() {
    for (const int side : {0, 1}) {
      for (const auto& [definition, facts] : sides_[side].definitions) {
        const Id id = member_id(side, definition->member);
        for (const Fact& fact : facts) {
          if (id != no_id && (side == 1 || fact.changed)) link_fact(id, side, fact);
        }
      }
    }
    // The modifiers in a kind's body, and what its `on start` stores, are part of how it begins. Once time
    // passes, so is what any of its handlers may do.
    for (const Kind& kind : rules_.kinds) {
      for_each_fact(kind, neither, [&](int side, const Fact& fact) {
        const Id modified =
            fact.target == no_id || fact.path ? no_id : member_id(side, sides_[side].items[fact.target].id);
        if (modified != no_id) link_fact(modified, side, fact);
        const bool starts = fact.handler && fact.handler->trigger == Trigger::Start;
        if (!starts && !(fact.handler && waits())) return;
        const Consequences found = setting_.reach[side].consequences(*fact.statements, no_id);
        Subjects subjects;
        for (const Block* block : found.blocks) merge_into(subjects, claims_.of(*block));
        if (subjects.empty() && !waits()) return;
        for (const Id id : members_moved(side, found)) {
          stats_[id].affected = true;
          if (starts) merge_into(starts_[id].subjects, subjects);
          std::ranges::copy(found.accesses, std::back_inserter(starts_[id].accesses[side]));
        }
      });
    }
    for (Stat& stat : stats_) std::ranges::sort(stat.readers);
    spread(&Stat::affected, &Stat::readers);
    for (Stat& stat : stats_) stat.relevant = stat.affected;
    spread(&Stat::relevant, &Stat::sources);
    spread(&Stat::feeds, &Stat::sources);
  }

  void link_fact(Id id, int side, const Fact& fact) {
    const Rules& rules = sides_[side].rules;
    const bool changed = !claims_.of(fact).empty();
    stats_[id].affected = stats_[id].affected || changed;
    for (const Access& access : accesses_of(rules, fact)) {
      const Id source = member_read(access) == no_id ? no_id : member_id(side, access.id);
      if (source != no_id) {
        stats_[source].readers.push_back(id);
        stats_[source].feeds = stats_[source].feeds || changed;
        stats_[id].sources.push_back(source);
      }
      const Id family = family_read(access) == no_id ? no_id : sides_.ids(rules.effects[access.id], side)[1];
      if (family != no_id)
        askers_[family].push_back({id, side, access.kind == Access::Field ? access.detail : no_id, changed});
    }
  }

  // A list, not recursion, since a chain of stats may be as long as the pack.
  void spread(bool Stat::* flag, std::vector<Id> Stat::* along) {
    std::vector<Id> waiting;
    for (Id id = 0; id < stats_.size(); ++id) {
      if (stats_[id].*flag) waiting.push_back(id);
    }
    for (size_t i = 0; i < waiting.size(); ++i) {
      for (const Id next : stats_[waiting[i]].*along) {
        if (!std::exchange(stats_[next].*flag, true)) waiting.push_back(next);
      }
    }
  }

  // The entries, and the nearest of the stats that they go into and that may move.
  [[nodiscard]] Entries downstream(Entries found) const {
    std::vector<Id> waiting;
    for (const auto& [id, entry] : found) waiting.push_back(id);
    size_t effort = 0;
    size_t taken = 0;
    for (size_t i = 0; i < waiting.size(); ++i) {
      const Entry& from = found[waiting[i]];
      for (const Id reader : stats_[waiting[i]].readers) {
        if (taken >= breadth_ || ++effort > 32 * breadth_) return found;
        if (!from.moves && !stats_[reader].relevant) continue;
        const auto [place, is_new] = found.try_emplace(reader);
        Entry& entry = place->second;
        entry.moves = entry.moves || from.moves;
        entry.touched = entry.touched || from.touched;
        entry.phases.insert(from.phases.begin(), from.phases.end());
        if (is_new) waiting.push_back(reader);
        taken += is_new && (entry.moves || stats_[reader].affected);
      }
    }
    return found;
  }

  void try_member(const Specimen& bearer, Twins effect, Id id, const Entry& entry) {
    const Member& member = rules_.members[id];
    const Twins ids = sides_.ids(member);
    if (!setting_.has_member(bearer.kind, ids)) return;
    const Definition& definition = rules_.definition(bearer.kind[1], id);
    if (definition.form == Form::Slot || member.type.is_reference()) return;
    const Member& old_member = sides_.before.rules.members[ids[0]];

    Subjects subjects = setting_.subjects(member, bearer.kind, is_value);
    merge_into(subjects, entry.subjects);
    std::array<Accesses, 2> roots = {{{reading(ids[0])}, {reading(id)}}};
    const auto start = starts_.find(id);
    if (start != starts_.end()) {
      merge_into(subjects, start->second.subjects);
      for (const int side : {0, 1}) std::ranges::copy(start->second.accesses[side], std::back_inserter(roots[side]));
    }
    for (int side = 0; side < 2 && waits() && effect != neither; ++side) {
      for (const Handler* handler : sides_[side].rules.effects[effect[side]].handlers) {
        std::ranges::copy(setting_.reach[side].consequences(handler->body, effect[side]).accesses,
                          std::back_inserter(roots[side]));
      }
    }
    // A full pool only repeats its top, which is a stat or else has a probe of its own.
    const bool is_pool = definition.form == Form::Pool;
    const bool plain_top =
        !definition.high || definition.high->node == Node::Member || definition.high->node == Node::Constant;
    if ((is_pool && plain_top && !definition.base && subjects.empty() && !waits()) || !is_wanted(subjects)) return;

    for (const int phase : entry.touched && !waits() ? entry.phases : std::set{0}) {
      Scene scene(setting_, subjects, &bearer, effect);
      if (is_pool) scene.make_afresh();
      const Both arguments = scene.arguments(member, {&old_member.context, &member.context});
      scene.outfits_bearer = false;
      scene.sweep(roots, id);
      scene.sweep_copies();
      scene.let_time_pass(phase);
      Probe probe = scene.finish(
          in_both([&](int side) { return member_text("_a0", side == 0 ? old_member : member, arguments[side]); }));
      probe.looks_up = member.stores_cells() && effect == neither && probe.variables.size() == member.context.size();
      probe.touched = entry.touched;
      probe.rewritten = !subjects.empty();
      probe.pure = start == starts_.end();
      probe.measure.display = member.display;
      probe.measure.chance = setting_.chances.contains(&member);
      add(std::move(probe), member, {old_member.type, member.type});
    }
  }

  void add(Probe probe, const Named& named, std::array<Type, 2> types) {
    probes_.push_back(titled(std::move(probe), named, types));
  }

  // A modifier or an aura, with the stats of its target that it goes into.
  void try_far(const Specimen& bearer, Twins effect, int side, const Fact& fact, const Subjects& subjects) {
    if (!is_wanted(subjects)) return;
    Entries entries;
    if (fact.target != no_id) entries[member_id(side, sides_[side].items[fact.target].id)];
    const Id given = fact.given == no_id ? no_id : sides_.ids(sides_[side].rules.effects[fact.given], side)[1];
    if (given != no_id) {
      for (const Modifier* modifier : rules_.effects[given].modifiers) entries[modifier->member];
      for (const Id family : rules_.effects[given].families) {
        for (const Asker& asker : askers_[family]) entries[asker.member];
      }
    }
    entries.erase(no_id);
    for (auto& [id, entry] : entries) entry.moves = true;
    FarReach reach{side, &fact, given};
    for (const auto& [id, entry] : downstream(std::move(entries))) reach.members.push_back(id);
    probe_far(setting_, Scene(setting_, subjects, &bearer, effect), reach, probes_);
  }

  // A clause, a pool's bound or a handler's heading, worked out as it stands.
  void try_formula(const Specimen& bearer, Twins effect, const Fact& fact, const Subjects& subjects,
                   const Member* owner) {
    if (subjects.empty() || !fact.formula || !fact.twin || !fact.twin->formula || !is_wanted(subjects)) return;
    const std::array facts = {fact.twin, &fact};
    Scene scene(setting_, subjects, &bearer, effect);
    // The bounds of a pool with an index may read it, so they are asked of the pool.
    const Member* old_owner = owner ? &sides_.before.rules.members[sides_.ids(*owner)[0]] : nullptr;
    const bool indexed = owner && owner->stores_cells();
    const Both index = indexed ? scene.arguments(*owner, {&old_owner->context, &owner->context}) : Both();
    scene.sweep({accesses_of(sides_.before.rules, *facts[0]->formula), accesses_of(rules_, *fact.formula)});
    Probe probe = scene.finish(in_both([&](int side) {
      if (!indexed) return scene.formula(side, *facts[side]->formula);
      return member_text("_a0", side == 0 ? *old_owner : *owner, index[side]) +
             (fact.aspect == "high" ? ".max" : ".min");
    }));
    Named named;
    named.display.hidden = owner && owner->display.hidden;
    named.name = fact.handler ? fact.text : fact.about;
    if (fact.about == "lasts" && fact.formula->type == number_type && fact.frame.empty()) {
      named.name = "duration";
      named.label = rules_.counts_turns ? "Duration in turns" : "Duration in seconds";
    } else if (fact.handler) {
      named.label = rules_.counts_turns ? "Period in turns" : "Period in seconds";
    } else if (fact.about == "requires" && !owner) {
      named.label = "Whether it can be applied";
      probe.requirement = true;
    } else if (owner) {
      named.name = join(owner->name, " ", fact.about);
      named.label = join(owner->title(), ": ", fact.about);
    } else {
      named.label = capitalized(join(fact.about, " ", fact.formula->node == Node::Constant ? "" : fact.text));
      while (named.label.ends_with(' ')) named.label.pop_back();
    }
    probe.pure = !fact.handler;
    add(std::move(probe), named, {facts[0]->formula->type, fact.formula->type});
  }

  // Handlers, and what reaches other entities.
  void try_doings(const Specimen& bearer, Twins effect, const Named& owner,
                  const std::function<Subjects(int, const Fact&)>& subjects_of) {
    for_each_fact(owner, neither, [&](int side, const Fact& fact) {
      if ((!fact.handler && !fact.path) || (side == 0 && fact.twin)) return;
      const Subjects subjects = subjects_of(side, fact);
      if (fact.path) {
        if (!subjects.empty() || reads_affected(side, fact)) try_far(bearer, effect, side, fact, subjects);
        return;
      }
      probe_handler(setting_, bearer, effect, side == 1 ? std::array{fact.twin, &fact} : std::array{&fact, fact.twin},
                    subjects, probes_);
      if (fact.handler->trigger == Trigger::Every) try_formula(bearer, effect, fact, subjects, nullptr);
    });
  }

  void try_kind(const Kind& kind) {
    const Specimen specimen{sides_.ids(kind)};
    if (specimen.kind[0] == no_id) return;
    for (const Definition* definition : kind.definitions) {
      const Member& member = rules_.members[definition->member];
      if (!stats_[definition->member].affected || !setting_.has_member(specimen.kind, sides_.ids(member))) continue;
      try_member(specimen, neither, definition->member, {.touched = true});
      for (const Fact& fact : sides_.after.definitions.at(definition)) {
        if (fact.role == Fact::Formula) try_formula(specimen, neither, fact, claims_.of(fact), &member);
      }
    }
    const auto typical = std::ranges::find(setting_.specimens, specimen.kind, &Specimen::kind);
    try_doings(typical == setting_.specimens.end() ? specimen : *typical, neither, kind,
               [&](int, const Fact& fact) { return claims_.of(fact); });
  }

  void try_preset(const Preset& preset) {
    Specimen specimen{{}, sides_.ids(preset)};
    if (specimen.preset[0] == no_id) return;
    specimen.kind = {sides_.before.rules.presets[specimen.preset[0]].creation->id, preset.creation->id};
    Entries entries;
    const auto move = [&](Id id, const Subjects& subjects) {
      if (id == no_id) return;
      merge_into(entries[id].subjects, subjects);
      entries[id].moves = true;
    };
    for_each_fact(preset, neither, [&](int side, const Fact& fact) {
      const Outline& outline = sides_[side];
      const Subjects& subjects = claims_.of(fact);
      if (fact.target != no_id) {
        const Id id = member_id(side, outline.items[fact.target].id);
        if (!subjects.empty() || reads_affected(side, fact)) move(id, subjects);
        if (id != no_id && stats_[id].relevant) entries[id];
      } else if (fact.formula) {
        const Effect& worn = outline.rules.effects[fact.formula->id];
        const Id id = sides_.ids(worn, side)[1];
        for (const auto& [member, entry] : changed_effects_[id]) {
          if (entry.moves) move(member, entry.subjects);
        }
        if (subjects.empty()) return;
        for (const Modifier* modifier : worn.modifiers) move(member_id(side, modifier->member), subjects);
        if (id == no_id) return;
        for (const Id family : rules_.effects[id].families) {
          for (const Asker& asker : askers_[family]) move(asker.member, subjects);
        }
        const Scene scene(setting_, subjects, &specimen);
        if (side == 1 || !fact.twin) probe_instances(setting_, scene, scene.actors()[0], id, probes_);
      } else if (!subjects.empty()) {
        for (const Definition* definition : rules_.kinds[specimen.kind[1]].definitions) move(definition->member, {});
      }
    });
    entries = downstream(std::move(entries));
    const auto& [known, is_new] = affected_.try_emplace(specimen.kind[1]);
    for (const Definition* definition :
         is_new ? rules_.kinds[specimen.kind[1]].definitions : std::vector<const Definition*>()) {
      if (stats_[definition->member].affected) known->second.push_back(definition->member);
    }
    for (size_t i = 0; i < std::min(breadth_, known->second.size()); ++i) entries[known->second[i]];
    for (auto& [id, entry] : entries) {
      entry.touched = true;
      if (entry.moves || stats_[id].affected) try_member(specimen, neither, id, entry);
    }
  }

  [[nodiscard]] bool reads_affected(int side, const Fact& fact) const {
    return std::ranges::any_of(accesses_of(sides_[side].rules, fact), [&](const Access& access) {
      const Id id = member_read(access) == no_id ? no_id : member_id(side, access.id);
      return id != no_id && stats_[id].affected;
    });
  }

  // An effect's facts, each with the claims of the parameters and `let` formulas that it reads.
  struct FieldClaims {
    std::array<std::map<Id, Subjects>, 2> by_field;
    Subjects scales;  // Those of `scaled by`.
    bool reads_affected = false;
  };

  [[nodiscard]] Subjects subjects_of(const FieldClaims& fields, int side, const Fact& fact) const {
    Subjects subjects = claims_.of(fact);
    const bool modifies = fact.target != no_id && sides_[side].items[fact.target].sort == ItemSort::Member;
    if (modifies) merge_into(subjects, fields.scales);
    if (fields.by_field[side].empty()) return subjects;
    for (const Access& access : accesses_of(sides_[side].rules, fact)) {
      const auto found = fields.by_field[side].find(access.kind == Access::Field ? access.detail : no_id);
      if (found != fields.by_field[side].end()) merge_into(subjects, found->second);
    }
    return subjects;
  }

  [[nodiscard]] FieldClaims field_claims(const Effect& effect) const {
    FieldClaims fields;
    for (bool grew = true; std::exchange(grew, false);) {
      for_each_fact(effect, neither, [&](int side, const Fact& fact) {
        const Item* target = fact.target == no_id ? nullptr : &sides_[side].items[fact.target];
        if (!target || target->sort != ItemSort::Field || fact.role != Fact::Amount) return;
        fields.reads_affected = fields.reads_affected || reads_affected(side, fact);
        const Subjects subjects = subjects_of(fields, side, fact);
        if (subjects.empty()) return;
        Subjects& known = fields.by_field[side][target->id];
        const size_t size = known.size();
        merge_into(known, subjects);
        grew = grew || known.size() > size;
      });
    }
    for_each_fact(effect, neither, [&](int side, const Fact& fact) {
      if (!fact.scales) return;
      merge_into(fields.scales, subjects_of(fields, side, fact));
      fields.reads_affected = fields.reads_affected || reads_affected(side, fact);
    });
    return fields;
  }

  // Whether time may treat an effect otherwise: by its duration, say, or its handlers.
  [[nodiscard]] bool may_age_otherwise(Twins ids) const {
    bool may = false;
    for_each_fact(rules_.effects[ids[1]], neither, [&](int side, const Fact& fact) {
      may = may || fact.handler || !claims_.of(fact).empty() || reads_affected(side, fact);
    });
    return may;
  }

  [[nodiscard]] Entries entries_of(Twins ids) const {
    const Effect& effect = rules_.effects[ids[1]];
    const FieldClaims fields = field_claims(effect);
    Entries entries;
    const auto enter = [&](Id id, const Subjects& subjects, bool moves, bool touched, int phase) {
      if (id == no_id || (subjects.empty() && !moves && !stats_[id].relevant)) return;
      Entry& entry = entries[id];
      merge_into(entry.subjects, subjects);
      entry.moves = entry.moves || moves || !subjects.empty();
      entry.touched = entry.touched || touched || !subjects.empty() || stats_[id].feeds;
      entry.phases.insert(std::max(phase, 0));
    };
    for_each_fact(effect, neither, [&](int side, const Fact& fact) {
      const Item* target = fact.target == no_id ? nullptr : &sides_[side].items[fact.target];
      if (!target || target->sort != ItemSort::Member || fact.path) return;
      enter(member_id(side, target->id), subjects_of(fields, side, fact),
            fields.reads_affected || reads_affected(side, fact), false, fact.phase);
    });
    if (waits() && may_age_otherwise(ids)) {
      for_each_fact(effect, neither, [&](int side, const Fact& fact) {
        if (!fact.handler) return;
        for (const Id id : members_moved(side, setting_.reach[side].consequences(*fact.statements, ids[side])))
          enter(id, {}, true, true, any_phase);
      });
      for (const Modifier* modifier : effect.modifiers) enter(modifier->member, {}, true, true, any_phase);
      for (const Id family : effect.families) {
        for (const Asker& asker : askers_[family]) enter(asker.member, {}, true, true, any_phase);
      }
    }
    for (const Id family : effect.families) {
      for (const Asker& asker : askers_[family]) {
        const auto found = fields.by_field[asker.side].find(asker.field);
        const bool same = found == fields.by_field[asker.side].end();
        enter(asker.member, same ? Subjects() : found->second, false, asker.changed, any_phase);
      }
    }
    return entries;
  }

  void try_effect(Twins ids, const Entries& entries) {
    const Twins kind = setting_.bearer_of(ids);
    const Specimen* first = setting_.specimen_of(kind);
    if (!first) return;
    for (const auto& [id, entry] : downstream(entries)) {
      if (!entry.moves && !stats_[id].affected) continue;
      // It is tried on the first bearer that has it, and on others for changes of their own.
      const Member& member = rules_.members[id];
      std::optional<Subjects> shown;
      for (const Specimen& bearer : setting_.specimens) {
        if (!sides_.before.rules.is_a(bearer.kind[0], kind[0]) || !rules_.is_a(bearer.kind[1], kind[1])) continue;
        if (!setting_.has_member(bearer.kind, sides_.ids(member))) continue;
        const Subjects own = setting_.subjects(member, bearer.kind, is_value);
        if (shown && std::ranges::includes(*shown, own)) continue;
        merge_into(shown ? *shown : shown.emplace(), own);
        try_member(bearer, ids, id, entry);
      }
    }

    const Effect& effect = rules_.effects[ids[1]];
    const FieldClaims fields = field_claims(effect);
    for (const Fact& fact : sides_.after.item(effect).facts) {
      if (fact.role == Fact::Formula) try_formula(*first, ids, fact, subjects_of(fields, 1, fact), nullptr);
    }
    for_each_fact(effect, neither, [&](int side, const Fact& fact) {
      const Id family = fact.replaced == no_id ? no_id : sides_.ids(sides_[side].rules.effects[fact.replaced], side)[1];
      if (family != no_id && fact.changed) probe_replacing(setting_, *first, ids, family, claims_.of(fact), probes_);
    });
    try_doings(*first, ids, effect, [&](int side, const Fact& fact) { return subjects_of(fields, side, fact); });
  }

  struct Start {
    Subjects subjects;
    std::array<Accesses, 2> accesses;
  };

  Setting setting_;
  const Comparison& sides_;
  const Claims& claims_;
  const Rules& rules_;  // The new ones.
  std::vector<Stat> stats_;
  std::vector<std::vector<Asker>> askers_;  // For each family.
  std::map<Id, Start> starts_;              // By member.
  std::map<Id, Entries> changed_effects_;
  std::map<Id, std::vector<Id>> affected_;  // By kind.
  size_t breadth_ = 0;
  std::vector<Probe> probes_;
};

}  // namespace

Probe titled(Probe probe, const Named& named, std::array<Type, 2> types) {
  Measure& measure = probe.measure;
  measure.stat = named.name;
  measure.title = named.title();
  measure.types = types;
  measure.hidden = measure.hidden || named.display.hidden;
  measure.display.lower_is_better = named.display.lower_is_better;
  return probe;
}

std::set<const Named*> find_chances(const Rules& rules) {
  std::set<const Named*> chances;
  const auto by_name = [&](const Named& named) {
    if (named.name.find("chance") != std::string::npos || named.label.find("hance") != std::string::npos)
      chances.insert(&named);
  };
  std::ranges::for_each(rules.members, by_name);
  std::ranges::for_each(rules.functions, by_name);
  for (const Expr& expr : rules.tree.exprs) {
    if (expr.node != Node::Draw || expr.draw != DrawKind::Chance) continue;
    if (expr[0].node == Node::Member) chances.insert(&rules.members[expr[0].id]);
    if (expr[0].node == Node::Call) chances.insert(&rules.functions[expr[0].id]);
  }
  return chances;
}

std::vector<Probe> plan_probes(const Comparison& comparison, const Claims& claims, const ProbeOptions& options) {
  return ProbePlanner(comparison, claims, options).plan();
}

}  // namespace sw
