#include "lua/values.h"

namespace lua {
namespace {

using namespace scripting;

// A world and all its things share one table: the world at 1, and at 2 the things by handle. That one is weak, and
// makes each thing one Lua value, so that `==` and table keys work.
enum : uint8_t { WorldSlot = 1, ThingsSlot = 2 };

#if LUA_VERSION_NUM == 501
void set_shared(lua_State* lua, int index) { lua_setfenv(lua, index); }
void push_shared(lua_State* lua, int index) { lua_getfenv(lua, index); }
void push_integer(lua_State* lua, int64_t value) { lua_pushnumber(lua, static_cast<double>(value)); }
Value read_number(lua_State* lua, int index) { return lua_tonumber(lua, index); }
#else
void set_shared(lua_State* lua, int index) { lua_setuservalue(lua, index); }
void push_shared(lua_State* lua, int index) { lua_getuservalue(lua, index); }
void push_integer(lua_State* lua, int64_t value) { lua_pushinteger(lua, value); }
Value read_number(lua_State* lua, int index) {
  return lua_isinteger(lua, index) ? Value(int64_t{lua_tointeger(lua, index)}) : Value(lua_tonumber(lua, index));
}
#endif

// Its address is the key that marks our metatables.
char mark;

Object& push_object(lua_State* lua, const Object& fields) {
  auto* object = new (lua_newuserdata(lua, sizeof(Object))) Object(fields);
  luaL_getmetatable(lua, type_name(fields.subject));
  lua_setmetatable(lua, -2);
  return *object;
}

void push_thing(lua_State* lua, Subject subject, sw_handle handle) {
  push_shared(lua, 1);
  lua_rawgeti(lua, -1, ThingsSlot);
  push_integer(lua, static_cast<int64_t>(handle));
  lua_rawget(lua, -2);
  if (lua_isnil(lua, -1)) {
    lua_pop(lua, 1);
    push_object(lua, {subject, nullptr, &to_object(lua, 1)->holder(), handle});
    lua_pushvalue(lua, -3);
    set_shared(lua, -2);
    push_integer(lua, static_cast<int64_t>(handle));
    lua_pushvalue(lua, -2);
    lua_rawset(lua, -4);
  }
  lua_replace(lua, -3);
  lua_pop(lua, 1);
}

struct Reading {
  Value value(int index, int depth) {
    size_t size = 0;
    switch (lua_type(lua, index)) {
      case LUA_TNONE:
      case LUA_TNIL: return {};
      case LUA_TBOOLEAN: return lua_toboolean(lua, index) != 0;
      case LUA_TNUMBER: return read_number(lua, index);
      case LUA_TSTRING: {
        const char* text = lua_tolstring(lua, index, &size);
        return std::string(text, size);
      }
      case LUA_TTABLE: return table(index, depth + 1);
      default: return object(index);
    }
  }

  Value object(int index) {
    const Object* found = to_object(lua, index);
    if (!found) return Foreign{std::string("a ") + luaL_typename(lua, index)};
    if (!found->world) return found->session ? Value(found->session) : Value(Foreign{"what has been closed"});
    if (found->world != world) return Foreign{"something of another world"};
    return found->subject == OfEntity ? Value(Entity{found->handle}) : Value(Instance{found->handle});
  }

  Value table(int index, int depth) {
    too_deep |= depth > deepest_value || !lua_checkstack(lua, 4);
    Record named;
    int numbered = 0;
    if (!too_deep) lua_pushnil(lua);
    while (!too_deep && lua_next(lua, index)) {
      if (lua_type(lua, -2) == LUA_TSTRING) {
        named.push_back({lua_tostring(lua, -2), value(lua_gettop(lua), depth)});
      } else {
        ++numbered;
      }
      lua_pop(lua, too_deep ? 2 : 1);
    }
    if (!named.empty()) return numbered ? Value(Foreign{"a table with both names and positions"}) : std::move(named);
    List items;
    for (int i = 1; i <= numbered && !too_deep; ++i) {
      lua_rawgeti(lua, index, i);
      items.push_back(value(lua_gettop(lua), depth));
      lua_pop(lua, 1);
      if (items.back().is_nil()) return Foreign{"a list with gaps"};
    }
    return items;
  }

  lua_State* lua;
  const Object* world;
  bool too_deep = false;
};

struct Pushing {
  void operator()(bool truth) const { lua_pushboolean(lua, truth); }
  void operator()(int64_t integer) const { push_integer(lua, integer); }
  void operator()(double real) const { lua_pushnumber(lua, real); }
  void operator()(const std::string& text) const { lua_pushlstring(lua, text.data(), text.size()); }
  void operator()(const Bytes& raw) const { (*this)(raw.bytes); }
  void operator()(Entity entity) const { push_thing(lua, OfEntity, entity.handle); }
  void operator()(Instance instance) const { push_thing(lua, OfInstance, instance.handle); }

  void operator()(const List& items) const {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    lua_createtable(lua, static_cast<int>(items.size()), 0);
    int position = 0;
    for (const Value& item : items) {
      // A list cannot hold nil, so `none` is false there.
      item.is_nil() ? (*this)(false) : push(lua, item);
      lua_rawseti(lua, -2, ++position);
    }
  }

  void operator()(const Record& fields) const {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    lua_createtable(lua, 0, static_cast<int>(fields.size()));
    for (const Field& field : fields) {
      push(lua, field.value);
      lua_setfield(lua, -2, field.name.c_str());
    }
  }

  void operator()(const auto& /*nothing*/) const { lua_pushnil(lua); }

  lua_State* lua;
};

}  // namespace

const char* type_name(Subject subject) {
  switch (subject) {
    case OfRules: return "statwright.rules";
    case OfWorld: return "statwright.world";
    case OfEntity: return "statwright.entity";
    case OfInstance: return "statwright.instance";
  }
  return "";
}

void claim_metatable(lua_State* lua) {
  lua_pushlightuserdata(lua, &mark);
  lua_pushboolean(lua, true);
  lua_rawset(lua, -3);
}

Object* to_object(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index)) return nullptr;
  lua_pushlightuserdata(lua, &mark);
  lua_rawget(lua, -2);
  const bool ours = lua_toboolean(lua, -1);
  lua_pop(lua, 2);
  return ours ? static_cast<Object*>(lua_touserdata(lua, index)) : nullptr;
}

Object& push_holder(lua_State* lua, Subject subject) {
  Object& holder = push_object(lua, {subject});
  lua_createtable(lua, 2, 0);
  lua_pushvalue(lua, -2);
  lua_rawseti(lua, -2, WorldSlot);
  lua_newtable(lua);
  lua_newtable(lua);
  lua_pushliteral(lua, "v");
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
  lua_rawseti(lua, -2, ThingsSlot);
  set_shared(lua, -2);
  holder.session = new Session;
  return holder;
}

Value read(lua_State* lua, int index, const Object* world) {
  Reading reading{lua, world};
  Value value = reading.value(index, 0);
  if (reading.too_deep) value = Foreign{"a table that nests so deeply"};
  return value;
}

void push(lua_State* lua, const Value& value) { std::visit(Pushing{lua}, static_cast<const Value::variant&>(value)); }

}  // namespace lua
