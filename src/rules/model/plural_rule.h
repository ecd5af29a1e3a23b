// Which of a language's plural forms a number takes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sw {

class PluralRule {
 public:
  // From a catalogue's `Plural-Forms`, such as "nplurals=2; plural=(n > 1);". Nothing if that is malformed.
  static std::optional<PluralRule> read(std::string_view header);

  [[nodiscard]] size_t forms() const { return forms_; }
  [[nodiscard]] size_t form_for(double amount) const;
  friend bool operator==(const PluralRule&, const PluralRule&) = default;

 private:
  size_t forms_ = 2;
  std::string formula_ = "n!=1";  // In C's syntax, without spaces.
};

}  // namespace sw
