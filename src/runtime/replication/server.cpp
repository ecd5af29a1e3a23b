#include "runtime/replication/server.h"

#include <utility>

#include "base/ranges.h"
#include "runtime/saves/image.h"

namespace sw {

Server::Server(Machine& machine, const Interest& host, View::MayComeBack may_come_back)
    : machine_(machine),
      state_(machine.state),
      host_(host),
      may_come_back_(std::move(may_come_back)),
      sharing_(*state_.rules, *state_.program),
      log_(machine, sharing_) {}

uint64_t Server::add_client(uint32_t notices) {
  if (clients_.empty()) {
    log_.clear();
    state_.notices.passed = state_.notices.list.size();
  }
  const uint64_t id = ++last_client_;
  clients_.emplace(
      id,
      Client{{state_, sharing_, log_, may_come_back_}, id, {notices & replicated_notices}, first_news_ + news_.size()});
  note_interest(nullptr);
  return id;
}

void Server::remove_client(uint64_t id) {
  clients_.erase(id);
  note_interest(nullptr);
}

Server::Client* Server::find_client(uint64_t id) {
  const auto found = clients_.find(id);
  return found == clients_.end() ? nullptr : &found->second;
}

// A client hears of what happened in its sight at the time. The word on a new entity holds from its birth, since the
// host could not have given it sooner.
void Server::show(Client& client, Value entity, Sight sight) {
  if (entity == none || client.shown_before.size() >= limits::backlog) gather_news(client);
  if (entity == none) return client.view.show_others(sight);
  const uint64_t news = first_news_ + news_.size();
  const Sight before = client.view.shown(entity);
  if (before != sight && client.next_news < news && state_.details(index_of(entity)).age < client.age_at_update)
    client.shown_before.try_emplace({to_handle(entity), news}, before);
  client.view.show(entity, sight);
}

void Server::forget_names() {
  for (auto& [id, client] : clients_) {
    gather_news(client);
    client.view.forget_names();
  }
}

void Server::share(Audience audience) {
  std::vector<Audience> audiences = sharing_.audiences;
  if (ranges::find(audiences, audience) != audiences.end()) return;
  std::erase_if(audiences, [&](const Audience& other) { return other.member == audience.member; });
  audiences.push_back(audience);
  sharing_ = Sharing(*state_.rules, *state_.program, std::move(audiences));
  // What waits to be sent may tell of what has just become a secret.
  for (News& news : news_) {
    if (news.kind == NoticeKind::Stored && news.id != no_id && state_.rules->whole_member(news.id) == audience.member)
      news.needs = audience.needs;
  }
  start_over();
}

void Server::note_interest(Client* client) {
  if (client) client->settings_since = client->updates + 1;
  wanted_ = {};
  for (const auto& [id, each] : clients_) wanted_.add(each.interest);
  Interest all = wanted_;
  all.add(host_);
  state_.notices.want(std::move(all));
  state_.set_witness(clients_.empty() ? nullptr : this);
}

void Server::restart(Client& client) {
  client.baseline = {};
  client.sent.clear();
}

void Server::start_over(const Rules* old) {
  if (old) {
    std::vector<Audience> audiences;
    for (const auto& [member, needs] : sharing_.audiences) {
      for (const Id id : carry_over_member(member, *old, *state_.rules)) {
        if (ranges::find(audiences, id, &Audience::member) == audiences.end()) audiences.push_back({id, needs});
      }
    }
    sharing_ = Sharing(*state_.rules, *state_.program, std::move(audiences));
  }
  log_.clear();
  for (auto& [id, client] : clients_) {
    restart(client);
    client.view.start_over();
    if (!old) continue;
    // These speak in the old rules' ids.
    client.interest = carry_over(client.interest, *old, *state_.rules);
    client.lost += !client.news.empty() || client.next_news < first_news_ + news_.size();
    client.next_news = first_news_ + news_.size();
    client.news.clear();
    client.news_sizes.clear();
    client.requests.clear();
  }
  note_interest(nullptr);
}

bool Server::rewires(const Undo& change) const {
  if (change.what == Undo::Row) return sharing_.kinds[state_.entity(change.owner).kind].rows[change.index].followed;
  if (change.what != Undo::Cell && change.what != Undo::Source && change.what != Undo::InstanceLife)
    return change.what == Undo::Listing;
  const Sharing::Effect& effect = sharing_.effects[state_.instance(change.owner).effect];
  return !effect.followed_cells.empty() || (effect.follows_source && change.what != Undo::Cell);
}

void Server::flushing(std::span<const Undo> journal) {
  for (const Undo& change : journal) {
    log_.note(change);
    const bool lives_or_dies = change.what == Undo::EntityLife;
    if (!lives_or_dies && !(sharing_.follows_anything && rewires(change))) continue;
    const Id entity = state_.entity_of(change);
    for (auto& [id, client] : clients_)
      lives_or_dies ? client.view.note_life(entity) : client.view.note_rewired(entity);
  }
  if (state_.notices.passed < state_.notices.list.size()) take_notices();
  has_flushed_ = true;
  // Nobody may be writing updates at all.
  if (log_.size() > 2 * limits::backlog) start_over();
  if (news_.size() > 2 * limits::backlog) forget_what_all_have();
}

void Server::add_news(Value entity, NoticeKind kind, Id id, Sight needs) {
  news_.push_back({entity, kind, needs, id, static_cast<uint32_t>(news_bytes_.size()), asker_, request_});
}

// The queue has all that anybody wants. Only the host's stay in it.
void Server::take_notices() {
  NoticeQueue& queue = state_.notices;
  queue.sift(queue.passed, state_.meter.limit, [&](const Notice& notice) {
    if (wanted_.takes(notice.kind, notice.id) && notice.entity != none) {
      const Id kind = state_.entity(index_of(notice.entity)).kind;
      packet::Writer(news_bytes_).notice(notice, queue.arguments_of(notice));
      add_news(notice.entity, notice.kind, notice.id,
               notice.kind == NoticeKind::Stored
                   ? sharing_.kinds[kind].rows[state_.program->members[notice.id].row].readable
                   : Sight::Seen);
    }
    return host_.takes(notice.kind, notice.id);
  });
  queue.passed = queue.list.size();
}

Sight Server::sight_then(const Client& client, Value entity, uint64_t news) {
  const auto change = client.shown_before.upper_bound({to_handle(entity), news});
  return change != client.shown_before.end() && change->first.first == to_handle(entity) ? change->second
                                                                                         : client.view.shown(entity);
}

// Moves what the client may hear of to its own list, where it stays until it is acknowledged.
void Server::gather_news(Client& client) {
  if (client.next_news == first_news_ + news_.size() && client.lost == 0) return;
  const uint64_t next_update = client.updates + 1;
  const size_t before = client.news.size();
  packet::Writer out(client.news);
  const auto begin_part = [&] {
    if (client.news.size() == before) out.control(packet::FirstSent, next_update);
  };
  uint64_t request = 0;
  uint32_t run_begin = 0;
  uint32_t run_end = 0;
  const auto end_run = [&] {
    if (run_begin == run_end) return;
    begin_part();
    client.news.append(news_bytes_.data() + run_begin, run_end - run_begin);
    run_begin = run_end;
  };
  client.lost += first_news_ - std::min(first_news_, client.next_news);
  for (auto at = static_cast<size_t>(std::max(first_news_, client.next_news) - first_news_); at < news_.size(); ++at) {
    const News& news = news_[at];
    const bool is_own = news.asker == client.id;
    if (news.kind == NoticeKind::Answered ? !is_own
                                          : !client.interest.takes(news.kind, news.id) ||
                                                sight_then(client, news.entity, first_news_ + at) < news.needs)
      continue;
    if (client.news.size() + (run_end - run_begin) > limits::news_bytes) {
      ++client.lost;
      continue;
    }
    const uint32_t begin = at == 0 ? 0 : news_[at - 1].end;
    const uint64_t answering = is_own ? news.request : 0;
    if (begin != run_end || answering != request) {
      end_run();
      run_begin = begin;
    }
    if (std::exchange(request, answering) != answering) {
      begin_part();
      out.control(packet::Answering, request);
    }
    run_end = news.end;
  }
  end_run();
  client.shown_before.clear();
  client.next_news = first_news_ + news_.size();
  if (client.lost > 0 && before <= limits::news_bytes) {
    begin_part();
    out.control(packet::Lost, std::exchange(client.lost, 0));
  }
  if (client.news.size() > before) client.news_sizes.emplace_back(next_update, client.news.size() - before);
}

void Server::forget_what_all_have() {
  uint64_t patches = log_.end();
  uint64_t news = first_news_ + news_.size();
  for (auto& [id, client] : clients_) {
    const auto oldest = [&, &of = client] {
      return of.baseline.number != 0 ? of.baseline.log_end : (of.sent.empty() ? log_.end() : of.sent.front().log_end);
    };
    if (log_.end() - oldest() > limits::backlog / 2) restart(client);
    patches = std::min(patches, oldest());
    news = std::min(news, client.next_news);
  }
  log_.forget_before(patches);
  auto count = static_cast<size_t>(std::max(news, first_news_) - first_news_);
  if (news_.size() > limits::backlog) count = std::max(count, news_.size() - limits::backlog / 2);
  if (count == 0 || 2 * count < news_.size()) return;
  const uint32_t bytes = news_[count - 1].end;
  news_.erase(news_.begin(), news_.begin() + static_cast<ptrdiff_t>(count));
  news_bytes_.erase(0, bytes);
  for (News& kept : news_) kept.end -= bytes;
  first_news_ += count;
}

void Server::write_update(Client& client, std::string& bytes) {
  if (std::exchange(has_flushed_, false)) forget_what_all_have();
  if (!log_.collect()) start_over();
  if (client.sent.size() >= limits::unacknowledged) {
    client.baseline = {};
    client.sent.pop_front();
  }
  const bool complete = client.baseline.number == 0;
  gather_news(client);
  packet::Writer out(bytes);
  out.begin_update(++client.updates, client.baseline.number, state_.now() - client.baseline.clock,
                   state_.rules->fingerprint);
  if (complete || client.settings_since > client.baseline.number) out.settings(sharing_.audiences, client.interest);
  if (complete) out.control(packet::Taken, client.last_request);
  client.view.append_turnover(client.updates, complete, log_, bytes);
  if (!complete) log_.append_patches(client.baseline.log_end, client.view.settled(), bytes);
  bytes += client.news;
  out.seal();
  client.age_at_update = state_.storage.scalars.next_age;
  client.sent.push_back({client.updates, log_.end(), state_.now()});
}

Status Server::read_reply(Client& client, std::string_view bytes) {
  packet::Reply reply;
  std::string problem = packet::read_reply(bytes, *state_.rules, reply);
  if (problem.empty() && reply.acknowledged > client.updates)
    problem = "the reply acknowledges an update that this client was never sent";
  if (!problem.empty()) return machine_.fail(Status::BadPacket, problem);
  if (reply.number <= client.last_reply) return Status::Ok;
  client.last_reply = reply.number;

  // A replica that has had to forget everything acknowledges less than before.
  if (reply.acknowledged < client.baseline.number) restart(client);
  for (; !client.sent.empty() && client.sent.front().number <= reply.acknowledged; client.sent.pop_front())
    client.baseline = client.sent.front();
  client.view.acknowledge(client.baseline.number);
  size_t heard = 0;
  for (; !client.news_sizes.empty() && client.news_sizes.front().first <= reply.acknowledged;
       client.news_sizes.pop_front())
    heard += client.news_sizes.front().second;
  client.news.erase(0, heard);

  // It has stopped waiting for those that it no longer repeats.
  while (!client.requests.empty() &&
         (reply.requests.empty() || client.requests.front().number < reply.requests[0].number))
    client.requests.pop_front();
  for (packet::Request& request : reply.requests) {
    if (request.number <= client.last_request || client.requests.size() == limits::requests) continue;
    client.last_request = request.number;
    client.requests.push_back(std::move(request));
  }
  return Status::Ok;
}

Status Server::answer(Client& client, const std::function<Status(const packet::Request&)>& carry_out) {
  const packet::Request request = std::move(client.requests.front());
  client.requests.pop_front();
  asker_ = client.id;
  request_ = request.number;
  const auto is_unseen = [&](const Argument& argument) {
    if (!state_.exists(argument.value)) return false;
    const Id index = index_of(argument.value);
    return client.view.shown(state_.entity_reference(is_instance(argument.value) ? state_.instance(index).bearer
                                                                                 : index)) == Sight::Unseen;
  };
  const Status status = ranges::any_of(request.arguments, is_unseen)
                            ? machine_.fail(Status::Hidden, "the request names an entity that this client is not shown")
                            : carry_out(request);
  packet::Writer(news_bytes_).control(status == Status::Ok ? packet::Done : packet::Declined, request.number);
  add_news(none, NoticeKind::Answered, no_id, Sight::Unseen);
  asker_ = request_ = 0;
  return status;
}

}  // namespace sw
