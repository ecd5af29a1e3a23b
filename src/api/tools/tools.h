// The tools' one call: a JSON request in, a JSON reply out. docs/json.md gives their shapes.
#pragma once

#include <string>
#include <string_view>

#include "analysis/import/given_sheet.h"
#include "analysis/problems.h"
#include "analysis/progress.h"
#include "load/loader.h"
#include "report/json.h"

namespace sw {

struct ToolsHost {
  Loader* files = nullptr;  // For requests that bring no `files`. Null: they can use only bundled packs.
  Progress progress;
  WorkbookReader read_workbook;  // Null: workbooks are refused.
};

// Any request gets a reply, however malformed it is. Calls may be made from several threads at once.
std::string call_tools(std::string_view request, const ToolsHost& host = {});

// The same, without the text at either end.
Json answer_request(const Json& request, const ToolsHost& host = {});

// The reply to a request that could not be carried out.
Json failed_reply(const Json& request, const Problems& problems);

}  // namespace sw
