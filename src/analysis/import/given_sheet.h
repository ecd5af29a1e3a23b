// The sheets that `import` starts from.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/problems.h"

namespace sw {

struct GivenSheet {
  std::string path;
  std::string bytes;
};

// Gives each worksheet of an `.xlsx` or `.ods` file that holds anything, as CSV.
using WorkbookReader = std::function<std::vector<GivenSheet>(const std::string& path, Problems& problems)>;

}  // namespace sw
