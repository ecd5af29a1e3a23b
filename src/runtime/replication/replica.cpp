#include "runtime/replication/replica.h"

#include <utility>

#include "base/ranges.h"
#include "base/text.h"

namespace sw {
namespace {

constexpr uint64_t replies_per_update = 256;  // More only makes a new replica wait a few updates.

}  // namespace

Replica::Replica(Machine& machine, Runner run)
    : machine_(machine), state_(machine.state), run_(std::move(run)), mirror_(state_) {
  // It may lack what a watcher reads.
  machine.settles_past_faults = true;
  machine.teller = &mirror_;
}

// ---- Predictions

Status Replica::predict(const packet::Request& request) {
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
  if (change_rules) {
    change_rules();
    for (Asked& asked : asked_) asked = {{asked.request.number}};
  }
  while (!asked_.empty()) close_oldest(false);
  applied_.clear();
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
  // If this replica has taken another's place, its replies must not pass for that one's old ones.
  replies_ = std::max(replies_, std::min(update.number, uint64_t{1} << 40) * replies_per_update);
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

  while (requests_ < update.last_request && !asked_.empty()) close_oldest(false);
  requests_ = std::max(requests_, update.last_request);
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
