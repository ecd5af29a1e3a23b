#include "workbook.h"

#include <fmt/format.h>
#include <minizip/unzip.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "parts.h"

namespace sw::cli {
namespace {

std::string csv_text(const Worksheet& sheet) {
  size_t width = 0;
  for (const auto& row : sheet.rows) width = std::max(width, row.size());
  std::string text;
  for (const auto& row : sheet.rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const bool needs_quotes = row[i].find_first_of(",;|\t\"\r\n") != std::string::npos;
      std::string cell;
      for (const char c : row[i]) cell.append(c == '"' ? 2 : 1, c);
      text += join(i > 0 ? "," : "", needs_quotes ? join("\"", cell, "\"") : cell);
    }
    text += std::string(row.empty() ? 0 : width - row.size(), ',') + '\n';
  }
  // Excel needs the mark to open it as UTF-8.
  return std::ranges::any_of(text, [](char c) { return (c & 0x80) != 0; }) ? "\xEF\xBB\xBF" + text : text;
}

// A worksheet that was never given a name takes the workbook's.
std::string csv_path(const std::string& workbook, std::string name, bool alone) {
  std::string stem = workbook.substr(0, workbook.rfind('.'));
  if (name.empty() || (alone && name.ends_with('1'))) return stem + ".csv";
  for (char& c : name) {
    if (std::string_view("/\\:*?\"<>|.").find(c) != std::string_view::npos || static_cast<unsigned char>(c) < ' ')
      c = '_';
  }
  return join(stem, "/", name, ".csv");
}

}  // namespace

Archive::Archive(const std::string& path) : zip_(unzOpen64(path.c_str()), unzClose) {
  if (!zip_) throw BadWorkbook("it is damaged");
}

bool Archive::has(const std::string& part) const {
  constexpr int in_any_case = 2;
  return unzLocateFile(zip_.get(), part.c_str(), in_any_case) == UNZ_OK;
}

pugi::xml_document Archive::read(const std::string& part) const {
  constexpr size_t most_bytes = size_t{256} << 20;
  unz_file_info64 info{};
  if (!has(part) || unzGetCurrentFileInfo64(zip_.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
    throw BadWorkbook(join("its part ", quote(part), " is missing"));
  if (info.uncompressed_size > most_bytes) throw BadWorkbook(join("its part ", quote(part), " is past 256 MiB"));
  std::string bytes(info.uncompressed_size, '\0');
  pugi::xml_document document;
  if (unzOpenCurrentFile(zip_.get()) != UNZ_OK ||
      unzReadCurrentFile(zip_.get(), bytes.data(), static_cast<unsigned>(bytes.size())) != std::ssize(bytes) ||
      unzCloseCurrentFile(zip_.get()) != UNZ_OK ||
      !document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata))
    throw BadWorkbook(join("its part ", quote(part), " is damaged, or has a password"));
  return document;
}

void Worksheet::put(size_t row, size_t column, const std::string& text) {
  if (text.empty()) return;
  if (row >= limits::declarations || column >= limits::columns)
    throw BadWorkbook(join(quote(name), " is past ", limits::declarations, " rows or ", limits::columns, " columns"));
  if (row >= rows.size()) rows.resize(row + 1);
  bytes += text.size() + column + 1 - std::min(column + 1, rows[row].size());
  if (bytes > limits::file_bytes) throw BadWorkbook(join(quote(name), " is past ", limits::file_bytes >> 20, " MiB"));
  if (column >= rows[row].size()) rows[row].resize(column + 1);
  rows[row][column] = text;
}

void Worksheet::refuse_formula(size_t row, size_t column) const {
  throw BadWorkbook(join("the formula in row ", row + 1, ", column ", column + 1, " of ", quote(name),
                         " has never been worked out; open the workbook in a spreadsheet, and save it"));
}

std::string number_text(double value) { return fmt::format("{:.15g}", value); }

std::vector<GivenSheet> read_workbook(const std::string& path, Problems& problems) {
  std::vector<GivenSheet> given;
  try {
    const Archive archive(path);
    if (!archive.has("content.xml") && !archive.has("xl/workbook.xml"))
      throw BadWorkbook("it is neither `.xlsx` nor `.ods`");
    std::vector<Worksheet> sheets = archive.has("content.xml") ? read_ods(archive) : read_xlsx(archive);
    std::erase_if(sheets, [](const Worksheet& sheet) { return sheet.rows.empty(); });
    if (sheets.empty()) throw BadWorkbook("it has no cells");
    for (const Worksheet& sheet : sheets)
      given.push_back({csv_path(path, sheet.name, sheets.size() == 1), csv_text(sheet)});
  } catch (const BadWorkbook& bad) {
    problems.error(join("cannot read the workbook ", quote(path), ": ", bad.what()));
  }
  return given;
}

}  // namespace sw::cli
