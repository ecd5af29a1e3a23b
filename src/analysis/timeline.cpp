#include "analysis/timeline.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "analysis/entity_names.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

using PlaceKey = std::pair<const Source*, uint32_t>;

// The scenario's own word for the entity that is created at each place: the name that `let` gives it, or else its
// preset.
void add_creation_names(const Rules& rules, const Tree& tree, std::map<PlaceKey, std::string>& names) {
  const auto name_of = [&](const Expr& creation) -> std::string& {
    return names[{creation.place.source, creation.place.begin}];
  };
  for (const Expr& expr : tree.exprs) {
    if (expr.node == Node::Create && expr.preset != no_id) name_of(expr) = rules.presets[expr.preset].name;
  }
  for (const Stmt& stmt : tree.stmts) {
    if (stmt.verb == Verb::Let && stmt.value->node == Node::Create) name_of(*stmt.value) = stmt.local->name;
  }
}

// The members that can change with nothing happening to their holder: the targets of paths and of what auras give.
std::set<Id> members_reached_from_afar(const Rules& rules) {
  std::set<Id> members;
  for (const Effect& effect : rules.effects) {
    for (const Modifier* modifier : effect.far_modifiers) members.insert(modifier->member);
  }
  for (const Aura& aura : rules.auras) {
    for (const Modifier* modifier : rules.effects[aura.given].modifiers) members.insert(modifier->member);
  }
  // Each of their cells would have to be explained.
  std::erase_if(members, [&](Id member) { return rules.members[member].cell_count > limits::stat_cells; });
  return members;
}

// The members that read the clock, however indirectly, and so can change while nothing happens.
std::set<Id> members_moved_by_time(const Graph& graph) {
  std::vector<std::vector<Id>> readers(graph.vertices.size());
  std::vector<Id> reached;
  for (Id id = 0; id < graph.vertices.size(); ++id) {
    if (graph.vertices[id].topic == Topic::Clock) reached.push_back(id);
    for (const Graph::Edge& edge : graph.vertices[id].reads) readers[edge.to].push_back(id);
  }
  std::set<Id> members;
  for (size_t i = 0; i < reached.size(); ++i) {
    const Graph::Vertex& vertex = graph.vertices[reached[i]];
    if (vertex.topic == Topic::Member) members.insert(vertex.id);
    if (vertex.topic == Topic::Reaching) members.insert(vertex.detail);
    for (const Id reader : std::exchange(readers[reached[i]], {})) reached.push_back(reader);
  }
  return members;
}

// The first round time after `from`, on the finest scale of tens that cuts `length` into at most `most` parts.
Ticks next_round_time(Ticks from, Ticks length, Ticks step, Ticks most) {
  while (length / most > step) step *= 10;
  return (from / step + 1) * step;
}

// The members and cells of a kind that a timeline follows.
std::vector<Id> followed_members(const Rules& rules, Id kind) {
  std::vector<Id> members;
  for (const Definition* definition : rules.kinds[kind].definitions) {
    const Member& member = rules.members[definition->member];
    if (member.display.hidden || definition->form == Form::Roll) continue;
    if (member.cell_count == 0 && !needs_context(member)) members.push_back(definition->member);
    for (Id offset = 0; offset < member.cell_count; ++offset) members.push_back(member.first_cell + offset);
  }
  return members;
}

// Where very many cells of a member change alike at once, one line tells of them all.
void fold_cells(const Rules& rules, std::vector<Timeline::Happening>& happenings, size_t first) {
  using Key = std::tuple<size_t, Id, uint64_t, uint64_t, std::string>;
  std::map<Key, std::vector<size_t>> alike;
  for (size_t i = first; i < happenings.size(); ++i) {
    const Notice& notice = happenings[i].notice;
    if (notice.kind != NoticeKind::Changed || rules.member(notice.id).indexed == no_id) continue;
    alike[{happenings[i].actor, rules.whole_member(notice.id), bits_of(notice.before), bits_of(notice.after),
           happenings[i].cause}]
        .push_back(i);
  }
  for (const auto& [key, lines] : alike) {
    if (lines.size() <= limits::stat_cells) continue;
    for (const size_t line : lines) happenings[line].cells = line == lines[0] ? lines.size() : 0;
  }
}

class TimelineRecorder : public Observer {
 public:
  TimelineRecorder(Session& session, const Snippet& scenario, Timeline& timeline, Problems& problems)
      : world_(session.world()),
        timeline_(timeline),
        problems_(problems),
        reached_(members_reached_from_afar(session.rules())),
        timed_(members_moved_by_time(session.rules().graph)) {
    for (const Tree* tree : {&world_.rules().tree, &scenario.tree}) {
      add_creation_names(world_.rules(), *tree, creation_names_);
      for (const Stmt& stmt : tree->stmts) {
        if (stmt.verb == Verb::Batch && stmt.derived) list_statements_.push_back(stmt.place);
      }
    }
    while (world_.poll()) {
    }
    std::vector<Value> entities;
    if (world_.list_entities(entities) != Status::Ok) entities.clear();
    std::unordered_map<uint64_t, std::string> names;
    for (size_t i = 0; i < session.values().size(); ++i)
      names[bits_of(session.values()[i])] = session.variables()[i].name;
    // Of a crowd, those that the question names come first.
    if (entities.size() > Timeline::most_entities)
      std::ranges::stable_partition(entities, [&](Value entity) { return names.contains(bits_of(entity)); });
    for (const SavedWorld::Entity& saved : session.saved().entities) names[bits_of(saved.value)] = saved.name;
    entities.insert(entities.begin(), world_.world_entity());
    for (const Value entity : entities) {
      if (!meet(entity, world_.kind_of(entity), names[bits_of(entity)])) break;
      timeline_.actors.back().was_there = true;
      for (const EffectReading& effect : timeline_.actors.back().first_seen.effects) number_of(effect.instance);
    }
  }

  void settled() override {
    const size_t first = timeline_.happenings.size();
    first_newborn_ = followed_.size();
    problems_.add(world_.machine.reported);
    // A copy, since recording reads the world and a notice lasts only until the next call.
    while (const Notice* notice = world_.poll()) record(Notice(*notice));
    const size_t last = timeline_.happenings.size();
    for (size_t actor = 0; actor < followed_.size() && !full_; ++actor) compare(actor, first, last);
    stores_.clear();
    tidy_up(first);
  }

  // A quiet stretch gets a few lines for each member that moves in it.
  void clock_will_reach(Ticks time) override {
    constexpr Ticks most_lines = 10;
    const Ticks length = time - world_.now();
    for (Ticks from = std::max(world_.now(), foreseen_); from < time && !timed_.empty() && !full_; from = foreseen_) {
      foreseen_ = std::min(time, next_round_time(from, length, ticks_per_unit, most_lines));
      foresee(from, foreseen_);
    }
  }

  [[nodiscard]] bool is_full() const { return full_; }
  [[nodiscard]] bool is_crowded() const { return crowded_; }

 private:
  using Store = std::pair<size_t, Id>;  // An actor, and its member.

  // What a modifier gives, by its title, its line in the rules, its instance and its bearer.
  using Influences = std::map<std::tuple<std::string, size_t, uint64_t, uint64_t>, uint64_t>;

  struct Followed {
    Value entity;
    std::vector<Argument> last_seen;  // Members and cells, as on a sheet; `nothing` until one could be read.
    std::map<Id, std::vector<Value>> lists;
    std::map<Id, Influences> influences;
  };

  bool meet(Value entity, Id kind, std::string name) {
    crowded_ = followed_.size() > Timeline::most_entities;
    if (crowded_) return false;
    if (name.empty()) name = world_.rules().kinds[kind].name;
    if (const int uses = ++names_[name]; uses > 1) name = join(name, " ", uses);
    Character character = world_.exists(entity) ? read_character(world_, entity) : Character{.kind = kind};
    Followed& followed = followed_.emplace_back(Followed{entity, {}});
    for (const Id member : world_.exists(entity) ? followed_members(world_.rules(), kind) : std::vector<Id>()) {
      if (world_.rules().member(member).form == Form::List) {
        (void)world_.list_linked(entity, member, followed.lists[member]);
      } else if (Value& value = followed.last_seen.emplace_back(Argument{member, 0}).value;
                 world_.get(entity, member, value) != Status::Ok) {
        value = nothing;
      }
      if (reached_.contains(world_.rules().whole_member(member)))
        followed.influences[member] = influences_on(entity, member);
    }
    timeline_.actors.push_back({entity, std::move(name), std::move(character)});
    return true;
  }

  size_t number_of(Value instance) {
    if (!is_reference(instance)) return 0;
    const auto [found, is_new] = instance_numbers_.try_emplace(bits_of(instance), timeline_.instances.size() + 1);
    if (is_new) timeline_.instances.push_back(instance);
    return found->second;
  }

  void record(const Notice& notice) {
    if (is_full()) return;
    if (notice.kind == NoticeKind::Created)
      meet(notice.entity, notice.id, creation_names_[{notice.place.source, notice.place.begin}]);
    if (notice.kind == NoticeKind::Fault) {
      record_fault(notice);
      return;
    }
    const size_t actor = actor_of(notice.entity);
    if (actor == Timeline::nobody) return;

    const Place place = place_of(notice);
    Timeline::Happening happening{notice, actor, number_of(notice.instance), place.excerpt(), Location(place)};
    const std::span<const Value> arguments = world_.state.notices.arguments_of(notice);
    happening.arguments.assign(arguments.begin(), arguments.end());
    if (notice.kind == NoticeKind::Started || notice.kind == NoticeKind::Renewed) {
      for (EffectReading& effect : read_effects(world_, notice.entity)) {
        if (bits_of(effect.instance) == bits_of(notice.instance)) happening.effect = std::move(effect);
      }
    } else if (notice.kind == NoticeKind::Stored) {
      if (!note_store(happening, followed_[actor])) return;
    }
    timeline_.happenings.push_back(std::move(happening));
  }

  void record_fault(const Notice& notice) {
    Timeline::Happening happening{.notice = notice, .location = Location(notice.place)};
    if (const Diagnostic* fault = world_.reported_fault(notice)) {
      happening.cause = fault->message;
      if (!fault->notes.empty()) {
        happening.context = fault->notes[0].message.substr(0, fault->notes[0].message.rfind(", from here"));
      }
    }
    timeline_.happenings.push_back(std::move(happening));
  }

  // What the clock brings about is explained by the effect's own clause, not by the `wait` that was running.
  [[nodiscard]] Place place_of(const Notice& notice) const {
    const bool by_clause = notice.kind == NoticeKind::Ended && notice.reason != EndReason::Removed &&
                           notice.reason != EndReason::BearerDestroyed;
    if (notice.id == no_id || (!by_clause && notice.kind != NoticeKind::NewPhase)) return notice.place;
    const Effect& effect = world_.rules().effects[notice.id];
    if (!by_clause) return effect.phases[static_cast<size_t>(notice.after)].place;
    if (notice.reason == EndReason::Expired && effect.all(ClauseKind::Lasts).size() == 1)
      return effect.all(ClauseKind::Lasts)[0].formula->place;
    if (notice.reason == EndReason::ConditionFailed && effect.all(ClauseKind::LastsWhile).size() == 1)
      return effect.all(ClauseKind::LastsWhile)[0].formula->place;
    return effect.place;
  }

  // A pool shows each assignment. An input shows its value with modifiers, which `compare` finds.
  bool note_store(Timeline::Happening& happening, Followed& followed) {
    Notice& notice = happening.notice;
    if (bits_of(notice.before) == bits_of(notice.after)) return false;
    const Member& member = world_.rules().member(notice.id);
    if (member.form != Form::Pool) {
      // An addition to a list has the place of its item alone.
      const auto holds_it = [&](const Place& place) {
        return member.form == Form::List && place.contains(notice.place);
      };
      const auto whole = std::ranges::find_if(list_statements_, holds_it);
      stores_[{happening.actor, notice.id}] = whole == list_statements_.end() ? notice.place : *whole;
      return false;
    }
    // Filling a new entity's pools is no change; an assignment in one of its handlers is.
    if (happening.actor >= first_newborn_ && happening.cause.find('=') == std::string::npos) return false;
    if (member.display.hidden) return false;
    notice.kind = NoticeKind::Changed;
    const auto rank = [&](const Argument& of) { return std::pair(world_.rules().member(of.id).position, of.id); };
    const auto seen = std::ranges::lower_bound(followed.last_seen, std::pair(member.position, notice.id), {}, rank);
    if (seen != followed.last_seen.end()) seen->value = notice.after;
    return true;
  }

  // Adds the changes of one entity since it was last seen. Happenings `first` to `last` are the candidates for a cause.
  void compare(size_t actor, size_t first, size_t last) {
    Followed& followed = followed_[actor];
    if (!world_.exists(followed.entity)) return;
    for (auto& [list, items] : followed.lists) compare_list(actor, list, items);
    for (auto& [member, seen] : followed.last_seen) {
      Value value = 0;
      if (world_.get(followed.entity, member, value) != Status::Ok) continue;
      const Value before = std::exchange(seen, value);
      if (is_nothing(before) || is_same(before, value)) continue;
      const auto known = followed.influences.find(member);
      std::string cause = known == followed.influences.end()
                              ? effects_behind(actor, world_.rules().whole_member(member), first, last)
                              : influences_behind(followed.entity, member, known->second);
      add_change(actor, member, {before, value}, {actor, member}, std::move(cause));
    }
  }

  // Adds what the clock alone does between two times.
  void foresee(Ticks from, Ticks to) {
    struct Drift {
      size_t actor;
      Argument* seen;
      std::vector<Timeline::Sample> course;
    };
    std::vector<Drift> drifts;
    for (size_t actor = 0; actor < followed_.size(); ++actor) {
      if (!world_.exists(followed_[actor].entity)) continue;
      for (Argument& seen : followed_[actor].last_seen) {
        if (timed_.contains(world_.rules().whole_member(seen.id)) && !is_nothing(seen.value))
          drifts.push_back({actor, &seen, {{from, seen.value}}});
      }
    }

    constexpr Ticks most_samples = 100;
    const Ticks finest = world_.rules().counts_turns ? ticks_per_unit : ticks_per_unit / 10;
    const Bookmark present = world_.state.open();
    for (Ticks time = from; time < to && !drifts.empty();) {
      time = std::min(to, next_round_time(time, to - from, finest, most_samples));
      if (!world_.state.set_clock(time)) break;
      for (Drift& drift : drifts) {
        if (Value value = 0; world_.get(followed_[drift.actor].entity, drift.seen->id, value) == Status::Ok)
          drift.course.push_back({time, value});
      }
    }
    world_.state.roll_back(present);

    const size_t first = timeline_.happenings.size();
    for (auto& [actor, seen, course] : drifts) {
      const Value before = std::exchange(seen->value, course.back().value);
      if (std::ranges::all_of(course, [&](const Timeline::Sample& at) { return is_same(before, at.value); })) continue;
      const Notice notice{
          .kind = NoticeKind::Changed, .id = seen->id, .time = to, .before = before, .after = seen->value};
      timeline_.happenings.push_back({.notice = notice, .actor = actor, .course = std::move(course)});
    }
    tidy_up(first);
  }

  static bool is_same(Value a, Value b) { return bits_of(a) == bits_of(b) || number::equal(a, b); }

  void compare_list(size_t actor, Id list, std::vector<Value>& seen) {
    std::vector<Value> items;
    if (world_.list_linked(followed_[actor].entity, list, items) != Status::Ok) return;
    if (std::ranges::equal(seen, items, {}, bits_of, bits_of)) return;
    const Id link = world_.rules().members[list].reverses;
    const auto add_missing = [&](const std::vector<Value>& from, const std::vector<Value>& others, bool comes) {
      std::set<uint64_t> present;
      for (const Value item : others) present.insert(bits_of(item));
      for (const Value item : from) {
        if (present.contains(bits_of(item))) continue;
        // A creation's arguments are no statements.
        const size_t mover = actor_of(item) < first_newborn_ ? actor_of(item) : Timeline::nobody;
        add_change(actor, list, comes ? std::pair(none, item) : std::pair(item, none),
                   link == no_id ? Store(actor, list) : Store(mover, link), {});
      }
    };
    add_missing(seen, items, false);
    add_missing(items, seen, true);
    seen = std::move(items);
  }

  // The cause is the statement that made this store, if there was one.
  void add_change(size_t actor, Id member, std::pair<Value, Value> values, const Store& store, std::string cause) {
    Timeline::Happening happening{{.kind = NoticeKind::Changed,
                                   .id = member,
                                   .time = world_.now(),
                                   .before = values.first,
                                   .after = values.second},
                                  actor};
    const auto stored = stores_.find(store);
    happening.cause = stored == stores_.end() ? std::move(cause) : stored->second.excerpt();
    if (stored != stores_.end()) happening.location = Location(stored->second);
    timeline_.happenings.push_back(std::move(happening));
  }

  Influences influences_on(Value entity, Id member) {
    Influences influences;
    Explanation explanation;
    if (world_.explain(entity, member, {}, 1, explanation) != Status::Ok) return influences;
    for (const StepLine& step : explanation.steps) {
      for (const ModifierLine& line : step.modifiers) {
        if (!line.applied) continue;
        const size_t bearer = bits_of(line.bearer) == bits_of(entity) ? Timeline::nobody : actor_of(line.bearer);
        const std::string title =
            bearer == Timeline::nobody ? line.label : borne_by(line, line.label, timeline_.actors[bearer].name);
        influences[{title, line.location.line, bits_of(line.instance), bits_of(line.bearer)}] =
            bits_of(line.amount.low);
      }
    }
    return influences;
  }

  // The modifiers that have come, gone or changed since `before`, which is brought up to date.
  std::string influences_behind(Value entity, Id member, Influences& before) {
    Influences now = influences_on(entity, member);
    std::vector<Influences::value_type> changed;
    std::ranges::set_symmetric_difference(before, now, std::back_inserter(changed));
    std::vector<std::string> titles;
    for (const auto& [key, amount] : changed) {
      const std::string& title = std::get<0>(key);
      if (std::ranges::find(titles, title) == titles.end()) titles.push_back(title);
    }
    before = std::move(now);
    return comma_list(titles);
  }

  [[nodiscard]] size_t actor_of(Value entity) const {
    const auto found =
        std::ranges::find(followed_, bits_of(entity), [](const Followed& one) { return bits_of(one.entity); });
    return found == followed_.end() ? Timeline::nobody : static_cast<size_t>(found - followed_.begin());
  }

  // An effect that is `not shown` has no lines of its own, though it has served as a cause.
  void tidy_up(size_t first) {
    std::vector<Timeline::Happening>& happenings = timeline_.happenings;
    fold_cells(world_.rules(), happenings, first);
    const auto is_left_out = [&](const Timeline::Happening& happening) {
      return happening.cells == 0 ||
             (is_about_effect(happening.notice) && world_.rules().effects[happening.notice.id].display.hidden);
    };
    happenings.erase(std::remove_if(happenings.begin() + static_cast<ptrdiff_t>(first), happenings.end(), is_left_out),
                     happenings.end());
    full_ = happenings.size() >= Timeline::most_happenings;
    if (full_) happenings.resize(Timeline::most_happenings);
  }

  [[nodiscard]] std::string effects_behind(size_t actor, Id member, size_t first, size_t last) const {
    std::string titles;
    std::vector<Id> named;
    for (size_t i = first; i < last; ++i) {
      const Timeline::Happening& happening = timeline_.happenings[i];
      if (happening.actor != actor || happening.instance == 0 || !is_about_effect(happening.notice)) continue;
      const Effect& effect = world_.rules().effects[happening.notice.id];
      const bool modifies = std::any_of(effect.modifiers.begin(), effect.modifiers.end(),
                                        [&](const Modifier* modifier) { return modifier->member == member; });
      if (!modifies || std::find(named.begin(), named.end(), happening.notice.id) != named.end()) continue;
      titles += join(named.empty() ? "" : ", ", effect.title());
      named.push_back(happening.notice.id);
    }
    return titles;
  }

  World& world_;
  Timeline& timeline_;
  Problems& problems_;
  std::vector<Followed> followed_;  // As the timeline's actors.
  std::map<std::string, int> names_;
  std::map<PlaceKey, std::string> creation_names_;
  std::unordered_map<uint64_t, size_t> instance_numbers_;
  std::set<Id> reached_;
  std::set<Id> timed_;
  Ticks foreseen_ = 0;  // What time alone does has been told up to here.
  std::vector<Place> list_statements_;
  std::map<Store, Place> stores_;  // Where each input was last assigned.
  size_t first_newborn_ = 0;       // Actors from here on were created since the world last settled.
  bool crowded_ = false;
  bool full_ = false;
};

}  // namespace

bool is_about_effect(const Notice& notice) {
  switch (notice.kind) {
    case NoticeKind::Started:
    case NoticeKind::Ended:
    case NoticeKind::Renewed:
    case NoticeKind::NewPhase:
    case NoticeKind::Handled: return notice.id != no_id;
    case NoticeKind::Changed:
    case NoticeKind::Event:
    case NoticeKind::Fault:
    case NoticeKind::Created:
    case NoticeKind::Destroyed:
    case NoticeKind::Overfull:
    case NoticeKind::Answered:
    case NoticeKind::Corrected:
    case NoticeKind::Retracted:
    case NoticeKind::Stored: break;
  }
  return false;
}

Timeline play(Session& session, const Snippet& scenario, Problems& problems) {
  World& world = session.world();
  Timeline timeline;
  TimelineRecorder recorder(session, scenario, timeline, problems);
  world.state.notices.want({~uint32_t{0}});
  world.state.notices.capacity = 4 * Timeline::most_happenings;
  world.machine.observer = &recorder;
  timeline.value = nothing;
  const Status status = session.run(scenario, timeline.value);
  world.machine.observer = nullptr;

  // A timer's fault fails the run, but does not keep it from its end.
  timeline.finished = session.check(status, problems) || !is_nothing(timeline.value);
  recorder.settled();
  timeline.end = world.now();
  if (recorder.is_full() || world.state.notices.dropped > 0) {
    problems.warning(join("the timeline stops at its limit of ", Timeline::most_happenings, " lines"),
                     "the scenario was still played to its end");
  }
  if (recorder.is_crowded()) {
    problems.warning(join("the timeline follows only the first ", Timeline::most_entities, " entities"));
  }
  return timeline;
}

}  // namespace sw
