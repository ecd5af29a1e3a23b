#include "api/tools/given_files.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "syntax/encoding.h"

namespace sw {
namespace {

constexpr std::string_view base64_alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr uint8_t not_base64 = 0xFF;

constexpr std::array<uint8_t, 256> base64_values = [] {
  std::array<uint8_t, 256> values{};
  values.fill(not_base64);
  for (size_t i = 0; i < base64_alphabet.size(); ++i)
    values[static_cast<uint8_t>(base64_alphabet[i])] = static_cast<uint8_t>(i);
  return values;
}();

uint8_t base64_value(char digit) { return base64_values[static_cast<uint8_t>(digit)]; }

std::string_view base64_digits(const Json& padded) {
  const std::string_view text = padded.get_ref<const std::string&>();
  return text.substr(0, text.size() - (text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0));
}

bool is_base64(const Json& value) {
  return value.is_string() && value.get_ref<const std::string&>().size() % 4 == 0 &&
         std::ranges::none_of(base64_digits(value), [](char digit) { return base64_value(digit) == not_base64; });
}

std::string from_base64(const Json& value) {
  std::string bytes;
  uint32_t bits = 0;
  int count = 0;
  for (const char digit : base64_digits(value)) {
    bits = bits << 6 | base64_value(digit);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

std::string to_base64(std::string_view bytes) {
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < 3; ++i) bits = bits << 8 | (i < group.size() ? static_cast<uint8_t>(group[i]) : 0U);
    for (size_t i = 0; i < 4; ++i) text += i <= group.size() ? base64_alphabet[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace

Json file_json(const std::string& bytes) {
  const bool is_utf8 =
      !syntax::decode_text(bytes).first_bad && !bytes.starts_with('\xFF') && !bytes.starts_with('\xFE');
  return is_utf8 ? Json(bytes) : Json{{"base64", to_base64(bytes)}};
}

bool holds_files(const Json& value) {
  return value.is_object() && std::all_of(value.begin(), value.end(), [](const Json& file) {
           return file.is_string() || (file.size() == 1 && file.contains("base64") && is_base64(file["base64"]));
         });
}

PackFiles::Texts given_files(const Json& value) {
  PackFiles::Texts files;
  for (const auto& item : value.items()) {
    const Json& file = item.value();
    files[item.key()] = file.is_string() ? file.get<std::string>() : from_base64(file["base64"]);
  }
  return files;
}

}  // namespace sw
