// The methods of a server and of a replica.
#include "scripting/calls.h"
#include "scripting/words.h"

namespace scripting {
namespace {

sw_client client_of(Session& s, Arguments a) { return s.whole(a[0], "the client"); }

sw_sight sight_named(Session& s, const Value& word) {
  return static_cast<sw_sight>(s.choice(word, words::sights, "a sight"));
}

// (kinds of notice)
Value add_client(Session& s, Arguments a) {
  sw_client client = 0;
  s.run(sw_add_client, s.notice_bits(a[0]), &client);
  return static_cast<int64_t>(client);
}

Value remove_client(Session& s, Arguments a) { return s.run(sw_remove_client, client_of(s, a)); }

// (client, member or event)
template <bool wanted>
Value subscribe_client(Session& s, Arguments a) {
  for (const sw_id id : s.subjects_named(a[1])) s.run(sw_subscribe_client, client_of(s, a), id, wanted);
  return true;
}

// (client, entity, sight)
Value show(Session& s, Arguments a) {
  return s.run(sw_show, client_of(s, a), s.entity(a[1], "what is shown"), sight_named(s, a[2]));
}

// (client, sight)
Value show_others(Session& s, Arguments a) { return s.run(sw_show, client_of(s, a), SW_ANY, sight_named(s, a[1])); }

// (member, audience)
Value share(Session& s, Arguments a) {
  const auto audience = static_cast<sw_audience>(s.choice(a[1], words::audiences, "an audience"));
  const std::vector<sw_id> members = s.members_named(a[0]);
  if (members.empty()) s.need(SW_MEMBER, a[0]);
  for (const sw_id id : members) s.run(sw_share, id, audience);
  return true;
}

Value write_update(Session& s, Arguments a) {
  sw_string bytes{};
  s.run(sw_write_update, client_of(s, a), &bytes);
  return Bytes{std::string(view(bytes))};
}

// (client, bytes)
Value read_reply(Session& s, Arguments a) {
  return s.run(sw_read_reply, client_of(s, a), lend(s.text(a[1], "a packet")));
}

Value next_request(Session& s, Arguments a) {
  const sw_request* request = nullptr;
  if (!s.run(sw_next_request, client_of(s, a), &request) || !request) return {};
  return Record{{"action", s.name_of(request->action)}, {"args", s.decode(request->args, request->count)}};
}

// (client, allowed)
Value answer(Session& s, Arguments a) {
  const bool allowed = s.truth(a[1], "whether it is allowed");
  const sw_client client = client_of(s, a);
  if (s.failure) return {};
  // The client chose the arguments, and must not be able to stop the server with them.
  if (!s.run(sw_answer, client, allowed, nullptr)) s.failure->is_answer = true;
  return allowed;
}

Value read_update(Session& s, Arguments a) { return s.run(sw_read_update, lend(s.text(a[0], "a packet"))); }

Value write_reply(Session& s, Arguments) {
  sw_string bytes{};
  s.run(sw_write_reply, &bytes);
  return Bytes{std::string(view(bytes))};
}

// As `call`.
template <bool predicts>
Value ask(Session& s, Arguments a) {
  const sw_declaration& action = s.need(SW_ACTION, a[0]);
  const auto args = s.gathered_arguments(action, a[1]);
  uint64_t request = 0;
  s.run(sw_ask, action.id, args.data(), args.size(), predicts, &request);
  return static_cast<int64_t>(request);
}

// An entity's number is the same at both ends, so a game's own messages can name it.
Value net_id(Session& s, Arguments a) { return static_cast<int64_t>(s.handle(a[0])); }

Value entity_by_net_id(Session& s, Arguments a) {
  const sw_entity handle = s.whole(a[0], "the id");
  return entity_or_nil(sw_kind_of(s.world(), handle) ? handle : 0);
}

constexpr Call calls[] = {
    {"add_client", OfWorld, add_client},
    {"remove_client", OfWorld, remove_client},
    {"subscribe_client", OfWorld, subscribe_client<true>},
    {"unsubscribe_client", OfWorld, subscribe_client<false>},
    {"show", OfWorld, show},
    {"show_others", OfWorld, show_others},
    {"share", OfWorld, share},
    {"write_update", OfWorld, write_update},
    {"read_reply", OfWorld, read_reply},
    {"next_request", OfWorld, next_request},
    {"answer", OfWorld, answer, true},
    {"read_update", OfWorld, read_update, true},
    {"write_reply", OfWorld, write_reply},
    {"ask", OfWorld, ask<false>},
    {"predict", OfWorld, ask<true>, true},
    {"net_id", OfEntity, net_id},
    {"entity_by_net_id", OfWorld, entity_by_net_id},
};

}  // namespace

std::span<const Call> replication_calls() { return calls; }

}  // namespace scripting
