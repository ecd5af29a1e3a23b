// Writes a probe: makes its entities, sweeps what it reads, applies an effect, and sets something off.
#pragma once

#include "analysis/diff/setting.h"

namespace sw {

// How a probe reads a member. Of a list, it reads the length.
std::string member_text(const std::string& entity, const Member& member, const std::string& arguments);

// Its entities are `_a0`, which is `bearer`, `_a1` and so on. The instance of `effect` is `_it`.
class Scene {
 public:
  // When the effect is applied. What is measured as a change is what happens after the values are set.
  enum Order : uint8_t { SetThenApply, ApplyIsMeasured, ApplyThenSet };

  Scene(Setting& setting, Subjects subjects, const Specimen* bearer, Twins effect = neither);

  // The arguments of a call, in brackets. Each becomes a variable, an entity or an instance, or is left out.
  Both arguments(const Named& callee, const std::array<const std::vector<Parameter>*, 2>& parameters);

  // Makes a variable of whatever these rest on. `measured` is a pool that keeps its own amount.
  void sweep(const std::array<Accesses, 2>& roots, Id measured = no_id);

  // Makes an entity for each stop of a path, and links them. Gives the position of the last among the actors.
  std::optional<size_t> lay_path(const Paths& paths);

  // Makes its bearer anew in each case, with the swept inputs as arguments.
  void make_afresh() { actors_[0].fresh = !setting_->options.has_self; }

  // Tries several instances of an effect that can be borne several times.
  void sweep_copies();

  // For a stat, after `sweep`: waits as long as the user asks, or else for each moment that may differ in a phase.
  void let_time_pass(int phase);

  void wait_for_phase(int phase);
  void then(const Both& statement);
  [[nodiscard]] std::string application(int side, Twins effect, const std::string& arguments = {}) const;
  [[nodiscard]] std::string formula(int side, const Expr& expr) const;

  struct Actor {
    Specimen specimen;
    std::string name;   // In the script.
    std::string title;  // For people: "source". Empty for the bearer.
    bool fresh = true;
    Id holder = no_id;   // The actor whose link it was made for.
    bool spare = false;  // It is the second of a list, and what happens to it is not watched.
    std::array<std::vector<std::string>, 2> inputs = {};  // "level = _0"
    std::array<std::vector<std::string>, 2> links = {};   // Those that it cannot start without.

    [[nodiscard]] bool is_linked() const { return holder != no_id; }
  };
  [[nodiscard]] const std::vector<Actor>& actors() const { return actors_; }

  // The value of `column`, or with `as_change` by how much that has changed.
  [[nodiscard]] Probe finish(const Both& column, bool as_change = false) const;

  Probe probe;  // As far as it is known.
  Order order = SetThenApply;
  Both pools;                  // Statements that set them.
  bool outfits_bearer = true;  // False for a stat, since each effect has probes of the stats that it goes into.

 private:
  std::string add_actor(const Specimen& specimen, std::string title, Id holder = no_id, Id way = no_id);
  [[nodiscard]] std::string title_through(size_t holder, const Named& way) const;
  [[nodiscard]] std::string name_through(size_t holder, const Member& member) const;
  std::optional<size_t> add_linked(size_t holder, Twins link, Twins kind, const std::string& suffix = {});
  void fill_list(size_t holder, Id list);
  void fill_link(size_t holder, Id link);

  // variables.cpp
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] bool is_fixed(size_t actor, Id member) const;
  [[nodiscard]] std::string title_of(size_t actor, const Member& member) const;
  void hold(size_t actor, const Member& member);
  std::string add_variable(Variable variable, const std::string& name, const std::string& title, Display display);
  std::optional<Variable> values_of(const std::array<Domain, 2>& domains, const Expr* usual, bool near,
                                    const std::array<const Named*, 2>& parameter = {});
  [[nodiscard]] std::vector<double> telling_bounds() const;
  [[nodiscard]] std::vector<double> changed_numbers() const;
  [[nodiscard]] double large_argument() const;
  std::array<Accesses, 2> sweep_actor(size_t actor, const std::array<Accesses, 2>& roots, bool any_owner, Id measured);
  void sweep_stacks();
  void sweep_time(int phase);
  void sweep_creation(int side, size_t actor);
  void find_outfits(int side, size_t actor, const Dependencies& reads);
  void sweep_member(size_t actor, Id id, const CellsRead& cells, Id measured);
  bool sweep_pool(size_t actor, Twins ids, const std::array<const Definition*, 2>& pair);
  bool sweep_input(size_t actor, Twins ids, const std::array<const Definition*, 2>& pair, const CellsRead& cells);
  void sweep_odd_cell(size_t actor, Twins ids, const Variable& values);
  void sweep_field(Id id);

  Setting* setting_;
  Twins effect_;
  std::vector<Actor> actors_;
  std::vector<size_t> births_;  // The actors, in the order that they are made.
  std::string source_;
  std::string copies_;                                  // The variable that counts them, if any.
  std::array<std::vector<std::string>, 2> parameters_;  // Of the effect.
  std::set<std::pair<size_t, const Named*>> swept_;
  Both world_inputs_;
  Both links_;
  Both cells_;
  Both preparation_;
  Both trigger_;
  bool has_swept_ = false;  // If not, its figure is the same in any world at any time.
  bool reads_time_ = false;
  bool ages_ = false;  // The user's time passes with the effect on.
};

}  // namespace sw
