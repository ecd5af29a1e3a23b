// A value of a scripting language, on its way to or from the engine.
#pragma once

#include <statwright/statwright.h>

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace scripting {

class Session;
struct Value;
struct Field;

using List = std::vector<Value>;
using Record = std::vector<Field>;

struct Bytes {
  std::string bytes;
};

struct Entity {
  sw_entity handle;
};

struct Instance {
  sw_instance handle;
};

// What no call takes, in words for the error: "a function", "an entity of another world".
struct Foreign {
  std::string what;
};

struct Value : std::variant<std::monostate, bool, int64_t, double, std::string, Bytes, Entity, Instance, List, Record,
                            const Session*, Foreign> {
  using variant::variant;
  Value();
  Value(sw_string text);

  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(this);
  }
  [[nodiscard]] bool is_nil() const { return index() == 0; }

  // Nil if this is no record, or has no such field.
  const Value& operator[](std::string_view name) const;

  // For an error: "a number".
  [[nodiscard]] std::string sort() const;
};

struct Field {
  std::string name;
  Value value;
};

inline Value::Value() = default;
inline Value::Value(sw_string text) : variant(std::string(text.data ? text.data : "", text.size)) {}

inline const Value nil;

inline Value entity_or_nil(sw_entity handle) { return handle ? Value(Entity{handle}) : Value(); }
inline Value instance_or_nil(sw_instance handle) { return handle ? Value(Instance{handle}) : Value(); }

// Those that were left out are nil.
struct Arguments {
  const Value& operator[](size_t position) const { return position < given.size() ? given[position] : nil; }

  std::span<const Value> given;
};

// A script's lists and records nest no deeper than this, so one that holds itself is refused.
inline constexpr int deepest_value = 6;

}  // namespace scripting
