#include "analysis/timeline.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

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

class TimelineRecorder : public Observer {
 public:
  TimelineRecorder(Session& session, const Snippet& scenario, Timeline& timeline, Problems& problems)
      : world_(session.world()), timeline_(timeline), problems_(problems) {
    for (const Tree* tree : {&world_.rules().tree, &scenario.tree})
      add_creation_names(world_.rules(), *tree, creation_names_);
    for (Notice earlier; world_.poll(earlier);) {
    }
    std::vector<Value> entities;
    if (world_.list_entities(entities) != Status::Ok) entities.clear();
    entities.insert(entities.begin(), world_.world_entity());
    for (const Value entity : entities) {
      std::string name;
      for (size_t i = 0; i < session.values().size(); ++i) {
        if (bits_of(session.values()[i]) == bits_of(entity)) name = session.variables()[i].name;
      }
      if (!meet(entity, world_.kind_of(entity), name)) break;
      timeline_.actors.back().was_there = true;
      for (const EffectReading& effect : timeline_.actors.back().first_seen.effects) number_of(effect.instance);
    }
  }

  void settled() override {
    const size_t first = timeline_.happenings.size();
    first_newborn_ = followed_.size();
    problems_.add(world_.machine.reported);
    for (Notice notice; world_.poll(notice);) record(notice);
    if (is_full()) return;
    const size_t last = timeline_.happenings.size();
    for (size_t actor = 0; actor < followed_.size(); ++actor) compare(actor, first, last);
  }

  [[nodiscard]] bool is_full() const { return timeline_.happenings.size() >= Timeline::most_happenings; }
  [[nodiscard]] bool is_crowded() const { return crowded_; }

 private:
  struct Followed {
    Value entity;
    std::vector<std::optional<Value>> last_seen;  // By each member's position.
  };

  bool meet(Value entity, Id kind, std::string name) {
    crowded_ = followed_.size() > Timeline::most_entities;
    if (crowded_) return false;
    if (name.empty()) name = world_.rules().kinds[kind].name;
    if (const int uses = ++names_[name]; uses > 1) name = join(name, " ", uses);
    Character character = world_.exists(entity) ? read_character(world_, entity) : Character{.kind = kind};
    Followed& followed = followed_.emplace_back(Followed{entity, {}});
    followed.last_seen.resize(world_.rules().kinds[kind].definitions.size());
    for (size_t i = 0; i < character.members.size(); ++i) {
      if (character.members[i].value) followed.last_seen[i] = character.members[i].value->low;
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
    const auto followed = std::find_if(followed_.begin(), followed_.end(), [&](const Followed& one) {
      return bits_of(one.entity) == bits_of(notice.entity);
    });
    if (followed == followed_.end()) return;

    const Place place = place_of(notice);
    Timeline::Happening happening{notice, static_cast<size_t>(followed - followed_.begin()), number_of(notice.instance),
                                  place.excerpt(), Location(place)};
    const std::span<const Value> arguments = world_.state.notices.arguments_of(notice);
    happening.arguments.assign(arguments.begin(), arguments.end());
    if (notice.kind == NoticeKind::Started || notice.kind == NoticeKind::Renewed) {
      for (EffectReading& effect : read_effects(world_, notice.entity)) {
        if (bits_of(effect.instance) == bits_of(notice.instance)) happening.effect = std::move(effect);
      }
    } else if (notice.kind == NoticeKind::Stored) {
      if (!note_store(happening, *followed)) return;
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
    if (world_.rules().members[notice.id].form != Form::Pool) {
      stores_[{happening.actor, notice.id}] = notice.place;
      return false;
    }
    // Filling a new entity's pools is no change; an assignment in one of its handlers is.
    if (happening.actor >= first_newborn_ && happening.cause.find('=') == std::string::npos) return false;
    notice.kind = NoticeKind::Changed;
    followed.last_seen[world_.rules().members[notice.id].position] = notice.after;
    return true;
  }

  // Adds the changes of one entity since it was last seen. Happenings `first` to `last` are the candidates for a cause.
  void compare(size_t actor, size_t first, size_t last) {
    Followed& followed = followed_[actor];
    if (!world_.exists(followed.entity)) return;
    const Kind& kind = world_.rules().kinds[world_.kind_of(followed.entity)];
    for (size_t i = 0; i < kind.definitions.size(); ++i) {
      const Id member = kind.definitions[i]->member;
      if (kind.definitions[i]->form == Form::Roll || needs_context(world_.rules().members[member])) continue;
      Value value = 0;
      if (world_.get(followed.entity, member, value) != Status::Ok) continue;
      const std::optional<Value> before = std::exchange(followed.last_seen[i], value);
      const auto store = stores_.extract({actor, member});
      if (!before || bits_of(*before) == bits_of(value) || number::equal(*before, value)) continue;

      Timeline::Happening happening{
          {.kind = NoticeKind::Changed, .id = member, .time = world_.now(), .before = *before, .after = value}, actor};
      happening.cause = store ? store.mapped().excerpt() : effects_behind(actor, member, first, last);
      if (store) happening.location = Location(store.mapped());
      timeline_.happenings.push_back(std::move(happening));
    }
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
  std::map<std::pair<size_t, Id>, Place> stores_;  // Where each input was last assigned.
  size_t first_newborn_ = 0;                       // Actors from here on were created since the world last settled.
  bool crowded_ = false;
};

}  // namespace

bool is_about_effect(const Notice& notice) {
  switch (notice.kind) {
    case NoticeKind::Started:
    case NoticeKind::Ended:
    case NoticeKind::Renewed:
    case NoticeKind::NewPhase:
    case NoticeKind::Handled: return notice.id != no_id;
    default: return false;
  }
}

Timeline play(Session& session, const Snippet& scenario, Problems& problems) {
  World& world = session.world();
  Timeline timeline;
  TimelineRecorder recorder(session, scenario, timeline, problems);
  world.state.notices.wanted = ~uint32_t{0};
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
