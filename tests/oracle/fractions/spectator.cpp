#include "spectator.h"

#include <algorithm>

namespace oracle {
namespace {

constexpr const char* hidden = "hidden";

template <typename List>
std::vector<uint64_t> listed(const List& list) {
  std::vector<uint64_t> items(1000);
  size_t count = 0;
  list(items.data(), items.size(), &count);
  items.resize(std::min(count, items.size()));
  return items;
}

std::vector<sw_id> declared(sw_world* world, sw_sort sort, sw_id owner) {
  return listed(
      [&](sw_id* ids, size_t room, size_t* count) { *count = sw_list(sw_world_rules(world), sort, owner, ids, room); });
}

std::vector<sw_entity> entities_of(sw_world* world) {
  return listed([&](auto... out) { sw_list_entities(world, SW_ANY, out...); });
}

void insist(sw_world* world, sw_status status) {
  if (status != SW_OK) throw Disagreement{words("in replication: ", sw_error(world)->text.data)};
}

sw_world* new_replica(sw_world* server) {
  const sw_world_options options{.size = sizeof options, .replica = true};
  return sw_world_new(sw_world_rules(server), &options);
}

}  // namespace

Spectator::Spectator(sw_world* server, uint32_t seed)
    : server_(server), replica_(new_replica(server), sw_world_free), dice_(seed) {
  insist(server, sw_add_client(server, ~0U, &client_));
  others_ = dice_.one_in(2) ? SW_UNSEEN : dice_.between(SW_SEEN, SW_OWNED);
  insist(server, sw_show(server, client_, SW_ANY, others_));
}

std::map<sw_id, sw_audience> Spectator::choose_audiences(sw_world* server, uint32_t seed) {
  Dice dice(seed);
  std::map<sw_id, sw_audience> audiences;
  for (const sw_id member : dice.one_in(2) ? declared(server, SW_MEMBER, 0) : std::vector<sw_id>()) {
    const sw_audience audience = dice.one_in(4) ? dice.between(SW_TO_OWNER, SW_TO_NOBODY) : SW_TO_ALL;
    if (dice.one_in(2) && sw_share(server, member, audience) == SW_OK) audiences[member] = audience;
  }
  return audiences;
}

Spectator::Picture Spectator::picture_of(sw_world* world, const Sights& sights) {
  const sw_rules* const rules = sw_world_rules(world);
  Picture picture;
  const auto note = [&](sw_handle of, sw_id id, const char* what, sw_status status, const auto&... values) {
    picture[{of, id, what}] =
        status == SW_HIDDEN ? hidden : (status == SW_OK ? words(values...) : words("status ", status));
  };
  // A reference to what the client is not shown may or may not lead anywhere.
  const auto if_shown = [&](sw_handle handle) {
    const sw_instance_info* info = nullptr;
    return sights.contains(sw_inspect(world, handle, &info) == SW_OK ? info->bearer : handle) ? handle : 0;
  };
  const auto note_value = [&](sw_handle of, sw_id id) {
    double value = 0;
    const sw_status status = sw_get(world, of, id, &value);
    const sw_type type = sw_describe(rules, id)->type;
    if (type == SW_TYPE_ENTITY || type == SW_TYPE_INSTANCE)
      value = static_cast<double>(if_shown(static_cast<sw_handle>(value)));
    note(of, id, "value", status, value);
  };
  note(0, 0, "clock", SW_OK, sw_now(world));
  for (const auto& [entity, sight] : sights) {
    for (const sw_id member : declared(world, SW_MEMBER, sw_kind_of(world, entity))) {
      const sw_declaration& about = *sw_describe(rules, member);
      if (about.form == SW_MANY) {
        sw_status status = SW_OK;
        std::string items;
        for (const sw_entity item :
             listed([&](auto... out) { status = sw_list_linked(world, entity, member, out...); }))
          items += if_shown(item) ? words(item, " ") : "";
        note(entity, member, "list", status, items);
        continue;
      }
      note_value(entity, member);
      if (sw_range bounds{}; about.form == SW_POOL) {
        const sw_status status = sw_get_bounds(world, entity, member, &bounds.low, &bounds.high);
        note(entity, member, "bounds", status, bounds.low, "..", bounds.high);
      }
      // Explanations take the longest, so each entity has only some of them made.
      if (about.type != SW_TYPE_NUMBER || about.form == SW_ROLL || (member + entity) % 4 != 0) continue;
      const sw_line* line = nullptr;
      const sw_status status = sw_explain(world, entity, member, nullptr, 0, 1, &line);
      std::string text(sw_print(line, nullptr, 0), ' ');
      sw_print(line, text.data(), text.size() + 1);
      note(entity, member, "explanation", status, text);
    }
    for (int place = 0;
         const sw_instance instance : listed([&](auto... out) { sw_list_instances(world, entity, SW_ANY, out...); })) {
      const sw_instance_info* info = nullptr;
      if (sw_inspect(world, instance, &info) != SW_OK) continue;
      note(instance, 0, "instance", SW_OK, entity, " ", place++, " ", info->effect, " ", info->phase, " ", info->stacks,
           " ", info->elapsed, " ", info->remaining, " ", info->phase_remaining, " ", info->charges, " ",
           sights.contains(info->source) ? info->source : 0);
      note(instance, 0, "active", info->rests_on_secret ? SW_HIDDEN : SW_OK, info->active, " ", info->max_stacks);
      for (const sw_id parameter : declared(world, SW_PARAMETER, info->effect)) note_value(instance, parameter);
    }
  }
  return picture;
}

void Spectator::change_sights() {
  for (const sw_entity entity : entities_of(server_)) {
    if (!dice_.one_in(named_.contains(entity) || others_ != SW_UNSEEN ? 15 : 3)) continue;
    insist(server_, sw_show(server_, client_, entity, named_[entity] = dice_.between(SW_UNSEEN, SW_OWNED)));
    least_named_ = std::min(least_named_, named_[entity]);
  }
}

void Spectator::send(Packet packet, std::vector<Packet>& link) {
  for (int copies = dice_.one_in(8) ? 2 : 1; copies > 0; --copies) {
    packet.due = frame_ + (dice_.one_in(2) ? 0 : dice_.between(1, 5));
    link.push_back(packet);
  }
}

std::vector<Spectator::Packet> Spectator::take_due(std::vector<Packet>& link) const {
  const auto due =
      std::stable_partition(link.begin(), link.end(), [&](const Packet& packet) { return packet.due > frame_; });
  std::vector<Packet> taken(std::make_move_iterator(due), std::make_move_iterator(link.end()));
  link.erase(due, link.end());
  return taken;
}

// The server declines it, so it must leave nothing behind.
void Spectator::predict_something() {
  sw_world* const replica = replica_.get();
  const std::vector<sw_id> actions = declared(replica, SW_ACTION, 0);
  const std::vector<sw_entity> entities = entities_of(replica);
  if (actions.empty() || entities.empty()) return;
  const sw_id action = actions[dice_.below(actions.size())];
  std::vector<sw_arg> args;
  for (const sw_id parameter : declared(replica, SW_PARAMETER, action)) {
    const bool is_entity = sw_describe(sw_world_rules(replica), parameter)->type == SW_TYPE_ENTITY;
    args.push_back({parameter, is_entity ? static_cast<double>(entities[dice_.below(entities.size())]) : 1});
  }
  predictions_ += sw_ask(replica, action, args.data(), args.size(), true, nullptr) == SW_OK;
}

void Spectator::follow_notices() {
  while (const sw_notice* notice = sw_poll(replica_.get())) {
    predictions_ -= notice->kind == SW_NOTICE_ANSWERED;
    if ((notice->kind == SW_NOTICE_CREATED && !announced_.insert(notice->entity).second) ||
        (notice->kind == SW_NOTICE_DESTROYED && announced_.erase(notice->entity) == 0))
      throw Disagreement{words("a client is told twice that ", notice->entity, " came or went")};
  }
}

uint64_t Spectator::compare(const Packet& update, const std::map<sw_id, sw_audience>& audiences) {
  sw_world* const replica = replica_.get();
  std::set<sw_entity> shown;
  for (const auto& [entity, sight] : update.sights) shown.insert(entity);
  shown.erase(sw_world_entity(replica));
  const std::vector<sw_entity> present = entities_of(replica);
  if (shown != std::set(present.begin(), present.end()) || shown != announced_)
    throw Disagreement{words("after update ", update.number, ", a client has other entities than it is shown")};

  Picture seen = picture_of(replica, update.sights);
  const bool has_secrets = std::ranges::any_of(audiences, [](const auto& each) { return each.second != SW_TO_ALL; });
  for (const auto& [key, truth] : update.picture) {
    const auto& [handle, id, what] = key;
    const sw_declaration* const about = sw_describe(sw_world_rules(replica), id);
    const auto chosen = audiences.find(about && about->indexed ? about->indexed : id);
    const bool is_named = chosen != audiences.end();
    const bool is_secret = is_named && chosen->second >= update.sights.at(handle);
    const bool is_promised = is_named && !is_secret && what != "explanation" && !truth.starts_with("status") &&
                             declared(replica, SW_PARAMETER, id).empty();
    const std::string& got = seen[key];
    if (is_secret ? got == hidden : got == truth || (has_secrets && !is_promised && got == hidden)) continue;
    std::string setting;
    for (const auto& [member, audience] : audiences)
      setting += words(sw_describe(sw_world_rules(replica), member)->name.data, " is shared as ", audience, "\n");
    for (const auto& [entity, sight] : update.sights) setting += words(entity, " is shown as ", sight, "\n");
    throw Disagreement{words(setting, "after update ", update.number, ", a client's ", what, " of ",
                             about ? about->name.data : "", " on ", handle, " is\n", got, "\nand should be\n",
                             is_secret ? hidden : truth)};
  }
  if (seen.size() != update.picture.size())
    throw Disagreement{words("after update ", update.number, ", a client has an instance too many")};
  return seen.size();
}

uint64_t Spectator::exchange(const std::map<sw_id, sw_audience>& audiences) {
  sw_world* const replica = replica_.get();
  change_sights();
  sw_string bytes{};
  insist(server_, sw_write_update(server_, client_, &bytes));
  Packet update{{bytes.data, bytes.size}, ++frame_};
  if (!dice_.one_in(3)) {
    update.sights[sw_world_entity(server_)] = std::max<sw_sight>(others_, SW_SEEN);
    for (const sw_entity entity : entities_of(server_)) {
      if (const sw_sight sight = named_.contains(entity) ? named_[entity] : others_; sight != SW_UNSEEN)
        update.sights[entity] = sight;
    }
    update.picture = picture_of(server_, update.sights);
    send(std::move(update), updates_);
  }

  uint64_t compared = 0;
  for (const Packet& packet : take_due(updates_)) {
    insist(replica, sw_read_update(replica, {packet.bytes.data(), packet.bytes.size()}));
    follow_notices();
    if (packet.number > newest_ && predictions_ == 0) compared += compare(packet, audiences);
    newest_ = std::max(newest_, packet.number);
  }
  if (dice_.one_in(15)) predict_something();
  insist(replica, sw_advance(replica, dice_.between(0, 3) * SW_TICKS_PER_UNIT));
  insist(replica, sw_write_reply(replica, &bytes));
  if (!dice_.one_in(3)) send({{bytes.data, bytes.size}}, replies_);
  for (const Packet& packet : take_due(replies_))
    insist(server_, sw_read_reply(server_, client_, {packet.bytes.data(), packet.bytes.size()}));
  for (const sw_request* request = nullptr; sw_next_request(server_, client_, &request) == SW_OK && request;)
    insist(server_, sw_answer(server_, client_, false, nullptr));
  return compared;
}

}  // namespace oracle
