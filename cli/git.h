#pragma once

#include "report/json.h"

namespace sw::cli {

// For `diff PACK --git REV`: adds the pack's files at that commit to the request as `old-files`. The work tree is not
// touched. Gives 0, or else the exit code.
int add_files_from_git(Json& request);

}  // namespace sw::cli
