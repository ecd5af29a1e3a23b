// A world as a server, and as a client's replica.
#include "base/text.h"
#include "runtime/replication/replica.h"
#include "runtime/replication/server.h"
#include "runtime/world/world.h"

namespace sw {

Status World::as_server(Server*& server) {
  if (replica_) return invalid("this world is a replica, and cannot have clients of its own");
  if (!server_)
    server_ = std::make_unique<Server>(machine, interest_, [this](Value entity) { return may_come_back(entity); });
  server = server_.get();
  return check_idle("serve clients");
}

Status World::as_replica(Replica*& replica) {
  replica = replica_.get();
  return replica ? check_idle("talk to the server")
                 : invalid("this world is no replica: that is an option of a new world");
}

Status World::share(Id member, Sight needs) {
  Server* server = nullptr;
  SW_TRY(as_server(server));
  SW_TRY(check_id(member, member_count_, "member"));
  const Member& declared = rules().member(member);
  if (declared.indexed != no_id)
    return invalid(join(quote(declared.name), " is a cell, and is shared as its whole member is"));
  if (needs > Sight::Seen && is_on_paths(rules(), pack_->program, member))
    return machine.fail(Status::Invalid,
                        join("a list or a modifier's path goes by ", quote(declared.name), ", so clients need it"),
                        "hide the entities that it leads from instead");
  server->share({member, needs});
  return Status::Ok;
}

void World::become_replica() {
  state.is_replica = true;
  replica_ = std::make_unique<Replica>(machine, [this](const packet::Request& request) {
    set_read_only(false);
    Value result = 0;
    const Status status = call(request.action, request.arguments, result);
    set_read_only(true);
    return status;
  });
  set_read_only(true);
}

// Settling is held too, since even a function's call would otherwise settle.
void World::set_read_only(bool read_only) {
  if (std::exchange(read_only_, read_only) != read_only) read_only ? ++machine.thread.holds : --machine.thread.holds;
}

Status World::read_update(Replica& replica, std::string_view bytes) {
  const Status status = replica.read_update(bytes);
  // It may have had to forget everything.
  if (status != Status::Ok) recheck_watches();
  return status;
}

// Rules with one fingerprint have one layout, so the state and the clients can stay as they are.
Status World::change_words(std::shared_ptr<const Pack> pack) {
  machine.failure = {};
  for (Notice& notice : state.notices.list) notice.place = {};
  adopt(std::move(pack));
  return Status::Ok;
}

Status World::reload_replica(std::shared_ptr<const Pack> pack) {
  const std::shared_ptr<const Pack> old = pack_;
  const Status status = replica_->start_over([&] {
    drop_notices();
    adopt(std::move(pack));
  });
  carry_over_watches(old->rules);
  recheck_watches();
  return status;
}

void World::note_new_state(const Rules* old) {
  recheck_watches();
  if (server_) server_->start_over(old);
}

Status World::check_whole(std::string_view what) {
  return replica_ ? invalid(join("cannot ", what, " on a replica, which has only a part of its world"))
                  : check_idle(what);
}

Status World::check_seen(Id entity) { return replica_ ? replica_->check_entity(entity) : Status::Ok; }

Status World::check_function(Id function, std::span<const Value> arguments) {
  return replica_ ? replica_->check_function(rules().functions[function], arguments) : Status::Ok;
}

Status World::refuse_to_write() {
  return machine.fail(Status::Invalid, "this world is a replica, which only its server changes",
                      "ask the server for an action, or try it in a preview");
}

Status World::ask(Id action, std::span<const Argument> arguments, bool predict, uint64_t& number) {
  Replica* replica = nullptr;
  SW_TRY(as_replica(replica));
  SW_TRY(check_action(action));
  const Action& declared = rules().actions[action];
  machine.begin_call();
  SW_TRY(fill_arguments(declared, declared.parameters, &pack_->program.action_defaults[action], arguments));
  return replica->ask({0, action, {arguments.begin(), arguments.end()}}, predict, number);
}

}  // namespace sw
