// From a world to an image.
#include "runtime/saves/image.h"

namespace sw {
namespace {

class Photographer {
 public:
  Photographer(const State& state, const Census& census) : state_(state), rules_(*state.rules), census_(census) {}

  Image take() {
    const bool whole = census_.entity_rank(0) != 0;
    Image image{whole, rules_.counts_turns, whole ? state_.now() : 0, whole ? state_.storage.scalars.generator : 0,
                rules_.fingerprint};
    image.things.reserve(census_.things().size());
    for (const Census::Thing& thing : census_.things())
      image.things.push_back(thing.is_instance ? instance(thing.index) : entity(thing.index));
    for (size_t i = 0; i < image.things.size(); ++i) {
      const Census::Thing& thing = census_.things()[i];
      if (!thing.is_instance || state_.layout(state_.instance(thing.index)).tether_of == no_id) continue;
      if (const uint64_t given = image.things[i].values[1].datum.whole; given != 0)
        image.things[given - 1].tether = i + 1;
    }
    return image;
  }

 private:
  [[nodiscard]] uint64_t position(Value reference) const { return census_.rank(state_, reference); }

  [[nodiscard]] Ticks left_until(Ticks due, Id instance_index) const {
    const Ticks now = instance_index == no_id ? state_.now() : state_.now_of(state_.instance(instance_index));
    return due == never ? never : std::max<Ticks>(due - now, 0);
  }

  [[nodiscard]] Image::Datum datum(Type type, Value value) const {
    if (is_nothing(value)) return {Image::Datum::Unseen};
    if (type.is_reference()) return {Image::Datum::Reference, 0, position(value)};
    if (type.tag == Type::Bool) return {Image::Datum::Bool, 0, value != 0};
    if (type.tag == Type::Number) return {Image::Datum::Number, value};
    if (type.tag == Type::Dice) return {Image::Datum::Dice, 0, as_mask(value)};
    if (type.is_choice() && value == no_choice)
      return {type.tag == Type::Enum ? Image::Datum::Enum : Image::Datum::Effect};
    if (type.tag == Type::Effect) return {Image::Datum::Effect, 0, 0, {rules_.effects[as_mask(value)].name}};
    if (type.tag == Type::Text)
      return {Image::Datum::Text,
              0,
              0,
              {as_mask(value) < rules_.tree.texts.size() ? rules_.tree.texts[as_mask(value)] : std::string_view()}};
    Image::Datum named{type.tag == Type::Set ? Image::Datum::Set : Image::Datum::Enum};
    const std::vector<Named>& members = rules_.enums[type.of].members;
    if (type.tag == Type::Enum) named.names.emplace_back(members[as_mask(value)].name);
    for (size_t i = 0; type.tag == Type::Set && i < members.size(); ++i) {
      if ((as_mask(value) >> i) & 1) named.names.emplace_back(members[i].name);
    }
    return named;
  }

  void add_memories(Id entity_index, Id instance_index, Image::Thing& out) const {
    for (const HandlerCode& code : state_.handlers(entity_index, instance_index)) {
      if (code.cell == no_id || state_.rests(code, instance_index)) continue;
      const Handler& handler = *code.handler;
      const uint64_t bits = state_.memory(entity_index, instance_index, code);
      Image::Memory& memory = out.memories.emplace_back(
          Image::Memory{handler.owner->name, word_of(handler.trigger), handler.formula->place.excerpt()});
      if (handler.trigger == Trigger::Every) {
        memory.left = left_until(static_cast<Ticks>(bits), instance_index);
      } else {
        memory.seen = datum(handler.formula->type, value_of(bits));
      }
    }
  }

  [[nodiscard]] Image::Thing entity(Id index) const {
    const Entity& of = state_.entity(index);
    const KindLayout& layout = state_.layout(of);
    Image::Thing out{.name = rules_.kinds[of.kind].name,
                     .user_data = state_.details(index).user_data,
                     .reference = state_.entity_reference(index)};
    for (const Row& row : layout.rows) {
      if (row.stored == no_id) continue;
      const Member& member = rules_.member(row.member);
      out.values.push_back({member.name, datum(member.type, value_of(state_.cell(of, row.stored)))});
    }
    for (const PoolLayout& pool : layout.pools) {
      if (pool.last_top == no_id) continue;
      out.tops.push_back({rules_.member(layout.rows[pool.row].member).name,
                          datum(number_type, value_of(state_.cell(of, pool.last_top)))});
    }
    add_memories(index, no_id, out);
    return out;
  }

  [[nodiscard]] Image::Thing instance(Id index) const {
    const Instance& of = state_.instance(index);
    const EffectLayout& layout = state_.layout(of);
    Image::Thing out{.sort = Image::Thing::Modifiers,
                     .user_data = state_.user_data(Owner::instance(index)),
                     .bearer = census_.entity_rank(of.bearer),
                     .source = position(of.source),
                     .stacks = static_cast<uint64_t>(of.stacks),
                     .elapsed = state_.now_of(of) - of.started,
                     .left = state_.time_left(of),
                     .phase = of.phase,
                     .reference = state_.instance_reference(index)};
    if (state_.is_custom(of)) {
      custom::each(state_.cells(of), [&](const CustomModifier& modifier, uint32_t /*offset*/) {
        const Member& member = rules_.member(modifier.member);
        out.modifiers.push_back({member.name, rules_.layers[modifier.layer].name, modifier.change, modifier.priority,
                                 datum(member.type, modifier.amount), modifier.label});
        for (size_t i = 0; i < modifier.context.size(); i += 2) {
          const Parameter& parameter = member.context[static_cast<size_t>(modifier.context[i])];
          out.modifiers.back().context.push_back(
              {parameter.name, datum(parameter.local->domain.type, value_of(modifier.context[i + 1]))});
        }
      });
      return out;
    }
    const Effect& effect = rules_.effects[of.effect];
    out.sort = Image::Thing::Instance;
    out.name = effect.name;
    out.given = of.given;
    out.paced = of.paced;
    if (of.paced) out.pace = value_of(state_.cell(of, layout.pace_cell));
    if (of.paced) out.paced_for = state_.now() - static_cast<Ticks>(state_.cell(of, layout.pace_cell + 1));
    for (const FieldCode& code : layout.fields) {
      const Field& field = rules_.fields[code.field];
      if (code.cell != no_id)
        out.values.push_back({field.name, datum(field.domain.type, value_of(state_.cell(of, code.cell)))});
    }
    add_memories(of.bearer, index, out);
    for (uint32_t i = layout.first_phase_cell; i < layout.first_count_cell; ++i)
      out.phase_ends.push_back(left_until(static_cast<Ticks>(state_.cell(of, i)), index));
    for (uint32_t i = 0; i < effect.all(ClauseKind::LastsEvents).size(); ++i) {
      out.counts.push_back({rules_.events[effect.all(ClauseKind::LastsEvents)[i].subject].name,
                            state_.cell(of, layout.first_count_cell + i)});
    }
    return out;
  }

  const State& state_;
  const Rules& rules_;
  const Census& census_;
};

}  // namespace

Image::Memory::Word word_of(Trigger trigger) {
  if (trigger == Trigger::Every) return Image::Memory::Every;
  return trigger == Trigger::Whenever ? Image::Memory::Whenever : Image::Memory::OnChange;
}

Image take_image(const State& state, const Census& census) { return Photographer(state, census).take(); }

}  // namespace sw
