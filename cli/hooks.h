// What the tools' call cannot do itself, because it needs this machine. Each prints its own problems.
#pragma once

#include "report/json.h"

namespace sw::cli {

// Rewrites a request before the call. Gives 0, or else the exit code.
int prepare(Json& request);

// Writes a reply's `files`. Without `overwrite`, it writes none if any is already there.
bool write_files(const Json& files, bool overwrite);

}  // namespace sw::cli
