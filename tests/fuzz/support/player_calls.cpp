#include <array>
#include <cmath>

#include "player.h"

namespace fuzz {

void Player::play() {
  constexpr sw_ticks unit = SW_TICKS_PER_UNIT;
  constexpr sw_ticks steps[] = {unit,    unit / 3, 2 * unit, 7 * unit, 0, 1, 500 * unit, -1, 5'999'999'990 * unit,
                                SW_NEVER};
  for (int calls = 0; calls < 200 && !choices_.empty(); ++calls) {
    const size_t what = choices_.below(24);
    const sw_entity entity = some(entities_);
    const auto member = [&] { return some(SW_MEMBER, sw_kind_of(world(), entity)); };
    switch (what) {
      case 0: create(some(SW_KIND)); break;
      case 1: create(some(SW_PRESET)); break;
      case 2: attempt("destroy", [&] { return sw_destroy(world(), entity); }); break;
      case 3:
      case 4:
      case 5:
      case 6: apply(entity, some(SW_EFFECT)); break;
      case 7: emit(entity, some(SW_EVENT)); break;
      case 8: call(some(choices_.one_in(4) ? SW_FUNCTION : SW_ACTION)); break;
      case 9:
      case 10: advance(choices_.among(steps)); break;
      case 11:
      case 12: read(entity, member()); break;
      case 13:
      case 14: write(entity, member()); break;
      case 15: use_crowd(member()); break;
      case 16: add_modifiers(entity, member()); break;
      case 17: use_instance(entity, some(instances_)); break;
      case 18: open_scope(); break;
      case 19: close_scope(); break;
      case 20: use_whole_state(entity); break;
      case 21:
        attempt("watch", [&] { return (choices_.one_in(4) ? sw_unwatch : sw_watch)(world(), entity, member()); });
        break;
      case 22:
        while (const sw_notice* notice = sw_poll(world())) {
          require(notice->kind != SW_NOTICE_FAULT || notice->fault, "a fault's notice says why");
          if (notice->kind == SW_NOTICE_STARTED) instances_.push_back(notice->instance);
        }
        break;
      default: audit();
    }
  }
}

void Player::create(sw_id kind_or_preset) {
  const sw_declaration* declared = sw_describe(rules(), kind_or_preset);
  const auto list = arguments(SW_MEMBER, declared && declared->sort == SW_PRESET ? declared->owner : kind_or_preset);
  sw_entity entity = 0;
  if (attempt("create", [&] { return sw_create(world(), kind_or_preset, list.data(), list.size(), &entity); })) {
    entities_.push_back(entity);
  }
}

void Player::apply(sw_entity entity, sw_id effect) {
  const auto list = arguments(SW_PARAMETER, effect);
  const sw_entity source = choices_.one_in(4) ? 0 : some(entities_);
  sw_instance instance = 0;
  if (attempt("apply",
              [&] { return sw_apply(world(), entity, effect, list.data(), list.size(), source, &instance); })) {
    instances_.push_back(instance);
  }
}

void Player::emit(sw_entity entity, sw_id event) {
  const auto list = arguments(SW_PARAMETER, event);
  const sw_outcome* outcome = nullptr;
  if (!attempt("emit", [&] { return sw_emit(world(), entity, event, list.data(), list.size(), &outcome); })) return;
  for (size_t i = 0; i < outcome->count; ++i) require(std::isfinite(outcome->args[i].value), "an outcome is finite");
}

void Player::call(sw_id action) {
  const auto list = arguments(SW_PARAMETER, action);
  double result = 0;
  attempt("call", [&] { return sw_call(world(), action, list.data(), list.size(), &result); });
  require(std::isfinite(result), "a result is finite");
}

void Player::advance(sw_ticks ticks) {
  const sw_ticks before = sw_now(world());
  const uint64_t hash_before = hash();
  const sw_status status = sw_advance(world(), ticks);
  // Running out of memory undoes only the instant at which it happened.
  if (status != SW_MEMORY) judge("advance", status, hash_before);
  require(status != SW_OK || sw_now(world()) - before == ticks, "an advance goes the whole way");
}

void Player::read(sw_entity entity, sw_id member) {
  const auto list = arguments(SW_PARAMETER, member);
  double value = 0;
  double high = 0;
  const sw_line* line = nullptr;
  attempt("read", [&] {
    switch (choices_.below(6)) {
      case 0: return sw_get(world(), entity, member, &value);
      case 1: return sw_get_with(world(), entity, member, list.data(), list.size(), &value);
      case 2: return sw_get_base(world(), entity, member, &value);
      case 3: return sw_get_bounds(world(), entity, member, &value, &high);
      case 4: return sw_roll(world(), entity, member, list.data(), list.size(), &value);
      default:
        return sw_explain(world(), entity, member, list.data(), list.size(),
                          static_cast<int32_t>(choices_.below(5)) - 1, &line);
    }
  });
  require(std::isfinite(value), "a value is finite");
  std::array<char, 8> text{};
  sw_format(rules(), member, choices_.one_in(2) ? value_for(member) : value, text.data(), text.size());
}

void Player::write(sw_entity entity, sw_id member) {
  const double value = value_for(member);
  attempt("set " + std::to_string(value), [&] { return sw_set(world(), entity, member, value); });
}

void Player::use_crowd(sw_id member) {
  std::vector<sw_entity> crowd(choices_.below(12));
  std::vector<double> values;
  for (sw_entity& entity : crowd) {
    entity = some(entities_);
    values.push_back(value_for(member));
  }
  if (choices_.one_in(2)) {
    attempt("set many", [&] { return sw_set_many(world(), crowd.data(), crowd.size(), member, values.data()); });
  } else if (attempt("get many",
                     [&] { return sw_get_many(world(), crowd.data(), crowd.size(), member, values.data()); })) {
    for (size_t i = 0; i < crowd.size(); ++i) {
      double alone = 0;
      require(sw_get(world(), crowd[i], member, &alone) == SW_OK && alone == values[i],
              "a crowd reads as its members do");
    }
  }
}

void Player::add_modifiers(sw_entity entity, sw_id member) {
  std::vector<sw_modifier> list((1 + choices_.below(4)) % 4);
  for (sw_modifier& modifier : list) {
    modifier = {.member = member,
                .op = static_cast<sw_operator>(choices_.below(10)),
                .amount = value_for(member),
                .label = sw_str(choices_.one_in(2) ? "Loot" : nullptr),
                .layer = choices_.one_in(3) ? some(SW_LAYER) : SW_STANDARD_LAYER,
                .priority = choices_.one_in(5) ? choices_.among(std::array{1, -1, INT32_MIN, INT32_MAX}) : 0};
  }
  const sw_entity source = some(entities_);
  sw_instance group = 0;
  if (attempt("add modifiers",
              [&] { return sw_add_modifiers(world(), entity, list.data(), list.size(), source, &group); })) {
    instances_.push_back(group);
  }
}

void Player::use_instance(sw_entity bearer, sw_instance instance) {
  const sw_instance_info* info = nullptr;
  const sw_id effect = sw_inspect(world(), instance, &info) == SW_OK ? info->effect : 0;
  const sw_id parameter =
      choices_.one_in(3) ? sw_find(rules(), SW_PARAMETER, effect, sw_str("stacks")) : some(SW_PARAMETER, effect);
  const sw_id family = choices_.one_in(3) ? SW_ANY : some(SW_EFFECT);
  constexpr sw_ticks times[] = {0, 1, SW_TICKS_PER_UNIT, -1, SW_NEVER, SW_NEVER - 1};
  attempt("use an instance", [&] {
    switch (choices_.below(6)) {
      case 0: return sw_remove(world(), instance);
      case 1: return sw_set_remaining(world(), instance, choices_.among(times));
      case 2: return sw_set(world(), instance, parameter, value_for(parameter));
      case 3: return sw_get(world(), instance, parameter, nullptr);
      case 4: return sw_list_instances(world(), bearer, family, &instances_.emplace_back(), 1, nullptr);
      default: return sw_remove_all(world(), bearer, family, choices_.one_in(2) ? some(entities_) : SW_ANY, nullptr);
    }
  });
}

void Player::open_scope() {
  const Scope scope{choices_.one_in(2), hash()};
  if (attempt(scope.preview ? "begin preview" : "begin batch",
              [&] { return scope.preview ? sw_begin_preview(world()) : sw_begin_batch(world()); })) {
    scopes_.push_back(scope);
  }
}

void Player::close_scope() {
  const bool preview = !scopes_.empty() && scopes_.back().preview;
  require((preview ? sw_end_batch : sw_end_preview)(world()) == SW_INVALID, "an end needs its own beginning");
  if (scopes_.empty()) return;
  const bool keep = !preview && !choices_.one_in(3);
  trace(keep ? "end batch" : "undo scope");
  const sw_status status = preview ? sw_end_preview(world()) : (keep ? sw_end_batch : sw_cancel_batch)(world());
  require((keep && status == SW_OK) || hash() == scopes_.back().hash_before, "what is undone leaves no trace");
  scopes_.pop_back();
}

void Player::use_whole_state(sw_entity entity) {
  const auto flags = static_cast<uint32_t>(choices_.below(2));
  const sw_rules* present = rules();
  sw_string bytes{};
  switch (choices_.below(7)) {
    case 0:
      if (attempt("snapshot", [&] { return sw_take_snapshot(world(), snapshot_.get()); })) snapshot_hash_ = hash();
      break;
    case 1:
      if (attempt("restore", [&] { return sw_restore(world(), snapshot_.get()); })) {
        require(hash() == snapshot_hash_, "a snapshot keeps the hash");
      }
      break;
    case 2:
      if (attempt("save", [&] { return sw_save(world(), &bytes); })) save_ = text_of(bytes);
      break;
    case 3:
      if (attempt("save entity", [&] { return sw_save_entity(world(), entity, &bytes); })) save_ = text_of(bytes);
      break;
    case 4:
      attempt("load entity",
              [&] { return sw_load_entity(world(), string_of(save_), flags, &entities_.emplace_back()); });
      break;
    case 5:
      if (attempt("load", [&] { return sw_load(world(), string_of(save_), flags); })) {
        sw_list_entities(world(), SW_ANY, entities_.data(), entities_.size(), nullptr);
      }
      break;
    default:
      if (attempt("reload", [&] { return sw_reload(world(), other_rules_ ? other_rules_ : present, flags); }) &&
          other_rules_) {
        other_rules_ = present;
      }
  }
}

}  // namespace fuzz
