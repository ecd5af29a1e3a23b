#include "analysis/setup/mentions.h"

namespace sw {
namespace {

class MentionFinder {
 public:
  void block(const syntax::Block& statements) {
    const size_t outer = bound_.size();
    for (const syntax::Stmt* stmt : statements) statement(*stmt);
    bound_.resize(outer);
  }

  void formula(const syntax::Expr* written, Mention::Use use = Mention::Read) {
    using syntax::Shape;
    if (!written) return;
    const syntax::Expr& expr = *written;
    const bool names_a_step = expr.shape == Shape::Call && expr[0].shape == Shape::Dot &&
                              (expr[0].name.text == "before" || expr[0].name.text == "after");
    if (!names_a_step) arguments(expr);
    if (expr.shape == Shape::Name || expr.shape == Shape::Self) {
      if (std::ranges::count(bound_, expr.name.text) == 0) found.push_back({expr.name.text, use});
    } else if (expr.shape == Shape::Dot) {
      formula(&expr[0], use == Mention::Changed || use == Mention::Assigned ? Mention::Changed : Mention::Owner);
    } else if (expr.shape == Shape::Call || expr.shape == Shape::With) {
      formula(&expr[0], use == Mention::Applied && expr[0].shape == Shape::Name ? use : Mention::Called);
      for (size_t i = 1; i < expr.items.size(); ++i) arguments(expr[i]);
    } else if (expr.shape == Shape::Apply || expr.shape == Shape::Emit) {
      target(expr.items[0]);
      formula(expr.items[1], Mention::Changed);
      if (expr.shape == Shape::Apply) formula(expr.items[2], Mention::Applied);
    } else {
      // Only a query and a `let` have a variable, and it is not in sight of the first item.
      const size_t outer = bound_.size();
      for (const syntax::Expr* item : expr.items) {
        formula(item);
        if (expr.variable) bound_.push_back(expr.variable.text);
      }
      bound_.resize(outer);
    }
  }

  std::vector<Mention> found;

 private:
  void statement(const syntax::Stmt& stmt) {
    if (stmt.verb == syntax::Stmt::Destroy) return target(stmt.value);
    const bool removes_from = stmt.verb == syntax::Stmt::Remove && stmt.target;
    if (!removes_from) formula(stmt.value);
    formula(stmt.target, removes_from ? Mention::Changed : Mention::Assigned);
    formula(stmt.other, stmt.verb == syntax::Stmt::Remove ? Mention::Changed : Mention::Read);
    if (stmt.verb == syntax::Stmt::For) bound_.push_back(stmt.value->variable.text);
    block(stmt.body);
    block(stmt.otherwise);
    if (stmt.verb == syntax::Stmt::For) bound_.pop_back();
    if (stmt.verb == syntax::Stmt::Let) bound_.push_back(stmt.name.text);
  }

  void arguments(const syntax::Expr& expr) {
    for (const syntax::Argument& argument : expr.arguments) formula(argument.value);
  }

  void target(const syntax::Expr* entity) {
    if (!entity) found.push_back({"self", Mention::Changed});
    formula(entity, Mention::Changed);
  }

  std::vector<std::string_view> bound_;
};

}  // namespace

std::vector<Mention> mentions_in(const syntax::Block& statements) {
  MentionFinder finder;
  finder.block(statements);
  return std::move(finder.found);
}

std::vector<Mention> mentions_in(const syntax::Expr& formula) {
  MentionFinder finder;
  finder.formula(&formula);
  return std::move(finder.found);
}

}  // namespace sw
