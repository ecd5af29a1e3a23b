#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "report/values.h"

namespace sw {
namespace {

void run_eval(Call& call) {
  const std::unique_ptr<Session> session = call.open_session();
  if (!session) return;
  const std::shared_ptr<Snippet> formula = session->compile(call.text("formula"), "FORMULA", call.problems);
  Value value = 0;
  if (!formula || !session->evaluate(*formula, value, call.problems)) return;

  const Rules& rules = session->rules();
  if (is_reference(value) && !session->world().exists(value)) value = none;
  call.reply["value"] = value_json(rules, formula->type, value);
  add_domain(call.reply, rules, {formula->type});
  if (formula->type.tag == Type::Void || formula->type.tag == Type::Event) return;
  std::string text = format_value(rules, formula->type, value, display_of(rules, *formula->formula));
  // The formula's own texts are numbered on from the pack's.
  if (formula->type.tag == Type::Text && as_mask(value) >= rules.tree.texts.size())
    call.reply["value"] = text = formula->tree.texts[as_mask(value) - rules.tree.texts.size()];
  call.print(printable(text) + "\n");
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
                      options::without,
                      options::after,
                      options::seed,
                      options::threads},
          .run = run_eval};
}

}  // namespace sw
