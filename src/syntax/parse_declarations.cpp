#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "base/text.h"
#include "syntax/parser.h"
#include "syntax/sheet.h"

namespace sw::syntax {
namespace {

constexpr std::string_view member_words[] = {"input", "stat", "roll", "pool", "link", "slot"};
constexpr std::string_view other_words[] = {"pack",    "clock",    "enum",   "const",    "fn",       "table",
                                            "layer",   "pipeline", "kind",   "effect",   "preset",   "effects",
                                            "presets", "event",    "action", "scenario", "revision", "variant",
                                            "test",    "abstract", "use"};

bool is_member_word(std::string_view word) {
  return std::find(std::begin(member_words), std::end(member_words), word) != std::end(member_words);
}

}  // namespace

bool is_declaration_word(std::string_view word) {
  return is_member_word(word) ||
         std::find(std::begin(other_words), std::end(other_words), word) != std::end(other_words);
}

std::vector<Decl*> Parser::declarations() {
  std::vector<Decl*> list;
  braces([&] { list.push_back(declaration()); }, false, drop_last(list));
  if (lost_) return {};
  warn_of_repeated_sets(list);
  return list;
}

// The second of two lines that `set` one value leaves nothing of the first.
void Parser::warn_of_repeated_sets(const std::vector<Decl*>& list) {
  std::unordered_set<std::string> seen;
  for (const Decl* decl : list) {
    const Edit* edit = decl->as<Edit>();
    if (!edit || edit->verb != Edit::Set) continue;
    std::string target = join(edit->keyword.text, edit->keyword ? " " : "", edit->path[0].text);
    for (size_t i = 1; i < edit->path.size(); ++i) target += join(".", edit->path[i].text);
    if (edit->cell) target += edit->cell->place.text();
    if (seen.insert(target).second) continue;
    diagnostics_.warning(edit->path[0].place, join(quote(target), " is set twice, and only the last counts"),
                         "remove one of the two lines");
  }
}

Decl* Parser::declaration() {
  const Token& first = peek();
  const size_t broken_items = broken_items_;
  Decl& decl = store_.decls.emplace_back();
  decl.doc = doc_of(first);
  decl.keyword = {first.text, first.place};
  decl.name.place = first.place;
  if (++store_.declarations > limits::declarations) {
    error(first.place, join("the pack is past the limit of ", limits::declarations, " declarations"));
    at_ = tokens_.size() - 1;
  } else if (at_handler()) {
    decl.body = handler();
  } else if ((at_modifier() && !at("=", 1) && (nesting_ > 0 || !change_at(1))) || at_aura()) {
    Innate innate;
    at_modifier() ? modifier(innate.modifiers) : innate.auras.push_back(aura());
    decl.body = std::move(innate);
  } else if (take("world")) {
    decl.name = decl.keyword;
    decl.body = Kind{{}, declarations()};
  } else if (take("use")) {
    decl.body = use();
    decl.name.place = since(first);
  } else if (take("clock")) {
    decl.name = one_of({"seconds", "turns"});
    decl.body = ClockLine{};
  } else if (at("sheets") && at("in", 1)) {
    at_ += 2;
    const Place place = peek().place;
    if (column_name(text("the code page")) != "windows_1252") {
      error(place, "the only code page that sheets can be in is \"windows-1252\"",
            "save the sheets as \"CSV UTF-8\", and remove this line");
    }
    decl.body = SheetsLine{};
  } else if (take("test")) {
    decl.body = test(decl);
  } else if (take("replace") || take("remove") || take("rename") || take("insert") || take("set")) {
    decl.body = edit(first.text);
  } else if (!named_declaration(decl)) {
    unknown_declaration();
  }
  decl.extent = since(first);
  Decl* const replacement = decl.as<Edit>() ? decl.as<Edit>()->replacement : nullptr;
  Decl& declared = replacement ? *replacement : decl;
  declared.extent = decl.extent;
  if (broken_items_ == broken_items || declared.as<Changes>()) return &decl;
  if (!declared.as<Kind>()) store_.gaps.places.push_back(decl.extent);
  // Its result, a layer, or an input that is given by position may have been in what was dropped.
  if (declared.as<Action>() || declared.as<Member>() || declared.as<Pipeline>() || declared.as<Kind>())
    store_.gaps.add(declared.name.text, declared.name.place);
  return &decl;
}

bool Parser::named_declaration(Decl& decl) {
  if (!at_name() || !is_declaration_word(peek().text)) return false;
  const bool abstract = take("abstract");
  if (abstract && !at("effect")) expected("`effect`");
  const std::string_view word = decl.keyword.text = advance().text;
  if (is_member_word(word) && peek().kind == Token::Word && at(".", 1)) {
    decl.owner = {peek().text, peek().place};
    at_ += 2;
  }
  head(decl, join("the name of the ", word));
  if (is_member_word(word)) {
    decl.body = member(decl);
  } else if (word == "enum") {
    decl.body = enumeration(decl);
  } else if (word == "const") {
    const TypeName type = take(":") ? type_name() : TypeName{};
    decl.body = Constant{type, expect("=") ? formula() : nullptr};
    display(decl.display);
  } else if (word == "preset") {
    decl.body = Preset{expect("=") ? formula() : nullptr};
    display(decl.display);
  } else if (word == "fn" || word == "event" || word == "action" || word == "scenario") {
    std::vector<Parameter> list = parameters();
    label(decl);
    const TypeName result = word != "event" && take(":") ? type_name() : TypeName{};
    if (result.low) error(result.low->place, "a range limits what is stored, and a result is not", "use `clamp`");
    if (word == "event") {
      decl.body = Event{std::move(list)};
    } else if (word == "fn") {
      expect("=", "a function is one formula, as in `fn twice(x) = 2 * x`; statements go in an `action`");
      decl.body = Function{std::move(list), formula(), result};
    } else {
      decl.body = Action{std::move(list), block(), result};
    }
  } else if (word == "table") {
    decl.body = table(decl);
  } else if (word == "layer") {
    decl.body = layer();
  } else if (word == "pipeline") {
    decl.body = Pipeline{steps()};
  } else if (word == "kind") {
    const Name parent = take(":") ? name("the name of the parent kind") : Name{};
    decl.body = Kind{parent, peek().is("{") ? declarations() : std::vector<Decl*>{}};
  } else if (word == "effect") {
    decl.body = effect(decl, abstract);
  } else if (word == "effects" || word == "presets") {
    if (!decl.label.empty()) error(decl.name.place, "a sheet takes no label", "label its rows in a `label` column");
    expect("from");
    decl.body = Rows{sheet_source()};
  } else if (word == "revision" || word == "variant") {
    decl.body = changes(word == "variant");
  }
  return true;
}

void Parser::unknown_declaration() {
  const Token& first = peek();
  Suggestion suggestion(first.text, lost_ ? nullptr : diagnostics_.mentions);
  for (const std::string_view word : member_words) suggestion.consider(word);
  for (const std::string_view word : other_words) suggestion.consider(word);
  for (const std::string_view word : {"replace", "remove", "rename", "insert", "world"}) suggestion.consider(word);
  std::string hint = suggestion.hint("a declaration starts with a word such as `input`, `stat`, `effect` or `test`");
  if (first.is("}")) {
    hint = "this `}` closes nothing";
  } else if (first.kind == Token::Sign || first.is("and") || first.is("or")) {
    hint = "to go on with a formula, end the line before with its operator";
  } else if (first.kind == Token::Word && at("=", 1)) {
    hint =
        join("write `stat ", first.text, " = ...` for a formula, or `input ", first.text, " = ...` for a stored value");
  } else if (at_modifier()) {
    hint = "a modifier belongs inside an `effect`";
  }
  expected("a declaration", hint);
}

Use Parser::use() {
  Use out;
  out.bundled = peek().kind != Token::Text;
  out.target =
      out.bundled ? std::string(name("a pack's name, or a file name in double quotes").text) : text("a file name");
  if (out.bundled && (at(".") || at("/")))
    error(peek().place, "a file name goes in double quotes", "write `use \"other.stat\"`");
  if (!at("@") && !at("+")) return out;
  for (; !at_item_end(); out.selection += advance().text) mark(Token::Selection);
  return out;
}

Enum Parser::enumeration(Decl& decl) {
  Enum out{parameters()};
  label(decl);
  if (take("from")) {
    out.sheet = sheet_source();
    return out;
  }
  braces(
      [&] {
        Enum::Member& member = out.members.emplace_back();
        head(member, "a member of the enum");
        member.arguments = arguments();
        label(member);
      },
      true, drop_last(out.members, true));
  return out;
}

Table Parser::table(Decl& decl) {
  Table out{parameters()};
  label(decl);
  expect("=");
  const Name form = one_of({"steps", "linear", "grid"});
  out.linear = form.text == "linear";
  out.grid = form.text == "grid";
  if (out.keys.size() > limits::table_keys)
    error(out.keys.back().name.place, join("a table is limited to ", limits::table_keys, " keys"));
  if (out.grid && out.keys.size() != 2)
    error(form.place, "a `grid` has two keys", "write `table chart(attack: element, defender: element) = grid ...`");
  if (out.grid ? expect("from", "a `grid` comes from a sheet") : take("from")) {
    out.sheet.file = text("the sheet's file name");
  } else {
    braces([&] { table_entry(out); }, true);
  }
  if (!out.sheet.file.empty() && !out.grid) {
    if (at("(")) {
      bracketed_list(")", [&] {
        out.columns.push_back(peek().kind == Token::Word ? std::string(advance().text) : text("a column's name"));
      });
    }
    if (out.keys.size() < 2 && out.columns.size() != 2)
      expected("two columns", "write `from \"levels.csv\" (level, xp)`");
    if (out.keys.size() >= 2 && out.columns.size() != out.keys.size() + 1)
      expected(join(out.keys.size() + 1, " columns"), "name a column for each key, and then the value's");
  }
  if (!out.sheet.file.empty() && at("{")) {
    const Place place = peek().place;
    braces([&] { sheet_line(out.sheet); });
    if (out.sheet.name_pattern || out.sheet.key || !out.sheet.mappings.empty() || out.sheet.skips_unnamed)
      error(place, "a table's block takes only `skip N` and `sideways`", "its columns are named in the brackets");
  }
  if (take_from_any_line("else")) out.otherwise = formula();
  return out;
}

void Parser::table_entry(Table& out) {
  const Expr* key = formula();
  if (out.keys.size() < 2) {
    out.entries.push_back(key);
  } else if (key->shape == Shape::List && key->items.size() == out.keys.size()) {
    out.entries.insert(out.entries.end(), key->items.begin(), key->items.end());
  } else {
    error(key->place, join("this table has ", out.keys.size(), " keys"), "write `[key, key]: value`");
  }
  expect(":", "write `key: value`");
  out.entries.push_back(formula());
}

Changes Parser::changes(bool variant) {
  Changes out;
  if (!variant && take("dated")) {
    const Place place = peek().place;
    out.date = text("the date");
    if (out.date.empty()) error(place, "this date is empty", "write \"2024-05-05\", or leave `dated` out");
  }
  if (variant && take(":")) {
    do {
      out.parents.push_back(name("the name of a variant"));
    } while (take(","));
  }
  if (peek().is("{")) out.body = declarations();
  return out;
}

Test Parser::test(Decl& decl) {
  Test out;
  decl.name.place = peek().place;
  decl.label = text("the test's name");
  if (take("at")) {
    for (; !at_item_end() && !at("{"); out.at += advance().text) mark(Token::Selection);
    if (out.at.empty()) expected("`base`, a revision or `+variant`");
  }
  out.body = block();
  return out;
}

std::vector<Name> Parser::path() {
  std::vector<Name> names;
  do {
    names.push_back(at("world") ? Name{"world", advance().place} : name("a name"));
  } while (take("."));
  return names;
}

Edit Parser::edit(std::string_view word) {
  Edit out;
  const bool named_next = peek(1).kind == Token::Word && goes_on(1) && !(word == "rename" && at("to", 1));
  if (word == "insert" || (named_next && word != "rename" && (at("step") || (at("layer") && at(".", 2))))) {
    step_edit(out, word);
    return out;
  }
  if (word == "replace") {
    Decl& replacement = store_.decls.emplace_back();
    replacement.doc = doc_of(tokens_[at_ - 1]);
    replacement.keyword = {peek().text, peek().place};
    for (const std::string_view fixed : {"pack", "clock", "use", "test", "revision", "variant"}) {
      if (at(fixed)) error(peek().place, join("a ", quote(fixed), " cannot be replaced"));
    }
    if (!named_declaration(replacement)) expected("a declaration", "write `replace stat speed = 2`");
    out.replacement = &replacement;
    return out;
  }
  if (named_next && (at("step") || is_declaration_word(peek().text))) out.keyword = name("a name");
  out.path = path();
  if (out.path.size() == 1 && out.path[0].text == "world")
    error(out.path[0].place, "the world itself cannot be changed", "name one of its members, as in `world.depth`");
  if (word == "remove") {
    out.verb = Edit::Remove;
  } else if (word == "rename") {
    out.verb = Edit::Rename;
    expect("to");
    out.other = name("the new name");
  } else {
    out.verb = Edit::Set;
    if (at("(")) {
      Expr& member = node(Shape::Name, out.path.back().place);
      member.name = out.path.back();
      out.cell = call(&member);
    }
    expect("=", "write `set rat.max_hp = 9`");
    out.value = formula();
  }
  return out;
}

void Parser::step_edit(Edit& out, std::string_view word) {
  Step& step = store_.steps.emplace_back();
  out.step = &step;
  step.doc = doc_of(tokens_[at_ - 1]);
  step.layer = one_of({"step", "layer"}).text == "layer";
  out.path = path();
  if (out.path.size() < 2) return error(out.path[0].place, "a step is named with its stat", "write `evasion.ring`");
  step.name = out.path.back();
  out.path.pop_back();
  out.verb = word == "remove" ? Edit::RemoveStep : Edit::ReplaceStep;
  if (word == "remove") return;
  label(step);
  if (word == "insert") {
    out.verb = Edit::InsertStep;
    out.before = one_of({"before", "after"}).text == "before";
    out.other = name("the name of a step or layer");
    label(step);
  }
  if (!step.layer) step_body(step);
}

}  // namespace sw::syntax
