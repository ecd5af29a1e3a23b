// The one plan for a question's set-up: its steps, parsed once, and run in an order that the names they read allow.
#pragma once

#include "analysis/saves/saved_world.h"
#include "analysis/setup/mentions.h"
#include "analysis/setup/typed_text.h"
#include "load/snippet.h"
#include "runtime/world/world.h"

namespace sw {

struct Setup {
  std::vector<std::string> steps;  // Statements. The names that their `let` lines bind stay in sight.
  std::string who;                 // May be empty.
  std::string after;               // A duration to wait once all else is done. May be empty.
  WorldOptions world;
  Saves saves;                            // What the world holds before the first step.
  std::vector<std::string> without = {};  // Effects and families that WHO's preset is not to bring.
};

class SetupPlan {
 public:
  using Variables = std::vector<SnippetRequest::Variable>;

  struct Step {
    enum Turn : uint8_t {
      WhenReady,  // It only binds names, and may overtake a step that waits.
      InOrder,    // Statements never overtake each other.
      Last,
    };

    syntax::Block statements;
    Turn turn = WhenReady;
  };

  // WHO becomes `let self = WHO`, after the other steps. Nothing after an error.
  static std::optional<SetupPlan> read(const Rules& rules, const Setup& setup, TypedTexts& texts, Problems& problems);

  // Puts a name in the place of WHO, or gives the plan one.
  void set_who(const std::string& name, TypedTexts& texts, Problems& problems);

  // The step that gives a name the value that the question sees, or the number of steps if there is none.
  [[nodiscard]] size_t binder_of(std::string_view name) const;

  // Only that step, and those that have to run before it.
  [[nodiscard]] SetupPlan needed_for(const Rules& rules, size_t step, const Variables& given) const;

  [[nodiscard]] bool reads(std::string_view name) const;

  // One snippet for it all, whose variables are `given` and then the names that the steps bind. Null after an error.
  std::shared_ptr<Snippet> compile(const Pack& pack, const Variables& given, Problems& problems) const;

  std::vector<Step> steps;  // As they were written.

 private:
  [[nodiscard]] std::vector<size_t> prerequisites(const Rules& rules, size_t step, const Variables& given) const;
};

// The last `let` of a name among these statements, or null.
const syntax::Stmt* let_of(const syntax::Block& statements, std::string_view name);

// What the last `let` of a name is given in a plan's snippet, or null.
const Expr* bound_value(const Snippet& steps, std::string_view name);

}  // namespace sw
