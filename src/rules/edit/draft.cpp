// Finding the declaration that a change is about.
#include "rules/edit/draft.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "base/ranges.h"
#include "base/text.h"
#include "syntax/spelling.h"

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

std::string_view keyword_of(const Edit& edit) {
  if (edit.replacement) return edit.replacement->keyword.text;
  return edit.path.size() == 1 && edit.keyword.text != "step" ? edit.keyword.text : "";
}

}  // namespace

bool edits_steps(const Edit& edit) { return edit.verb >= Edit::ReplaceStep; }

std::vector<syntax::Head*> parts_of(Decl& decl) {
  std::vector<syntax::Head*> parts;
  const auto add = [&](auto&... lists) {
    (ranges::for_each(lists, [&](syntax::Head& head) { parts.push_back(&head); }), ...);
  };
  if (auto* list = decl.as<syntax::Enum>()) add(list->members, list->fields);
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

bool Draft::is_within_limits() const { return steps_ <= limits::load_steps; }

Decl* Draft::find(std::string_view name, std::string_view keyword) {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : find_among(found->second, name, keyword);
}

Decl* Draft::find_or_report(const syntax::Name& name, std::string_view keyword, std::string_view verb) {
  Decl* found = find(name.text, keyword);
  if (const auto alias = aliases_.find(name.text); !found && alias != aliases_.end())
    found = find(alias->second, keyword);
  if (found) diagnostics_.mention(name.place, found->name.place);
  if (found || diagnostics_.full()) return found;
  Suggestion suggestion(name.text, diagnostics_.mentions);
  std::string hint;
  for (const Decl* decl : declarations) {
    if (!decl->removed && (keyword != "pipeline" || decl->as<syntax::Pipeline>()))
      suggestion.consider(decl->name.text, &decl->name.place);
    const syntax::Kind* kind = decl->as<syntax::Kind>();
    if (kind && hint.empty() && find_among(kind->body, name.text, keyword)) {
      hint = join("it is a member of a kind: write `", decl->name.text, ".", name.text, "`");
    }
    const auto is_it = [&](const syntax::Head& member) { return syntax::lower_case(member.name.text) == name.text; };
    if (const auto* list = decl->as<syntax::Enum>(); list && hint.empty() && ranges::any_of(list->members, is_it))
      hint = join("it is a member of an enum: write `", decl->name.text, ".", name.text, "`");
  }
  diagnostics_.error(name.place, join("there is no ", quote(name.text), " to ", verb),
                     hint.empty() ? suggestion.hint() : hint);
  return nullptr;
}

// An enum or an event often shares its name with a member or an effect, so the part says which is meant.
Decl* Draft::find_target(const Edit& edit) {
  if (edit.path.size() > 2 || (edit.path.size() > 1 && (edit.verb == Edit::Rename || edit.verb == Edit::Remove))) {
    for (const std::string_view keyword : std::array<std::string_view, 3>{edit.keyword.text, "enum", "event"}) {
      Decl* found = find(edit.path[0].text, keyword);
      if (!found || !find_part(*found, edit.path[1].text)) continue;
      diagnostics_.mention(edit.path[0].place, found->name.place);
      return found;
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
  if (decl.has_alias) aliases_.try_emplace(syntax::lower_case(decl.name.text), decl.name.text);
  if (decl.name) by_name_[decl.name.text].push_back(&decl);
}

void Draft::take(Decl& decl) {
  if (!is_within_limits()) return;
  const size_t errors = diagnostics_.errors();
  carry_out(decl);
  if (errors == diagnostics_.errors()) return;
  // The rules may count on the names that it would have brought.
  const Edit* edit = decl.as<Edit>();
  if (!edit) return store_.gaps.add(decl.name.text, decl.name.place);
  if (edit->verb == Edit::Rename) store_.gaps.add(edit->other.text, edit->other.place);
  if (edit->verb == Edit::InsertStep) store_.gaps.add(edit->step->name.text, edit->step->name.place);
  if (edit->replacement) store_.gaps.add(edit->replacement->name.text, edit->replacement->name.place);
}

void Draft::carry_out(Decl& decl) {
  Edit* edit = decl.as<Edit>();
  syntax::Name& owner = edit && edit->replacement ? edit->replacement->owner : decl.owner;
  decl.from_change |= edit || owner;
  if (edit && edit->path.size() > 1 && starts_with_kind(*edit)) {
    owner = edit->path[0];
    edit->path.erase(edit->path.begin());
  }
  if (const syntax::Name kind_name = std::exchange(owner, {}); kind_name && kind_name.text != "entity") {
    if (Decl* kind = find_kind(kind_name)) {
      if (kind_name.text != "world") diagnostics_.mention(kind_name.place, kind->name.place);
      return edit_in_kind(*kind, decl);
    }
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
  diagnostics_.mention(edited_member(*edit).place, own->name.place);
  if (edit->verb == Edit::Remove && edit->path.size() == 1)
    removed.push_back(join(kind.name.text, ".", own->name.text));
  // The kind's own changes to the member came first.
  for (Decl* line : body) {
    const Edit* earlier = line->as<Edit>();
    if (!earlier || line->removed || !own->answers_to(edited_member(*earlier).text)) continue;
    diagnostics_.mention(edited_member(*earlier).place, own->name.place);
    edit_whole(*own, *earlier);
    line->removed = true;
  }
  edit_whole(*own, *edit);
}

}  // namespace sw
