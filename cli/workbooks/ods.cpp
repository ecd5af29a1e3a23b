// The cells of an OpenDocument spreadsheet.
#include "parts.h"

namespace sw::cli {
namespace {

bool is(pugi::xml_node node, std::string_view name) { return node.name() == name; }

// The next node inside `top`, in the order of the file.
pugi::xml_node next_within(pugi::xml_node top, pugi::xml_node node, bool enter) {
  if (enter && node.first_child()) return node.first_child();
  while (node != top && !node.next_sibling()) node = node.parent();
  return node == top ? pugi::xml_node() : node.next_sibling();
}

// Without its comments and drawings.
std::string shown_text(pugi::xml_node cell) {
  std::string text;
  for (const pugi::xml_node paragraph : cell.children("text:p")) {
    if (!text.empty()) text += '\n';
    for (pugi::xml_node node = paragraph; node; node = next_within(paragraph, node, true)) {
      text += is(node, "text:s") || is(node, "text:tab") ? " " : is(node, "text:line-break") ? "\n" : node.value();
    }
  }
  return text;
}

std::string ods_cell(pugi::xml_node cell) {
  const std::string_view type = cell.attribute("office:value-type").value();
  const double value = cell.attribute("office:value").as_double();
  if (cell.attribute("calcext:value-type").value() == std::string_view("error")) return shown_text(cell);
  if (type == "float" || type == "currency") return number_text(value);
  if (type == "percentage") return number_text(100 * value) + '%';
  if (type == "boolean") return cell.attribute("office:boolean-value").as_bool() ? "TRUE" : "FALSE";
  if (type == "date") return cell.attribute("office:date-value").value();
  const std::string_view text = cell.attribute("office:string-value").value();
  return text.empty() ? shown_text(cell) : std::string(text);
}

// Cells and rows that are alike are written once, with a count.
void read_ods_row(pugi::xml_node row, size_t first, size_t end, Worksheet& sheet) {
  size_t column = 0;
  for (const pugi::xml_node cell : row.children()) {
    if (!is(cell, "table:table-cell") && !is(cell, "table:covered-table-cell")) continue;
    const size_t repeats = cell.attribute("table:number-columns-repeated").as_uint(1);
    const std::string text = ods_cell(cell);
    if (cell.attribute("table:formula") && !cell.attribute("office:value-type") && !cell.child("text:p"))
      sheet.refuse_formula(first, column);
    for (size_t at = first; at < end && !text.empty(); ++at) {
      for (size_t i = 0; i < repeats; ++i) sheet.put(at, column + i, text);
    }
    column += repeats;
  }
}

}  // namespace

std::vector<Worksheet> read_ods(const Archive& archive) {
  const pugi::xml_document content = archive.read("content.xml");
  std::vector<Worksheet> sheets;
  for (const pugi::xml_node table :
       content.document_element().child("office:body").child("office:spreadsheet").children("table:table")) {
    Worksheet& sheet = sheets.emplace_back(Worksheet{table.attribute("table:name").value()});
    size_t rows = 0;
    // Rows may stand in groups.
    for (pugi::xml_node node = table; node;
         node = next_within(table, node, !is(node, "table:table-row") && !is(node, "table:shapes"))) {
      if (!is(node, "table:table-row")) continue;
      const size_t first = rows;
      rows += node.attribute("table:number-rows-repeated").as_uint(1);
      read_ods_row(node, first, rows, sheet);
    }
  }
  return sheets;
}

}  // namespace sw::cli
