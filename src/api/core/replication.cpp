// A server's clients, and a client's replica.
#include "api/core/host_world.h"
#include "base/text.h"
#include "runtime/replication/replica.h"
#include "runtime/replication/server.h"

namespace sw::api {
namespace {

sw_status find_server(sw_world* world, Server*& server) {
  SW_CHECK(usable(world));
  return world->finish(world->core->as_server(server));
}

sw_status find_replica(sw_world* world, Replica*& replica) {
  SW_CHECK(usable(world));
  return world->finish(world->core->as_replica(replica));
}

struct Served {
  Server* server = nullptr;
  Server::Client* client = nullptr;
};

sw_status find_client(sw_world* world, sw_client id, Served& served) {
  SW_CHECK(find_server(world, served.server));
  served.client = served.server->find_client(id);
  return served.client ? SW_OK
                       : world->fail(SW_STALE, complaint("there is no such client: it was removed, or never added"));
}

}  // namespace
}  // namespace sw::api

sw_status sw_add_client(sw_world* world, uint32_t notices, sw_client* client) {
  sw::api::give(client, 0);
  sw::Server* server = nullptr;
  SW_CHECK(sw::api::find_server(world, server));
  sw::api::give(client, server->add_client(notices));
  return SW_OK;
}

sw_status sw_remove_client(sw_world* world, sw_client client) {
  sw::api::Served served;
  SW_CHECK(sw::api::find_client(world, client, served));
  served.server->remove_client(client);
  return SW_OK;
}

sw_status sw_show(sw_world* world, sw_client client, sw_entity entity, sw_sight sight) {
  sw::api::Served served;
  SW_CHECK(sw::api::find_client(world, client, served));
  if (sight < SW_UNSEEN || sight > SW_OWNED)
    return world->fail(SW_INVALID, sw::api::complaint(sw::join(sight, " is not a sight")));
  constexpr sw::Sight sights[] = {sw::Sight::Unseen, sw::Sight::Seen, sw::Sight::Owned};
  if (entity != SW_ANY && world->core->kind_of(sw::from_handle(entity)) == sw::no_id)
    return world->fail(SW_STALE, sw::api::complaint("this handle names no entity: it is gone, or was never one"));
  served.server->show(*served.client, entity == SW_ANY ? sw::none : sw::from_handle(entity), sights[sight]);
  return SW_OK;
}

sw_status sw_share(sw_world* world, sw_id member, sw_audience audience) {
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, member, "a member", index));
  if (audience < SW_TO_ALL || audience > SW_TO_NOBODY)
    return world->fail(SW_INVALID, sw::api::complaint(sw::join(audience, " is not an audience")));
  constexpr sw::Sight needs[] = {sw::Sight::Seen, sw::Sight::Owned, sw::Sight::Never};
  return world->finish(world->core->share(index, needs[audience]));
}

sw_status sw_subscribe_client(sw_world* world, sw_client client, sw_id member_or_event, bool wanted) {
  sw::api::Served served;
  sw::NoticeKind kind{};
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::find_client(world, client, served));
  SW_CHECK(sw::api::resolve_subject(world, member_or_event, kind, index));
  SW_CHECK(world->finish(world->core->subscribe_in(served.client->interest, kind, index, wanted)));
  served.server->note_interest(served.client);
  return SW_OK;
}

sw_status sw_write_update(sw_world* world, sw_client client, sw_string* bytes) {
  const sw::StandardFloatMode mode;
  sw::api::give(bytes, sw::api::empty_string);
  sw::api::Served served;
  SW_CHECK(sw::api::find_client(world, client, served));
  served.server->write_update(*served.client, world->packet);
  sw::api::give(bytes, sw::api::lend(world->packet));
  return SW_OK;
}

sw_status sw_read_reply(sw_world* world, sw_client client, sw_string bytes) {
  const sw::StandardFloatMode mode;
  sw::api::Served served;
  SW_CHECK(sw::api::find_client(world, client, served));
  return world->finish(served.server->read_reply(*served.client, sw::api::view(bytes)));
}

sw_status sw_next_request(sw_world* world, sw_client client, const sw_request** request) {
  const sw::StandardFloatMode mode;
  sw::api::give(request, nullptr);
  sw::api::Served served;
  SW_CHECK(sw::api::find_client(world, client, served));
  if (served.client->requests.empty()) return SW_OK;
  const sw::packet::Request& oldest = served.client->requests.front();
  const sw::api::Catalog::Item& action = world->catalog().at(SW_ACTION, oldest.action);
  world->request_args.clear();
  for (const auto& [position, value] : oldest.arguments)
    world->request_args.push_back(
        {world->catalog().id(SW_PARAMETER, action.first_part + position), sw::api::to_host(value)});
  world->request = {action.about.id, world->request_args.data(), world->request_args.size()};
  sw::api::give(request, &world->request);
  return SW_OK;
}

sw_status sw_answer(sw_world* world, sw_client client, bool allowed, double* result) {
  const sw::StandardFloatMode mode;
  sw::api::give(result, 0);
  sw::api::Served served;
  SW_CHECK(sw::api::find_client(world, client, served));
  if (served.client->requests.empty())
    return world->fail(SW_INVALID, sw::api::complaint("this client has no request that waits"));
  sw::Value found = 0;
  const sw::Status status = served.server->answer(*served.client, [&](const sw::packet::Request& request) {
    return allowed ? world->core->call(request.action, request.arguments, found) : sw::Status::Refused;
  });
  if (allowed) SW_CHECK(world->finish(status));
  sw::api::give(result, sw::api::to_host(found));
  return SW_OK;
}

sw_status sw_read_update(sw_world* world, sw_string bytes) {
  const sw::StandardFloatMode mode;
  sw::Replica* replica = nullptr;
  SW_CHECK(sw::api::find_replica(world, replica));
  return world->finish(world->core->read_update(*replica, sw::api::view(bytes)));
}

sw_status sw_write_reply(sw_world* world, sw_string* bytes) {
  const sw::StandardFloatMode mode;
  sw::api::give(bytes, sw::api::empty_string);
  sw::Replica* replica = nullptr;
  SW_CHECK(sw::api::find_replica(world, replica));
  world->packet = replica->write_reply();
  sw::api::give(bytes, sw::api::lend(world->packet));
  return SW_OK;
}

sw_status sw_ask(sw_world* world, sw_id action, const sw_arg* args, size_t count, bool predict, uint64_t* request) {
  const sw::StandardFloatMode mode;
  sw::api::give(request, 0);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_ACTION, action, "an action", index));
  SW_CHECK(world->take_arguments(action, args, count));
  uint64_t number = 0;
  SW_CHECK(world->finish(world->core->ask(index, world->taken(), predict, number)));
  sw::api::give(request, number);
  return SW_OK;
}
