#include "player.h"

#include <array>
#include <cmath>
#include <limits>

namespace fuzz {
namespace {

constexpr size_t most_entities = 8;

std::vector<sw_entity> oldest_entities(sw_world* world) {
  std::vector<sw_entity> entities(most_entities);
  size_t count = 0;
  sw_list_entities(world, SW_ANY, entities.data(), entities.size(), &count);
  entities.resize(std::min(count, entities.size()));
  entities.insert(entities.begin(), sw_world_entity(world));
  return entities;
}

bool holds_handles(const sw_declaration& of) { return of.type == SW_TYPE_ENTITY || of.type == SW_TYPE_INSTANCE; }

}  // namespace

Player::Player(World world, Choices& choices, const sw_rules* other_rules)
    : world_(std::move(world)),
      choices_(choices),
      other_rules_(other_rules),
      entities_(oldest_entities(world_.get())),
      snapshot_(sw_snapshot_new(world_.get()), sw_snapshot_free) {}

std::vector<sw_id> Player::all(sw_sort sort, sw_id owner) const {
  std::vector<sw_id> ids(64);
  ids.resize(std::min(sw_list(rules(), sort, owner, ids.data(), ids.size()), ids.size()));
  return ids;
}

sw_id Player::some(sw_sort sort, sw_id owner) {
  const bool wrong = choices_.one_in(40);
  const std::vector<sw_id> ids = wrong ? all(static_cast<sw_sort>(choices_.below(16))) : all(sort, owner);
  const sw_id id = ids.empty() ? 0 : choices_.among(ids);
  return wrong && choices_.one_in(2) ? id ^ uint64_t { 1 } << choices_.below(64) : id;
}

sw_handle Player::some(const std::vector<sw_handle>& handles) {
  // The newest come first, since they are the likeliest to exist.
  const sw_handle handle = handles.empty() ? 0 : handles[handles.size() - 1 - choices_.below(handles.size())];
  return choices_.one_in(40) ? handle ^ uint64_t { 1 } << choices_.below(64) : handle;
}

double Player::value_for(sw_id id) {
  using Limits = std::numeric_limits<double>;
  constexpr double odd[] = {
      -1, 0.5, -0.0, 1e-9, 6e9, 1e9, 0x1p53, Limits::max(), Limits::min(), -Limits::infinity(), Limits::quiet_NaN()};
  if (choices_.one_in(12)) return choices_.among(odd);
  const sw_declaration* declared = sw_describe(rules(), id);
  if (!declared || !holds_handles(*declared)) {
    return static_cast<double>((1 + choices_.below(12)) % (declared && declared->type == SW_TYPE_NUMBER ? 12 : 2));
  }
  const sw_handle handle = some(declared->type == SW_TYPE_ENTITY ? entities_ : instances_);
  return handle == sw_world_entity(world()) && !choices_.one_in(8) ? 0 : static_cast<double>(handle);
}

std::vector<sw_arg> Player::arguments(sw_sort sort, sw_id owner) {
  std::vector<sw_arg> list;
  for (const sw_id id : all(sort, owner)) {
    const sw_form form = sw_describe(rules(), id)->form;
    const bool given = sort == SW_PARAMETER
                           ? !choices_.one_in(4)
                           : (form == SW_INPUT || form == SW_POOL || form == SW_LINK) && choices_.one_in(4);
    if (given) list.push_back({id, value_for(id)});
  }
  if (choices_.one_in(40)) list.push_back({some(sort, owner), 1});
  return list;
}

uint64_t Player::hash() {
  uint64_t value = 0;
  sw_hash(world(), &value);
  return value;
}

bool Player::judge(std::string_view name, sw_status status, uint64_t hash_before) {
  trace(name);
  if (status == SW_OK) return true;
  const sw_diagnostic* error = sw_error(world());
  require(error && error->status == status && error->message.size > 0, "a call that fails says why");
  trace(text_of(error->text));
  require(status == SW_UNFINISHED || hash() == hash_before, "a call that fails changes nothing");
  return false;
}

void Player::tour() {
  for (const sw_sort sort : {SW_KIND, SW_PRESET, SW_KIND}) {
    for (const sw_id id : all(sort)) create(id);
  }
  for (const sw_entity entity : oldest_entities(world())) {
    const sw_id kind = sw_kind_of(world(), entity);
    for (const sw_id effect : all(SW_EFFECT)) {
      const sw_declaration& declared = *sw_describe(rules(), effect);
      if (!declared.is_abstract && (declared.type_of == kind || entity == entities_.back())) apply(entity, effect);
    }
  }
  for (const sw_id event : all(SW_EVENT)) emit(entities_.back(), event);
  for (const sw_sort sort : {SW_ACTION, SW_FUNCTION}) {
    for (const sw_id id : all(sort)) call(id);
  }
  advance(3 * SW_TICKS_PER_UNIT);
}

void Player::audit() {
  while (!scopes_.empty()) close_scope();
  trace("audit");
  const sw_status idle = sw_set_user_data(world(), sw_world_entity(world()), 0);
  require(idle != SW_FAULT, "no earlier call leaves a fault for one that changes nothing");
  const World copy = make_world(rules());
  sw_string save{};
  const sw_status saved = sw_save(world(), &save);
  const sw_status loaded = saved == SW_OK ? sw_load(copy.get(), save, 0) : saved;
  if (loaded == SW_MEMORY) return;
  if (loaded != SW_OK) trace(text_of(sw_error(saved == SW_OK ? copy.get() : world())->text));
  require(loaded == SW_OK, "a world's own save loads");
  uint64_t copy_hash = 0;
  require(sw_hash(copy.get(), &copy_hash) != SW_OK || copy_hash == hash(), "a save keeps the hash");

  const std::vector<sw_entity> originals = oldest_entities(world());
  const std::vector<sw_entity> copies = oldest_entities(copy.get());
  require(originals.size() == copies.size(), "a save keeps the entities");
  // Reading a crowd fills caches by other code than reading one does.
  std::vector<double> values(originals.size());
  for (const sw_id member : all(SW_MEMBER, sw_find(rules(), SW_KIND, 0, sw_str("entity")))) {
    if (!choices_.one_in(3)) sw_get_many(world(), originals.data() + 1, originals.size() - 1, member, values.data());
  }
  for (size_t i = 0; i < originals.size(); ++i) {
    for (const sw_id member : all(SW_MEMBER, sw_kind_of(world(), originals[i]))) {
      const sw_declaration& declared = *sw_describe(rules(), member);
      double value = 0;
      double afresh = 0;
      const bool read = sw_get(world(), originals[i], member, &value) == SW_OK;
      const bool read_afresh = sw_get(copy.get(), copies[i], member, &afresh) == SW_OK;
      const std::string name(text_of(declared.name));
      require(std::isfinite(value), "no NaN or infinity escapes: " + name);
      require(read == read_afresh && (holds_handles(declared) || value == afresh), "no cache is stale: " + name);
      const sw_line* line = nullptr;
      if (i > 3 || sw_explain(world(), originals[i], member, nullptr, 0, 2, &line) != SW_OK) continue;
      require(!read || holds_handles(declared) || line->after.low == value,
              "an explanation ends at the value: " + name);
    }
  }
  require(copy_hash == 0 || copy_hash == hash(), "reading changes nothing");
}

}  // namespace fuzz
