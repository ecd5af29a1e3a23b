// Tests and tool formulas. They compile against a pack without changing it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "load/pack.h"

namespace sw {

struct SnippetRequest {
  enum Form : uint8_t {
    Formula,     // May create entities, call actions and scenarios, draw, and ask for odds.
    Statements,  // As in a test.
    Effects,     // `[stat_item, shrine(boost = 2)]`, or one of them. Families may be abstract, and arguments missing.
  };

  struct Variable {
    std::string name;
    Type type;
  };

  std::string text;
  std::string name = "formula";  // Its file name in diagnostics.
  Form form = Formula;
  std::vector<Variable> variables;  // Passed to World::run in this order. One named "self" gives bare names an entity.
  Type expected;                    // If set, the formula must have this type, and an enum's members win.
};

// Good for as long as its pack lives. Any number of threads may run it.
struct Snippet {
  const Chunk* entry = nullptr;  // Null for Effects.
  Type type{Type::Void};
  const Expr* formula = nullptr;
  Block body;
  std::vector<const Expr*> effects;  // Apply nodes without a bearer.
  std::vector<const Local*> variables;

  std::unique_ptr<Source> source;
  std::shared_ptr<syntax::Store> syntax;
  Tree tree;
  Code code;

  // Code for one node of `formula` or `effects`, which takes the same variables.
  const Chunk& lower_part(const Pack& pack, const Expr& part);
};

struct CompiledSnippet {
  std::shared_ptr<Snippet> snippet;  // Null if there is an error.
  std::vector<Diagnostic> diagnostics;
};

CompiledSnippet compile_snippet(const Pack& pack, const SnippetRequest& request);
CompiledSnippet compile_test(const Pack& pack, const Test& test);

}  // namespace sw
