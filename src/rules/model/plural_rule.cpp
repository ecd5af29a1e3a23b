#include "rules/model/plural_rule.h"

#include <algorithm>

#include "base/number.h"
#include "base/ranges.h"

namespace sw {
namespace {

// Works a formula out as it reads it. Arabic's, with six forms, has about 70 characters.
class PluralFormula {
 public:
  static constexpr size_t longest = 500;

  static std::optional<uint64_t> value(std::string_view text, uint64_t n) {
    PluralFormula formula(text, n);
    const uint64_t result = formula.choice();
    return formula.sound_ && formula.rest_.empty() ? std::optional(result) : std::nullopt;
  }

 private:
  struct Operator {
    std::string_view sign;
    int rank;
    uint64_t (*apply)(uint64_t, uint64_t);
  };

  PluralFormula(std::string_view text, uint64_t n) : rest_(text), n_(n) {}

  bool take(std::string_view sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  uint64_t choice() {
    const uint64_t condition = operation(0);
    if (!take("?")) return condition;
    const uint64_t first = choice();
    if (!take(":")) sound_ = false;
    const uint64_t second = choice();
    return condition != 0 ? first : second;
  }

  uint64_t operation(int least_rank) {
    using N = uint64_t;
    static constexpr Operator operators[] = {{"||", 0, [](N a, N b) -> N { return a != 0 || b != 0; }},
                                             {"&&", 1, [](N a, N b) -> N { return a != 0 && b != 0; }},
                                             {"==", 2, [](N a, N b) -> N { return a == b; }},
                                             {"!=", 2, [](N a, N b) -> N { return a != b; }},
                                             {"<=", 3, [](N a, N b) -> N { return a <= b; }},
                                             {">=", 3, [](N a, N b) -> N { return a >= b; }},
                                             {"<", 3, [](N a, N b) -> N { return a < b; }},
                                             {">", 3, [](N a, N b) -> N { return a > b; }},
                                             {"+", 4, [](N a, N b) -> N { return a + b; }},
                                             {"-", 4, [](N a, N b) -> N { return a - b; }},
                                             {"*", 5, [](N a, N b) -> N { return a * b; }},
                                             {"/", 5, [](N a, N b) -> N { return b == 0 ? 0 : a / b; }},
                                             {"%", 5, [](N a, N b) -> N { return b == 0 ? 0 : a % b; }}};
    for (uint64_t left = operand();;) {
      const auto* next = ranges::find_if(operators, [&](const Operator& o) { return rest_.starts_with(o.sign); });
      if (next == std::end(operators) || next->rank < least_rank) return left;
      take(next->sign);
      left = next->apply(left, operation(next->rank + 1));
    }
  }

  uint64_t operand() {
    if (take("n")) return n_;
    if (take("!")) return operand() == 0;
    if (take("(")) {
      const uint64_t inner = choice();
      if (!take(")")) sound_ = false;
      return inner;
    }
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    if (digits.empty()) sound_ = false;
    take(digits);
    uint64_t whole = 0;
    for (const char digit : digits) whole = whole * 10 + static_cast<uint64_t>(digit - '0');
    return whole;
  }

  std::string_view rest_;
  uint64_t n_;
  bool sound_ = true;
};

std::string_view plural_setting(std::string_view header, std::string_view name) {
  const size_t at = header.find(name);
  if (at == std::string_view::npos) return {};
  header.remove_prefix(at + name.size());
  return header.substr(0, header.find(';'));
}

}  // namespace

std::optional<PluralRule> PluralRule::read(std::string_view header) {
  if (header.size() > PluralFormula::longest) return std::nullopt;
  std::string text(header);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
  PluralRule rule;
  rule.forms_ = static_cast<size_t>(PluralFormula::value(plural_setting(text, "nplurals="), 0).value_or(0));
  rule.formula_ = plural_setting(text, "plural=");
  // Every language's rule goes by the last two digits, but for a few of the smallest numbers.
  for (uint64_t n = 0; n < 200; ++n) {
    if (PluralFormula::value(rule.formula_, n).value_or(rule.forms_) >= rule.forms_) return std::nullopt;
  }
  return rule;
}

size_t PluralRule::form_for(double amount) const {
  // A catalogue knows only whole numbers. In most languages, a fraction takes the form that 2 takes.
  const double size = amount < 0 ? -amount : amount;
  const uint64_t n = size < 1e18 && number::whole(size) ? static_cast<uint64_t>(number::round(size)) : 2;
  return static_cast<size_t>(std::min<uint64_t>(PluralFormula::value(formula_, n).value_or(0), forms_ - 1));
}

}  // namespace sw
