// Workbooks, for `import`.
#pragma once

#include "analysis/import/given_sheet.h"

namespace sw::cli {

// A WorkbookReader. A cell gives its value in full, not as it is rounded for show, and a formula gives its last result.
std::vector<GivenSheet> read_workbook(const std::string& path, Problems& problems);

}  // namespace sw::cli
