#include "runtime/replication/replica.h"

#include <utility>

#include "base/ranges.h"
#include "base/text.h"

namespace sw {

Replica::Replica(Machine& machine, Runner run)
    : machine_(machine), state_(machine.state), run_(std::move(run)), mirror_(state_) {
  // It may lack what a watcher reads.
  machine.settles_past_faults = true;
}

Status Replica::check_entity(Id entity) {
  return sees(entity) ? Status::Ok
                      : machine_.fail(Status::Hidden, "the server does not show this entity to this client");
}

Status Replica::check_readable(Id entity, Id member) {
  SW_TRY(check_entity(entity));
  if (mirror_.sight(entity) >= mirror_.row(entity, state_.program->members[member].row).readable) return Status::Ok;
  return machine_.fail(Status::Hidden, join("the server hides ", quote(state_.rules->member(member).name),
                                            " from this client, or something that it rests on"));
}

Status Replica::read_told(Id entity, Id row, Id member, Value& value) {
  SW_TRY(check_readable(entity, member));
  value = nothing;
  if (mirror_.sight(entity) >= mirror_.row(entity, row).computable) return Status::Ok;
  const Value* const told = mirror_.told(entity, row);
  if (!told) return check_computable(entity, member);
  value = *told;
  return is_nothing(value)
             ? machine_.fail(Status::Fault, quote(state_.rules->member(member).name) + " faults on the server")
             : Status::Ok;
}

Status Replica::check_computable(Id entity, Id member) {
  return mirror_.sight(entity) >= mirror_.row(entity, state_.program->members[member].row).computable
             ? Status::Ok
             : rests_on_secret(member);
}

Status Replica::rests_on_secret(Id member) {
  return machine_.fail(
      Status::Hidden,
      join(quote(state_.rules->member(member).name), " rests on something that the server hides from this client"),
      "only its plain value can be sent");
}

// A pool's explanation has its bounds, which a formula that reads only its amount does not bring along.
bool Replica::can_explain(Id entity, Id member) const {
  const Member& declared = state_.rules->member(member);
  const Id row = state_.program->members[declared.cell_count > 0 ? declared.first_cell : member].row;
  const Sight sight = std::max(mirror_.sight(entity), Sight::Seen);
  const auto is_known = [&](Id at) {
    return sight >= std::max(mirror_.row(entity, at).readable, mirror_.row(entity, at).computable);
  };
  if (declared.form != Form::Pool) return is_known(row);
  return sees(entity) && is_known(row) && is_known(row + 1) &&
         (!state_.layout(state_.entity(entity)).pool_in(row).has_top || is_known(row + 2));
}

// ---- Predictions

Status Replica::predict(const packet::Request& request) {
  for (const Argument& argument : request.arguments) {
    if (const Id entity = state_.find_entity(argument.value); entity != no_id) mirror_.lend_told(entity);
  }
  // Each replay draws as the first run did.
  const uint64_t generator =
      std::exchange(state_.storage.scalars.generator, scramble(scramble(request.number) ^ 0x70726564696374));
  state_.keep_journal(true);
  const Status status = run_(request);
  state_.storage.scalars.generator = generator;
  return status;
}

void Replica::undo_predictions() {
  Bookmark start = state_.here();
  start.undos = 0;
  state_.rewind(start);
  state_.keep_journal(false);
}

Status Replica::ask(packet::Request request, bool is_predicted, uint64_t& number) {
  if (asked_.size() == limits::requests)
    return machine_.fail(Status::Budget,
                         join("the limit of ", limits::requests, " requests are waiting for the server's answer"));
  request.number = requests_ + 1;
  NoticeQueue& queue = state_.notices;
  const uint32_t first = queue.list.size();
  if (is_predicted) SW_TRY(predict(request));
  number = ++requests_;
  Asked& asked = asked_.emplace_back(Asked{std::move(request), is_predicted});
  // Only what the server would tell of too.
  queue.sift(first, state_.meter.limit, [&](Notice& notice) {
    const Id entity = index_of(notice.entity);
    const Sight needs = notice.kind == NoticeKind::Stored
                            ? mirror_.row(entity, state_.program->members[notice.id].row).readable
                            : Sight::Seen;
    if (notice.entity == none || mirror_.sight(entity) < needs) return false;
    notice.request = number;
    asked.told.push_back({notice, {queue.arguments_of(notice).begin(), queue.arguments_of(notice).end()}});
    return true;
  });
  return Status::Ok;
}

std::string Replica::write_reply() {
  packet::Reply reply{++replies_, applied_.empty() ? 0 : newest_};
  for (const Asked& asked : asked_) reply.requests.push_back(asked.request);
  return packet::write_reply(reply, state_.rules->fingerprint);
}

// ---- Notices

void Replica::tell(Notice notice, std::span<const Value> arguments) {
  if (state_.notices.is_full(state_.meter.limit) || !state_.notices.push(notice, arguments)) ++state_.notices.dropped;
}

void Replica::tell_of_entities(std::span<Notice> notices) {
  for (Notice& notice : notices) {
    notice.time = state_.now();
    tell(notice);
  }
}

uint64_t Replica::user_data_of(Value thing) const {
  return state_.exists(thing) ? state_.user_data({index_of(thing), is_instance(thing)}) : 0;
}

void Replica::close_oldest(bool done) {
  const Asked& asked = asked_.front();
  for (auto [notice, arguments, is_matched] : asked.told) {
    notice.foretold = std::exchange(notice.kind, NoticeKind::Retracted);
    if (!is_matched) tell(notice, arguments);
  }
  tell({.kind = NoticeKind::Answered,
        .id = asked.request.action,
        .time = state_.now(),
        .after = truth(done),
        .request = asked.request.number});
  asked_.pop_front();
}

void Replica::hear(packet::Update::Item& item) {
  Notice& notice = item.notice;
  state_.notices.dropped += item.lost;
  if (item.lost > 0) return;
  if (notice.kind == NoticeKind::Answered) {
    while (!asked_.empty() && asked_.front().request.number <= notice.request)
      close_oldest(asked_.front().request.number == notice.request && notice.after != 0);
    return;
  }
  const auto asked = ranges::find(asked_, notice.request, [](const Asked& each) { return each.request.number; });
  const auto same = [](Value a, Value b) { return bits_of(a) == bits_of(b); };
  for (Foretold& foretold : asked == asked_.end() ? std::span<Foretold>() : std::span(asked->told)) {
    const Notice& guess = foretold.notice;
    if (foretold.is_matched || guess.kind != notice.kind || guess.id != notice.id || !same(guess.entity, notice.entity))
      continue;
    foretold.is_matched = true;
    if (same(guess.before, notice.before) && same(guess.after, notice.after) && same(guess.asked, notice.asked) &&
        same(guess.instance, notice.instance) && ranges::equal(foretold.arguments, item.arguments, same))
      return;
    notice.foretold = std::exchange(notice.kind, NoticeKind::Corrected);
    break;
  }
  tell(notice, item.arguments);
}

// ---- Updates

Status Replica::start_over(const std::function<void()>& change_rules) {
  undo_predictions();
  std::vector<Notice> went;
  while (!asked_.empty()) close_oldest(false);
  applied_.clear();
  if (change_rules) change_rules();
  const bool had_memory = mirror_.forget_all(went);
  for (Notice& notice : went) notice.id = change_rules ? no_id : notice.id;
  tell_of_entities(went);
  return machine_.checked(had_memory);
}

Status Replica::read_update(std::string_view bytes) {
  packet::Update update;
  auto baseline = applied_.end();
  bool is_of_use = false;
  const std::string problem = packet::read_update(bytes, state_, update, [&] {
    baseline = ranges::find(applied_, update.baseline, &std::pair<uint64_t, Ticks>::first);
    return is_of_use = update.number > newest_ && (update.baseline == 0 || baseline != applied_.end());
  });
  if (!problem.empty()) return machine_.fail(Status::BadPacket, problem);
  if (!is_of_use) return Status::Ok;
  const Ticks clock = std::min(update.clock + (update.baseline == 0 ? 0 : baseline->second), max_ticks);

  undo_predictions();
  std::erase_if(update.news, [&](const packet::Update::Item& item) { return item.first_sent <= newest_; });
  for (packet::Update::Item& item : update.news) {
    item.notice.user_data = user_data_of(item.notice.entity);
    item.notice.source_user_data = user_data_of(item.notice.source);
    item.notice.instance_user_data = user_data_of(item.notice.instance);
  }
  std::vector<Notice> came;
  std::vector<Notice> went;
  Status status = state_.set_clock(clock) ? mirror_.apply(update, came, went) : Status::Memory;
  if (status == Status::Ok) status = machine_.catch_up();
  if (update.has_settings) {
    update.interest.kinds |= notice_bit(NoticeKind::Changed);
    state_.notices.want(std::move(update.interest));
  }
  tell_of_entities(came);
  for (packet::Update::Item& item : status == Status::Ok ? std::span(update.news) : std::span<packet::Update::Item>())
    hear(item);
  tell_of_entities(went);
  if (status != Status::Ok) {
    SW_TRY(start_over());
    return status == Status::Memory ? machine_.out_of_memory()
                                    : machine_.fail(status, "the update does not fit what this client has",
                                                    "its next reply asks for everything again");
  }

  newest_ = update.number;
  applied_.emplace_back(update.number, clock);
  while (applied_.front().first < update.baseline || applied_.size() > 2 * limits::unacknowledged) applied_.pop_front();
  for (Asked& asked : asked_) ++asked.updates_waited;
  while (!asked_.empty() && asked_.front().updates_waited > limits::patience) close_oldest(false);
  const Bookmark told = state_.here();
  for (const Asked& asked : asked_) {
    if (asked.is_predicted) (void)predict(asked.request);
  }
  state_.notices.sift(told.notices, state_.meter.limit, [](const Notice& /*replayed*/) { return false; });
  state_.notices.dropped = told.dropped;
  return Status::Ok;
}

}  // namespace sw
