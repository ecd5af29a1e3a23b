// An editor's questions, each with its answer as JSON and as lines of text.
#pragma once

#include <span>

#include "analysis/editor/workspace.h"
#include "report/json.h"

namespace sw {

struct EditorAnswer {
  editor::Workspace& workspace;
  editor::Span at;
  Json& reply;
  Problems& problems;
  std::optional<std::string> new_name;
  std::string text;
};

struct EditorQuestion {
  std::string_view name;
  bool needs_place;
  void (*answer)(EditorAnswer& answer);
};

std::span<const EditorQuestion> editor_questions();

}  // namespace sw
