#pragma once

#include "analysis/problems.h"
#include "report/json.h"

namespace sw::cli {

// For `diff PACK --git REV`: adds the pack's files at that commit to the request as `old-files`. The work tree is not
// touched. As today, the rules read only inside their own folder and those `allowed`.
bool add_files_from_git(Json& request, const std::vector<std::string>& allowed, Problems& problems);

}  // namespace sw::cli
