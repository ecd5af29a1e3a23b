// A server plays, and its packets and its client's have bytes changed and their check made right again. Both go on.
#include <cstring>

#include "player.h"
#include "runtime/replication/words.h"

namespace {

std::string tampered_packet(sw_string packet, fuzz::Choices& choices) {
  std::string bytes(packet.data, packet.size - sizeof(uint32_t));
  for (size_t edits = choices.below(4); edits > 0 && bytes.size() > 1; --edits) {
    const size_t high = choices.below(256);
    const size_t at = 1 + (high * 256 + choices.below(256)) % (bytes.size() - 1);
    switch (choices.below(8)) {
      case 0: bytes.erase(at, choices.below(24)); break;
      case 1: bytes.insert(at, bytes.substr(at, choices.below(64))); break;
      case 2: bytes.resize(at); break;
      case 3: bytes[at] = static_cast<char>(choices.below(256)); break;
      case 4: bytes[at] = static_cast<char>(bytes[at] ^ 8); break;
      case 5: --bytes[at]; break;
      default: ++bytes[at];
    }
  }
  const uint32_t check = sw::packet::check_of(bytes);
  return bytes.append(reinterpret_cast<const char*>(&check), sizeof check);
}

void judge_packet(sw_world* world, sw_status status) {
  if (status == SW_OK) return;
  const std::string_view why = fuzz::text_of(sw_error(world)->message);
  fuzz::trace(why);
  fuzz::require(status == SW_BAD_PACKET || status == SW_MEMORY, "a bad packet is called so");
  fuzz::require(why.find("its check is wrong") == std::string_view::npos, "this target gets behind the check");
}

std::vector<sw_id> ids_of(sw_sort sort, sw_id owner) {
  std::vector<sw_id> ids(sw_list(fuzz::arena(), sort, owner, nullptr, 0));
  sw_list(fuzz::arena(), sort, owner, ids.data(), ids.size());
  return ids;
}

std::vector<sw_entity> entities_in(sw_world* world) {
  std::vector<sw_entity> entities(32);
  size_t count = 0;
  sw_list_entities(world, SW_ANY, entities.data(), entities.size(), &count);
  entities.resize(std::min(count, entities.size()));
  return entities;
}

// Reads everything, and predicts an action.
void use_replica(sw_world* replica, fuzz::Choices& choices) {
  const std::vector<sw_entity> entities = entities_in(replica);
  for (const sw_entity entity : entities) {
    for (const sw_id member : ids_of(SW_MEMBER, sw_kind_of(replica, entity))) {
      double value = 0;
      sw_get(replica, entity, member, &value);
      fuzz::require(value == value, "no NaN escapes");
      if (choices.one_in(16)) sw_explain(replica, entity, member, nullptr, 0, 2, nullptr);
      if (choices.one_in(16)) sw_watch(replica, entity, member);
    }
    sw_instance instances[8] = {};
    sw_list_instances(replica, entity, SW_ANY, instances, std::size(instances), nullptr);
    for (const sw_instance instance : instances) sw_inspect(replica, instance, nullptr);
  }
  const sw_id action = choices.among(ids_of(SW_ACTION, 0));
  std::vector<sw_arg> args;
  for (const sw_id parameter : entities.empty() ? std::vector<sw_id>() : ids_of(SW_PARAMETER, action))
    args.push_back({parameter, sw_describe(fuzz::arena(), parameter)->type == SW_TYPE_ENTITY
                                   ? static_cast<double>(choices.among(entities))
                                   : 1});
  sw_ask(replica, action, args.data(), args.size(), true, nullptr);
  sw_advance(replica, SW_TICKS_PER_UNIT);
  while (sw_poll(replica)) {
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz::Choices choices(fuzz::text_of(data, size));
  fuzz::World owned = fuzz::make_world(fuzz::arena());
  sw_world* const server = owned.get();
  fuzz::Choices defaults({});
  fuzz::Player player(std::move(owned), defaults);
  const sw_world_options options{
      .size = sizeof options, .work_budget = 200'000, .memory_limit = 4 << 20, .replica = true};
  const fuzz::World replica(sw_world_new(fuzz::arena(), &options), sw_world_free);
  sw_client client = 0;
  sw_add_client(server, ~0U, &client);
  sw_show(server, client, SW_ANY, static_cast<sw_sight>(1 + choices.below(2)));
  if (choices.one_in(2)) sw_share(server, choices.among(ids_of(SW_MEMBER, 0)), SW_TO_OWNER);
  player.tour();

  for (int frame = 0; frame < 6; ++frame) {
    sw_string bytes{};
    sw_write_update(server, client, &bytes);
    const std::string update = tampered_packet(bytes, choices);
    judge_packet(replica.get(), sw_read_update(replica.get(), fuzz::string_of(update)));
    use_replica(replica.get(), choices);
    sw_write_reply(replica.get(), &bytes);
    const std::string reply = tampered_packet(bytes, choices);
    judge_packet(server, sw_read_reply(server, client, fuzz::string_of(reply)));
    for (const sw_request* request = nullptr; sw_next_request(server, client, &request) == SW_OK && request;)
      sw_answer(server, client, true, nullptr);
    if (const std::vector<sw_entity> entities = entities_in(server); !entities.empty())
      sw_show(server, client, choices.among(entities), static_cast<sw_sight>(choices.below(3)));
    sw_advance(server, SW_TICKS_PER_UNIT);
  }
  return 0;
}
