// What one rules file declares, as it is written.
#pragma once

#include "analysis/editor/declarations.h"
#include "analysis/editor/workspace.h"

namespace sw::editor {

struct OutlineItem {
  Declaration declaration;
  Span name;
  Span extent;
  bool declares = true;                // Handlers, tests and most changes only have a place.
  std::optional<Selection> selection;  // In which what it holds has a meaning.
  std::vector<OutlineItem> children;
};

const std::vector<OutlineItem>& outline_of(const Workspace& workspace, Id file);

}  // namespace sw::editor
