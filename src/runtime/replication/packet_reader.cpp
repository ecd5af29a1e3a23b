// A packet is untrusted. All that is kept of one takes room in proportion to its bytes.
#include "base/ranges.h"
#include "base/text.h"
#include "runtime/replication/packet.h"
#include "runtime/replication/words.h"

namespace sw::packet {
namespace {

constexpr std::string_view other_rules = "the packet was written under other rules: their fingerprints differ";
constexpr std::string_view nonsense = "the packet is damaged: what it holds makes no sense";
constexpr uint64_t last_age = uint64_t{1} << 50;
constexpr uint64_t last_number = uint64_t{1} << 53;

// After anything that makes no sense it reads only zeros, and `sound` says so.
class Reader {
 public:
  Reader(std::string_view bytes, const Rules& rules) : rest(bytes), rules_(rules) {}

  std::string open(char tag, std::string_view what) {
    uint32_t check = 0;
    if (rest.size() > limits::packet_bytes)
      return join("the packet is past the limit of ", limits::packet_bytes, " bytes");
    if (rest.size() <= sizeof check || rest[0] != tag)
      return join("this is not ", what, " of this version of Statwright");
    std::memcpy(&check, rest.data() + rest.size() - sizeof check, sizeof check);
    rest.remove_suffix(sizeof check);
    if (check != check_of(rest)) return "the packet is damaged or cut short: its check is wrong";
    rest.remove_prefix(1);
    return "";
  }

  bool expect(bool holds) { return sound = sound && holds; }

  uint64_t whole(uint64_t most = UINT64_MAX) {
    uint64_t value = 0;
    for (int shift = 0; expect(!rest.empty() && shift < 64); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest[0]);
      rest.remove_prefix(1);
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return expect(value <= most) ? value : 0;
    }
    return 0;
  }

  Id below(size_t count) { return expect(count > 0) ? static_cast<Id>(whole(count - 1)) : 0; }
  uint32_t serial() {
    const auto number = static_cast<uint32_t>(whole(serial_mask));
    expect(number != 0);
    return number;
  }

  uint64_t word() {
    const uint64_t tagged = whole();
    if (tagged % 4 == Integer) return static_cast<uint64_t>(unfold_sign(tagged / 4));
    if (tagged % 4 == WholeNumber) return bits_of(static_cast<Value>(unfold_sign(tagged / 4)));
    if (tagged % 4 == Never) return never;
    uint64_t bits = 0;
    if (!expect(rest.size() >= sizeof bits)) return 0;
    std::memcpy(&bits, rest.data(), sizeof bits);
    rest.remove_prefix(sizeof bits);
    return bits;
  }

  Value value(const Domain& domain) {
    const Value read = value_of(word());
    expect(fits(rules_, domain, read));
    return read;
  }

  Value reference(bool of_instance) {
    const Value read = from_handle(whole());
    expect(bits_of(read) == bits_of(none) || is_instance(read) == of_instance);
    return read;
  }

  std::string_view rest;
  bool sound = true;

 private:
  const Rules& rules_;
};

class UpdateReader {
 public:
  UpdateReader(Reader& in, const State& state, Update& out)
      : in_(in), rules_(*state.rules), program_(*state.program), out_(out) {}

  void read_record() {
    const uint64_t head = in_.whole(index_mask * record_types - 1);
    const auto subject = static_cast<Id>(head / record_types);
    switch (static_cast<Type>(head % record_types)) {
      case Stored: return out_.stored.push_back({subject, in_.below(no_id), in_.word()});
      case Told: return out_.told.push_back({subject, in_.below(no_id), in_.word()});
      case Arrival:
        out_.arrivals.push_back({subject, in_.serial(), in_.below(rules_.kinds.size()), in_.whole(last_age),
                                 static_cast<Sight>(in_.below(static_cast<size_t>(Sight::Never)))});
        in_.expect(out_.arrivals.back().sight != Sight::Unseen &&
                   (out_.arrivals.back().kind == world_kind) == (subject == 0) && (subject == 0 || subject >= lanes));
        return;
      case Departure: in_.expect(subject != 0); return out_.departures.push_back({subject, in_.below(2)});
      case Landed: return read_instance(subject);
      case Ended: return out_.ended.push_back({subject, in_.serial()});
      case News: return read_notice(subject);
      case Control: return read_control(subject);
    }
  }

 private:
  void read_instance(Id index) {
    Update::Instance& landed = out_.landed.emplace_back(Update::Instance{index, Instance{}});
    Instance& of = landed.record;
    of.serial = in_.serial();
    of.effect = in_.below(program_.effects.size());
    of.bearer = in_.below(index_mask);
    of.age = in_.whole(last_age);
    of.source = in_.reference(false);
    of.stacks = static_cast<int32_t>(in_.whole(static_cast<uint64_t>(limits::stacks)));
    const EffectLayout& layout = program_.effects[of.effect];
    of.phase = static_cast<uint16_t>(in_.whole(layout.first_count_cell - layout.first_phase_cell));
    of.given = in_.whole(1) & 1;
    of.started = static_cast<Ticks>(in_.word());
    of.ends = static_cast<Ticks>(in_.word());
    of.effect == program_.custom_effect ? read_modifiers(landed.cells) : read_cells(of.effect, landed.cells);
    if (!in_.sound) return;

    // No difference of two of its times may overflow.
    const auto is_instant = [](uint64_t time) {
      return static_cast<Ticks>(time) >= -max_ticks && static_cast<Ticks>(time) <= max_ticks;
    };
    const uint64_t* const clock = layout.pace_cell == no_id ? nullptr : &landed.cells[layout.pace_cell];
    if (clock && !in_.expect(fits(rules_, {number_type, false, 0}, value_of(clock[0])) && is_instant(clock[1]) &&
                             is_instant(clock[2])))
      return;
    const Ticks latest = 2 * max_ticks + (clock ? std::min<Ticks>(static_cast<Ticks>(clock[2]), 0) : 0);
    const auto is_due = [&](Ticks time) { return time == never || (time >= -max_ticks && time <= latest); };
    in_.expect(of.stacks > 0 && is_instant(static_cast<uint64_t>(of.started)) && is_due(of.ends));
    for (uint32_t i = layout.first_phase_cell; i < layout.cell_count; ++i)
      in_.expect(i < layout.first_count_cell ? is_due(static_cast<Ticks>(landed.cells[i]))
                                             : landed.cells[i] <= static_cast<uint64_t>(max_units));
  }

  void read_cells(Id effect, std::vector<uint64_t>& cells) {
    const EffectLayout& layout = program_.effects[effect];
    if (!in_.expect(!rules_.effects[effect].abstract)) return;
    for (Id cell = 0; cell < layout.cell_count && in_.sound; ++cell) {
      const bool is_sent = ranges::find(layout.handlers, cell, &HandlerCode::cell) == layout.handlers.end();
      cells.push_back(is_sent ? in_.word() : layout.initial_cells[cell]);
    }
    in_.expect((cells_ += cells.size()) <= limits::packet_bytes);
    for (const FieldCode& code : layout.fields) {
      if (in_.sound && code.cell != no_id)
        in_.expect(fits(rules_, rules_.fields[code.field].domain, value_of(cells[code.cell])));
    }
  }

  // Whether they suit their bearer is known only once that is.
  void read_modifiers(std::vector<uint64_t>& cells) {
    cells.push_back(in_.word());
    if (!in_.expect(cells[0] >= custom::first && cells[0] <= in_.rest.size() + 1)) return;
    while (cells.size() < cells[0]) cells.push_back(in_.word());
    for (size_t at = custom::first; at < cells.size() && in_.expect(cells.size() - at >= 3);) {
      if (!in_.expect(cells[at + 1] >> 32 <= limits::label_bytes && 3 + 2 * (cells[at] >> 56) <= cells.size() - at))
        return;
      const CustomModifier modifier = custom::read(&cells[at]);
      at += custom::size_of(modifier);
      in_.expect(at <= cells.size() && modifier.member < program_.members.size() &&
                 modifier.layer < rules_.layers.size() && modifier.change <= Change::AtMost &&
                 fits(rules_, {rules_.member(modifier.member).type}, modifier.amount));
    }
  }

  void read_notice(Id kind) {
    Update::Item& item = out_.news.emplace_back(Update::Item{first_sent_, {.request = request_}});
    if (!in_.expect(kind < 32 && (replicated_notices >> kind & 1))) return;
    Notice& notice = item.notice;
    notice.kind = static_cast<NoticeKind>(kind);
    notice.id = in_.below(no_id) - 1;
    notice.reason = static_cast<EndReason>(in_.whole(static_cast<uint64_t>(EndReason::BearerDestroyed)));
    notice.time = static_cast<Ticks>(in_.whole(max_ticks));
    notice.entity = in_.reference(false);
    notice.instance = in_.reference(true);
    notice.source = in_.reference(false);
    notice.cause = {static_cast<Cause::Sort>(in_.whole(Cause::Kind)), in_.below(no_id) - 1};
    notice.depth = in_.below(limits::read_depth);
    Domain domain{number_type};
    if (notice.kind == NoticeKind::Stored && in_.expect(notice.id < program_.members.size()))
      domain.type = rules_.member(notice.id).type;
    if (domain.type.tag == sw::Type::List) domain.type.tag = sw::Type::Entity;
    for (Value* number : {&notice.before, &notice.after, &notice.asked}) *number = in_.value(domain);
    if (notice.kind != NoticeKind::Event || !in_.expect(notice.id < rules_.events.size())) return;
    for (const Parameter& parameter : rules_.events[notice.id].parameters)
      item.arguments.push_back(in_.value({parameter.local->domain.type}));
  }

  void read_control(Id order) {
    const uint64_t number = in_.whole(last_number);
    if (!in_.expect(order <= Taken)) return;
    switch (static_cast<Order>(order)) {
      case Settings: return read_settings(number);
      case FirstSent:
        first_sent_ = number;
        request_ = 0;
        return;
      case Answering: request_ = number; return;
      case Taken: out_.last_request = number; return;
      case Done:
      case Declined:
        return out_.news.push_back(
            {first_sent_, {.kind = NoticeKind::Answered, .after = truth(order == Done), .request = number}});
      case Lost:
        if (in_.expect(number > 0)) out_.news.push_back({.first_sent = first_sent_, .lost = number});
        return;
    }
  }

  void read_settings(uint64_t kinds) {
    in_.expect(!std::exchange(out_.has_settings, true));
    out_.interest.kinds = static_cast<uint32_t>(kinds) & replicated_notices;
    const auto read_ids = [&](std::vector<Id>& ids, size_t count) {
      for (uint64_t left = in_.whole(count); left > 0 && in_.sound; --left) ids.push_back(in_.below(count));
      in_.expect(std::is_sorted(ids.begin(), ids.end()));
    };
    read_ids(out_.interest.members, program_.members.size());
    read_ids(out_.interest.events, rules_.events.size());
    for (uint64_t left = in_.whole(rules_.members.size()); left > 0 && in_.sound; --left) {
      out_.audiences.push_back(
          {in_.below(rules_.members.size()), static_cast<Sight>(in_.whole(static_cast<uint64_t>(Sight::Never)))});
      in_.expect(out_.audiences.back().needs >= Sight::Seen);
    }
  }

  Reader& in_;
  const Rules& rules_;
  const Program& program_;
  Update& out_;
  uint64_t first_sent_ = 0;
  uint64_t request_ = 0;
  size_t cells_ = 0;
};

}  // namespace

bool fits(const Rules& rules, const Domain& domain, Value value) {
  if (domain.type.is_reference())
    return bits_of(value) == bits_of(none) ||
           (is_reference(value) && is_instance(value) == (domain.type.tag == sw::Type::Instance));
  Value admitted = value;
  return rules.is_plain_value(domain.type, value) && domain.admit(admitted) &&
         bits_of(tidy(admitted)) == bits_of(value);
}

std::string read_update(std::string_view bytes, const State& state, Update& update,
                        const std::function<bool()>& wanted) {
  Reader in(bytes, *state.rules);
  if (std::string problem = in.open(update_tag, "a server's update"); !problem.empty()) return problem;
  update.number = in.whole(last_number);
  const uint64_t back = in.whole(update.number - 1);
  update.baseline = back == 0 ? 0 : update.number - back;
  update.clock = static_cast<Ticks>(in.whole(max_ticks));
  if (!in.expect(update.number != 0)) return std::string(nonsense);
  if (!wanted()) return "";
  if (back == 0 && in.word() != state.rules->fingerprint) return std::string(other_rules);
  for (UpdateReader records(in, state, update); in.sound && !in.rest.empty();) records.read_record();
  return std::string(in.expect(back != 0 || update.has_settings) ? "" : nonsense);
}

std::string read_reply(std::string_view bytes, const Rules& rules, Reply& reply) {
  Reader in(bytes, rules);
  if (std::string problem = in.open(reply_tag, "a client's reply"); !problem.empty()) return problem;
  if (in.word() != rules.fingerprint) return std::string(other_rules);
  reply.number = in.whole(last_number);
  reply.acknowledged = in.whole(last_number);
  while (in.sound && !in.rest.empty() && in.expect(reply.requests.size() < limits::requests)) {
    Request& request = reply.requests.emplace_back(Request{in.whole(last_number), in.below(rules.actions.size())});
    if (!in.sound || !in.expect(!rules.actions[request.action].scenario)) break;
    const std::vector<Parameter>& parameters = rules.actions[request.action].parameters;
    for (uint64_t left = in.whole(parameters.size()); left > 0 && in.sound; --left) {
      const Id position = in.below(parameters.size());
      // A host that checks the first of two values must not be fooled by the second.
      in.expect(ranges::find(request.arguments, position, &Argument::id) == request.arguments.end());
      request.arguments.push_back({position, in.value({parameters[position].local->domain.type})});
    }
  }
  return std::string(in.sound ? "" : nonsense);
}

}  // namespace sw::packet
