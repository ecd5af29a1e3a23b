// StatwrightCore, the native object behind the addon's classes: rules, or a world.
//
// It has an owner in GDScript, which it asks for the object that stands for a handle (`_entity_for`, `_effect_for`) and
// tells of failures (`_failed`). After each call that changes the world, it emits the notices as signals.
#pragma once

#include <deque>
#include <unordered_map>

#include "godot/extension/godot.h"
#include "scripting/calls.h"
#include "scripting/words.h"

namespace godot {

// Made once, as each takes a look-up under a lock.
struct Names {
  Name call = "call", keys = "keys", push_back = "push_back", emit_signal = "emit_signal", entity_for = "_entity_for",
       effect_for = "_effect_for", failed = "_failed", join = "_join", lost = "_lost";

  // This is asked twice for each notice, so it is not sought by name. The number is that of its signature, which later
  // versions of Godot keep answering to.
  Name object = "Object", has_connections_name = "has_connections";
  GDExtensionMethodBindPtr has_connections = api.classdb_get_method_bind(&object, &has_connections_name, 2619796661);

  // By the position of a notice's bit. Those with no name are told as failures, or not at all.
  std::array<Name, scripting::words::notices.size()> signals = {"stat_changed",
                                                                "effect_started",
                                                                "effect_ended",
                                                                "event_handled",
                                                                "",
                                                                "created",
                                                                "destroyed",
                                                                "effect_renewed",
                                                                "phase_changed",
                                                                "",
                                                                "pool_changed",
                                                                "",
                                                                "answered",
                                                                "corrected",
                                                                "retracted"};
};

inline const Names* names = nullptr;

class Core {
 public:
  using Arguments = std::span<const Variant* const>;

  explicit Core(GDExtensionObjectPtr object) : object_(object) {}

  Variant perform(const scripting::Call& call, Arguments given);

  Variant load(Arguments given);     // (owner, path, options, reader)
  Variant open(Arguments given);     // (owner, rules, options)
  Variant bind(Arguments given);     // (object, handle, is_instance)
  Variant unbind(Arguments given);   // (object's id). Gives its handle.
  Variant discard(Arguments given);  // (node). Destroys its entity, and leaves the signals for later.
  Variant reload(Arguments given);   // (rules). Likewise leaves them.
  Variant deliver(Arguments given = {});

 private:
  struct Held {
    sw_notice_kind kind;
    sw_entity entity;
    scripting::Value fields;
  };

  scripting::Value read(const Variant& value, int depth = 0);
  scripting::Value read_object(const Variant& object);
  Variant write(const scripting::Value& value);
  Variant object_for(sw_handle handle, const Name& maker);
  [[nodiscard]] Variant bound_to(sw_handle handle) const;
  bool succeeded();
  const sw_notice* next_signal();
  void announce(sw_notice_kind kind, sw_entity entity, const std::function<scripting::Value()>& describe);

  GDExtensionObjectPtr object_;
  GDObjectInstanceID owner_ = 0;
  scripting::Session session_;
  std::unordered_map<sw_handle, GDObjectInstanceID> objects_;
  std::unordered_map<GDObjectInstanceID, std::pair<sw_handle, bool>> handles_;  // True for an instance.
  std::deque<Held> held_;
  bool delivering_ = false;
  bool too_deep_ = false;
};

}  // namespace godot
