#include "runtime/replication/view.h"

#include <utility>

namespace sw {

void View::cover() {
  // A snapshot may bring back a smaller world.
  if (known_.size() >= state_.storage.entities.size()) return;
  known_.resize(state_.storage.entities.size());
  settled_.resize(known_.size());
}

void View::doubt(Id index) {
  if (!std::exchange(known_[index].is_in_doubt, true)) in_doubt_.push_back(index);
}

void View::displace(Value entity, Sight sight) {
  if (!may_come_back_(entity)) return;
  if (displaced_.size() > 2 * displaced_at_sweep_) {
    std::erase_if(displaced_, [&](const auto& word) {
      return !state_.exists(from_handle(word.first)) && !may_come_back_(from_handle(word.first));
    });
    displaced_at_sweep_ = displaced_.size();
  }
  displaced_[to_handle(entity)] = sight;
}

void View::show(Value entity, Sight sight) {
  cover();
  const Id index = index_of(entity);
  Known& known = known_[index];
  if (known.shown_serial == serial_of(entity) && known.shown == sight) return;
  if (known.shown_serial != serial_of(entity) && known.shown_serial != 0)
    displace(make_reference(false, known.shown_serial, index), known.shown);
  known.shown_serial = serial_of(entity);
  known.shown = sight;
  doubt(index);
  // While all were in sight, nobody noted what led where.
  if (sight == Sight::Unseen && !hides_any()) start_over();
  least_named_ = std::min(least_named_, sight);
}

void View::show_others(Sight sight) {
  if (std::exchange(others_, sight) != sight) start_over();
}

void View::forget_names() { show_others(std::min(others_, least_named_)); }

Sight View::shown(Value entity) const {
  const Id index = index_of(entity);
  Sight sight = others_;
  if (index < known_.size() && known_[index].shown_serial == serial_of(entity)) {
    sight = known_[index].shown;
  } else if (const auto word = displaced_.find(to_handle(entity)); word != displaced_.end()) {
    sight = word->second;
  }
  return index == 0 ? std::max(sight, Sight::Seen) : sight;
}

void View::note_life(Id index) {
  cover();
  doubt(index);
}

void View::note_rewired(Id index) {
  if (hides_any() && index < known_.size() && known_[index].sight != Sight::Unseen) doubt(index);
}

void View::start_over() {
  cover();
  for (Id index = 0; index < known_.size(); ++index) doubt(index);
  swept_ = 0;
}

void View::set_sight(Id index, Sight sight) {
  Known& known = known_[index];
  const uint32_t serial = sight == Sight::Unseen ? known.serial : serial_of(state_.entity_reference(index));
  if (known.sight == sight && known.serial == serial) return;
  implied_ += sight == Sight::Implied;
  implied_ -= known.sight == Sight::Implied;
  known.has_died = known.sight >= Sight::Seen && !state_.exists(make_reference(false, known.serial, index));
  known.sight = sight;
  known.serial = serial;
  if (std::exchange(known.since, number_) == 0) turnover_.push_back(index);
  if (sight != Sight::Unseen && !std::exchange(known.is_listed, true)) in_sight_.push_back(index);
  settled_[index] = Sight::Unseen;
}

// The entities that this one's numbers may rest on, as far as the client is sent the way to them.
template <typename Visit>
void View::for_each_neighbour(Id index, const Visit& visit) const {
  const Entity& of = state_.entity(index);
  const Sight sight = known_[index].sight;
  const Sharing::Kind& kind = sharing_.kinds[of.kind];
  const auto follow = [&](Value reference) {
    if (state_.exists(reference))
      visit(is_instance(reference) ? state_.instance(index_of(reference)).bearer : index_of(reference));
  };
  for (const Id row : kind.followed_links) {
    if (sight >= kind.rows[row].sent) follow(value_of(state_.cell(of, row)));
  }
  for (const Id list : kind.followed_lists) {
    if (state_.rules->members[list].edge != no_id) continue;
    for (const Entry& entry : state_.entries(of, keys::linked(list))) visit(entry.instance);
  }
  for (const Entry& entry : state_.entries(of)) {
    if (keys::is_gap(entry.key) || (entry.key >= keys::slot(0) && entry.key < keys::modifier(0, 0))) continue;
    const Instance& borne = state_.instance(entry.instance);
    if (borne.bearer != index && (sight >= Sight::Seen || sharing_.implied_members[keys::member_of(entry.key)]))
      visit(borne.bearer);
    if (!state_.is_own_entry(entry) || sight < log_.sight_for(borne)) continue;
    const Sharing::Effect& effect = sharing_.effects[borne.effect];
    if (effect.follows_source) follow(borne.source);
    for (const Id cell : effect.followed_cells) follow(value_of(state_.cell(borne, cell)));
  }
}

// Without `reached`, it stops at those that are known already.
void View::imply(std::vector<Id>& frontier, std::vector<bool>* reached) {
  while (!frontier.empty()) {
    const Id index = frontier.back();
    frontier.pop_back();
    for_each_neighbour(index, [&](Id other) {
      const Sight sight = known_[other].sight;
      if (sight > Sight::Implied || (reached ? (*reached)[other] : sight == Sight::Implied)) return;
      if (reached) (*reached)[other] = true;
      set_sight(other, Sight::Implied);
      frontier.push_back(other);
    });
  }
}

void View::drop_needless() {
  std::vector<Id> frontier;
  for (const Id index : in_sight_) {
    if (known_[index].sight > Sight::Implied) frontier.push_back(index);
  }
  std::vector<bool> reached(known_.size());
  imply(frontier, &reached);
  for (const Id index : in_sight_) {
    if (known_[index].sight == Sight::Implied && !reached[index]) set_sight(index, Sight::Unseen);
  }
  std::erase_if(in_sight_, [&](Id index) { return !(known_[index].is_listed = known_[index].sight != Sight::Unseen); });
  may_imply_less_ = false;
  swept_ = number_;
}

void View::refresh() {
  // To find out that nothing leads to an entity any more takes a walk over all that are in sight. One that the host
  // has just hidden is worth that at once, and the others now and then.
  constexpr uint64_t updates_between_sweeps = 16;
  bool has_hidden = false;
  std::vector<Id> frontier;
  cover();
  for (const Id index : in_doubt_) {
    Known& known = known_[index];
    known.is_in_doubt = false;
    const bool lives = index < state_.storage.entities.size() && state_.entity(index).handle != 0;
    Sight sight = lives ? shown(state_.entity_reference(index)) : Sight::Unseen;
    if (lives && sight == Sight::Unseen && known.sight != Sight::Unseen && sharing_.follows_anything &&
        known.serial == serial_of(state_.entity_reference(index))) {
      has_hidden |= known.sight != Sight::Implied;
      sight = Sight::Implied;
    }
    set_sight(index, sight);
    if (sight != Sight::Unseen && sharing_.follows_anything && hides_any()) frontier.push_back(index);
  }
  may_imply_less_ |= !in_doubt_.empty();
  in_doubt_.clear();
  imply(frontier, nullptr);
  if (has_hidden || (implied_ > 0 && may_imply_less_ && (swept_ == 0 || number_ - swept_ >= updates_between_sweeps)))
    drop_needless();
}

void View::append_turnover(uint64_t number, bool complete, ChangeLog& log, std::string& out) {
  number_ = number;
  refresh();
  for (const Id index : complete ? in_sight_ : turnover_) {
    if (known_[index].sight != Sight::Unseen) log.append_entity(index, known_[index].sight, out);
  }
  packet::Writer writer(out);
  for (const Id index : turnover_) {
    if (known_[index].sight != Sight::Unseen) continue;
    writer.head(packet::Departure, index);
    writer.whole(known_[index].has_died);
  }
}

void View::acknowledge(uint64_t number) {
  std::erase_if(turnover_, [&](Id index) {
    Known& known = known_[index];
    if (known.since > number) return false;
    known.since = 0;
    settled_[index] = known.sight;
    return true;
  });
}

}  // namespace sw
