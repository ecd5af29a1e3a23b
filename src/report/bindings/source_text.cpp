#include "report/bindings/source_text.h"

#include <algorithm>
#include <numeric>

#include "base/printable.h"

namespace sw {
namespace {

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  char before = '_';
  for (const char c : name) {
    if (c != '_' && (before == '_' || (is_small_letter(before) && is_capital(c)))) words.emplace_back();
    if (c != '_') words.back() += c;
    before = c;
  }
  if (words.empty()) words.emplace_back("unnamed");
  return words;
}

std::string without_leading_digit(std::string word) { return word[0] <= '9' ? "_" + word : std::move(word); }

}  // namespace

std::string snake_case(std::string_view name) {
  std::string spelt;
  for (const std::string& word : words_of_name(name)) {
    if (!spelt.empty()) spelt += '_';
    for (const char c : word) spelt += is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return without_leading_digit(std::move(spelt));
}

std::string pascal_case(std::string_view name) {
  std::string spelt;
  for (std::string& word : words_of_name(name)) {
    if (is_small_letter(word[0])) word[0] = static_cast<char>(word[0] - 'a' + 'A');
    spelt += word;
  }
  return without_leading_digit(std::move(spelt));
}

std::string as_written(std::string_view name) { return std::string(name); }

IdentifierScope& IdentifierScope::reserve(std::string_view words) {
  for (size_t start = 0; start < words.size();) {
    const size_t end = std::min(words.find(' ', start), words.size());
    reserved_.emplace(words.substr(start, end - start));
    start = end + 1;
  }
  return *this;
}

std::string IdentifierScope::claim(std::string_view name) {
  const std::string spelt = spell_(name);
  std::string identifier = reserved_.contains(spelt) ? spelt + "_" : spelt;
  for (size_t count = 2; !taken_.insert(identifier).second; ++count) identifier = join(spelt, "_", count);
  return identifier;
}

std::vector<std::string> IdentifierScope::claim_names(const std::vector<std::string_view>& names) {
  // A name that needs no change keeps itself. Among the others, `max_hp` comes before `maxHp`.
  const auto rank = [&](size_t at) {
    const std::string_view name = names[at];
    return std::tuple(spell_(name) != name || reserved_.contains(name), snake_case(name) != name, name);
  };
  std::vector<size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, rank);
  std::vector<std::string> identifiers(names.size());
  for (const size_t at : order) identifiers[at] = claim(names[at]);
  return identifiers;
}

std::string summary_line(const Named& named) {
  std::string line;
  for (const std::string& part : {named.label, named.doc}) {
    std::string sentence = printable(part);
    sentence.erase(sentence.find_last_not_of(' ') + 1);
    if (!sentence.empty()) line += join(line.empty() ? "" : " ", sentence, sentence.ends_with('.') ? "" : ".");
  }
  return line;
}

std::string pack_heading(const Rules& rules) {
  if (rules.title.empty() && rules.name.empty()) return "a pack";
  return printable(rules.title.empty() ? rules.name : rules.title);
}

std::string default_name_space(const Rules& rules) { return join(rules.name.empty() ? "game" : rules.name, "_rules"); }

void SourceText::close(std::string_view end) {
  if (text_.ends_with("\n\n")) text_.pop_back();
  --depth_;
  add_line(end);
}

void SourceText::gap() {
  if (!text_.ends_with("\n\n") && !text_.ends_with("{\n")) text_ += '\n';
}

void SourceText::add_line(std::string_view content) {
  text_.append(depth_ * indent_width_, ' ').append(content) += '\n';
}

}  // namespace sw
