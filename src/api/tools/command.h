// A command, described as data. The one description checks JSON requests and builds the command line.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace sw {

class Call;

struct Option {
  enum Type : uint8_t {
    Flag,
    Text,
    Texts,  // Repeatable. In a request: a list of strings, or one string.
    Count,  // A whole number, 0 or more.
    Number,
    Files,  // Path to text or bytes. Only for requests: the command line has no such flag.
  };
  enum Use : uint8_t { Optional, Required, Argument, OptionalArgument };  // Arguments go by position.

  std::string_view name;  // The key in a request, and the flag after its dashes: "at-most".
  Type type = Text;
  std::string_view placeholder;  // "FORMULA"
  std::string_view help;
  Use use = Optional;

  [[nodiscard]] bool positional() const { return use == Argument || use == OptionalArgument; }
  [[nodiscard]] bool required() const { return use == Required || use == Argument; }
};

// What Call::open_pack and Call::open_session read.
namespace options {
inline constexpr Option pack{"pack", Option::Text, "PACK",
                             "A file, a folder or a bundled name, then any @revision and +variant", Option::Argument};
inline constexpr Option who{"who", Option::Text, "WHO", "An entity, such as 'hero(level = 10) with [blessed]'",
                            Option::Argument};
inline constexpr Option optional_who{"who", Option::Text, "WHO", "The entity that bare names and `self` refer to"};
inline constexpr Option let{"let", Option::Texts, "NAME=WHO", "Name an entity or a value; repeatable"};
inline constexpr Option statements{"do", Option::Texts, "STATEMENT", "Run a statement first; repeatable"};
inline constexpr Option without{"without", Option::Texts, "EFFECT",
                                "Leave this effect or family off the preset in WHO; repeatable"};
inline constexpr Option after{"after", Option::Text, "DURATION", "Let this much time pass first, such as '3 turns'"};
inline constexpr Option set{"set", Option::Texts, "NAME=VALUE",
                            "Change a constant, a default or one value, such as rat.max_hp=9; repeatable"};
inline constexpr Option seed{"seed", Option::Count, "N", "Seed the random generator (default 0)"};
inline constexpr Option threads{"threads", Option::Count, "N", "Use at most this many threads (default: all cores)"};
inline constexpr Option save{"save", Option::Texts, "FILE", "Start from this save of a world or an entity; repeatable"};
inline constexpr Option drop_misfits{"drop-misfits", Option::Flag, "", "Leave out what a save holds that fits no more"};
inline constexpr Option translation{"translation", Option::Text, "FILE", "Speak the language of this .po file"};
inline constexpr Option max_work{"max-work", Option::Number, "STEPS", "The work of the whole command (default 2e10)"};
inline constexpr Option max_call_work{"max-call-work", Option::Number, "STEPS",
                                      "The work of one scenario, trial or formula (default 1e9)"};
inline constexpr Option max_memory{"max-memory", Option::Number, "MIB", "The memory of one world (default 1024)"};
inline constexpr std::array limit_options{max_work, max_call_work, max_memory};
}  // namespace options

struct Command {
  std::string_view name;
  std::string_view summary;  // One line, without a full stop.
  std::string_view example;  // A whole command line; several may stand on lines of their own.
  std::vector<Option> options;
  std::vector<std::string_view> formats = {"text"};  // The first is the command line's default. JSON needs no entry.
  void (*run)(Call& call) = nullptr;
  bool interruptible = false;  // On Ctrl-C it is cancelled and still answers, where others just end.
  bool loads_rules = false;    // The command line then has `--allow`.
};

// In the order that help lists them.
std::span<const Command> commands();

}  // namespace sw
