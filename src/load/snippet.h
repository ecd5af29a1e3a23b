// Tests and tool formulas. They compile against a pack without changing it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "load/pack.h"
#include "syntax/ast.h"

namespace sw {

struct SnippetRequest {
  enum Form : uint8_t {
    Formula,     // May create entities, call actions and scenarios, draw, and ask for odds.
    Statements,  // As in a test.
    Script,      // The same, with `return` and a value.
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
  const syntax::Expr* written =
      nullptr;  // A formula that is parsed already, in place of `text`. It must outlive the snippet.
};

// Good for as long as its pack lives. Any number of threads may run it.
struct Snippet {
  const Chunk* entry = nullptr;  // Null for Effects.
  Type type{Type::Void};
  const Expr* formula = nullptr;
  Block body;
  std::vector<const Expr*> effects;  // Apply nodes without a bearer.
  std::vector<const Local*> variables;
  const syntax::Expr* written = nullptr;  // The formula's syntax.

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
// The pack may be a partial one. The test is then only checked, and gives no snippet.
CompiledSnippet compile_test(const Pack& pack, const Test& test, Mentions* mentions = nullptr);

// Statements whose own `let` lines stay in sight after them. The syntax must outlive the snippet.
struct SnippetStep {
  syntax::Block statements;
  std::vector<size_t> needs;  // It sees the names of these steps, as well as `self` and those of the steps above it.
};

// Runs steps in `order`. Its variables are `given` and then each name that the steps bind, as they are written. It
// hands their values back in the machine's first registers, as a handler does with its event's parameters.
CompiledSnippet compile_steps(const Pack& pack, std::span<const SnippetRequest::Variable> given,
                              std::span<const SnippetStep> steps, std::span<const size_t> order);

// Runs `steps`, and then gives `part` of a `question` that was compiled with their variables. It takes those too.
CompiledSnippet compile_sequel(const Pack& pack, const Snippet& steps, const Snippet& question, const Expr& part);

}  // namespace sw
