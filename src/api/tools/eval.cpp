#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

void run_eval(Call& call) {
  const std::unique_ptr<Session> session = call.open_session();
  if (!session) return;
  const std::shared_ptr<Snippet> formula = session->compile(call.text("formula"), "FORMULA", call.problems);
  Value value = 0;
  if (!formula || !session->evaluate(*formula, value, call.problems)) return;

  const Rules& rules = session->rules();
  const Expr& root = *formula->formula;
  const bool is_member = root.node == Node::Member || root.node == Node::Part;
  if (is_reference(value) && !session->world().exists(value)) value = none;
  call.reply["value"] = value_json(rules, formula->type, value);
  add_domain(call.reply, rules, {formula->type});
  if (formula->type.tag == Type::Void || formula->type.tag == Type::Event) return;
  call.print(format_value(rules, formula->type, value, is_member ? rules.members[root.id].display : Display{}) + "\n");
}

}  // namespace

Command eval_command() {
  return {.name = "eval",
          .summary = "Work out one value",
          .example = "statwright eval mygame 'hero.max_hp' --let 'hero=knight with rage'",
          .options = {options::pack,
                      {"formula", Option::Text, "FORMULA", "Any formula of the language", Option::Argument},
                      options::optional_who,
                      options::let,
                      options::statements,
                      options::after,
                      options::seed,
                      options::threads},
          .run = run_eval};
}

}  // namespace sw
