#include "godot/extension/core.h"

#include <bit>
#include <utility>

#include "scripting/records.h"

namespace godot {
namespace {

using scripting::Bytes;
using scripting::Field;
using scripting::Foreign;
using scripting::List;
using scripting::most_arguments;
using scripting::Record;
using scripting::Value;

std::string type_name(GDExtensionVariantType type) {
  String name;
  api.variant_get_type_name(type, &name);
  return name.utf8();
}

bool is_heard(GDObjectInstanceID id, const Name& signal) {
  GDExtensionObjectPtr object = api.object_get_instance_from_id(id);
  const GDExtensionConstTypePtr argument = &signal;
  GDExtensionBool heard = false;
  if (object) api.object_method_bind_ptrcall(names->has_connections, object, &argument, &heard);
  return heard;
}

}  // namespace

Variant Core::perform(const scripting::Call& call, Arguments given) {
  // A signal's handler may free the owner, and its reference with it.
  const Variant alive = Variant::of_object(object_);
  std::array<Value, most_arguments> arguments;
  for (size_t i = 0; i < given.size() && i < most_arguments; ++i) arguments[i] = read(*given[i]);
  if (!session_.world()) session_.fail("there is no world, as its rules are missing or did not load", SW_BAD_RULES);
  const Value answer = call.run(session_, {arguments});
  Variant result = write(succeeded() ? answer : scripting::nil);
  if (call.changes) deliver();
  return result;
}

Variant Core::load(Arguments given) {
  owner_ = given[0]->id();
  session_.load(read(*given[1]), read(*given[2]), [&](const std::string& path, std::string& bytes) {
    const Variant answer = given[3]->call(names->call, Variant(String(path)));
    const bool found = answer.type() == GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
    bytes = found ? answer.bytes() : answer.text();
    return found;
  });
  return Variant(succeeded());
}

Variant Core::open(Arguments given) {
  owner_ = given[0]->id();
  if (given[1]->is_nil()) return Variant(false);
  session_.open_world(read(*given[1]), read(*given[2]));
  return Variant(succeeded());
}

Variant Core::bind(Arguments given) {
  const auto handle = static_cast<sw_handle>(given[1]->as<int64_t>());
  objects_[handle] = given[0]->id();
  handles_[given[0]->id()] = {handle, given[2]->is_true()};
  return {};
}

Variant Core::unbind(Arguments given) {
  const auto found = handles_.extract(static_cast<GDObjectInstanceID>(given[0]->as<int64_t>()));
  const sw_handle handle = found ? found.mapped().first : 0;
  objects_.erase(handle);
  return Variant(static_cast<int64_t>(handle));
}

Variant Core::discard(Arguments given) {
  const auto found = handles_.find(given[0]->id());
  if (found == handles_.end() || session_.is_replica()) return {};
  const sw_entity entity = found->second.first;
  if (entity != sw_world_entity(session_.world()) && sw_exists(session_.world(), entity))
    session_.run(sw_destroy, entity);
  return Variant(succeeded());
}

// A handler may change the rules while notices wait, and a reload would drop those.
Variant Core::reload(Arguments given) {
  const Variant alive = Variant::of_object(object_);
  while (const sw_notice* notice = next_signal())
    held_.push_back({notice->kind, notice->entity, record(session_, *notice)});
  session_.reload(read(*given[0]), 0);
  return Variant(succeeded());
}

// A handler's own calls add to the queue, so that signals keep the order of cause and effect.
Variant Core::deliver(Arguments /*given*/) {
  if (std::exchange(delivering_, true)) return {};
  const Variant alive = Variant::of_object(object_);
  while (delivering_) {
    if (!held_.empty()) {
      const Held oldest = std::move(held_.front());
      held_.pop_front();
      announce(oldest.kind, oldest.entity, [&] { return oldest.fields; });
    } else if (const sw_notice* notice = next_signal()) {
      announce(notice->kind, notice->entity, [&] { return record(session_, *notice); });
    } else {
      delivering_ = false;
    }
  }
  return {};
}

// Notices of what went wrong become failures on the way.
const sw_notice* Core::next_signal() {
  while (const sw_notice* notice = sw_poll(session_.world())) {
    if (notice->kind == SW_NOTICE_FAULT) {
      session_.failure = {SW_FAULT, {}, record(session_, *notice->fault)};
    } else if (notice->kind == SW_NOTICE_OVERFLOW) {
      session_.fail(std::to_string(static_cast<int64_t>(notice->after)) + " signals were lost", SW_MEMORY);
    }
    // Another kind may have an input by a pool's name.
    const bool is_of_input = notice->kind == SW_NOTICE_STORED && session_.describe(notice->id).form != SW_POOL;
    if (succeeded() && !is_of_input && notice->kind != SW_NOTICE_OVERFULL) return notice;
  }
  return nullptr;
}

// Most notices have no listener, and are never made into a dictionary.
void Core::announce(sw_notice_kind kind, sw_entity entity, const std::function<Value()>& describe) {
  const Name& name = names->signals[std::countr_zero(kind)];
  const auto node = objects_.find(entity);
  const bool to_node = node != objects_.end() && kind != SW_NOTICE_ANSWERED && is_heard(node->second, name);
  const bool to_world = is_heard(owner_, name);
  if (to_node || to_world) {
    const Variant signal(name);
    const Variant fields = write(describe());
    if (to_node) bound_to(entity).call(names->emit_signal, signal, fields);
    if (to_world) Variant::of_id(owner_).call(names->emit_signal, signal, fields);
  }
  if (kind == SW_NOTICE_DESTROYED) bound_to(entity).call(names->lost);
}

bool Core::succeeded() {
  const auto failure = std::exchange(session_.failure, std::nullopt);
  if (failure) Variant::of_id(owner_).call(names->failed, write(failure->details));
  return !failure;
}

Value Core::read(const Variant& value, int depth) {
  const GDExtensionVariantType type = value.type();
  too_deep_ = depth > 0 && (too_deep_ || depth > scripting::deepest_value);
  if (too_deep_) return Foreign{"a value that nests so deeply"};
  switch (type) {
    case GDEXTENSION_VARIANT_TYPE_NIL: return {};
    case GDEXTENSION_VARIANT_TYPE_BOOL: return value.as<bool>();
    case GDEXTENSION_VARIANT_TYPE_INT: return value.as<int64_t>();
    case GDEXTENSION_VARIANT_TYPE_FLOAT: return value.as<double>();
    case GDEXTENSION_VARIANT_TYPE_STRING:
    case GDEXTENSION_VARIANT_TYPE_STRING_NAME: return value.text();
    case GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY: return Bytes{value.bytes()};
    case GDEXTENSION_VARIANT_TYPE_OBJECT: return read_object(value);
    case GDEXTENSION_VARIANT_TYPE_DICTIONARY: {
      Record fields;
      value.call(names->keys).for_each([&](const Variant& key) {
        fields.push_back({key.text(), read(value.at(key), depth + 1)});
      });
      return fields;
    }
    default:
      if (type < GDEXTENSION_VARIANT_TYPE_ARRAY) return Foreign{"a " + type_name(type)};
      List items;
      value.for_each([&](const Variant& item) { items.push_back(read(item, depth + 1)); });
      return items;
  }
}

Value Core::read_object(const Variant& object) {
  const GDObjectInstanceID id = object.id();
  if (id == 0) return {};
  auto found = handles_.find(id);
  if (found == handles_.end()) {
    GDExtensionObjectPtr pointer = api.object_get_instance_from_id(id);
    if (!pointer) return Foreign{"a node that has been freed"};
    if (const void* core = api.object_get_instance_binding(pointer, api.library, nullptr))
      return &static_cast<const Core*>(core)->session_;
    // A node whose `_ready` has not yet come.
    object.call(names->join);
    found = handles_.find(id);
  }
  if (found == handles_.end()) return Foreign{"an object that is no part of this world"};
  const auto [handle, is_instance] = found->second;
  return is_instance ? Value(scripting::Instance{handle}) : Value(scripting::Entity{handle});
}

Variant Core::write(const Value& value) {
  if (const auto* real = value.as<double>()) return Variant(*real);
  if (const auto* integer = value.as<int64_t>()) return Variant(*integer);
  if (const auto* truth = value.as<bool>()) return Variant(*truth);
  if (const auto* text = value.as<std::string>()) return Variant(String(*text));
  if (const auto* raw = value.as<Bytes>()) return Variant::of_bytes(raw->bytes);
  if (const auto* entity = value.as<scripting::Entity>()) return object_for(entity->handle, names->entity_for);
  if (const auto* instance = value.as<scripting::Instance>()) return object_for(instance->handle, names->effect_for);
  if (const auto* items = value.as<List>()) {
    Variant array = Variant::empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
    for (const Value& item : *items) array.call(names->push_back, write(item));
    return array;
  }
  if (const auto* fields = value.as<Record>()) {
    Variant dictionary = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for (const Field& field : *fields) dictionary.put(Variant(String(field.name)), write(field.value));
    return dictionary;
  }
  return {};
}

Variant Core::bound_to(sw_handle handle) const {
  const auto found = objects_.find(handle);
  return found == objects_.end() ? Variant() : Variant::of_id(found->second);
}

Variant Core::object_for(sw_handle handle, const Name& maker) {
  if (Variant known = bound_to(handle); !known.is_nil()) return known;
  uint64_t key = 0;
  if (sw_exists(session_.world(), handle)) sw_get_user_data(session_.world(), handle, &key);
  return Variant::of_id(owner_).call(maker, Variant(static_cast<int64_t>(handle)), Variant(static_cast<int64_t>(key)));
}

}  // namespace godot
