// Hands each worksheet of the workbook at argv[1] to the page, as CSV.
#include <emscripten.h>

#include "workbooks/workbook.h"

// clang-format off
EM_JS(void, give_sheet, (const char* path, const char* bytes, size_t size), {
  Module["onSheet"](UTF8ToString(path), HEAPU8.slice(bytes, bytes + size));
})
EM_JS(void, give_failure, (const char* message), { Module["onFailure"](UTF8ToString(message)); })
// clang-format on

int main(int /*count*/, char** arguments) {
  sw::Problems problems;
  for (const sw::GivenSheet& sheet : sw::cli::read_workbook(arguments[1], problems))
    give_sheet(sheet.path.c_str(), sheet.bytes.data(), sheet.bytes.size());
  for (const sw::Diagnostic& problem : problems.list()) give_failure(problem.message.c_str());
}
