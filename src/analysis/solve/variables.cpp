#include "analysis/solve/variables.h"

#include "analysis/session.h"
#include "base/text.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"
#include "syntax/encoding.h"
#include "syntax/lexer.h"

namespace sw::solve {
namespace {

struct WrittenVariable {
  std::string name;
  std::string type;
  std::string range;
};

// `=` may stand for `in`, as it does in an axis.
WrittenVariable split_variable(const std::string& text) {
  const Source source("", syntax::decode_text(text).text);
  Diagnostics ignored;
  size_t count = 0;
  WrittenVariable written;
  std::string* part = &written.name;
  uint32_t begin = 0;
  for (const syntax::Token& token : syntax::tokenize(syntax::all_of(source), count, ignored)) {
    const bool starts_range = token.is("in") || token.is("=");
    if (part != &written.range && (starts_range || token.is(":"))) {
      part = starts_range ? &written.range : &written.type;
      if (starts_range) written.range = "..";
      begin = token.place.end;
    } else if (token.kind != syntax::Token::End) {
      *part = Place{&source, begin, token.place.end}.excerpt();
    }
  }
  return written;
}

bool read_range(const Pack& pack, const std::string& text, Variable& variable, Problems& problems) {
  TypedTexts texts;
  Problems ignored;
  const std::optional<syntax::Axis> axis = texts.parse(syntax::parse_axis, text, "--vary", ignored);
  if (!axis || !axis->range || axis->items.size() < 2 || !axis->name.empty()) {
    return problems.wrong_call(
        join("--vary cannot read the range ", quote(text)),
        join("write it like '", variable.name, " in 0..10' or '", variable.name, " in 0..1 step 5%'"));
  }
  Dial& dial = variable.dial;
  const std::array numbers = {&dial.low, &dial.high, &dial.step};
  for (size_t i = 0; i < axis->items.size(); ++i) {
    const CompiledSnippet item = compile_snippet(pack, {.expected = number_type, .written = axis->items[i]});
    Diagnostics diagnostics;
    const auto value =
        item.snippet ? constant_value(pack.rules, *item.snippet->formula, &diagnostics, "a range") : std::nullopt;
    if (!problems.add(item.diagnostics) || !problems.add(diagnostics.sorted()) || !value) return false;
    *numbers[i] = *value;
    variable.tunable.display.percent |= axis->items[i]->place.text().ends_with('%');
  }
  if (axis->items.size() > 2 && dial.step <= 0)
    return problems.wrong_call(join("the step of ", quote(text), " must be more than 0"));
  return dial.low <= dial.high ||
         problems.wrong_call(join("the range ", quote(text), " is empty"), "write the lower end first");
}

bool fit_range(Variable& variable, bool whole, Problems& problems) {
  Dial& dial = variable.dial;
  const Domain& domain = variable.tunable.domain;
  if (!number::finite(dial.high - dial.low)) {
    return problems.wrong_call(join(quote(variable.name), " needs a range with two ends"),
                               join("write it like --vary '", variable.name, " in 0..10'"));
  }
  if (whole && (dial.step != std::floor(dial.step) || (dial.step > 0 && dial.low != std::floor(dial.low))))
    return problems.wrong_call(join(quote(variable.name), " is whole, so its steps must be too"));
  if (whole && dial.step == 0) dial = {number::ceil(dial.low), dial.high, 1};

  // What the rules do not allow is no part of the question.
  variable.is_cut = dial.low < domain.low || dial.high > domain.high;
  dial.high = std::min(dial.high, domain.high);
  if (dial.low < domain.low && (dial.step == 0 || (dial.step == 1 && whole))) {
    dial.low = whole ? number::ceil(domain.low) : domain.low;
  } else if (dial.low < domain.low) {
    dial.low = round_to_digits(dial.low + number::ceil((domain.low - dial.low) / dial.step) * dial.step, 15);
  }
  if (dial.step == 1 && dial.low == std::floor(dial.low)) {
    dial.high = number::floor(dial.high);
  } else if (dial.step > 0) {
    // Past 2^53 a float skips whole numbers, and fractions are rounded to fewer digits than that.
    const double size = std::max(-dial.low, dial.high);
    const bool is_exact = dial.step == std::floor(dial.step) && dial.low == std::floor(dial.low) && size <= 0x1p53;
    if (!is_exact && dial.step < size * 1e-12) {
      return problems.wrong_call(join("the step of ", quote(variable.name), " is too fine for its range"),
                                 "leave it out");
    }
    dial.high = round_to_digits(dial.low + number::floor((dial.high - dial.low) / dial.step) * dial.step, 15);
  }
  return dial.low <= dial.high ||
         problems.wrong_call(join("this range holds no value that ", quote(variable.name), " can have"),
                             domain.restricts() ? describe_misfit(variable.name, domain, dial.low) : "");
}

// A preset's value may be a formula, or left to its kind.
double present_value(const std::shared_ptr<const Pack>& pack, const Tunable& tunable, const WorldOptions& options) {
  if (!is_nothing(tunable.value) || tunable.preset == no_id) return tunable.value;
  const Rules& rules = pack->rules;
  const Member& member = rules.member(tunable.member);
  const std::string formula =
      join("mean(", rules.presets[tunable.preset].name, ".", member.name, member.form == Form::Input ? ".base)" : ")");
  Problems ignored;
  const std::unique_ptr<Session> session = Session::open(pack, {.world = options}, ignored);
  const std::shared_ptr<Snippet> snippet = session ? session->compile(formula, "--vary", ignored) : nullptr;
  Value value = nothing;
  return snippet && session->evaluate(*snippet, value, ignored) ? value : nothing;
}

}  // namespace

std::optional<Variable> read_variable(const std::shared_ptr<const Pack>& pack, const std::string& text,
                                      const WorldOptions& options, Problems& problems) {
  const WrittenVariable written = split_variable(text);
  std::optional<Tunable> tunable = find_tunable(*pack, written.name, "--vary", problems);
  if (!tunable) return std::nullopt;
  const Domain domain = tunable->domain;
  if (domain.type != number_type) {
    problems.wrong_call(
        join(quote(written.name), " holds ", describe_type(pack->rules, domain.type), ", and --vary takes numbers"),
        "`statwright table` can try each value with --over");
    return std::nullopt;
  }
  if (!written.type.empty() && written.type != "int") {
    problems.wrong_call(join("--vary cannot read ", quote(text)),
                        join("write it like '", written.name, ": int in 0..10'"));
    return std::nullopt;
  }
  Variable variable{written.name, std::move(*tunable), {domain.low, domain.high}};
  if ((!written.range.empty() && !read_range(*pack, written.range, variable, problems)) ||
      !fit_range(variable, domain.whole || !written.type.empty(), problems))
    return std::nullopt;
  const double now = present_value(pack, variable.tunable, options);
  variable.dial.origin = is_nothing(now) ? variable.dial.snap(0) : now;
  return variable;
}

}  // namespace sw::solve
