// Applying an effect: the would-be instance, what may stop it, and its landing or its meeting with an earlier one.
#include <set>

#include "model/model.h"

namespace oracle {
namespace {

bool mentions_source(const Formula& formula) {
  return formula.op == Op::Source || std::ranges::any_of(formula.operands, mentions_source) ||
         std::ranges::any_of(formula.arguments, mentions_source);
}

}  // namespace

Again Model::again_of(int effect) const {
  if (const std::optional<Again>& written = pack->clause(effect, &Effect::again)) return *written;
  const bool has_handler = std::ranges::count(pack->handlers_of_effect(effect), Trigger::Again, &Handler::trigger) > 0;
  const bool stands_apart = pack->clause(effect, &Effect::uses) || pack->clause(effect, &Effect::only_strongest);
  return {stands_apart && !has_handler ? Again::Separate : Again::Refresh};
}

int Model::earlier_instance(int coming) const {
  const Instance& of = instances.at(coming);
  if (of.is_given || again_of(of.effect).how == Again::Separate) return none;
  const std::vector<int> earlier = alike(coming);
  return earlier.empty() ? none : earlier.front();
}

// The instances that `again` looks at.
std::vector<int> Model::alike(int coming) const {
  const Instance& of = instances.at(coming);
  std::vector<int> found;
  const bool per_source =
      pack->clause(of.effect, &Effect::per_source) || mentions_source(pack->clause(of.effect, &Effect::lasts_while));
  for (const int id : instances_on(of.bearer)) {
    const Instance& other = instances.at(id);
    if (other.effect != of.effect || other.is_given) continue;
    if (per_source) ran(Feature::PerSource);
    if (!per_source || reference(other.source) == reference(of.source)) found.push_back(id);
  }
  return found;
}

// What has to end for it to land, oldest first.
std::vector<int> Model::displaced(int coming) {
  const Instance& of = instances.at(coming);
  std::set<int> found;
  for (const int family : pack->clause(of.effect, &Effect::replaces).value_or(std::vector<int>{})) {
    for (const int id : instances_on(of.bearer, family)) found.insert(id);
  }
  found.erase(earlier_instance(coming));
  if (!found.empty()) ran(Feature::Replaces);
  if (const Again again = again_of(of.effect); again.how == Again::Separate && again.up_to && !of.is_given) {
    Place place = place_of(coming);
    const std::vector<int> earlier = alike(coming);
    for (int excess = size_of(earlier) - value(again.up_to, place).whole(); excess >= 0; --excess) {
      ran(Feature::SeparateUpTo);
      found.insert(earlier[excess]);
    }
  }
  return {found.begin(), found.end()};
}

bool Model::has_room(int coming) {
  const int effect = instances.at(coming).effect;
  const auto uses = [&](int id) {
    Place place = place_of(id);
    const int count = value(pack->clause(instances.at(id).effect, &Effect::uses), place).whole();
    if (count < 0) throw Fault{};
    return count;
  };
  const auto excludes = [&](int one, int other) {
    const std::optional<int>& family = pack->clause(one, &Effect::excludes);
    return family && pack->in_family(other, *family);
  };
  std::vector<int> others = instances_on(instances.at(coming).bearer);
  std::erase(others, earlier_instance(coming));
  for (const int leaving : displaced(coming)) std::erase(others, leaving);
  for (const int other : others) {
    if (!excludes(effect, instances.at(other).effect) && !excludes(instances.at(other).effect, effect)) continue;
    ran(Feature::Excludes);
    return false;
  }
  if (!pack->clause(effect, &Effect::uses)) return true;
  ran(Feature::Uses);
  int used = uses(coming);
  for (const int other : others) used += uses(other);
  return used <= slot_room;
}

void Model::work_out_durations(int instance) {
  Instance& of = instances.at(instance);
  of.ends.reset();
  if (const Formula& lasts = pack->clause(of.effect, &Effect::lasts)) of.ends = duration(lasts, instance);
  if (const auto& phases = pack->clause(of.effect, &Effect::phases)) {
    of.phase_lengths.clear();
    for (const Formula& length : *phases)
      of.phase_lengths.push_back(length ? std::optional(duration(length, instance)) : std::nullopt);
    of.phase_ends = of.phase_lengths[0];
    Ticks last = 0;
    for (const std::optional<Ticks>& length : of.phase_lengths) last += length.value_or(0);
    if (phases->back()) of.ends = std::min(last, of.ends.value_or(last));
  }
  if (const auto& events = pack->clause(of.effect, &Effect::lasts_events)) {
    Place place = place_of(instance);
    of.events_left = value(events->count, place).whole();
  }
}

bool Model::is_cancelled(int coming) {
  Instance& of = instances.at(coming);
  const Instance before = of;
  Occasion applying;
  for (const Listener& listener : listeners_on(of.bearer, Trigger::Applying)) {
    if (!pack->in_family(of.effect, listener.handler->subject) || !hears(listener)) continue;
    run(listener, {{"coming", coming}}, &applying);
    if (applying.cancelled) return true;
  }
  const auto is_same = [](const auto& a, const auto& b) { return compare_exactly(a.second, b.second) == 0; };
  if (of.is_copy || !exists(of.bearer)) return false;
  if (of.stacks != before.stacks || !std::ranges::equal(of.parameters, before.parameters, is_same)) {
    const std::optional<Ticks> ends = of.ends;
    work_out_durations(coming);
    if (ends != before.ends) of.ends = ends;
  }
  return false;
}

void Model::apply_again(int earlier, int coming, bool names_stacks) {
  Instance& kept = instances.at(earlier);
  const Instance& fresh = instances.at(coming);
  if (const std::vector<Listener> handlers = listeners(earlier, Trigger::Again); !handlers.empty()) {
    for (const Listener& listener : handlers) {
      if (hears(listener)) run(listener, {{"new", coming}});
    }
    return;
  }
  const Again again = again_of(kept.effect);
  ran(feature_from(Feature::AgainRefresh, again.how));
  switch (again.how) {
    case Again::Ignore:
    case Again::Separate: return;
    case Again::Extend:
      if (kept.events_left) *kept.events_left += *fresh.events_left;
      if (kept.ends && fresh.ends) {
        const Ticks extended = *kept.ends + *fresh.ends;
        const Ticks limit = again.up_to ? duration(again.up_to, earlier) : extended;
        if (limit < extended) ran(Feature::ExtendUpTo);
        kept.ends = std::max(*kept.ends, std::min(extended, limit));
      }
      break;
    case Again::Refresh:
    case Again::Restart:
      kept.parameters = fresh.parameters;
      kept.source = fresh.source;
      kept.elapsed = 0;
      kept.ends = fresh.ends;
      kept.events_left = fresh.events_left;
      kept.phase_lengths = fresh.phase_lengths;
      kept.phase_ends = fresh.phase_ends;
  }
  if (pack->clause(kept.effect, &Effect::most_stacks)) {
    kept.stacks = capped(earlier, kept.stacks + fresh.stacks);
  } else if (names_stacks) {
    kept.stacks = fresh.stacks;
  }
  if (again.how == Again::Extend) return;
  const bool changes_phase = std::exchange(kept.phase, fresh.phase) != fresh.phase;
  if (again.how == Again::Restart) start_handlers(earlier, std::nullopt);
  if (again.how == Again::Restart || changes_phase) start_handlers(earlier, kept.phase);
}

// Its age counts from now, so it is younger than what the handlers before it applied.
int Model::land(int coming) {
  const int id = ++last_id_;
  Instance& of = instances[id] = instances.at(coming);
  const Effect& effect = pack->effects[of.effect];
  if (!effect.parents.empty()) ran(Feature::Parent);
  if (effect.parents.size() > 1) ran(Feature::SecondParent);
  if (again_of(of.effect).how == Again::Separate) ran(Feature::AgainSeparate);
  of.landed = true;
  of.stacks = capped(id, of.stacks);
  return id;
}

Applied Model::apply(int effect, int bearer, int source, Values arguments, Manner manner) {
  if (pack->clause(effect, &Effect::source) && !exists(source)) return {.refused = true};
  const int coming = ++last_id_;
  Instance& made = instances[coming];
  made.effect = effect;
  made.bearer = bearer;
  made.source = source;
  made.is_given = manner == Manner::Given;
  Place place = place_of(coming);
  // Defaults are worked out in the order in which their parameters were first declared.
  const std::vector<const Parameter*> parameters = pack->parameters_of(effect);
  for (const int ancestor : pack->effects[effect].lineage) {
    for (const Parameter& declared : pack->effects[ancestor].parameters) {
      const auto latest = std::ranges::find(parameters, declared.name, &Parameter::name);
      if (declared.is_inherited || latest == parameters.end()) continue;
      const bool is_given = arguments.contains(declared.name);
      set_field(coming, declared.name, is_given ? arguments[declared.name] : value((*latest)->preset, place));
    }
  }
  if (arguments.contains("stacks")) made.stacks = arguments["stacks"].whole();
  return bring_in(coming, arguments.contains("stacks"), manner != Manner::InCreation);
}

Applied Model::copy(int original, int bearer, std::optional<int> source) {
  Instance made = instances.at(original);
  if (source && pack->clause(made.effect, &Effect::source) && !exists(*source)) return {.refused = true};
  static_cast<Owner&>(made) = {};
  made.bearer = bearer;
  made.source = source.value_or(made.source);
  made.elapsed = 0;
  made.landed = made.phase_started = made.is_given = false;
  made.is_copy = true;
  if (made.events_left == 0 || made.ends == 0) throw Undecided{"a copy of what is about to end"};
  instances[++last_id_] = made;
  return bring_in(last_id_, true, true);
}

Applied Model::bring_in(int coming, bool names_stacks, bool starts) {
  Instance& made = instances.at(coming);
  made.stacks = capped(coming, made.stacks);
  const auto conclude = [&](Applied result) {
    made.gone = true;
    return result;
  };
  if (const Formula& requirement = pack->clause(made.effect, &Effect::requirement)) {
    ran(Feature::Requires);
    if (!holds_unless_through_none(requirement, place_of(coming))) return conclude({.refused = true});
  }
  if (!has_room(coming)) return conclude({.refused = true});
  if (!made.is_copy) work_out_durations(coming);
  if (is_cancelled(coming) || !exists(made.bearer)) return conclude({});
  if (!has_room(coming)) return conclude({.refused = true});
  for (std::vector<int> leaving; !(leaving = displaced(coming)).empty(); spend()) {
    end(leaving.front());
    if (!exists(made.bearer)) return conclude({});
  }
  if (!has_room(coming)) return conclude({.refused = true});  // Their handlers have taken it.

  if (const int earlier = earlier_instance(coming)) {
    apply_again(earlier, coming, names_stacks);
    return conclude({earlier});
  }
  const Applied landed = conclude({land(coming)});
  if (starts) start(landed.instance);
  return landed;
}

}  // namespace oracle
