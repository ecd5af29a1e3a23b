#include "load/snippet.h"

#include "base/limits.h"
#include "compile/assembler.h"
#include "rules/check/checker.h"
#include "syntax/encoding.h"
#include "syntax/parse.h"

namespace sw {
namespace {

CompiledSnippet assemble_snippet(const Pack& pack, std::shared_ptr<Snippet> snippet, const Named& owner,
                                 Diagnostics& diagnostics) {
  if (!diagnostics.failed()) {
    Assembler assembler(pack.rules, pack.program, snippet->code);
    const bool waits = snippet->formula && (snippet->formula->does & does::wait);
    snippet->entry = snippet->formula ? &assembler.function(snippet->variables, *snippet->formula,
                                                            waits ? Role::Scenario : Role::Action, {})
                                      : &assembler.body(snippet->variables, snippet->body, Role::Scenario, owner);
    assembler.check_limits(diagnostics);
  }
  return {diagnostics.failed() ? nullptr : std::move(snippet), diagnostics.sorted()};
}

}  // namespace

const Chunk& Snippet::lower_part(const Pack& pack, const Expr& part) {
  return Assembler(pack.rules, pack.program, code).function(variables, part, Role::Action, {});
}

CompiledSnippet compile_snippet(const Pack& pack, const SnippetRequest& request) {
  auto snippet = std::make_shared<Snippet>();
  Diagnostics diagnostics;
  if (request.text.size() > limits::file_bytes) {
    diagnostics.error({}, join("the ", request.name, " is past the limit of ", limits::file_bytes >> 20, " MiB"));
    return {nullptr, diagnostics.sorted()};
  }
  snippet->source = std::make_unique<Source>(request.name, syntax::decode_text(request.text));
  snippet->syntax = std::make_shared<syntax::Store>();
  const Place text = syntax::all_of(*snippet->source);

  Scope scope{.what = "a tool's formula", .allowed = in_scenarios, .test = true};
  for (const SnippetRequest::Variable& variable : request.variables) {
    snippet->variables.push_back(&snippet->tree.locals.emplace_back(Local{variable.name, {variable.type}}));
    if (variable.name != "self" || variable.type.tag != Type::Entity) continue;
    scope.self = variable.type.of;
    scope.self_variable = snippet->variables.back();
  }
  Checker checker(pack.rules, snippet->tree, diagnostics, nullptr, scope);
  for (const Local* variable : snippet->variables) checker.show(variable);

  if (request.form == SnippetRequest::Statements) {
    const syntax::Block written = syntax::parse_statements(text, *snippet->syntax, diagnostics);
    if (!diagnostics.failed()) snippet->body = checker.body(written, text);
    return assemble_snippet(pack, std::move(snippet), {}, diagnostics);
  }
  const syntax::Expr* written = syntax::parse_formula(text, *snippet->syntax, diagnostics);
  if (diagnostics.failed()) return {nullptr, diagnostics.sorted()};
  if (request.form == SnippetRequest::Formula) {
    snippet->formula =
        written->shape == syntax::Shape::Emit ? checker.value(*written) : checker.check(*written, request.expected);
    snippet->type = snippet->formula->type;
    return assemble_snippet(pack, std::move(snippet), {}, diagnostics);
  }
  for (const syntax::Expr* use : written->shape == syntax::Shape::List ? written->items : std::vector{written}) {
    snippet->effects.push_back(checker.effect_use(*use, true));
  }
  return {diagnostics.failed() ? nullptr : std::move(snippet), diagnostics.sorted()};
}

CompiledSnippet compile_test(const Pack& pack, const Test& test) {
  auto snippet = std::make_shared<Snippet>();
  Diagnostics diagnostics;
  Checker checker(pack.rules, snippet->tree, diagnostics, nullptr,
                  {.what = "a test", .allowed = in_scenarios, .test = true});
  snippet->body = checker.body(test.declaration->as<syntax::Test>()->body, test.place);
  return assemble_snippet(pack, std::move(snippet), {.place = test.place}, diagnostics);
}

}  // namespace sw
