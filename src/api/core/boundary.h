// What crosses the C boundary: strings, option structs, values and diagnostics.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/diagnostics.h"
#include "base/value.h"
#include "statwright/statwright.h"

namespace sw::api {

inline constexpr sw_string empty_string{"", 0};

inline sw_string lend(const std::string& text) { return {text.c_str(), text.size()}; }
sw_string lend(std::string&&) = delete;
inline std::string_view view(sw_string text) { return text.data ? std::string_view(text.data, text.size) : ""; }

// Like snprintf.
inline size_t copy_out(const std::string& whole, char* text, size_t capacity) {
  if (text && capacity > 0) text[whole.copy(text, capacity - 1)] = '\0';
  return whole.size();
}

// Results are optional.
template <typename T, typename U>
void give(T* out, U value) {
  if (out) *out = static_cast<T>(value);
}

// Copies options that an older or a newer header may have laid out. False if their size is not set, or if they ask
// for something that this version does not know.
template <typename Options>
bool read_options(const Options* given, Options& out) {
  out = {};
  if (!given) return true;
  const size_t size = given->size;
  if (size < sizeof given->size) return false;
  const size_t known = std::min(size, sizeof out);
  std::memcpy(&out, given, known);
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  return std::all_of(bytes + known, bytes + size, [](unsigned char byte) { return byte == 0; });
}

inline constexpr std::string_view bad_options =
    "the options' `size` is not set, or they use a field that this version of the library does not have";

inline double to_host(Value value) { return is_reference(value) ? static_cast<double>(to_handle(value)) : value; }

// A diagnostic together with the text that its C form points into.
class HeldDiagnostic {
 public:
  HeldDiagnostic() = default;
  HeldDiagnostic(const HeldDiagnostic&) = delete;
  HeldDiagnostic& operator=(const HeldDiagnostic&) = delete;

  // Without a `text`, it is laid out when somebody first asks.
  void set(sw_status status, Diagnostic diagnostic, std::string text = {}) {
    source_ = std::move(diagnostic);
    text_ = std::move(text);
    lent_.status = status;
    lent_.refusal = nullptr;
  }

  void set_refusal(sw_refusal refusal, std::string reason) {
    reason_ = std::move(reason);
    refusal_ = refusal;
    refusal_.reason = api::lend(reason_);
    lent_.refusal = &refusal_;
  }

  [[nodiscard]] sw_status status() const { return lent_.status; }

  sw_diagnostic& lend() {
    if (text_.empty()) text_ = render(source_);
    while (text_.ends_with('\n')) text_.pop_back();
    lent_.line = source_.location.line;
    lent_.column = source_.location.column;
    lent_.file = api::lend(source_.location.file);
    lent_.message = api::lend(source_.message);
    lent_.hint = api::lend(source_.hint);
    lent_.text = api::lend(text_);
    return lent_;
  }

 private:
  Diagnostic source_;
  std::string text_;
  std::string reason_;
  sw_refusal refusal_{};
  sw_diagnostic lent_{};
};

inline Diagnostic complaint(std::string_view message, std::string_view hint = {}) {
  Diagnostic diagnostic;
  diagnostic.message = message;
  diagnostic.hint = hint;
  return diagnostic;
}

}  // namespace sw::api
