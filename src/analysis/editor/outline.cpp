#include "analysis/editor/outline.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/parse.h"

namespace sw::editor {
namespace {

class Outliner {
 public:
  explicit Outliner(Id file) : file_(file) {}

  [[nodiscard]] std::vector<OutlineItem> items(const std::vector<syntax::Decl*>& list) const {
    std::vector<OutlineItem> out;
    for (const syntax::Decl* decl : list) add(*decl, out);
    return out;
  }

 private:
  [[nodiscard]] Span span(const Place& place) const { return {file_, place.begin, place.end}; }

  [[nodiscard]] OutlineItem named(const syntax::Head& head, std::string_view sort) const {
    const std::string name(head.name.text);
    return {{name, std::string(sort), join(sort, " ", name), head.label, head.doc},
            span(head.name.place),
            span(head.name.place)};
  }

  [[nodiscard]] OutlineItem unnamed(std::string title, std::string_view sort, const Place& place) const {
    return {{std::move(title), std::string(sort)}, span(place), span(place), false};
  }

  void add(const syntax::Decl& decl, std::vector<OutlineItem>& out) const {
    if (const auto* handler = decl.as<syntax::Handler>()) {
      out.push_back(unnamed(handler->place.excerpt(), "handler", handler->place));
    } else if (const auto* test = decl.as<syntax::Test>()) {
      out.push_back(unnamed(join("\"", decl.label, "\""), "test", decl.name.place));
      std::string at = join("pack", test->at.starts_with('+') || test->at.starts_with('@') ? "" : "@", test->at);
      if (!test->at.empty()) out.back().selection = Selection::split(at);
    } else if (const auto* edit = decl.as<syntax::Edit>()) {
      if (edit->replacement) return add(*edit->replacement, out);
      if (edit->verb != syntax::Edit::InsertStep && edit->verb != syntax::Edit::ReplaceStep) return;
      out.push_back(named(*edit->step, "step"));
      out.back().declares = !edit->step->layer;
    } else if (decl.as<syntax::Rows>()) {
      out.push_back(unnamed(std::string(decl.name.text), decl.keyword.text, decl.name.place));
    } else if (decl.name && !decl.as<syntax::ClockLine>()) {
      out.push_back(named(decl, decl.keyword.text));
      add_parts(decl, out.back());
    } else {
      return;
    }
    out.back().extent = span(decl.extent);
  }

  void add_parts(const syntax::Decl& decl, OutlineItem& item) const {
    const auto add_all = [&](const auto& heads, std::string_view sort) {
      for (const syntax::Head& head : heads) {
        if (head.name) item.children.push_back(named(head, sort));
      }
    };
    const auto add_steps = [&](const std::vector<syntax::Step>& steps) {
      for (const syntax::Step& step : steps) {
        if (!step.layer) item.children.push_back(named(step, "step"));
      }
    };
    if (const auto* kind = decl.as<syntax::Kind>()) item.children = items(kind->body);
    if (const auto* changes = decl.as<syntax::Changes>()) {
      item.children = items(changes->body);
      const std::string& name = item.declaration.name;
      item.selection = decl.keyword.text == "variant" ? Selection{{}, {name}} : Selection{name};
    }
    if (const auto* list = decl.as<syntax::Enum>()) {
      add_all(list->fields, "field");
      add_all(list->members, "member");
    }
    if (const auto* member = decl.as<syntax::Member>()) {
      add_all(member->context, "parameter");
      add_steps(member->steps);
    }
    if (const auto* pipeline = decl.as<syntax::Pipeline>()) add_steps(pipeline->steps);
    if (const auto* function = decl.as<syntax::Function>()) add_all(function->parameters, "parameter");
    if (const auto* action = decl.as<syntax::Action>()) add_all(action->parameters, "parameter");
    if (const auto* event = decl.as<syntax::Event>()) add_all(event->parameters, "parameter");
    if (const auto* table = decl.as<syntax::Table>()) add_all(table->keys, "parameter");
    if (const auto* effect = decl.as<syntax::Effect>()) {
      add_all(effect->parameters, "parameter");
      add_all(effect->lets, "let");
      add_all(effect->phases, "phase");
      for (const syntax::Handler& handler : effect->handlers)
        item.children.push_back(unnamed(handler.place.excerpt(), "handler", handler.place));
    }
    std::ranges::sort(item.children, {}, &OutlineItem::name);
  }

  Id file_;
};

}  // namespace

const std::vector<OutlineItem>& outline_of(const Workspace& workspace, Id file) {
  const Document& document = workspace[file];
  if (document.outline) return *document.outline;
  syntax::Store store;
  Diagnostics ignored;
  std::vector<OutlineItem> items;
  if (!document.is_sheet()) items = Outliner(file).items(syntax::parse_file(document.source, store, ignored));
  document.outline = std::make_shared<const std::vector<OutlineItem>>(std::move(items));
  return *document.outline;
}

}  // namespace sw::editor
