// What `.xlsx` and `.ods` share: XML files in a zip archive, which hold grids of cells.
#pragma once

#include <memory>
#include <pugixml.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace sw::cli {

// Its message completes "cannot read the workbook: ".
struct BadWorkbook : std::runtime_error {
  using runtime_error::runtime_error;
};

class Archive {
 public:
  explicit Archive(const std::string& path);

  [[nodiscard]] bool has(const std::string& part) const;
  [[nodiscard]] pugi::xml_document read(const std::string& part) const;

 private:
  std::unique_ptr<void, int (*)(void*)> zip_;
};

struct Worksheet {
  // Rows and columns count from 0.
  void put(size_t row, size_t column, const std::string& text);
  [[noreturn]] void refuse_formula(size_t row, size_t column) const;

  std::string name;
  std::vector<std::vector<std::string>> rows;
  size_t bytes = 0;  // That its CSV takes at least.
};

// To the 15 digits that spreadsheets work with.
std::string number_text(double value);

std::vector<Worksheet> read_xlsx(const Archive& archive);
std::vector<Worksheet> read_ods(const Archive& archive);

}  // namespace sw::cli
