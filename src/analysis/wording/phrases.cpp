#include "analysis/wording/phrases.h"

#include <algorithm>

#include "base/text.h"

namespace sw {

std::string in_sentence(std::string title) {
  const auto capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  if (!title.empty() && capital(title[0]) && std::ranges::count_if(title, capital) == 1) title[0] += 'a' - 'A';
  return title;
}

std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
  return text;
}

std::string comma_list(const std::vector<std::string>& items) {
  std::string out;
  for (const std::string& item : items) out += &item == items.data() ? item : ", " + item;
  return out;
}

std::string and_list(const std::vector<std::string>& items, size_t most, std::string_view word) {
  const std::string last = join(" ", word, " ");
  const size_t shown = items.size() - 1 <= most ? items.size() : std::min(most, items.size());
  std::string out;
  for (size_t i = 0; i < shown; ++i) out += join(i == 0 ? "" : i + 1 == items.size() ? last : ", ", items[i]);
  return shown < items.size() ? join(out, last, items.size() - shown, " more") : out;
}

std::string flattened(std::string_view lines) {
  std::string out;
  while (!lines.empty()) {
    std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (!out.empty()) out += out.ends_with('{') || line.starts_with('}') ? " " : "; ";
    out += line;
  }
  return out;
}

const Expr* default_amount(const Effect& effect, const Modifier& modifier) {
  const Expr& amount = *modifier.amount;
  if (amount.node != Node::Field || amount[0].node != Node::This) return nullptr;
  const Binding* binding = effect.binding(amount.id);
  return binding && binding->formula && binding->formula->node == Node::Constant ? binding->formula : nullptr;
}

std::string phase_title(const Rules& rules, const Effect& effect, int phase) {
  const Phase& stage = effect.phases[phase];
  return rules.say("phase {}", stage.name.empty() ? join(phase + 1) : in_sentence(stage));
}

std::string_view form_name(Form form) {
  switch (form) {
    case Form::Input: return "input";
    case Form::Stat: return "stat";
    case Form::Roll: return "roll";
    case Form::Pool: return "pool";
    case Form::Link: return "link";
    case Form::Slot: return "slot";
    case Form::List: return "link";
  }
  return {};
}

std::string_view layer_base_name(LayerBase base) {
  switch (base) {
    case LayerBase::Flat: return "flat";
    case LayerBase::Percent: return "percent";
    case LayerBase::Factor: return "factor";
    case LayerBase::Override: return "override";
    case LayerBase::Limits: return "limits";
    case LayerBase::Sequence: return "sequence";
  }
  return {};
}

std::string_view fold_name(Fold fold) {
  switch (fold) {
    case Fold::Sum: return "sum";
    case Fold::Product: return "product";
    case Fold::Max: return "max";
    case Fold::Min: return "min";
  }
  return {};
}

std::string_view order_name(const Layer& layer) {
  return layer.by_priority ? "priority" : layer.strongest_first ? "strongest" : "applied";
}

std::string_view again_phrase(Again again) {
  switch (again) {
    case Again::Refresh: return "renews its time";
    case Again::Restart: return "starts it over";
    case Again::Extend: return "adds to its time";
    case Again::Ignore: return "does nothing";
    case Again::Separate: return "adds another, with its own time";
    case Again::Handler: return "follows its own rule";
  }
  return {};
}

}  // namespace sw
