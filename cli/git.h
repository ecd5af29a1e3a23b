#pragma once

#include "analysis/problems.h"
#include "report/json.h"

namespace sw::cli {

// For `diff PACK --git REV`: adds the pack's files at that commit to the request as `old-files`. The work tree is not
// touched.
bool add_files_from_git(Json& request, Problems& problems);

}  // namespace sw::cli
