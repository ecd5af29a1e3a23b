// The cells of an Office Open XML workbook.
#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <map>

#include "parts.h"

namespace sw::cli {
namespace {

enum class Shown : uint8_t { Plain, Percent, Date };

// Some programs write `x:row` for `row`.
pugi::xml_document without_prefixes(pugi::xml_document document) {
  struct Renamer : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
      const std::string_view name = node.name();
      if (const size_t colon = name.find(':'); colon != std::string_view::npos)
        node.set_name(std::string(name.substr(colon + 1)).c_str());
      return true;
    }
  } renamer;
  document.traverse(renamer);
  return document;
}

// Of a plain string or of its runs, without the guides to reading them.
std::string string_text(pugi::xml_node item) {
  std::string text = item.child_value("t");
  for (const pugi::xml_node run : item.children("r")) text += run.child_value("t");
  constexpr std::string_view carriage_return = "_x000D_";
  for (size_t at = 0; (at = text.find(carriage_return, at)) != std::string::npos;)
    text.erase(at, carriage_return.size());
  return text;
}

Shown shown_by_code(std::string_view code) {
  for (size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (c == '%') return Shown::Percent;
    if (std::string_view("dmyhsDMYHS").find(c) != std::string_view::npos) return Shown::Date;
    if (c == '\\' || c == '_' || c == '*') ++at;
    if (c == '"' || c == '[') at = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
  }
  return Shown::Plain;
}

// The formats that a workbook need not spell out.
Shown shown_by_number(unsigned id) {
  if (id == 9 || id == 10) return Shown::Percent;
  const bool is_date =
      (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
  return is_date ? Shown::Date : Shown::Plain;
}

class XlsxReader {
 public:
  explicit XlsxReader(const Archive& archive) : archive_(archive) {}

  std::vector<Worksheet> read() {
    const pugi::xml_document relations = part("_rels/workbook.xml.rels");
    std::map<std::string, std::string> worksheets;
    for (const pugi::xml_node relation : relations.document_element().children("Relationship")) {
      const std::string_view type = relation.attribute("Type").value();
      const std::string target = relation.attribute("Target").value();
      if (type.ends_with("/worksheet")) worksheets[relation.attribute("Id").value()] = target;
      if (type.ends_with("/styles")) read_styles(part(target).document_element());
      if (type.ends_with("/sharedStrings")) read_strings(part(target).document_element());
    }
    const pugi::xml_document workbook = part("workbook.xml");
    from_1904_ = workbook.document_element().child("workbookPr").attribute("date1904").as_bool();
    std::vector<Worksheet> sheets;
    for (const pugi::xml_node listed : workbook.document_element().child("sheets").children("sheet")) {
      for (const pugi::xml_attribute id : listed.attributes()) {
        if (!std::string_view(id.name()).ends_with(":id") || !worksheets.contains(id.value())) continue;
        read_cells(part(worksheets[id.value()]).document_element(),
                   sheets.emplace_back(Worksheet{listed.attribute("name").value()}));
      }
    }
    return sheets;
  }

 private:
  [[nodiscard]] pugi::xml_document part(const std::string& target) const {
    return without_prefixes(archive_.read(target.starts_with('/') ? target.substr(1) : "xl/" + target));
  }

  void read_strings(pugi::xml_node table) {
    for (const pugi::xml_node item : table.children("si")) strings_.push_back(string_text(item));
  }

  void read_styles(pugi::xml_node styles) {
    std::map<unsigned, Shown> own;
    for (const pugi::xml_node format : styles.child("numFmts").children("numFmt"))
      own[format.attribute("numFmtId").as_uint()] = shown_by_code(format.attribute("formatCode").value());
    for (const pugi::xml_node style : styles.child("cellXfs").children("xf")) {
      const unsigned id = style.attribute("numFmtId").as_uint();
      styles_.push_back(own.contains(id) ? own[id] : shown_by_number(id));
    }
  }

  // A row or a cell that does not say where it is follows the one before.
  void read_cells(pugi::xml_node worksheet, Worksheet& sheet) const {
    unsigned row = 0;
    for (const pugi::xml_node cells : worksheet.child("sheetData").children("row")) {
      row = cells.attribute("r").as_uint(row + 1);
      size_t column = 0;
      for (const pugi::xml_node cell : cells.children("c")) {
        size_t lettered = 0;
        for (const char* c = cell.attribute("r").value(); *c >= 'A' && *c <= 'Z'; ++c)
          lettered = 26 * lettered + static_cast<size_t>(*c - 'A' + 1);
        column = lettered > 0 ? lettered : column + 1;
        if (cell.child("f") && cell.child("v").text().empty() && cell.attribute("t").value() != std::string_view("str"))
          sheet.refuse_formula(row - 1, column - 1);
        sheet.put(row - 1, column - 1, cell_text(cell));
      }
    }
  }

  [[nodiscard]] std::string cell_text(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const pugi::xml_text value = cell.child("v").text();
    if (type == "inlineStr") return string_text(cell.child("is"));
    if (value.empty()) return {};
    if (type == "s" && value.as_uint() >= strings_.size()) throw BadWorkbook("its texts are damaged");
    if (type == "s") return strings_[value.as_uint()];
    if (type == "b") return value.as_bool() ? "TRUE" : "FALSE";
    if (type != "n") return value.get();
    const size_t style = cell.attribute("s").as_uint();
    switch (style < styles_.size() ? styles_[style] : Shown::Plain) {
      case Shown::Plain: break;
      case Shown::Percent: return number_text(100 * value.as_double()) + '%';
      case Shown::Date: return date_text(value.as_double());
    }
    return number_text(value.as_double());
  }

  // A typed `5-10` becomes a date, which must not pass for a count of days.
  [[nodiscard]] std::string date_text(double serial) const {
    using namespace std::chrono;
    constexpr double last_day = 2958465;
    if (!(serial >= 0 && serial <= last_day)) return "#NUM!";
    const int64_t second = std::llround(serial * 86400);
    std::string time = fmt::format("{:02}:{:02}:{:02}", second / 3600 % 24, second / 60 % 60, second % 60);
    if (serial < 1) return time;
    const sys_days start = from_1904_ ? year(1904) / 1 / 1 : year(1899) / 12 / 30;
    const year_month_day date = start + days(second / 86400);
    return fmt::format("{}-{:02}-{:02}{}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()},
                       second % 86400 == 0 ? "" : "T" + time);
  }

  const Archive& archive_;
  std::vector<std::string> strings_;
  std::vector<Shown> styles_;
  bool from_1904_ = false;
};

}  // namespace

std::vector<Worksheet> read_xlsx(const Archive& archive) { return XlsxReader(archive).read(); }

}  // namespace sw::cli
