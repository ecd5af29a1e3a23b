// Saving, loading and hot reload. A whole world is rebuilt on the side, and takes over only once that has worked.
#include <utility>

#include "runtime/replication/server.h"
#include "runtime/world/world.h"

namespace sw {
namespace {

// Gives `fresh` the pages and instance records of `old`, with free lists in such an order that restoring the image
// puts each thing back at its index.
bool reserve_places(State& fresh, const State& old, const Image& image) {
  Storage& storage = fresh.storage;
  for (Id first = lanes; first < old.storage.entities.size(); first += lanes) {
    const Id kind = fresh.rules->find_saved(Sort::Kind, old.rules->kinds[old.entity(first).kind].name);
    if (!fresh.add_page(kind == no_id ? root_kind : kind)) return false;
  }
  if (!storage.instances.resize(old.storage.instances.size()) ||
      !storage.unsettled.reserve(size_t{storage.entities.capacity()} + storage.instances.capacity()))
    return false;
  std::fill(storage.instances.begin(), storage.instances.end(), Instance{});
  std::fill(storage.free_entities.begin(), storage.free_entities.end(), no_id);
  const auto put_first = [&](bool instance, Id index) {
    Id& head = instance ? storage.scalars.free_instances : storage.free_entities[fresh.entity(index).kind];
    (instance ? fresh.instance(index).bearer : fresh.entity(index).entry_room) = head;
    head = index;
  };
  std::vector<Value> kept;
  std::vector<bool> taken[] = {std::vector<bool>(storage.entities.size()), std::vector<bool>(storage.instances.size())};
  for (const Image::Thing& thing : std::span(image.things).subspan(1)) {
    if (restored_as(*fresh.rules, image, thing) == no_id) continue;
    kept.push_back(thing.reference);
    taken[is_instance(thing.reference)][index_of(thing.reference)] = true;
  }
  for (const bool instance : {false, true}) {
    for (auto index = static_cast<Id>(taken[instance].size()); index-- > (instance ? 0 : lanes);) {
      if (!taken[instance][index]) put_first(instance, index);
    }
  }
  for (; !kept.empty(); kept.pop_back()) put_first(is_instance(kept.back()), index_of(kept.back()));
  return true;
}

}  // namespace

Status World::save(std::string& bytes) {
  SW_TRY(check_whole("save"));
  SW_TRY(machine.checked(census_.take(state)));
  bytes = write_image(take_image(state, census_));
  return Status::Ok;
}

Status World::save_entity(Value entity, std::string& bytes) {
  Id index = no_id;
  SW_TRY(check_whole("save"));
  SW_TRY(check_entity(entity, index));
  if (index == 0) return invalid("the world's own entity is saved with the whole world");
  SW_TRY(machine.checked(census_.take(state, {&index, 1})));
  bytes = write_image(take_image(state, census_));
  return Status::Ok;
}

Status World::read_save(std::string_view bytes, bool whole_world, Image& image) {
  SW_TRY(check_whole("load"));
  std::string problem = read_image(bytes, image);
  if (problem.empty() && image.whole_world != whole_world)
    problem =
        whole_world ? "this is a save of one entity, not of a world" : "this is a save of a world, not of one entity";
  return problem.empty() ? Status::Ok : machine.fail(Status::BadSave, problem);
}

Status World::rebuild(const Pack& pack, const Image& image, Restoring& restoring, const Interest& interest) {
  State fresh(pack.rules, pack.program, state.allocator, state.meter.limit);
  Machine builder(fresh, machine.budget.limits);
  builder.settles_past_faults = !restoring.keep_handles;
  SW_TRY(machine.checked(fresh.avoid_handles_of(state) && fresh.reset(0) &&
                         (!restoring.keep_handles || reserve_places(fresh, state, image))));
  fresh.entity(0).handle = state.entity(0).handle;
  fresh.storage.scalars.now = image.now;
  fresh.storage.scalars.generator = image.generator;
  fresh.notices.want(interest);
  fresh.notices.capacity = state.notices.capacity;
  Status status = restore_image(image, builder, restoring);
  // New rules may bring no new fault, but an old one does not stand in their way.
  const Id kept = restoring.keep_handles ? std::min(fresh.storage.entities.size(), state.storage.entities.size()) : 0;
  for (Id index = 0; index < kept; ++index) fresh.details(index).faulting = state.details(index).faulting;
  builder.begin_operation();
  if (status == Status::Ok) status = builder.settle();
  if (status != Status::Ok) {
    machine.failure = builder.failure;
    return status;
  }
  fresh.flush();
  SW_TRY(machine.checked(state.notices.list.make_room(fresh.notices.list.size()) &&
                         state.notices.arguments.make_room(fresh.notices.arguments.size()) && state.copy_from(fresh)));
  if (restoring.keep_handles) {
    // Notices that wait speak in the old rules' ids.
    state.notices.want(interest);
    drop_notices();
  }
  for (const Notice& notice : fresh.notices.list) (void)state.notify(notice, no_id, fresh.notices.arguments_of(notice));
  return Status::Ok;
}

Status World::load(std::string_view bytes, const LoadOptions& options, std::vector<std::string>& dropped) {
  Image image;
  dropped.clear();
  SW_TRY(read_save(bytes, true, image));
  Restoring restoring{options};
  const Status status = rebuild(*pack_, image, restoring, interest_);
  dropped = std::move(restoring.misfits);
  SW_TRY(status);
  if (server_) server_->forget_names();
  note_new_state();
  return Status::Ok;
}

Status World::load_entity(std::string_view bytes, const LoadOptions& options, Value& entity,
                          std::vector<std::string>& dropped) {
  Image image;
  dropped.clear();
  SW_TRY(read_save(bytes, false, image));
  Restoring restoring{options};
  // Its links are none now, which a watcher may not expect.
  machine.settles_past_faults = true;
  const Status status = operate([&] { return restore_image(image, machine, restoring); });
  machine.settles_past_faults = false;
  dropped = std::move(restoring.misfits);
  entity = status == Status::Ok ? restoring.first : none;
  return status;
}

Status World::reload(std::shared_ptr<const Pack> pack, const LoadOptions& options, std::vector<std::string>& dropped) {
  dropped.clear();
  SW_TRY(check_idle("reload"));
  if ((server_ || replica_) && pack->rules.fingerprint == rules().fingerprint) return change_words(std::move(pack));
  if (replica_) return reload_replica(std::move(pack));
  SW_TRY(machine.checked(census_.take(state)));
  Restoring restoring{options, true};
  Interest interest = carry_over(interest_, rules(), pack->rules);
  const Status status = rebuild(*pack, take_image(state, census_), restoring, interest);
  dropped = std::move(restoring.misfits);
  if (status != Status::Ok) {
    // The failure's places lie in the new rules.
    rejected_pack_ = std::move(pack);
    return status;
  }
  const std::shared_ptr<const Pack> old = pack_;
  adopt(std::move(pack));
  machine.failure = {};
  interest_ = std::move(interest);
  snapshots_.clear();
  carry_over_watches(old->rules);
  note_new_state(&old->rules);
  return Status::Ok;
}

}  // namespace sw
