// What a pack offers to a host, sorted as the typed bindings of every language have it.
#pragma once

#include <string>
#include <vector>

#include "rules/model/rules.h"

namespace sw {

// A declaration that a host can name.
struct Export {
  enum Role : uint8_t {
    Preset,
    Effect,
    Family,  // An abstract effect.
    Event,
    Action,
    Function,
    Constant,
    Layer,
    Enum,
    Stat,
    Stored,  // An input, a pool or a link.
    Roll,
    Many,
    Parameter,
  };

  const Named* named = nullptr;
  Role role = Parameter;
  std::string signature;  // What must still hold at load: "input enum stance". Each library words it alike.
  Type type{Type::Void};  // For a preset, its kind's entity; for an enum, itself.
  Id parameters = no_id;  // In HostInterface::parameter_lists.
  bool required = false;
  bool has_cells = false;
};

// Effects that take the same parameters share a list, as the rows of a sheet do.
struct ParameterList {
  std::string name;  // "struck_event"
  std::vector<Export> parameters;
  bool is_given = true;  // As arguments, which an enum's fields never are.
  bool is_read = false;  // All at once: an event's outcome, or an enum's fields.
};

struct ExportedKind {
  const Kind* kind = nullptr;
  std::string signature;
  std::vector<Export> members;  // Its own.
};

struct ExportGroup {
  std::string name;  // "effects"
  std::vector<Export> items;
};

// All that a group may be named. No kind takes one of these, so that its identifier stays when a group appears.
inline constexpr std::string_view group_names = "presets effects events actions functions constants layers enums";

struct HostInterface {
  const Rules& rules;
  std::vector<ParameterList> parameter_lists;
  std::vector<ExportedKind> kinds;  // By id, so parents come first.
  std::vector<ExportGroup> groups;  // None is empty.

  explicit HostInterface(const Rules& declared);
};

// The signature of an enum's member, whose position is compiled into the host.
std::string position_signature(size_t position);

}  // namespace sw
