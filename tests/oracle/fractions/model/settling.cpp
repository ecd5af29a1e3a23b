// Pools and their bounds, and settling.
#include "model/model.h"

namespace oracle {

Exact Model::bound(int who, const Cell& pool, const Formula& formula) {
  Place place{who, none, context_of(pool)};
  return value(formula, place);
}

Exact Model::within_bounds(int who, const Cell& pool, Exact amount) {
  const Pool& of = pack->members[pool.member].pool;
  amount = greatest(amount, bound(who, pool, of.low));
  if (!of.top) ran(Feature::ToplessPool);
  return of.top ? least(amount, bound(who, pool, of.top)) : amount;
}

// While an entity is being made, a pool follows its starting amount, and keeps what handlers took or added.
void Model::fill(int who, const Cell& pool) {
  const Pool& of = pack->members[pool.member].pool;
  Entity& entity = entities.at(who);
  const bool is_asked = entity.asked->contains(pool);
  if (of.starts && !is_asked) ran(Feature::PoolStarts);
  const Exact wanted = is_asked ? entity.asked->at(pool)
                                : bound(who, pool,
                                        of.starts ? of.starts
                                        : of.top  ? of.top
                                                  : of.low);
  const Exact start = within_bounds(who, pool, wanted);
  const Exact last_start = std::exchange(entity.last_starts[pool], start);
  const bool is_untouched = compare_exactly(entity.stored[pool], last_start) == 0;
  entity.stored[pool] = is_untouched ? start : within_bounds(who, pool, entity.stored[pool] + (start - last_start));
  entity.fitted_tops[pool] = bound(who, pool, of.top);
}

void Model::fill_pools(int who) {
  for (int member = 0; member < size_of(pack->members); ++member) {
    if (pack->members[member].form != Member::Pool || !pack->has(entities.at(who).kind, member)) continue;
    for (const Cell& cell : pack->cells_of(member)) fill(who, cell);
  }
}

void Model::fit(int who, const Cell& pool) {
  if (entities.at(who).asked) return fill(who, pool);
  const Pool& of = pack->members[pool.member].pool;
  Exact amount = stored(who, pool);
  const Exact top = bound(who, pool, of.top);
  const Exact last_top = std::exchange(entities.at(who).fitted_tops[pool], top);
  const int moved = compare_exactly(top, last_top);
  switch (moved == 0 ? Refit::Keep : moved > 0 ? of.on_raise : of.on_lower) {
    case Refit::Keep: break;
    case Refit::Shift:
      ran(Feature::PoolShifts);
      amount = amount + (top - last_top);
      break;
    case Refit::Scale:
      ran(Feature::PoolScales);
      amount = amount * top / last_top;
      if (of.whole && compare(amount, 0) > 0) amount = greatest(round_nearest(amount), 1);
  }
  if (of.whole) ran(Feature::WholePool);
  amount = greatest(amount, bound(who, pool, of.low));
  entities.at(who).stored[pool] = of.top ? least(amount, top) : amount;
}

// Oldest first.
std::vector<int> Model::owners() const {
  std::vector<int> found;
  for (const auto& [id, entity] : entities) {
    if (!entity.gone) found.push_back(id);
  }
  for (const auto& [id, instance] : instances) {
    if (!instance.gone && instance.landed) found.push_back(id);
  }
  std::ranges::sort(found);
  return found;
}

bool Model::end_what_no_longer_holds() {
  const auto strayed = std::ranges::find_if(gifts, [&](const auto& entry) { return !is_on_path(entry.second); });
  for (const int id : owners()) {
    if (strayed != gifts.end() && strayed->first < id) break;
    if (!instances.contains(id)) continue;
    const Formula& condition = pack->clause(instances.at(id).effect, &Effect::lasts_while);
    if (!condition || holds_unless_through_none(condition, place_of(id))) continue;
    ran(Feature::LastsWhile);
    end(id, true);
    return true;
  }
  if (strayed == gifts.end()) return false;
  take_back(gifts.extract(strayed).mapped());
  return true;
}

bool Model::fit_a_pool() {
  for (const auto& [who, entity] : entities) {
    for (const auto& [pool, top] : entity.fitted_tops) {
      const Exact before = stored(who, pool);
      if (!entity.gone) fit(who, pool);
      if (compare_exactly(before, stored(who, pool)) != 0) return true;
    }
  }
  return false;
}

bool Model::run_a_due_watcher() {
  for (const int id : owners()) {
    for (const Handler* handler : handlers_of(id)) {
      if (!owner(id).watched.contains(handler)) continue;
      // While its handler is silent, a condition counts as false, and a value is forgotten.
      const bool is_condition = handler->trigger == Trigger::Whenever;
      Place place = place_of(id);
      std::optional<Exact> seen;
      if (is_condition) {
        seen = hears({id, handler}) && holds_unless_through_none(handler->formula, place);
      } else if (hears({id, handler})) {
        seen = value(handler->formula, place);
      }
      const std::optional<Exact> old = std::exchange(owner(id).watched[handler], seen);
      if (!old || !seen || compare(*seen, *old) == 0 || (is_condition && seen->whole() == 0)) continue;
      run({id, handler}, {{"old", *old}, {"new", *seen}});
      return true;
    }
  }
  return false;
}

void Model::read_paces() {
  for (const int id : owners()) {
    if (!instances.contains(id)) continue;
    Place place = place_of(id);
    Exact product = 1;
    for (const Pace& pace : pack->clause(instances.at(id).effect, &Effect::paces).value_or(std::vector<Pace>{})) {
      ran(Feature::Pace);
      try {
        if (!pace.when || holds(pace.when, place)) product = product * value(pace.rate, place);
      } catch (const ThroughNone&) {
        continue;
      }
    }
    owner(id).pace = product;
  }
}

void Model::settle() {
  if (unsettled > 0) return;
  while (end_what_no_longer_holds() || tend_an_aura() || fit_a_pool() || run_a_due_watcher()) spend();
  read_paces();
}

}  // namespace oracle
