// Between Lua's values and the engine's. Nothing here raises a Lua error, short of running out of memory.
#pragma once

#include <lua.hpp>

#include "scripting/calls.h"

namespace lua {

// The userdata of rules, a world, an entity or an instance.
struct Object {
  scripting::Subject subject;
  scripting::Session* session;  // Of rules or a world; null once closed.
  Object* world;                // Of an entity or an instance, which keeps it alive.
  sw_handle handle;

  [[nodiscard]] Object& holder() { return world ? *world : *this; }
};

// The name of a subject's metatable.
const char* type_name(scripting::Subject subject);

// Null if the value is none of ours.
Object* to_object(lua_State* lua, int index);

// Pushes new rules or a new world, with an empty session.
Object& push_holder(lua_State* lua, scripting::Subject subject);

// Marks the metatable on top of the stack as one of ours.
void claim_metatable(lua_State* lua);

// Only the entities and instances of `world` are taken as such.
scripting::Value read(lua_State* lua, int index, const Object* world);

// Entities and instances belong to the same world as the object at index 1.
void push(lua_State* lua, const scripting::Value& value);

}  // namespace lua
