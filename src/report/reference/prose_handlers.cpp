// A handler as one sentence, if it is simple enough.
#include "analysis/wording/phrases.h"
#include "report/reference/folding.h"
#include "report/reference/prose.h"
#include "report/values.h"

namespace sw {

Line Prose::statement(const Stmt& stmt, bool is_last) const {
  if (stmt.derived) return {};
  switch (stmt.verb) {
    case Verb::Assign: {
      const Line amount = change(stmt.change, *stmt.value, display_of(rules_, *stmt.target));
      return fill("{} {}", {bare(*stmt.target), amount});
    }
    case Verb::Do: {
      const Expr& apply = *stmt.value;
      if (apply.node != Node::Apply || apply.operands.size() > 2 || !apply.arguments.empty()) return {};
      return say("{} gets {}", formula(apply[0]), link(rules_.effects[apply.id]));
    }
    case Verb::If: {
      // Words have no braces, so nothing may follow a branch or nest in it.
      const Line then = is_last ? statements(stmt.body, false) : Line();
      const Line otherwise = statements(stmt.otherwise, false);
      if (then.empty() || otherwise.empty() != stmt.otherwise.empty()) return {};
      return otherwise.empty() ? say("if {}, {}", formula(*stmt.value), then)
                               : say("if {}, {}; otherwise {}", formula(*stmt.value), then, otherwise);
    }
    case Verb::Remove: return stmt.value->node == Node::This ? say("it ends") : Line();
    case Verb::RemoveFamily:
      return stmt.value ? Line() : say("{} loses {}", formula(*stmt.target), link(rules_.effects[stmt.family]));
    case Verb::Cancel: return say("that is cancelled");
    case Verb::Let:
    case Verb::While:
    case Verb::Repeat:
    case Verb::For:
    case Verb::Return:
    case Verb::Refuse:
    case Verb::Destroy:
    case Verb::Batch:
    case Verb::Wait:
    case Verb::Expect:
    case Verb::ExpectRefused: break;
  }
  return {};
}

Line Prose::statements(const Block& body, bool may_branch) const {
  Line line;
  for (const Stmt* stmt : body) {
    const Line next = statement(*stmt, may_branch && stmt == body.back());
    if (next.empty()) return {};
    line = line.empty() ? next : say("{}, then {}", line, next);
  }
  return line;
}

Line Prose::occasion(const Handler& handler) const {
  switch (handler.trigger) {
    case Trigger::Start: return say("At the start");
    case Trigger::Expire: return say("When its time runs out");
    case Trigger::End: return say("At the end");
    case Trigger::Every: {
      const Expr& period = *handler.formula;
      const bool has_figure = effect_ && EffectFolder(rules_, *effect_, EffectFolder::AtDefaults).value(period);
      return !has_figure && is_mere_name(stood_for(period)) ? say("At intervals given by {}", formula(period))
                                                            : say("Every {}", time(period));
    }
    case Trigger::Event: return say("On “{}”", in_sentence(rules_.events[handler.subject]));
    case Trigger::Whenever: return say("Whenever {}", formula(*handler.formula));
    case Trigger::Applying: return say("When {} is about to be applied", link(rules_.effects[handler.subject]));
    case Trigger::Again:
    case Trigger::Change: break;
  }
  return {};
}

Line Prose::handler(const Handler& handler) const {
  const Line when = occasion(handler);
  const Line what = statements(handler.body, true);
  return when.empty() || what.empty() ? Line() : fill("{}: {}.", {when, what});
}

}  // namespace sw
