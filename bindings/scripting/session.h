// Rules, and perhaps a world of them, as a script sees them: things go by name, and values have their own types.
//
// The first failure of a call sticks. Look-ups then give blanks, and `run` does nothing, so a call is written straight
// through and its caller looks at `failure` once.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

#include "scripting/value.h"

namespace scripting {

struct Failure {
  sw_status status;
  std::string text;  // For a refusal, the reason that a player can read.
  Value details;
  bool is_answer = false;  // No slip of the script's: the rules said no, or a peer sent something bad.
};

// Sets `bytes` to a file's contents and gives true, or gives false and may set them to the reason.
using Reader = std::function<bool(const std::string& path, std::string& bytes)>;

class Session {
 public:
  // ---- Life. With no reader, files come from the disk.
  void load(const Value& path, const Value& options, const Reader& reader);
  void parse(const Value& text, const Value& options, const Reader& reader);
  void open_world(const Value& rules, const Value& options);
  void reload(const Value& rules, uint32_t flags);

  [[nodiscard]] const sw_rules* rules() const { return rules_.get(); }
  [[nodiscard]] sw_world* world() const { return world_.get(); }
  [[nodiscard]] bool is_replica() const { return is_replica_; }

  // ---- Calls
  template <typename... Wanted, typename... Given>
  bool run(sw_status (*call)(sw_world*, Wanted...), Given... given) {
    return !failure && check(call(world(), given...));
  }
  bool check(sw_status status);
  void fail(std::string text, sw_status status = SW_INVALID);

  // ---- Names
  const sw_declaration* find(sw_sort sort, std::string_view name, sw_id owner = 0);
  const sw_declaration& need(std::initializer_list<sw_sort> sorts, const Value& name, sw_id owner = 0);
  const sw_declaration& need(sw_sort sort, const Value& name, sw_id owner = 0) { return need({sort}, name, owner); }
  [[nodiscard]] const sw_declaration& describe(sw_id id) const;
  [[nodiscard]] Value name_of(sw_id id) const;
  const std::vector<sw_id>& list(sw_sort sort, sw_id owner);

  // Several kinds may each have a member of one name.
  std::vector<sw_id> members_named(const Value& name);
  // What a subscription to that name is to: the event, and those members that are stored.
  std::vector<sw_id> subjects_named(const Value& name);

  // The kind of an entity or the effect of an instance.
  sw_id owner_of(const Value& thing);
  // A member of an entity, or a parameter of an instance.
  const sw_declaration& part_of(const Value& thing, const Value& name);

  // ---- Values. `what` names the argument in an error.
  double encode(const sw_declaration& target, const Value& value);
  Value decode(const sw_declaration& target, double number);
  Value decode(const sw_arg* args, size_t count);
  [[nodiscard]] std::string format(const sw_declaration& target, double number) const;

  // From a record by name, from a list by position, or else the first alone. Good until the next such call.
  std::span<const sw_arg> arguments(const sw_declaration& callee, const Value& given);
  // From a list of them, or of one record of them.
  std::span<const sw_arg> gathered_arguments(const sw_declaration& callee, const Value& given);

  bool truth(const Value& value, std::string_view what);  // False for nil.
  double number(const Value& value, std::string_view what);
  uint64_t whole(const Value& value, std::string_view what);
  std::string_view text(const Value& value, std::string_view what);
  std::span<const Value> items(const Value& value, std::string_view what);  // None for nil.
  sw_entity entity(const Value& value, std::string_view what);
  sw_handle handle(const Value& thing);
  sw_ticks ticks(const Value& time);
  size_t choice(const Value& word, std::span<const std::string_view> words, std::string_view what);
  uint32_t notice_bits(const Value& kinds);
  void allow_options(const Value& options, std::span<const std::string_view> names);

  sw_snapshot* snapshot(uint64_t slot);

  std::optional<Failure> failure;

 private:
  template <auto release>
  struct Release {
    void operator()(auto* owned) const { release(owned); }
  };

  // What has been looked up among the declarations of one sort and owner.
  struct Scope {
    struct Hash : std::hash<std::string_view> {
      using is_transparent = void;
    };
    std::unordered_map<std::string, const sw_declaration*, Hash, std::equal_to<>> by_name;
    std::optional<std::vector<sw_id>> all;
  };

  void read_rules(sw_rules* (*read)(sw_string, const sw_load_options*), std::string_view source, const Value& options,
                  const Reader& reader);
  void adopt(sw_rules* rules);
  const sw_rules* rules_of(const Value& value);
  Scope& scope(sw_sort sort, sw_id owner) { return scopes_[owner << 5 | static_cast<uint64_t>(sort)]; }
  void wrong_type(std::string_view what, std::string_view wanted, const Value& given);

  std::unique_ptr<sw_rules, Release<sw_rules_release>> rules_;
  std::unique_ptr<sw_world, Release<sw_world_free>> world_;
  std::map<uint64_t, std::unique_ptr<sw_snapshot, Release<sw_snapshot_free>>> snapshots_;
  std::unordered_map<uint64_t, Scope> scopes_;
  std::unordered_map<std::string, double> texts_;  // Those that a script has read, and so may give back.
  std::vector<sw_arg> arguments_;
  bool is_replica_ = false;
};

inline std::string_view view(sw_string text) { return {text.data, text.size}; }
inline sw_string lend(std::string_view text) { return {text.data(), text.size()}; }
inline std::string quote(std::string_view name) { return std::string("`").append(name) + "`"; }

// The whole text of a function that writes as snprintf does.
std::string written(auto write) {
  std::string text(write(nullptr, 0), '\0');
  write(text.data(), text.size() + 1);
  return text;
}

}  // namespace scripting
