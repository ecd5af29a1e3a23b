// The engine's world, reached as a game reaches it: through the C API, and by the names in the pack's text.
#pragma once

#include <statwright/statwright.h>

#include <memory>
#include <sstream>

#include "model/model.h"

namespace oracle {

struct Disagreement {
  std::string what;
};

template <typename... Parts>
std::string words(const Parts&... parts) {
  std::ostringstream out;
  out.precision(17);
  (out << ... << parts);
  return out.str();
}

using LoadedRules = std::unique_ptr<sw_rules, decltype(&sw_rules_release)>;

class Engine {
 public:
  Engine(const Pack& pack, const sw_rules* rules, uint64_t seed) : pack_(pack), rules_(rules) {
    const sw_world_options options{.size = sizeof options, .seed = seed};
    world = sw_world_new(rules, &options);
  }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() { sw_world_free(world); }

  [[nodiscard]] sw_id find(sw_sort sort, const std::string& name, sw_id owner = 0) const {
    return sw_find(rules_, sort, owner, sw_str(name.c_str()));
  }
  [[nodiscard]] sw_id kind(int index) const { return find(SW_KIND, pack_.kinds[index].name); }
  [[nodiscard]] sw_id effect(int index) const { return find(SW_EFFECT, words("e", index)); }
  [[nodiscard]] sw_id member(int index) const {
    return find(SW_MEMBER, pack_.members[index].name, kind(pack_.members[index].kind));
  }
  [[nodiscard]] std::string name(const Cell& cell) const {
    std::string index;
    for (const Formula& each : pack_.index_of(cell)) {
      const Formula& value = each.operands[0];
      index += (index.empty() ? "(" : ", ") + (value.op == Op::Number ? words(value.number / 100) : value.name);
    }
    return pack_.members[cell.member].name + index + (index.empty() ? "" : ")");
  }
  [[nodiscard]] sw_id cell(const Cell& cell) const {
    return find(SW_MEMBER, name(cell), kind(pack_.members[cell.member].kind));
  }
  [[nodiscard]] sw_handle handle(int id) const { return id == none ? 0 : handles.at(id); }

  void expect(sw_status got, sw_status wanted = SW_OK) const {
    if (got == wanted) return;
    throw Disagreement{
        words("status ", got, " in place of ", wanted, "\n", got == SW_OK ? "" : sw_error(world)->text.data)};
  }

  sw_world* world;
  std::map<int, sw_handle> handles;  // Of what exists in the model.

 private:
  const Pack& pack_;
  const sw_rules* rules_;
};

}  // namespace oracle
