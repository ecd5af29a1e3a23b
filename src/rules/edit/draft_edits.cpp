// Carrying out a change on a declaration, or on a part of one.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/ranges.h"
#include "base/text.h"
#include "rules/edit/draft.h"
#include "syntax/spelling.h"

namespace sw {
namespace {

using syntax::Decl;
using syntax::Edit;

template <typename List>
auto find_head(List& list, std::string_view name) {
  const auto found = ranges::find_if(list, [&](const syntax::Head& head) { return head.answers_to(name); });
  const auto has_it_as_alias = [&](const syntax::Head& head) {
    return head.has_alias && syntax::lower_case(head.name.text) == name;
  };
  return found != list.end() ? found : ranges::find_if(list, has_it_as_alias);
}

void rename_head(syntax::Head& head, const syntax::Name& name) {
  std::erase(head.former_names, name.text);
  head.former_names.emplace_back(head.name.text);
  head.name.text = name.text;
}

// Gives `head` what it does not say itself from the head that it replaces.
void inherit_head(syntax::Head& head, const syntax::Head& old) {
  if (head.label.empty()) head.label = old.label;
  if (head.doc.empty()) head.doc = old.doc;
  head.name.text = old.name.text;
  head.former_names = old.former_names;
  head.first_source = old.origin();
  head.lost_names = old.lost_names;
  head.has_alias = old.has_alias;
  if (head.key.empty()) head.key = old.key;
  head.saved_names.insert(head.saved_names.end(), old.saved_names.begin(), old.saved_names.end());
  if (head.display == Display{}) head.display = old.display;
  head.steady_positions = old.steady_positions;
}

// A parameter or `let` of an effect.
const syntax::Head* find_written_field(const Decl& decl, std::string_view name) {
  const auto* effect = decl.as<syntax::Effect>();
  if (!effect) return nullptr;
  for (const auto* list : {&effect->parameters, &effect->lets}) {
    if (const auto found = find_head(*list, name); found != list->end()) return &*found;
  }
  return nullptr;
}

// One of the five that a list has without naming it.
bool is_implied_layer(const syntax::Step& step) { return step.layer && !step.name.place.source; }

size_t weight_of_parts(const Decl& decl) {
  if (const auto* member = decl.as<syntax::Member>()) return weight_of(member->steps) + member->context.size();
  if (const auto* pipeline = decl.as<syntax::Pipeline>()) return weight_of(pipeline->steps);
  if (const auto* list = decl.as<syntax::Enum>()) return list->members.size();
  if (const auto* effect = decl.as<syntax::Effect>()) return effect->lets.size() + effect->phases.size();
  // A change to a preset keeps the old list of arguments beside the new.
  const auto* preset = decl.as<syntax::Preset>();
  return preset ? 16 * preset->creation->arguments.size() : 0;
}

}  // namespace

void Draft::edit_whole(Decl& target, const Edit& edit) {
  if (!spend(weight_of(target) + weight_of_parts(target), edited_member(edit).place)) return;
  if (!has_keyword(target, edit)) return;
  if (target.as<syntax::Pipeline>() && (edit.replacement || edits_steps(edit)))
    check_pipeline_is_shared(target, edited_member(edit).place);
  if (edit.cell && !(edit.path.size() == 1 ? bool(target.as<syntax::Member>()) : bool(target.as<syntax::Preset>()))) {
    diagnostics_.error(edit.cell->place, "only an input or a pool has cells to `set`");
    return;
  }
  if (edit.path.size() > 1) return edit_inside(target, edit);
  if (edit.verb == Edit::Remove) {
    target.removed = true;
    removed.insert(removed.end(), target.former_names.begin(), target.former_names.end());
  } else if (edit.verb == Edit::Rename && edit.other.text == target.name.text) {
    diagnostics_.error(edit.other.place, join(quote(edit.other.text), " is its name already"));
  } else if (edit.verb == Edit::Rename) {
    diagnostics_.mention(edit.other.place, target.name.place);
    rename_head(target, edit.other);
  } else if (target.as<syntax::Member>()) {
    edit_member(target, edit);
  } else if (edit.verb == Edit::Replace) {
    replace(target, *edit.replacement);
  } else if (auto* constant = target.as<syntax::Constant>(); constant && edit.verb == Edit::Set) {
    constant->formula = edit.value;
  } else if (auto* pipeline = target.as<syntax::Pipeline>(); pipeline && edits_steps(edit)) {
    edit_steps(pipeline->steps, target.name, edit);
  } else if (edits_steps(edit)) {
    diagnostics_.error(edit.path[0].place, join(quote(target.name.text), " has no steps"),
                       "steps belong to inputs, stats, rolls and pipelines");
  } else {
    diagnostics_.error(edit.path[0].place, join(quote(target.name.text), " is not one value"),
                       "`set` changes a constant, an input's default, or one value as in `set rat.max_hp = 9`");
  }
}

void Draft::check_pipeline_is_shared(const Decl& pipeline, const Place& place) {
  const auto [first, last] = pipeline_copies_.equal_range(&pipeline);
  if (!spend(static_cast<size_t>(std::distance(first, last)), place)) return;
  std::string_view name;
  for (auto copy = first; copy != last; ++copy) {
    const Decl& user = *copy->second;
    const auto* member = user.as<syntax::Member>();
    if (!user.removed && member && member->copied_pipeline) name = std::max(name, user.name.text);
  }
  if (name.empty()) return;
  diagnostics_.error(place, join("this would not reach ", quote(name), ", whose steps an earlier change made its own"),
                     "change the pipeline first, or change the steps of each stat that uses it");
}

void Draft::replace(Decl& target, const Decl& replacement) {
  Decl old = std::exchange(target, replacement);
  inherit_head(target, old);
  target.from_change = old.from_change;
  target.changed_form = old.changed_form || (old.keyword.text == "input") != (target.keyword.text == "input");
  // Saves and formulas from before a part was renamed still use its former names.
  for (const syntax::Head* renamed : parts_of(old)) {
    if (const syntax::Head* same = diagnostics_.mentions ? find_part(target, renamed->name.text) : nullptr)
      diagnostics_.mention(same->name.place, renamed->name.place);
    for (const std::string& former : renamed->former_names) {
      if (!spend(weight_of_parts(target), target.name.place)) return;
      syntax::Head* kept = find_part(target, renamed->name.text);
      if (kept && !find_part(target, former)) kept->former_names.push_back(former);
    }
  }
  // Children, kept steps and modifiers may still read a parameter that is dropped, and would find what it hid.
  const auto lose_dropped = [&](const std::vector<syntax::Parameter>& list) {
    for (const syntax::Parameter& dropped : list) {
      const std::string_view name = dropped.name.text;
      if (!find(name, "const") || !spend(weight_of_parts(target), target.name.place)) continue;
      if (!find_part(target, name)) target.lost_names.emplace_back(name);
    }
  };
  if (const auto* effect = old.as<syntax::Effect>()) {
    lose_dropped(effect->parameters);
    lose_dropped(effect->lets);
  }
  if (const auto* event = old.as<syntax::Event>()) lose_dropped(event->parameters);
  const auto* before = old.as<syntax::Member>();
  auto* member = target.as<syntax::Member>();
  if (!before || !member) return;
  const std::string_view word = target.keyword.text;
  if (!member->has_steps && (word == "input" || word == "stat" || word == "roll")) {
    member->has_steps = before->has_steps;
    member->pipeline = before->pipeline;
    member->copied_pipeline = before->copied_pipeline;
    member->steps = before->steps;
  }
  if (member->context.empty() && (word == "stat" || word == "roll" || word == old.keyword.text))
    member->context = before->context;
  lose_dropped(before->context);
}

void Draft::edit_member(Decl& member, const Edit& edit) {
  syntax::Member& body = *member.as<syntax::Member>();
  const std::string_view word = member.keyword.text;
  if (!has_keyword(member, edit)) return;
  if (edit.cell && word == "input") {
    body.cell_defaults.push_back({edit.path[0], edit.value, nullptr, edit.cell});
  } else if (edit.verb == Edit::Replace) {
    replace(member, *edit.replacement);
  } else if (edit.verb == Edit::Set && (word == "input" || word == "slot")) {
    body.formula = edit.value;
    body.cell_defaults.clear();
  } else if (edit.verb == Edit::Set) {
    diagnostics_.error(edit.path[0].place,
                       join("`set` changes an input's default, but ", quote(member.name.text), " is a ", word),
                       join("write `replace ", word, " ", member.name.text, " ...`"));
  } else if (word != "input" && word != "stat" && word != "roll") {
    diagnostics_.error(edit.path[0].place, join("a ", word, " has no steps"));
  } else {
    body.steps = all_steps(body);
    if (body.pipeline) {
      spend(10 * weight_of(body.steps), edit.path[0].place);
      pipeline_copies_.emplace(find(body.pipeline.text, "pipeline"), &member);
      body.copied_pipeline = true;
    }
    body.pipeline = {};
    body.has_steps = true;
    edit_steps(body.steps, member.name, edit);
  }
}

bool Draft::descends_from(const Decl& effect, const Decl& ancestor) {
  std::unordered_set<const Decl*> seen;
  for (std::vector<const Decl*> waiting{&effect}; !waiting.empty();) {
    const auto* next = waiting.back()->as<syntax::Effect>();
    waiting.pop_back();
    if (!next || !spend(8 * next->parents.size(), effect.name.place)) continue;
    for (const syntax::Effect::Parent& written : next->parents) {
      const Decl* parent = find(written.name.text, "effect");
      if (parent == &ancestor) return true;
      if (parent && seen.insert(parent).second) waiting.push_back(parent);
    }
  }
  return false;
}

// With a name that is in use, or was, formulas and saves would quietly reach the wrong part.
void Draft::rename_part(Decl& target, syntax::Head& part, const syntax::Name& name) {
  if (name.text == part.name.text) {
    diagnostics_.error(name.place, join(quote(name.text), " is its name already"));
    return;
  }
  const Decl* user = !part.answers_to(name.text) && find_part(target, name.text) ? &target : nullptr;
  const bool is_field = find_written_field(target, part.name.text) == &part;
  for (size_t i = 0; is_field && !user && i < declarations.size(); ++i) {
    const Decl& other = *declarations[i];
    if (!spend(1 + weight_of_parts(other), name.place)) break;
    const syntax::Head* field = other.removed ? nullptr : find_written_field(other, name.text);
    if (!field || field->answers_to(part.name.text) || part.answers_to(name.text)) continue;
    if (descends_from(other, target) || descends_from(target, other)) user = &other;
  }
  if (user) {
    diagnostics_.error(name.place, join(quote(user->name.text), " already uses the name ", quote(name.text)),
                       "choose another; even a former name stays in use, for old saves and programs");
  }
  diagnostics_.mention(name.place, part.name.place);
  rename_head(part, name);
}

// `set`, `rename` or `remove` of a part: a preset's value, a parameter, an enum's member or a step.
void Draft::edit_inside(Decl& target, const Edit& edit) {
  const syntax::Name& part = edit.path[1];
  auto* effect = target.as<syntax::Effect>();
  auto* preset = target.as<syntax::Preset>();
  const auto edit_in = [&](auto& list) {
    const auto found = find_head(list, part.text);
    if (found == list.end() || edit.path.size() > 2) return false;
    using Item = std::remove_cvref_t<decltype(*found)>;
    if constexpr (std::is_same_v<Item, syntax::Step>) {
      if (found->layer && (edit.verb == Edit::Rename || is_implied_layer(*found))) return false;
    }
    diagnostics_.mention(part.place, found->name.place);
    if (edit.verb == Edit::Rename) rename_part(target, *found, edit.other);
    if (edit.verb == Edit::Remove) {
      removed.push_back(join(target.name.text, ".", found->name.text));
      for (const std::string& former : found->former_names) removed.push_back(join(target.name.text, ".", former));
      if constexpr (std::is_same_v<Item, syntax::Parameter>) {
        target.lost_names.emplace_back(found->name.text);
        target.lost_names.insert(target.lost_names.end(), found->former_names.begin(), found->former_names.end());
        if (!effect || &list == &effect->parameters)
          target.steady_positions = std::min(target.steady_positions, static_cast<size_t>(found - list.begin()));
      }
      list.erase(found);
    }
    return edit.verb == Edit::Rename || edit.verb == Edit::Remove;
  };
  if (edit.verb == Edit::Set && edit.path.size() == 2 && effect) return effect->settings.push_back({part, edit.value});
  if (edit.verb == Edit::Set && edit.path.size() == 2 && preset) {
    // Settings share one call, so that a long history does not make a deep tree.
    const bool wrapped = preset->creation->shape == syntax::Shape::Call && preset->creation->bracketed;
    syntax::Expr& call = store_.exprs.emplace_back(wrapped ? *preset->creation
                                                           : syntax::Expr{.shape = syntax::Shape::Call,
                                                                          .bracketed = true,
                                                                          .items = {preset->creation},
                                                                          .place = preset->creation->place});
    std::erase_if(call.arguments, [&](const syntax::Argument& given) {
      return given.name.text == part.text && !edit.cell && !given.column;
    });
    call.arguments.push_back({part, edit.value, nullptr, edit.cell});
    preset->creation = &call;
    return;
  }
  if (effect && (edit_in(effect->parameters) || edit_in(effect->lets) || edit_in(effect->phases))) return;
  if (auto* list = target.as<syntax::Enum>()) {
    const auto member = find_head(list->members, part.text);
    const auto field = find_head(list->fields, part.text);
    if (edit.verb == Edit::Set && edit.path.size() == 3 && member != list->members.end()) {
      diagnostics_.mention(part.place, member->name.place);
      return member->settings.push_back({edit.path[2], edit.value});
    }
    if (edit.verb == Edit::Set && edit.path.size() == 2 && field != list->fields.end()) {
      diagnostics_.mention(part.place, field->name.place);
      field->initial = edit.value;
      return;
    }
    if (edit_in(list->members) || edit_in(list->fields)) return;
  }
  if (auto* event = target.as<syntax::Event>(); event && edit_in(event->parameters)) return;
  if (auto* member = target.as<syntax::Member>(); member && (edit_in(member->steps) || edit_in(member->context)))
    return;
  Suggestion suggestion(part.text, diagnostics_.mentions);
  for (const syntax::Head* other : parts_of(target)) suggestion.consider(other->name.text, &other->name.place);
  const bool needs_field = edit.verb == Edit::Set && target.as<syntax::Enum>() && find_part(target, part.text);
  diagnostics_.error(part.place,
                     join(quote(target.name.text), " has no ", quote(part.text), " that can be changed in this way"),
                     needs_field ? join("name a field too: `set ", target.name.text, ".", part.text, ".FIELD = ...`")
                                 : (find_part(target, part.text) ? "" : suggestion.hint()));
}

void Draft::edit_steps(std::vector<syntax::Step>& steps, const syntax::Name& owner, const Edit& edit) {
  syntax::Step step = *edit.step;
  const bool inserting = edit.verb == Edit::InsertStep;
  // Inserting a layer that is listed already moves it.
  if (const auto same = find_head(steps, step.name.text);
      inserting && step.layer && same != steps.end() && same->layer) {
    steps.erase(same);
  }
  const syntax::Name& wanted = inserting ? edit.other : step.name;
  const auto found = find_head(steps, wanted.text);
  if (found != steps.end()) diagnostics_.mention(wanted.place, found->name.place);
  if (found == steps.end()) {
    Suggestion suggestion(wanted.text, diagnostics_.mentions);
    std::vector<std::string_view> names;
    for (const syntax::Step& other : steps) suggestion.consider(names.emplace_back(other.name.text), &other.name.place);
    diagnostics_.error(wanted.place, join(quote(owner.text), " has no step named ", quote(wanted.text)),
                       suggestion.hint(join("it has ", list_names(names, "and"))));
  } else if (inserting) {
    steps.insert(edit.before ? found : found + 1, step);
  } else if (edit.verb == Edit::RemoveStep && is_implied_layer(*found)) {
    diagnostics_.error(wanted.place, join(quote(wanted.text), " is a standard layer, which every list has"));
  } else if (edit.verb == Edit::RemoveStep) {
    steps.erase(found);
  } else {
    inherit_head(step, *found);
    *found = step;
  }
}

std::vector<syntax::Step> Draft::all_steps(const syntax::Member& member) {
  std::vector<syntax::Step> steps;
  if (member.pipeline) {
    if (const Decl* pipeline = find_or_report(member.pipeline, "pipeline", "use as a pipeline")) {
      steps = pipeline->as<syntax::Pipeline>()->steps;
    }
  }
  steps.insert(steps.end(), member.steps.begin(), member.steps.end());
  constexpr int layers_before = 3;
  int position = 0;
  for (int i = 0; const std::string_view name : standard_layer_names) {
    const bool before = i++ < layers_before;
    const auto listed = [&](const syntax::Step& step) { return step.layer && step.name.text == name; };
    if (std::any_of(steps.begin(), steps.end(), listed)) continue;
    syntax::Step layer;
    layer.name.text = name;
    layer.layer = true;
    steps.insert(before ? steps.begin() + position++ : steps.end(), layer);
  }
  return steps;
}

}  // namespace sw
