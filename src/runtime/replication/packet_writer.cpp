#include "base/ranges.h"
#include "runtime/replication/packet.h"
#include "runtime/replication/words.h"

namespace sw::packet {

void Writer::word(uint64_t bits) {
  constexpr uint64_t short_enough = uint64_t{1} << 54;
  const Value number = value_of(bits);
  if (const uint64_t folded = fold_sign(static_cast<int64_t>(bits)); folded < short_enough)
    return whole(folded << 2 | Integer);
  if (bits == static_cast<uint64_t>(never)) return whole(Never);
  if (number > -0x1p52 && number < 0x1p52 && bits_of(static_cast<Value>(static_cast<int64_t>(number))) == bits)
    return whole(fold_sign(static_cast<int64_t>(number)) << 2 | WholeNumber);
  char raw[1 + sizeof bits] = {Raw};
  std::memcpy(raw + 1, &bits, sizeof bits);
  bytes_.append(raw, sizeof raw);
}

void Writer::arrival(const State& state, Id entity, Sight sight) {
  head(Arrival, entity);
  whole(serial_of(state.entity_reference(entity)));
  whole(state.entity(entity).kind);
  whole(state.details(entity).age);
  whole(static_cast<uint64_t>(sight));
}

void Writer::instance(const State& state, Id index) {
  const Instance& of = state.instance(index);
  const EffectLayout& layout = state.layout(of);
  head(Landed, index);
  for (const uint64_t number :
       {uint64_t{of.serial}, uint64_t{of.effect}, uint64_t{of.bearer}, of.age, to_handle(of.source),
        static_cast<uint64_t>(of.stacks), uint64_t{of.phase}, uint64_t{of.given}})
    whole(number);
  word(static_cast<uint64_t>(of.started));
  word(static_cast<uint64_t>(of.ends));
  // A replica has no use for a handler's timer, and what a watcher last saw may be a secret.
  const uint64_t count = state.is_custom(of) ? state.cell(of, 0) : layout.cell_count;
  for (Id cell = 0; cell < count; ++cell) {
    if (ranges::find(layout.handlers, cell, &HandlerCode::cell) == layout.handlers.end()) word(state.cell(of, cell));
  }
}

void Writer::notice(const Notice& told, std::span<const Value> arguments) {
  head(News, static_cast<uint64_t>(told.kind));
  for (const uint64_t number :
       {uint64_t{told.id + 1}, static_cast<uint64_t>(told.reason), static_cast<uint64_t>(told.time),
        to_handle(told.entity), to_handle(told.instance), to_handle(told.source), uint64_t{told.cause.sort},
        uint64_t{told.cause.id + 1}, uint64_t{told.depth}})
    whole(number);
  for (const Value number : {told.before, told.after, told.asked}) value(number);
  for (const Value argument : arguments) value(argument);
}

void Writer::settings(std::span<const Audience> audiences, const Interest& interest) {
  control(Settings, interest.kinds);
  for (const std::vector<Id>* ids : {&interest.members, &interest.events}) {
    whole(ids->size());
    for (const Id id : *ids) whole(id);
  }
  whole(audiences.size());
  for (const auto& [member, needs] : audiences) {
    whole(member);
    whole(static_cast<uint64_t>(needs));
  }
}

void Writer::begin_update(uint64_t number, uint64_t baseline, Ticks clock, uint64_t fingerprint) {
  bytes_.assign(1, update_tag);
  whole(number);
  whole(baseline == 0 ? 0 : number - baseline);
  whole(static_cast<uint64_t>(clock));
  if (baseline == 0) word(fingerprint);
}

void Writer::seal() {
  const uint32_t check = check_of(bytes_);
  bytes_.append(reinterpret_cast<const char*>(&check), sizeof check);
}

std::string write_reply(const Reply& reply, uint64_t fingerprint) {
  std::string bytes(1, reply_tag);
  Writer out(bytes);
  out.word(fingerprint);
  out.whole(reply.number);
  out.whole(reply.acknowledged);
  for (const Request& request : reply.requests) {
    out.whole(request.number);
    out.whole(request.action);
    out.whole(request.arguments.size());
    for (const auto& [position, value] : request.arguments) {
      out.whole(position);
      out.value(value);
    }
  }
  out.seal();
  return bytes;
}

}  // namespace sw::packet
