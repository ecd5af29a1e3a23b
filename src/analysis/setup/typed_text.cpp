#include "analysis/setup/typed_text.h"

#include <fmt/format.h>

#include "analysis/wording/phrases.h"
#include "base/limits.h"
#include "base/text.h"
#include "rules/model/describe.h"
#include "syntax/encoding.h"
#include "syntax/lexer.h"

namespace sw {
namespace {

// Mistakes are left for the parser to report.
std::vector<syntax::Token> tokens_of(const Source& source) {
  Diagnostics ignored;
  size_t count = 0;
  return syntax::tokenize(syntax::all_of(source), count, ignored);
}

}  // namespace

Place TypedTexts::keep(std::string_view text, std::string origin, Diagnostics& diagnostics) {
  if (text.size() > limits::file_bytes) {
    diagnostics.error({}, join("the ", origin, " is past the limit of ", limits::file_bytes >> 20, " MiB"));
    text = "none";
  }
  return syntax::all_of(sources_.emplace_back(std::move(origin), syntax::decode_text(text).text));
}

std::optional<TypedLet> split_let(std::string_view text) {
  const Source source("", syntax::decode_text(text).text);
  const std::vector<syntax::Token> tokens = tokens_of(source);
  if (tokens.size() < 4 || !tokens[0].is("let") || tokens[1].kind != syntax::Token::Word || !tokens[2].is("=")) {
    return std::nullopt;
  }
  TypedLet let{std::string(tokens[1].text), std::string(source.text().substr(tokens[3].place.begin))};
  const auto may_end_it = [](const syntax::Token& token) { return token.is(";") || token.starts_line; };
  Problems ignored;
  if (std::ranges::any_of(tokens, may_end_it) && !TypedTexts().parse(syntax::parse_formula, let.formula, "", ignored)) {
    return std::nullopt;
  }
  return let;
}

std::string respell(std::string_view text, const std::function<std::string_view(std::string_view)>& spelling) {
  const Source source("", syntax::decode_text(text).text);
  std::string out;
  size_t copied = 0;
  for (const syntax::Token& token : tokens_of(source)) {
    if (token.kind != syntax::Token::Word) continue;
    out += join(source.text().substr(copied, token.place.begin - copied), spelling(token.text));
    copied = token.place.end;
  }
  return out.append(source.text().substr(copied));
}

std::string text_literal(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') out += '\\';
    out += c == '\n' ? 'n' : c;
  }
  return out + '"';
}

std::string literal(const Rules& rules, Type type, Value value) {
  if (type.tag == Type::Text) return text_literal(format_value(rules, type, value));
  return type.tag == Type::Number ? fmt::format("{}", tidy(value)) : format_value(rules, type, value);
}

std::string cell_hint(const Rules& rules, const Member& member) {
  if (member.cell_count == 0) return join(quote(member.name), " has no index");
  return join("its cells run from ", quote(rules.member(member.first_cell).name), " to ",
              quote(rules.member(member.first_cell + member.cell_count - 1).name));
}

CallText CallText::of(const syntax::Expr& call) {
  const bool brackets = call.shape == syntax::Shape::Call;
  const syntax::Expr& callee = brackets ? call[0] : call;
  CallText out{
      callee.shape == syntax::Shape::Name ? std::string(callee.name.text) : callee.place.excerpt(), {}, brackets};
  for (const syntax::Argument& argument : call.arguments) {
    const std::string name = argument.cell ? of(*argument.cell).text() : std::string(argument.name.text);
    out.arguments.push_back({name, argument.value->place.excerpt()});
  }
  return out;
}

std::string CallText::text() const {
  std::vector<std::string> list;
  list.reserve(arguments.size());
  for (const auto& [name, value] : arguments) list.push_back(name.empty() ? value : join(name, " = ", value));
  return brackets || !list.empty() ? join(callee, "(", comma_list(list), ")") : callee;
}

Who Who::of(const syntax::Expr& creation) {
  if (creation.shape != syntax::Shape::With) return {CallText::of(creation)};
  Who who = of(creation[0]);
  for (size_t i = 1; i < creation.items.size(); ++i) who.effects.push_back(CallText::of(creation[i]).text());
  return who;
}

void Who::set(const Named& input, size_t position, double value) {
  std::vector<CallText::Argument>& given = head.arguments;
  size_t at = 0;
  while (at < given.size() && !(given[at].name.empty() ? at == position : input.answers_to(given[at].name))) ++at;
  if (at == given.size()) given.push_back({input.name});
  given[at].value = fmt::format("{}", tidy(value));
}

void Who::overrule(std::vector<CallText::Argument> arguments) {
  if (!arguments.empty()) head = {head.arguments.empty() ? head.callee : head.text(), std::move(arguments)};
}

std::string Who::text() const {
  return effects.empty() ? head.text() : join(head.text(), " with [", comma_list(effects), "]");
}

}  // namespace sw
