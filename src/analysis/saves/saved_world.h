// Saves as the start of a question, and the names by which it can ask about their entities.
#pragma once

#include "analysis/problems.h"
#include "load/snippet.h"
#include "runtime/world/world.h"

namespace sw {

struct SaveFile {
  std::string name;
  std::string bytes;
};

struct Saves {
  std::vector<SaveFile> files;  // At most one world, and any number of single entities.
  bool drop_misfits = false;
  bool reseed = false;             // Or else a world draws on from where its game was.
  std::vector<std::string> asked;  // Every text of the question. Only the names in these become variables.
};

// "goblin_2": the second oldest of its kind.
std::string saved_name(std::string_view kind, size_t number);

class SavedWorld {
 public:
  struct Entity {
    std::string name;
    Value value;
    Id kind;
  };

  // Into a fresh world. False after an error.
  bool load(World& world, const Saves& saves, uint64_t seed, Problems& problems);

  // A kind's name stands for its one entity, and no WHO at all for the entity that was saved alone. Otherwise empty.
  [[nodiscard]] std::string implied_by(const Rules& rules, const std::string& who) const;

  void bind(std::span<const std::string> texts, std::vector<SnippetRequest::Variable>& variables,
            std::vector<Value>& values) const;

  // A kind's bare name makes a new entity, which is not what it looks like beside a save. False if there is one.
  bool check_creations(const Rules& rules, const Snippet& snippet, Problems& problems) const;

  // Passes on the errors of a question. One about a name such as `goblin_7` is told the names that there are.
  void report(const Rules& rules, std::span<const Diagnostic> diagnostics, Problems& problems) const;

  std::vector<Entity> entities;  // Oldest first, without the world's own.
  bool has_world = false;

 private:
  [[nodiscard]] std::string hint_for(const Rules& rules, std::string_view word) const;
  [[nodiscard]] std::string names_of_kind(Id kind) const;
};

}  // namespace sw
