#include "rules/draft.h"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace sw {
namespace {

using syntax::Decl;
using syntax::Edit;

// Declarations whose keywords give the same word here share a name space.
std::string_view space_of(std::string_view keyword) {
  if (keyword == "enum" || keyword == "kind" || keyword == "world") return "type";
  if (keyword == "fn" || keyword == "table" || keyword == "action" || keyword == "scenario") return "call";
  if (keyword == "slot" || keyword == "layer" || keyword == "event" || keyword == "pipeline") return keyword;
  return "value";
}

Decl* find_among(const std::vector<Decl*>& list, std::string_view name, std::string_view keyword) {
  Decl* other = nullptr;
  for (Decl* decl : list) {
    if (decl->removed || !decl->answers_to(name)) continue;
    if (space_of(decl->keyword.text) == space_of(keyword)) return decl;
    if (!other && keyword.empty()) other = decl;
  }
  return other;
}

template <typename List>
auto find_head(List& list, std::string_view name) {
  return std::find_if(list.begin(), list.end(), [&](const syntax::Head& head) { return head.answers_to(name); });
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
  head.steady_positions = old.steady_positions;
}

bool edits_steps(const Edit& edit) { return edit.verb >= Edit::ReplaceStep; }

std::string_view keyword_of(const Edit& edit) {
  if (edit.replacement) return edit.replacement->keyword.text;
  return edit.path.size() == 1 && edit.keyword.text != "step" ? edit.keyword.text : "";
}

// The named things inside a declaration that `rename` and `remove` can reach.
std::vector<syntax::Head*> parts_of(Decl& decl) {
  std::vector<syntax::Head*> parts;
  const auto add = [&](auto&... lists) {
    (std::ranges::for_each(lists, [&](syntax::Head& head) { parts.push_back(&head); }), ...);
  };
  if (auto* list = decl.as<syntax::Enum>()) add(list->members);
  if (auto* event = decl.as<syntax::Event>()) add(event->parameters);
  if (auto* member = decl.as<syntax::Member>()) add(member->steps, member->context);
  if (auto* effect = decl.as<syntax::Effect>()) add(effect->parameters, effect->lets, effect->phases);
  return parts;
}

syntax::Head* find_part(Decl& decl, std::string_view name) {
  for (syntax::Head* part : parts_of(decl)) {
    if (part->answers_to(name)) return part;
  }
  return nullptr;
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

const syntax::Name& edited_member(const Edit& edit) { return edit.replacement ? edit.replacement->name : edit.path[0]; }

size_t weight_of(const syntax::Head& head) {
  return 4 + (head.name.text.size() + head.label.size() + head.doc.size()) / 32 +
         4 * (head.former_names.size() + head.lost_names.size());
}

size_t weight_of(const std::vector<syntax::Step>& steps) {
  size_t weight = 0;
  for (const syntax::Step& step : steps) weight += weight_of(step);
  return weight;
}

// Each change goes through what it changes, so many changes to one large thing add up.
bool Draft::spend(size_t steps, const Place& place) {
  const bool was_within = steps_ <= limits::load_steps;
  steps_ += steps;
  if (was_within && steps_ > limits::load_steps)
    diagnostics_.error(place, join("making all the changes is past the limit of ", limits::load_steps, " steps"));
  return steps_ <= limits::load_steps;
}

Decl* Draft::find(std::string_view name, std::string_view keyword) {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : find_among(found->second, name, keyword);
}

Decl* Draft::find_or_report(const syntax::Name& name, std::string_view keyword, std::string_view verb) {
  if (Decl* found = find(name.text, keyword)) return found;
  if (diagnostics_.full()) return nullptr;
  Suggestion suggestion(name.text);
  std::string hint;
  for (const Decl* decl : declarations) {
    if (!decl->removed) suggestion.consider(decl->name.text);
    const syntax::Kind* kind = decl->as<syntax::Kind>();
    if (kind && hint.empty() && find_among(kind->body, name.text, keyword)) {
      hint = join("it is a member of a kind: write `", decl->name.text, ".", name.text, "`");
    }
  }
  diagnostics_.error(name.place, join("there is no ", quote(name.text), " to ", verb),
                     hint.empty() ? suggestion.hint() : hint);
  return nullptr;
}

// An enum or an event often shares its name with a member or an effect, so the part says which is meant.
Decl* Draft::find_target(const Edit& edit) {
  if (edit.path.size() > 1 && (edit.verb == Edit::Rename || edit.verb == Edit::Remove)) {
    for (const std::string_view keyword : std::array<std::string_view, 3>{edit.keyword.text, "enum", "event"}) {
      if (Decl* found = find(edit.path[0].text, keyword); found && find_part(*found, edit.path[1].text)) return found;
    }
  }
  return find_or_report(edited_member(edit), keyword_of(edit), "change");
}

Decl* Draft::find_kind(const syntax::Name& name) {
  Decl* found = find(name.text, "kind");
  if (found || name.text != "world") return found && found->as<syntax::Kind>() ? found : nullptr;
  Decl& world = store_.decls.emplace_back();
  world.name = world.keyword = name;
  world.body = syntax::Kind{};
  add(world);
  return &world;
}

// A kind may share its name with a preset or an effect, and then only a keyword can tell the two apart.
bool Draft::starts_with_kind(Edit& edit) {
  const syntax::Name& first = edit.path[0];
  if (first.text != "entity" && !find_kind(first)) return false;
  if (edit.keyword.text == "kind") {
    edit.keyword = {};
    return true;
  }
  for (const std::string_view keyword : {"effect", "event"}) {
    Decl* other = edit.path.size() == 2 && !edits_steps(edit) ? find(first.text, keyword) : nullptr;
    if (!other) continue;
    if (edit.keyword.text == other->keyword.text) return false;
    const auto* effect = other->as<syntax::Effect>();
    const bool may_inherit = other->as<syntax::Preset>() || (effect && !effect->parents.empty());
    const bool has_part = find_part(*other, edit.path[1].text);
    if (edit.keyword || !(edit.verb == Edit::Set ? may_inherit || (effect && has_part) : has_part)) continue;
    diagnostics_.error(first.place, join(quote(first.text), " could be the kind or the ", other->keyword.text),
                       join("write `kind` or `", other->keyword.text, "` before it"));
  }
  return true;
}

// Whether the word in `remove const x` is true of what was found. With a part, `step` and `layer` are about that.
bool Draft::has_keyword(const Decl& target, const Edit& edit) {
  const std::string_view word = edit.keyword.text;
  const bool of_step = edit.path.size() > 1 && (word == "step" || word == "layer") && target.as<syntax::Member>();
  if (word.empty() || word == target.keyword.text || of_step) return true;
  diagnostics_.error(edit.keyword.place, join(quote(target.name.text), " is declared with ", quote(target.keyword.text),
                                              ", not ", quote(word)));
  return false;
}

void Draft::add(Decl& decl) {
  declarations.push_back(&decl);
  if (decl.name) by_name_[decl.name.text].push_back(&decl);
}

void Draft::take(Decl& decl) {
  if (steps_ > limits::load_steps) return;
  Edit* edit = decl.as<Edit>();
  syntax::Name& owner = edit && edit->replacement ? edit->replacement->owner : decl.owner;
  decl.from_change |= edit || owner;
  if (edit && edit->path.size() > 1 && starts_with_kind(*edit)) {
    owner = edit->path[0];
    edit->path.erase(edit->path.begin());
  }
  if (const syntax::Name kind_name = std::exchange(owner, {}); kind_name && kind_name.text != "entity") {
    if (Decl* kind = find_kind(kind_name)) return edit_in_kind(*kind, decl);
    diagnostics_.error(kind_name.place, join("there is no kind named ", quote(kind_name.text)));
    return;
  }
  if (decl.keyword.text == "world") {
    for (Decl* line : decl.as<syntax::Kind>()->body) edit_in_kind(*find_kind(decl.name), *line);
    return;
  }
  if (!edit) return add(decl);
  if (Decl* target = find_target(*edit)) {
    if (edit->verb == Edit::Remove && edit->path.size() == 1) removed.emplace_back(target->name.text);
    if (edit->verb == Edit::Rename && edit->path.size() == 1) by_name_[edit->other.text].push_back(target);
    edit_whole(*target, *edit);
  }
}

// A change to an inherited member stays in the kind's body, to be carried out once the member has been inherited.
void Draft::edit_in_kind(Decl& kind, Decl& change) {
  std::vector<Decl*>& body = kind.as<syntax::Kind>()->body;
  const Edit* edit = change.as<Edit>();
  if (edit && !spend(body.size(), change.keyword.place)) return;
  Decl* own = edit ? find_among(body, edited_member(*edit).text, keyword_of(*edit)) : nullptr;
  if (!own) return body.push_back(&change);
  if (edit->verb == Edit::Remove && edit->path.size() == 1)
    removed.push_back(join(kind.name.text, ".", own->name.text));
  // The kind's own changes to the member came first.
  for (Decl* line : body) {
    const Edit* earlier = line->as<Edit>();
    if (!earlier || line->removed || !own->answers_to(edited_member(*earlier).text)) continue;
    edit_whole(*own, *earlier);
    line->removed = true;
  }
  edit_whole(*own, *edit);
}

void Draft::edit_whole(Decl& target, const Edit& edit) {
  if (!spend(weight_of(target) + weight_of_parts(target), edited_member(edit).place)) return;
  if (!has_keyword(target, edit)) return;
  if (target.as<syntax::Pipeline>() && (edit.replacement || edits_steps(edit)))
    check_pipeline_is_shared(target, edited_member(edit).place);
  if (edit.path.size() > 1) return edit_inside(target, edit);
  if (edit.verb == Edit::Remove) {
    target.removed = true;
    removed.insert(removed.end(), target.former_names.begin(), target.former_names.end());
  } else if (edit.verb == Edit::Rename && edit.other.text == target.name.text) {
    diagnostics_.error(edit.other.place, join(quote(edit.other.text), " is its name already"));
  } else if (edit.verb == Edit::Rename) {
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
  if (member->context.empty() && (word == "stat" || word == "roll")) member->context = before->context;
  lose_dropped(before->context);
  if (!member->percent && member->decimals < 0) {
    member->percent = before->percent;
    member->decimals = before->decimals;
  }
}

void Draft::edit_member(Decl& member, const Edit& edit) {
  syntax::Member& body = *member.as<syntax::Member>();
  const std::string_view word = member.keyword.text;
  if (!has_keyword(member, edit)) return;
  if (edit.verb == Edit::Replace) {
    replace(member, *edit.replacement);
  } else if (edit.verb == Edit::Set && (word == "input" || word == "slot")) {
    body.formula = edit.value;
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
    using Part = std::remove_cvref_t<decltype(*found)>;
    if constexpr (std::is_same_v<Part, syntax::Step>) {
      if (found->layer && (edit.verb == Edit::Rename || is_implied_layer(*found))) return false;
    }
    if (edit.verb == Edit::Rename) rename_part(target, *found, edit.other);
    if (edit.verb == Edit::Remove) {
      removed.push_back(join(target.name.text, ".", found->name.text));
      for (const std::string& former : found->former_names) removed.push_back(join(target.name.text, ".", former));
      if constexpr (std::is_same_v<Part, syntax::Parameter>) {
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
    std::erase_if(call.arguments, [&](const syntax::Argument& given) { return given.name.text == part.text; });
    call.arguments.push_back({part, edit.value});
    preset->creation = &call;
    return;
  }
  if (effect && (edit_in(effect->parameters) || edit_in(effect->lets) || edit_in(effect->phases))) return;
  if (auto* list = target.as<syntax::Enum>(); list && edit_in(list->members)) return;
  if (auto* event = target.as<syntax::Event>(); event && edit_in(event->parameters)) return;
  if (auto* member = target.as<syntax::Member>(); member && (edit_in(member->steps) || edit_in(member->context)))
    return;
  diagnostics_.error(part.place,
                     join(quote(target.name.text), " has no ", quote(part.text), " that can be changed in this way"));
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
  if (found == steps.end()) {
    Suggestion suggestion(wanted.text);
    std::vector<std::string_view> names;
    for (const syntax::Step& other : steps) suggestion.consider(names.emplace_back(other.name.text));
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
