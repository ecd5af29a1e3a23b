#include "load/snippet.h"

#include "base/limits.h"
#include "base/ranges.h"
#include "compile/assembler.h"
#include "rules/check/checker.h"
#include "rules/model/describe.h"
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

const Local* add_variable(Snippet& snippet, const std::string& name, Type type) {
  return snippet.variables.emplace_back(&snippet.tree.locals.emplace_back(Local{name, {type}}));
}

// Of two variables with one name, it sees the later.
Checker checker_of(const Pack& pack, Snippet& snippet, std::span<const Local* const> in_sight, Diagnostics& diagnostics,
                   Type* result = nullptr) {
  Scope scope{.what = "a tool's formula", .allowed = in_scenarios, .test = true};
  scope.result = result;
  for (const Local* variable : in_sight) {
    if (variable->name != "self" || variable->domain.type.tag != Type::Entity) continue;
    scope.self = variable->domain.type.of;
    scope.self_variable = variable;
  }
  Checker checker(pack.rules, snippet.tree, diagnostics, nullptr, scope);
  for (const Local* variable : in_sight) checker.show(variable);
  return checker;
}

const Expr* read_of(Snippet& snippet, const Local* local) {
  return &snippet.tree.exprs.emplace_back(Expr{.node = Node::Local, .type = local->domain.type, .local = local});
}

void add_statement(Snippet& snippet, Stmt stmt) {
  snippet.body.push_back(&snippet.tree.stmts.emplace_back(std::move(stmt)));
}

// Checks one step onto the end of the snippet's body, and gives the variables that it binds.
std::vector<const Local*> add_step(const Pack& pack, Snippet& snippet, const syntax::Block& statements,
                                   std::vector<const Local*> in_sight, Diagnostics& diagnostics) {
  const auto seen_before = static_cast<ptrdiff_t>(in_sight.size());
  const auto binds_self = [](const syntax::Stmt* stmt) { return stmt->name.text == "self"; };
  // What follows `let self` has bare members, and so needs a checker of its own.
  const auto self = ranges::find_if(statements, binds_self);
  const auto cut = self == statements.end() ? self : self + 1;
  for (const syntax::Block& part : {syntax::Block(statements.begin(), cut), syntax::Block(cut, statements.end())}) {
    for (const Stmt* stmt : checker_of(pack, snippet, in_sight, diagnostics).body(part, {})) {
      snippet.body.push_back(stmt);
      if (stmt->verb != Verb::Let) continue;
      in_sight.push_back(stmt->local);
      const Type type = stmt->local->domain.type;
      if (stmt->local->name != "self" || type.tag == Type::Entity || type.tag == Type::Error) continue;
      diagnostics.error(stmt->place, join("this should be an entity, but it is ", describe_type(pack.rules, type)),
                        "name a kind or a preset, as in `entity()` or `entity() with [an_effect]`");
    }
    if (diagnostics.failed()) break;
  }
  return {in_sight.begin() + seen_before, in_sight.end()};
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
  snippet->source = std::make_unique<Source>(request.name, syntax::decode_text(request.text).text);
  snippet->syntax = std::make_shared<syntax::Store>();
  const Place text = syntax::all_of(*snippet->source);

  for (const auto& [name, type] : request.variables) add_variable(*snippet, name, type);
  const bool is_script = request.form == SnippetRequest::Script;
  Checker checker = checker_of(pack, *snippet, snippet->variables, diagnostics, is_script ? &snippet->type : nullptr);

  if (request.form == SnippetRequest::Statements || is_script) {
    const syntax::Block written = syntax::parse_statements(text, *snippet->syntax, diagnostics);
    if (!diagnostics.failed()) snippet->body = checker.body(written, text);
    return assemble_snippet(pack, std::move(snippet), {}, diagnostics);
  }
  const syntax::Expr* written = snippet->written =
      request.written ? request.written : syntax::parse_formula(text, *snippet->syntax, diagnostics);
  if (diagnostics.failed()) return {nullptr, diagnostics.sorted()};
  if (request.form == SnippetRequest::Formula) {
    snippet->formula =
        written->shape == syntax::Shape::Emit ? checker.value(*written) : checker.check(*written, request.expected);
    if (snippet->formula->type.tag == Type::List || snippet->formula->type.tag == Type::Die)
      snippet->formula = checker.value(*written);
    snippet->type = snippet->formula->type;
    return assemble_snippet(pack, std::move(snippet), {}, diagnostics);
  }
  for (const syntax::Expr* use : written->shape == syntax::Shape::List ? written->items : std::vector{written}) {
    snippet->effects.push_back(checker.effect_use(*use, true));
  }
  return {diagnostics.failed() ? nullptr : std::move(snippet), diagnostics.sorted()};
}

CompiledSnippet compile_steps(const Pack& pack, std::span<const SnippetRequest::Variable> given,
                              std::span<const SnippetStep> steps, std::span<const size_t> order) {
  auto snippet = std::make_shared<Snippet>();
  Diagnostics diagnostics;
  for (const auto& [name, type] : given) add_variable(*snippet, name, type);
  std::vector<std::vector<const Local*>> bound(steps.size());
  for (const size_t step : order) {
    // The nearest step above comes last, and so hides the others.
    std::vector<const Local*> in_sight;
    for (size_t later = steps.size(); later-- > step;) {
      const bool needed = ranges::count(steps[step].needs, later) > 0;
      ranges::copy_if(bound[later], std::back_inserter(in_sight),
                      [&](const Local* local) { return needed || local->name == "self"; });
    }
    ranges::copy(snippet->variables, std::back_inserter(in_sight));
    for (size_t earlier = 0; earlier < step; ++earlier) ranges::copy(bound[earlier], std::back_inserter(in_sight));
    bound[step] = add_step(pack, *snippet, steps[step].statements, in_sight, diagnostics);
    if (diagnostics.failed()) return {nullptr, diagnostics.sorted()};
  }
  for (const std::vector<const Local*>& locals : bound) {
    for (const Local* local : locals) {
      const Type type = local->domain.type;
      if (type.tag == Type::Event || type.tag == Type::Die) continue;
      const Expr* handed_back = read_of(*snippet, add_variable(*snippet, local->name, type));
      add_statement(*snippet, {.verb = Verb::Assign, .target = handed_back, .value = read_of(*snippet, local)});
    }
  }
  return assemble_snippet(pack, std::move(snippet), {}, diagnostics);
}

CompiledSnippet compile_sequel(const Pack& pack, const Snippet& steps, const Snippet& question, const Expr& part) {
  auto snippet = std::make_shared<Snippet>();
  snippet->variables = steps.variables;
  snippet->body = steps.body;
  for (size_t i = 0; i < question.variables.size(); ++i) {
    add_statement(*snippet,
                  {.verb = Verb::Let, .local = question.variables[i], .value = read_of(*snippet, steps.variables[i])});
  }
  add_statement(*snippet,
                {.verb = part.type.tag == Type::Void ? Verb::Do : Verb::Return, .value = &part, .place = part.place});
  Diagnostics diagnostics;
  return assemble_snippet(pack, std::move(snippet), {}, diagnostics);
}

CompiledSnippet compile_test(const Pack& pack, const Test& test, Mentions* mentions) {
  if (pack.stage == Pack::Read) return {};
  auto snippet = std::make_shared<Snippet>();
  Diagnostics diagnostics;
  diagnostics.gaps = &pack.syntax->gaps;
  diagnostics.mentions = mentions;
  Checker checker(pack.rules, snippet->tree, diagnostics, nullptr,
                  {.what = "a test", .allowed = in_scenarios, .test = true});
  snippet->body = checker.body(test.declaration->as<syntax::Test>()->body, test.place);
  if (pack.stage == Pack::Checked) return {nullptr, diagnostics.sorted()};
  return assemble_snippet(pack, std::move(snippet), {.place = test.place}, diagnostics);
}

}  // namespace sw
