// What a figure rests on: the pack's guesses, and the world's inputs. It goes by the code that a question can run, so a
// rule that waits for an effect which nobody gets counts for nothing. Entities are not told apart.
#pragma once

#include <map>
#include <set>

#include "analysis/session.h"

namespace sw {

struct Basis {
  bool is_assumed = false;
  std::set<Id> world_inputs = {};

  // Whether that added anything.
  bool take(const Basis& more);
};

class Grounds {
 public:
  using Questions = std::vector<std::shared_ptr<const Snippet>>;

  struct Givens {
    const Snippet* set_up = nullptr;
    Questions questions = {};  // They see the names of the set-up.
    const Expr* creation = nullptr;
    std::vector<Id> kinds = {};  // These are there, if only with their defaults.
    std::vector<Id> effects = {};
    Id chosen = no_id;  // A parameter,
    Id varied = no_id;  // and an input, that are set from outside.
  };

  Grounds(const Pack& pack, const Givens& givens);

  // With all that the session's world holds.
  static Grounds of_session(Session& session, Questions questions = {});

  [[nodiscard]] Basis under(const Expr* formula) const;  // It may be null.
  [[nodiscard]] Basis under_member(Id member) const;     // Or a cell.
  [[nodiscard]] Basis under_base(Id member) const;
  [[nodiscard]] Basis under_field(Id field) const;
  [[nodiscard]] Basis under_presence(Id effect) const;
  [[nodiscard]] Basis under_duration(Id effect) const;

 private:
  // `Start` is a member's base, and `Timing` an effect's duration or that some code runs.
  enum Aspect : uint8_t { Whole, Start, AnyCell, Timing };
  using Key = std::pair<const void*, Aspect>;

  struct Ground {
    Key of;
    std::vector<const Expr*> formulas;
    std::vector<Key> keys = {};
    bool is_guess = false;
    const Expr* when = nullptr;
  };

  void add_kind(Id kind);
  void add_creation(const Expr& creation);
  void add_change(Id member, Aspect aspect, Ground ground);
  void add_effect(Id id);
  void add_application(Id id, std::span<const Assignment> arguments, Key cause);
  void add_code(const Expr& formula, Key cause);
  void add_code(const Block& body, Key cause, Key result);
  void add_store(const Stmt& assignment, Key cause);
  void add_handlers();
  [[nodiscard]] bool can_run(const Handler& handler, const Effect* effect) const;
  [[nodiscard]] const Expr* blocker(const Expr& when) const;
  [[nodiscard]] Id cell_of(Id member, std::span<const Expr* const> index) const;
  void note_member(Id member, Aspect aspect, std::vector<Key>& keys) const;
  void note_read(const Expr& part, std::vector<Key>& keys) const;
  bool note_reads(const Expr* formula, std::vector<Key>& keys) const;
  [[nodiscard]] Basis gathered(const std::vector<Key>& keys) const;
  void spread();

  const Pack& pack_;
  const Rules& rules_;
  std::vector<Ground> grounds_;
  std::set<const void*> present_;  // Kinds, families, actions, events and handlers.
  std::set<Id> effects_;
  std::set<Id> raised_;  // The members that may be other than 0.
  std::vector<std::pair<const Handler*, const Effect*>> idle_handlers_;
  bool stores_ = false;
  bool waits_ = false;
  std::map<Key, Basis> bases_;
};

}  // namespace sw
