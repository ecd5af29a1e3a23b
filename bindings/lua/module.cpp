// The module `statwright`: its functions, and the metatables of its objects.
//
// A Lua error may be a longjmp, which runs no destructor. So the work is done in functions that return, and those that
// raise hold nothing.
#include <algorithm>
#include <array>
#include <utility>

#include "lua/values.h"

namespace lua {
namespace {

using namespace scripting;

// A count of results that stands for an error, whose message is on the stack.
constexpr int failed = -1;

int finish(lua_State* lua, int results) {
  if (results != failed) return results;
  luaL_where(lua, 1);
  lua_insert(lua, -2);
  lua_concat(lua, 2);
  return lua_error(lua);
}

// An answer, such as the rules' "no", comes as `io.open` gives one: nil, the reason, and more.
int push_failure(lua_State* lua, Session& session, bool may_refuse) {
  const Failure failure = *std::exchange(session.failure, std::nullopt);
  const bool is_answer = may_refuse && failure.is_answer;
  if (is_answer) lua_pushnil(lua);
  // Lua has its own way to say that.
  constexpr std::string_view heading = "error: ";
  push(lua, failure.text.substr(failure.text.starts_with(heading) ? heading.size() : 0));
  if (is_answer) push(lua, failure.details);
  return is_answer ? 3 : failed;
}

Object& self(lua_State* lua, unsigned subjects) {
  Object* object = to_object(lua, 1);
  if (!object || !(object->subject & subjects)) luaL_error(lua, "this is a method: call it with `:`");
  if (!object->holder().session) luaL_error(lua, "this has been closed");
  return *object;
}

int push_outcome(lua_State* lua, Session& session, const Value& result, bool may_refuse) {
  if (session.failure) return push_failure(lua, session, may_refuse);
  push(lua, result);
  return 1;
}

int perform(lua_State* lua, Object& object, const Call& call, bool may_refuse = true) {
  const int first = object.world ? 1 : 2;
  std::array<Value, most_arguments> arguments;
  const int count = std::min<int>(lua_gettop(lua) - first + 1, most_arguments);
  for (int i = 0; i < count; ++i) arguments[i] = read(lua, first + i, &object.holder());
  Session& session = *object.holder().session;
  return push_outcome(lua, session, call.run(session, {arguments}), may_refuse);
}

const Call& call_named(std::string_view name) {
  const Call* found = nullptr;
  for_each_call([&](const Call& call) { found = call.name == name ? &call : found; });
  return *found;
}

// Each function of this module has a call as its first upvalue.
const Call& own_call(lua_State* lua) { return *static_cast<const Call*>(lua_touserdata(lua, lua_upvalueindex(1))); }

int method(lua_State* lua) {
  const Call& call = own_call(lua);
  return finish(lua, perform(lua, self(lua, call.subjects), call));
}

// ---- Entities and instances

// The second upvalue is the table of methods.
int index(lua_State* lua) {
  lua_pushvalue(lua, 2);
  lua_rawget(lua, lua_upvalueindex(2));
  if (!lua_isnil(lua, -1)) return 1;
  lua_settop(lua, 2);
  return method(lua);
}

int assign(lua_State* lua) { return finish(lua, perform(lua, self(lua, OfEntity | OfInstance), own_call(lua), false)); }

int to_string(lua_State* lua) {
  Object* object = to_object(lua, 1);
  luaL_argcheck(lua, object, 1, "not one of statwright's");
  lua_pushfstring(lua, "%s: %p", type_name(object->subject), object);
  return 1;
}

// ---- Worlds

int perform_gathered(lua_State* lua, Object& world) {
  List given;
  given.reserve(lua_gettop(lua));
  for (int i = 3; i <= lua_gettop(lua); ++i) given.push_back(read(lua, i, &world));
  const std::array<Value, 2> arguments = {read(lua, 2, &world), std::move(given)};
  return push_outcome(lua, *world.session, own_call(lua).run(*world.session, {arguments}), true);
}

int call_action(lua_State* lua) { return finish(lua, perform_gathered(lua, self(lua, OfWorld))); }

int notices(lua_State* lua) {
  self(lua, OfWorld);
  lua_getfield(lua, 1, "poll");
  lua_pushvalue(lua, 1);
  return 2;
}

// world:batch(work) and world:preview(work, options) give what the work gives, and undo it if it raises an error. A
// batch is also undone if its work gives false, or nil and a reason.
template <bool is_batch>
int enclose(lua_State* lua) {
  Object& world = self(lua, OfWorld);
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 3);
  lua_insert(lua, 2);
  finish(lua, perform(lua, world, own_call(lua), false));
  lua_settop(lua, 3);
  lua_remove(lua, 2);

  const bool raised = lua_pcall(lua, 0, LUA_MULTRET, 0) != 0;
  const int results = lua_gettop(lua) - 1;
  const bool declined = results > 0 && !lua_toboolean(lua, 2) && (results > 1 || lua_isboolean(lua, 2));
  const auto end = !is_batch ? sw_end_preview : (raised || declined ? sw_cancel_batch : sw_end_batch);
  if (world.session && !world.session->run(end)) return finish(lua, push_failure(lua, *world.session, true));
  if (raised) return lua_error(lua);
  if (results > 0 || !is_batch) return results;
  lua_pushboolean(lua, true);
  return 1;
}

int close(lua_State* lua) {
  Object* object = to_object(lua, 1);
  luaL_argcheck(lua, object && !object->world, 1, "rules or a world expected");
  delete std::exchange(object->session, nullptr);
  return 0;
}

// ---- Making rules and worlds

// The collector sees only a few bytes of each, so it is told of more.
void add_pressure(lua_State* lua) {
  constexpr int kilobytes = 256;
#ifdef LUA_GCISRUNNING
  if (!lua_gc(lua, LUA_GCISRUNNING, 0)) return;
#endif
  lua_gc(lua, LUA_GCSTEP, kilobytes);
}

int open_world(lua_State* lua) {
  Session& session = *push_holder(lua, OfWorld).session;
  session.open_world(read(lua, 1, nullptr), read(lua, 2, nullptr));
  return session.failure ? push_failure(lua, session, false) : 1;
}

int new_world(lua_State* lua) {
  add_pressure(lua);
  self(lua, OfRules);
  lua_settop(lua, 2);
  return finish(lua, open_world(lua));
}

// The option `read` is at index 3. It gives a file's contents, or nil and a reason.
bool read_with_option(lua_State* lua, const std::string& path, std::string& bytes) {
  const int top = lua_gettop(lua);
  lua_pushvalue(lua, 3);
  push(lua, path);
  const bool found = lua_pcall(lua, 1, 2, 0) == 0 && lua_type(lua, top + 1) == LUA_TSTRING;
  const Value answer = read(lua, found ? top + 1 : lua_gettop(lua), nullptr);
  bytes = answer.as<std::string>() ? *answer.as<std::string>() : "";
  lua_settop(lua, top);
  return found;
}

template <auto make>
int read_rules(lua_State* lua) {
  Reader reader;
  if (!lua_isnil(lua, 3)) reader = [lua](auto& path, auto& bytes) { return read_with_option(lua, path, bytes); };
  Session& session = *push_holder(lua, OfRules).session;
  (session.*make)(read(lua, 1, nullptr), read(lua, 2, nullptr), reader);
  return session.failure ? push_failure(lua, session, false) : 1;
}

template <auto make>
int new_rules(lua_State* lua) {
  add_pressure(lua);
  lua_settop(lua, 2);
  lua_istable(lua, 2) ? void(lua_getfield(lua, 2, "read")) : lua_pushnil(lua);
  return finish(lua, read_rules<make>(lua));
}

// ---- The metatables

// Sets a field of the table on top of the stack.
void define(lua_State* lua, const char* name, lua_CFunction function, const Call* call = nullptr) {
  lua_pushlightuserdata(lua, const_cast<Call*>(call));
  lua_pushcclosure(lua, function, 1);
  lua_setfield(lua, -2, name);
}

void push_methods(lua_State* lua, Subject subject) {
  lua_newtable(lua);
  for_each_call([&](const Call& call) {
    if (call.subjects & subject) define(lua, call.name, method, &call);
  });
  if (subject & (OfRules | OfWorld)) define(lua, "close", close);
  if (subject == OfRules) define(lua, "world", new_world);
  if (subject != OfWorld) return;
  for (const char* name : {"call", "ask", "predict"}) define(lua, name, call_action, &call_named(name));
  define(lua, "notices", notices);
  define(lua, "batch", enclose<true>, &call_named("begin_batch"));
  define(lua, "preview", enclose<false>, &call_named("begin_preview"));
}

void define_type(lua_State* lua, Subject subject) {
  luaL_newmetatable(lua, type_name(subject));
  claim_metatable(lua);
  define(lua, "__tostring", to_string);
  if (subject & (OfRules | OfWorld)) {
    define(lua, "__gc", close);
    define(lua, "__close", close);
    push_methods(lua, subject);
  } else {
    define(lua, "__newindex", assign, &call_named("set"));
    lua_pushlightuserdata(lua, const_cast<Call*>(&call_named("get")));
    push_methods(lua, subject);
    lua_pushcclosure(lua, index, 2);
  }
  lua_setfield(lua, -2, "__index");
  lua_pop(lua, 1);
}

}  // namespace
}  // namespace lua

extern "C" SCRIPTING_ENTRY int luaopen_statwright(lua_State* state) {
  using namespace scripting;
  for (const Subject subject : {OfRules, OfWorld, OfEntity, OfInstance}) lua::define_type(state, subject);
  lua_newtable(state);
  lua::define(state, "load", lua::new_rules<&Session::load>);
  lua::define(state, "parse", lua::new_rules<&Session::parse>);
  lua_pushstring(state, sw_version()->release.data);
  lua_setfield(state, -2, "version");
  return 1;
}
