// From an image to a world, under rules that may have changed.
#include <map>
#include <optional>
#include <utility>

#include "base/ranges.h"
#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/saves/image.h"
#include "syntax/spelling.h"

namespace sw {
namespace {

using Thing = Image::Thing;
using SlotsByMember = std::map<Id, const Image::Datum*>;

// An edge is known by its list, which the bearer's kind has, and a tether by its giver and what that gives.
Id saved_effect(const Rules& rules, Id kind, std::string_view name) {
  if (const size_t dot = name.find('.'); dot != std::string_view::npos) {
    const Id list = rules.find_saved_member(kind, name.substr(dot + 1));
    return list == no_id ? no_id : rules.member(list).edge;
  }
  const size_t gives = name.find(tether_word);
  if (gives == std::string_view::npos) return rules.find_saved(Sort::Effect, name);
  const std::string_view gift = name.substr(gives + tether_word.size());
  const Id giver = rules.find_saved(Sort::Effect, name.substr(0, gives));
  const Id given = rules.find_saved(Sort::Effect, gift.substr(0, gift.find('+')));
  auto earlier = ranges::count(gift, '+');
  for (const Aura& aura : rules.auras) {
    if (aura.effect == giver && aura.given == given && earlier-- == 0) return aura.tether;
  }
  return no_id;
}

class Restorer {
 public:
  Restorer(const Image& image, Machine& machine, Restoring& restoring)
      : image_(image),
        machine_(machine),
        state_(machine.state),
        rules_(*state_.rules),
        restoring_(restoring),
        made_(image.things.size() + 1, none) {}

  // Things may refer to younger ones, so all are made before any is filled in. They take their places oldest first.
  Status run() {
    if (restoring_.options.same_rules && image_.fingerprint != rules_.fingerprint)
      return machine_.fail(Status::BadSave, image_.fingerprint == 0
                                                ? "the save is too old to say which rules it was made under"
                                                : "the save was made under other rules");
    if (image_.counts_turns != rules_.counts_turns) misfit({}, {}, "the save's clock counts another unit of time");
    SW_TRY(for_each_thing(&Restorer::make, true));
    SW_TRY(for_each_thing(&Restorer::fill));
    SW_TRY(for_each_thing(&Restorer::take_place));
    SW_TRY(for_each_thing(&Restorer::add_innate));
    SW_TRY(complete_all_pools());
    SW_TRY(for_each_thing(&Restorer::complete));
    SW_TRY(for_each_thing(&Restorer::check_slots));
    restoring_.first = made_[1];
    if (made_[1] != none && (!restoring_.has_lost || restoring_.options.drop_misfits)) return Status::Ok;
    std::string list;
    for (const std::string& line : restoring_.misfits) list += "\n  " + line;
    return machine_.fail(
        Status::BadSave,
        "the save holds what no longer fits the rules:" + (list.empty() ? " its kind was removed" : list),
        "explain each with `rename` or `remove` in the rules, or ask for them to be dropped or clamped");
  }

 private:
  Status for_each_thing(Status (Restorer::*pass)(const Thing&, Value&), bool all = false) {
    for (size_t i = 0; i < image_.things.size(); ++i) {
      machine_.begin_operation();
      if (all || made_[i + 1] != none) SW_TRY((this->*pass)(image_.things[i], made_[i + 1]));
    }
    return Status::Ok;
  }

  [[nodiscard]] bool is_removed(const Named* owner, std::string_view name) const {
    return ranges::any_of(rules_.removed, [&](const std::string& removed) {
      const size_t dot = removed.find('.');
      if (dot == std::string::npos) return removed == name;
      if (!owner || std::string_view(removed).substr(dot + 1) != name) return false;
      const std::string_view holder = std::string_view(removed).substr(0, dot);
      const Id kind = rules_.find(Sort::Kind, holder);
      const Id effect = rules_.find(Sort::Effect, holder);
      const Id own_kind = rules_.find(Sort::Kind, owner->name);
      const Id own_effect = rules_.find(Sort::Effect, owner->name);
      return owner->answers_to(holder) || (kind != no_id && own_kind != no_id && rules_.is_a(own_kind, kind)) ||
             (effect != no_id && own_effect != no_id && rules_.effects[own_effect].is_a(effect));
    });
  }

  // Notes what cannot be restored, unless a `remove` in the rules explains it.
  void misfit(const Named* owner, std::string_view name, const std::string& problem) {
    if (is_removed(owner, name)) return;
    restoring_.has_lost = true;
    remark(owner, name, problem);
  }

  void remark(const Named* owner, std::string_view name, const std::string& problem) {
    constexpr size_t most_listed = 1000;
    std::vector<std::string>& list = restoring_.misfits;
    if (list.size() >= most_listed) return;
    const std::string line =
        name.empty() ? problem : join(quote(join(owner ? owner->name + "." : "", name.substr(0, 200))), " ", problem);
    if (std::find(list.begin(), list.end(), line) == list.end()) list.push_back(line);
  }

  // Nothing, with a note of it, if the datum cannot be a value of this domain.
  std::optional<Value> convert(const Image::Datum& datum, const Domain& domain, const Named* owner,
                               std::string_view name) {
    const Type type = domain.type;
    Value value = datum.tag == Image::Datum::Bool ? static_cast<Value>(datum.whole) : datum.number;
    bool fits = (datum.tag == Image::Datum::Bool && type == bool_type) ||
                (datum.tag == Image::Datum::Number && type == number_type);
    if (datum.tag == Image::Datum::Reference && type.is_reference()) {
      value = datum.whole < made_.size() ? made_[datum.whole] : none;
      fits = value == none ||
             (type.tag == (is_instance(value) ? Type::Instance : Type::Entity) && state_.is_a(value, type.of));
    }
    if (datum.tag == Image::Datum::Dice && type == dice_type)
      fits = Dice::is_packed(value = static_cast<Value>(datum.whole));
    const bool is_choice =
        datum.tag == (type.tag == Type::Enum ? Image::Datum::Enum : Image::Datum::Effect) && type.is_choice();
    if (is_choice && datum.names.empty() && type.optional) return no_choice;
    if (is_choice && type.tag == Type::Effect && datum.names.size() == 1) {
      const Id effect = rules_.find_saved(Sort::Effect, datum.names[0]);
      if (effect == no_id) {
        misfit(nullptr, datum.names[0], "is no longer an effect");
        return std::nullopt;
      }
      fits = rules_.is_plain_value(type, value = effect);
    }
    // A text that the rules have reworded is theirs to give again.
    if (datum.tag == Image::Datum::Text && type.tag == Type::Text && datum.names.size() == 1) {
      const auto known = rules_.tree.text_numbers.find(datum.names[0]);
      return known == rules_.tree.text_numbers.end() ? std::nullopt : std::optional<Value>(known->second);
    }
    if ((datum.tag == Image::Datum::Set && type.tag == Type::Set) ||
        (datum.tag == Image::Datum::Enum && type.tag == Type::Enum && datum.names.size() == 1)) {
      fits = true;
      for (const std::string_view member : datum.names) {
        const Id position = find_saved(rules_.enums[type.of].members, member);
        if (position == no_id) misfit(&rules_.enums[type.of], member, "is no longer a member of its enum");
        if (type.tag == Type::Enum) return position == no_id ? std::nullopt : std::optional<Value>(position);
        if (position != no_id) value = as_set(as_mask(value) | uint64_t{1} << position);
      }
    }
    if (fits && (type != number_type || domain.admit(value))) return value;
    if (Value nearest = number::min(number::max(domain.whole ? number::round(value) : value, domain.low), domain.high);
        fits && restoring_.options.clamp_misfits && domain.admit(nearest)) {
      if (!name.empty()) remark(owner, name, join("was ", value, ", and is clamped to ", nearest));
      return tidy(nearest);
    }
    if (!name.empty()) {
      misfit(owner, name,
             fits ? join("was ", value, ", and must now be ", domain_name(rules_, domain))
                  : "must now be " + describe_type(rules_, type));
    }
    return std::nullopt;
  }

  [[nodiscard]] uint64_t due_after(Ticks left) const {
    return static_cast<uint64_t>(left == never ? never : std::min(left, 2 * max_ticks - state_.now()) + state_.now());
  }

  Status make(const Thing& thing, Value& made) {
    const Id id = restored_as(rules_, image_, thing);
    const bool is_entity = thing.sort == Thing::Entity;
    if (id == no_id) {
      const bool known = rules_.find_saved(Sort::Effect, thing.name) != no_id;
      // What the rules made for themselves goes with the lines that it was made from.
      const bool of_the_rules = thing.given || thing.name.find(' ') != std::string_view::npos;
      const size_t dot = thing.name.find('.');
      if (!is_entity && made_[thing.bearer] != none && dot != std::string_view::npos) {
        misfit(&rules_.kinds[state_.entity(index_of(made_[thing.bearer])).kind], thing.name.substr(dot + 1),
               "is no longer a stored list");
      } else if (is_entity || (made_[thing.bearer] != none && !of_the_rules)) {
        misfit(nullptr, thing.name.empty() ? "?" : thing.name,
               is_entity ? "is no longer a kind"
               : known   ? "can no longer be on its bearer"
                         : "is no longer an effect");
      }
      return Status::Ok;
    }
    Id index = 0;
    if (is_entity && id != world_kind) index = state_.new_entity(id);
    if (thing.sort == Thing::Instance) index = state_.new_instance(id, index_of(made_[thing.bearer]), none);
    if (thing.sort == Thing::Modifiers)
      index = state_.new_custom_instance(index_of(made_[thing.bearer]), none, custom_modifiers(thing));
    if (index == no_id) return machine_.out_of_memory();
    if (restoring_.keep_handles && is_entity)
      state_.entity(index).handle = entity_handle(serial_of(thing.reference), index);
    if (restoring_.keep_handles && !is_entity) state_.instance(index).serial = serial_of(thing.reference);
    made = is_entity ? state_.entity_reference(index) : state_.instance_reference(index);
    return Status::Ok;
  }

  std::vector<CustomModifier> custom_modifiers(const Thing& thing) {
    const Id kind = state_.entity(index_of(made_[thing.bearer])).kind;
    std::vector<CustomModifier> list;
    for (const Image::Modifier& saved : thing.modifiers) {
      CustomModifier modifier{rules_.find_saved_member(kind, saved.member),
                              saved.change,
                              rules_.find_saved(Sort::Layer, saved.layer),
                              static_cast<int>(saved.priority),
                              0,
                              saved.label};
      if (modifier.member == no_id && is_cell_of_removed(rules_.kinds[kind], saved.member)) continue;
      if (modifier.member == no_id || modifier.layer == no_id) {
        misfit(modifier.member == no_id ? &rules_.kinds[kind] : nullptr,
               modifier.member == no_id ? saved.member : saved.layer, "is gone, and a custom modifier needs it");
        continue;
      }
      const std::optional<Value> amount =
          convert(saved.amount, {rules_.member(modifier.member).type}, &rules_.kinds[kind], saved.member);
      modifier.amount = amount.value_or(1);
      if (!restore_context(saved, modifier)) continue;
      const std::string problem = custom::problem(rules_, kind, modifier);
      if (!problem.empty()) misfit(nullptr, {}, "a custom modifier: " + problem);
      if (amount && problem.empty()) list.push_back(modifier);
    }
    return list;
  }

  // A modifier that cannot keep its limits is left out, since it would otherwise count everywhere.
  bool restore_context(const Image::Modifier& saved, CustomModifier& modifier) {
    const Member& member = rules_.member(modifier.member);
    for (const Image::Slot& slot : saved.context) {
      if (modifier.context.empty()) contexts_.emplace_back();
      const Id position = find_saved(member.context, slot.name);
      if (position == no_id) misfit(&member, slot.name, "is gone, and a custom modifier needs it");
      const std::optional<Value> value =
          position == no_id ? std::nullopt
                            : convert(slot.datum, {member.context[position].local->domain.type}, &member, slot.name);
      if (!value || (slot.datum.tag == Image::Datum::Set &&
                     static_cast<size_t>(std::popcount(as_mask(*value))) < slot.datum.names.size()))
        return false;
      contexts_.back().insert(contexts_.back().end(), {position, bits_of(*value)});
      modifier.context = contexts_.back();
    }
    return true;
  }

  Status fill(const Thing& thing, Value& made) {
    const Id index = index_of(made);
    SW_TRY(machine_.checked(state_.set_user_data({index, thing.sort != Thing::Entity}, thing.user_data)));
    if (thing.sort != Thing::Entity) return fill_instance(thing, index);
    const Entity& entity = state_.entity(index);
    const Kind& kind = rules_.kinds[entity.kind];
    for (const Image::Slot& slot : thing.values) {
      const Id member = rules_.find_saved_member(entity.kind, slot.name);
      const Row* row = member == no_id ? nullptr : &state_.layout(entity).rows[state_.program->members[member].row];
      if (!row || row->stored == no_id) {
        const bool indexed = member != no_id && rules_.member(member).stores_cells();
        if (!row && is_cell_of_removed(kind, slot.name)) continue;
        misfit(
            &kind, slot.name,
            indexed ? "now has an index" : (row ? "is now computed, and no longer stored" : "is no longer a member"));
      } else if (const std::optional<Value> value = convert(slot.datum, row->definition->domain, &kind, slot.name)) {
        SW_TRY(machine_.checked(row->tracked ? state_.write_link(index, member, *value)
                                             : state_.write(index, row->stored, bits_of(*value))));
      }
    }
    return Status::Ok;
  }

  Status fill_instance(const Thing& thing, Id index) {
    const Instance& instance = state_.instance(index);
    SW_TRY(machine_.checked(state_.set_source(index, made_[thing.source]) &&
                            state_.set_stacks(index, static_cast<int32_t>(thing.stacks)) &&
                            state_.set_started(index, std::max(state_.now() - thing.elapsed, -max_ticks))));
    state_.instance(index).given = thing.given;
    for (const Image::Slot& slot : thing.values) {
      const Effect& effect = rules_.effects[instance.effect];
      const Id field = rules_.find_saved_field(instance.effect, slot.name);
      const Id cell = field == no_id ? no_id : machine_.field_code(instance, field)->cell;
      if (cell == no_id) {
        misfit(&effect, slot.name, "is no longer a parameter");
      } else if (const std::optional<Value> value =
                     convert(slot.datum, rules_.fields[field].domain, &effect, slot.name)) {
        SW_TRY(machine_.checked(state_.write_cell(index, cell, bits_of(*value))));
      }
    }
    return Status::Ok;
  }

  Status take_place(const Thing& thing, Value& made) {
    const Id index = index_of(made);
    if (thing.sort == Thing::Entity) {
      state_.details(index).age = state_.storage.scalars.next_age++;
      state_.details(index).begun = 1;
      return Status::Ok;
    }
    const Instance& instance = state_.instance(index);
    const EffectLayout& layout = state_.layout(instance);
    const bool same_timing = thing.sort == Thing::Modifiers || has_same_timing(thing, instance);
    const auto unfilled = [&](const FieldCode& code) {
      return code.cell != no_id && is_nothing(value_of(state_.cell(instance, code.cell)));
    };
    const Id wanted_source = thing.sort == Thing::Modifiers ? no_id : rules_.effects[instance.effect].source;
    // An entity that is saved alone leaves its lists behind.
    const Effect::Purpose purpose =
        thing.sort == Thing::Modifiers ? Effect::Declared : rules_.effects[instance.effect].purpose;
    const Id list = purpose == Effect::Edge ? rules_.effects[instance.effect].serves : no_id;
    if (list != no_id && !state_.is_a(instance.source, rules_.members[list].type.of)) {
      if (instance.source != none) misfit(nullptr, thing.name, "holds an entity of a kind that it no longer takes");
      made = none;
      return machine_.checked(state_.set_instance_life(index, Life::Dead));
    }
    Status status = Status::Ok;
    if (wanted_source != no_id && instance.source != none && !state_.is_a(instance.source, wanted_source)) {
      status = machine_.fail(Status::Refused, "its source is of the wrong kind");
    } else if (!same_timing || std::any_of(layout.fields.begin(), layout.fields.end(), unfilled)) {
      status = machine_.prepare(index);
    }
    if (status == Status::Memory) return status;
    if (status != Status::Ok) {
      misfit(nullptr, {}, join(quote(thing.name), " cannot be restored: ", machine_.failure.message));
      made = none;
      return machine_.checked(state_.set_instance_life(index, Life::Dead));
    }
    // An effect whose phases or counted events are no longer the same starts its time over.
    bool written = !same_timing || layout.hidden ||
                   (state_.set_ends(index, static_cast<Ticks>(due_after(thing.left))) &&
                    state_.set_phase(index, static_cast<uint16_t>(thing.phase)));
    for (uint32_t i = 0; same_timing && i < thing.phase_ends.size(); ++i)
      written = written && state_.write_cell(index, layout.first_phase_cell + i, due_after(thing.phase_ends[i]));
    for (uint32_t i = 0; same_timing && i < thing.counts.size(); ++i)
      written = written && state_.write_cell(index, layout.first_count_cell + i, thing.counts[i].left);
    if (instance.paced) written = written && state_.set_pace(index, thing.pace, thing.paced_for);
    return machine_.checked(written && state_.attach(index) && state_.set_begun(Owner::instance(index), Begun::Phase));
  }

  [[nodiscard]] bool has_same_timing(const Thing& thing, const Instance& instance) const {
    const Effect& effect = rules_.effects[instance.effect];
    const auto same_event = [&](const Image::Count& count, const Clause& limit) {
      return rules_.find_saved(Sort::Event, count.event) == limit.subject;
    };
    return thing.phase_ends.size() + 1 == std::max<size_t>(effect.phases.size(), 1) &&
           std::equal(thing.counts.begin(), thing.counts.end(), effect.all(ClauseKind::LastsEvents).begin(),
                      effect.all(ClauseKind::LastsEvents).end(), same_event);
  }

  Status add_innate(const Thing& thing, Value& made) {
    return thing.sort == Thing::Entity ? machine_.add_innate(index_of(made)) : Status::Ok;
  }

  // Whether a `remove` took away the member, or a member of an enum in its index.
  [[nodiscard]] bool is_cell_of_removed(const Kind& kind, std::string_view name) const {
    const size_t open = name.find('(');
    if (open == std::string_view::npos) return false;
    if (is_removed(&kind, name.substr(0, open))) return true;
    const Id member = rules_.find_saved_member(static_cast<Id>(&kind - rules_.kinds.data()), name.substr(0, open));
    if (member == no_id) return false;
    for (const Parameter& parameter : rules_.members[member].context) {
      name.remove_prefix(std::min(name.find_first_of("( ") + 1, name.size()));
      const Type type = parameter.local->domain.type;
      if (type.tag == Type::Enum && is_removed(&rules_.enums[type.of], name.substr(0, name.find_first_of(",)"))))
        return true;
    }
    return false;
  }

  // A new pool may read another entity's, so this goes round until none changes.
  Status complete_all_pools() {
    constexpr int most_rounds = 16;
    uint32_t writes = no_id;
    for (int round = 0; round < most_rounds && std::exchange(writes, state_.here().undos) != state_.here().undos;
         ++round)
      SW_TRY(for_each_thing(&Restorer::complete_pools));
    return Status::Ok;
  }

  Status complete_pools(const Thing& thing, Value& made) {
    if (thing.sort != Thing::Entity) return Status::Ok;
    const Id entity = index_of(made);
    if (state_.layout(state_.entity(entity)).pools.empty()) return Status::Ok;
    const auto pools_among = [&](const std::vector<Image::Slot>& slots) {
      SlotsByMember found;
      for (const Image::Slot& slot : slots) {
        const Id member = rules_.find_saved_member(state_.entity(entity).kind, slot.name);
        if (member != no_id && rules_.member(member).form == Form::Pool) found.try_emplace(member, &slot.datum);
      }
      return found;
    };
    const SlotsByMember amounts = pools_among(thing.values);
    const SlotsByMember tops = pools_among(thing.tops);
    return machine_.fill_pools(entity,
                               [&](const PoolLayout& pool) { return complete_pool(amounts, tops, entity, pool); });
  }

  // Handlers' timers and memories.
  Status complete(const Thing& thing, Value& made) {
    const Id instance = thing.sort == Thing::Entity ? no_id : index_of(made);
    const Id entity = instance == no_id ? index_of(made) : state_.instance(instance).bearer;
    const std::vector<HandlerCode>& handlers = state_.handlers(entity, instance);
    std::vector<bool> served(handlers.size());
    for (size_t i = 0; i < handlers.size(); ++i)
      served[i] = handlers[i].cell == no_id || state_.rests(handlers[i], instance);
    std::vector<bool> used(thing.memories.size());
    const auto is_stopped = [](const Image::Memory& memory) {
      return memory.word == Image::Memory::Every && memory.left == never;
    };
    // First those whose headings still read the same, then the rest in their order. A timer that a fault stopped
    // starts again once its period is written otherwise, or is constant.
    for (const bool same_heading : {true, false}) {
      for (uint32_t i = 0; i < handlers.size(); ++i) {
        const Handler& handler = *handlers[i].handler;
        for (size_t k = 0; !served[i] && k < used.size(); ++k) {
          const Image::Memory& memory = thing.memories[k];
          if (used[k] || memory.word != word_of(handler.trigger) ||
              !(handler.owner->answers_to(memory.owner) || handler.owner->was(memory.owner)) ||
              (same_heading && !has_heading(handler, memory.heading)) ||
              (is_stopped(memory) && (!same_heading || handlers[i].period > 0))) {
            continue;
          }
          served[i] = used[k] = true;
          SW_TRY(recall(memory, entity, instance, i));
        }
      }
    }
    for (size_t i = 0; i < handlers.size(); ++i) {
      if (served[i] || handlers[i].handler->trigger != Trigger::Every) continue;
      return machine_.start_timers(made, machine_.settles_past_faults || ranges::any_of(thing.memories, is_stopped));
    }
    return Status::Ok;
  }

  // By tokens, so that laying the rules out anew changes nothing.
  bool has_heading(const Handler& handler, std::string_view saved) {
    const auto [known, fresh] = headings_.try_emplace({&handler, saved});
    if (fresh)
      known->second = syntax::token_spelling(saved) == syntax::token_spelling(handler.formula->place.excerpt());
    return known->second;
  }

  // What is in a slot stays there, since only the game knows what to do with a ring that no longer fits.
  Status check_slots(const Thing& thing, Value& made) {
    if (thing.sort != Thing::Entity) return Status::Ok;
    const Id entity = index_of(made);
    const Entity& of = state_.entity(entity);
    for (uint32_t key = keys::slot(0);; key += 2) {
      const Entry* const entry = state_.skip_gaps(of, state_.first_entry(of, key), keys::event(0));
      if (entry == state_.entries_end(of) || (key = entry->key) >= keys::event(0)) return Status::Ok;
      const Id slot = (key - keys::slot(0)) / 2;
      Value used = 0;
      Value room = 0;
      Id oldest = no_id;
      Status status = machine_.measure_slot(entity, slot, no_id, used, oldest);
      if (status == Status::Ok) status = machine_.read(entity, state_.program->members[slot].row, room);
      if (status == Status::Memory) return status;
      if (status != Status::Ok || used == 0 || !number::less(room, used)) continue;
      remark(&rules_.kinds[of.kind], rules_.members[slot].name, join("holds ", room, ", but has ", used, " in use"));
      SW_TRY(machine_.checked(
          state_.notify({.kind = NoticeKind::Overfull, .id = slot, .before = room, .after = used}, entity)));
    }
  }

  Status recall(const Image::Memory& memory, Id entity, Id instance, uint32_t position) {
    const HandlerCode& code = state_.handlers(entity, instance)[position];
    if (memory.word == Image::Memory::Every) {
      return machine_.checked(
          state_.set_handler_due(Timer::of(entity, instance, position), static_cast<Ticks>(due_after(memory.left))));
    }
    const std::optional<Value> seen = convert(memory.seen, {code.handler->formula->type}, nullptr, {});
    return machine_.checked(!seen || state_.remember(entity, instance, code, bits_of(*seen)));
  }

  Status complete_pool(const SlotsByMember& amounts, const SlotsByMember& tops, Id entity, const PoolLayout& pool) {
    const Row& row = state_.layout(state_.entity(entity)).rows[pool.row];
    const auto saved = [&](const SlotsByMember& slots, const Domain& domain) {
      const auto found = slots.find(row.member);
      return found == slots.end() ? std::nullopt : convert(*found->second, domain, nullptr, {});
    };
    const std::optional<Value> amount = saved(amounts, row.definition->domain);
    const std::optional<Value> saved_top = saved(tops, {number_type});
    if (amount && pool.last_top == no_id) return Status::Ok;
    if (amount && saved_top) return machine_.checked(state_.write(entity, pool.last_top, bits_of(*saved_top)));
    Value low = 0;
    Value top = 0;
    const Status status = machine_.pool_bounds(entity, pool, low, top);
    // A bound that faults must not stop a load. Settling will meet it again.
    if (status != Status::Fault || !machine_.settles_past_faults) SW_TRY(status);
    if (amount)
      return machine_.checked(state_.write(entity, pool.last_top, bits_of(status == Status::Ok ? top : *amount)));
    return status == Status::Ok ? machine_.fill_pool(entity, pool) : Status::Ok;
  }

  const Image& image_;
  Machine& machine_;
  State& state_;
  const Rules& rules_;
  Restoring& restoring_;
  std::vector<Value> made_;  // By position, counted from 1.
  std::deque<std::vector<uint64_t>> contexts_;
  std::map<std::pair<const Handler*, std::string_view>, bool> headings_;
};

}  // namespace

Id restored_as(const Rules& rules, const Image& image, const Thing& thing) {
  if (thing.sort == Thing::Entity) return rules.find_saved(Sort::Kind, thing.name);
  const Id kind = rules.find_saved(Sort::Kind, image.things[thing.bearer - 1].name);
  if (kind == no_id || thing.sort == Thing::Modifiers) return kind;
  if (thing.tether != 0) {
    const Thing& tether = image.things[thing.tether - 1];
    if (tether.sort != Thing::Instance || tether.tether != 0 || restored_as(rules, image, tether) == no_id)
      return no_id;
  }
  const Id effect = saved_effect(rules, kind, thing.name);
  return effect != no_id && !rules.effects[effect].abstract && rules.is_a(kind, rules.effects[effect].bearer) ? effect
                                                                                                              : no_id;
}

Status restore_image(const Image& image, Machine& machine, Restoring& restoring) {
  return Restorer(image, machine, restoring).run();
}

}  // namespace sw
