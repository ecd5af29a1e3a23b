// Between a script's values and the engine's doubles.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "scripting/session.h"
#include "scripting/words.h"

namespace scripting {
namespace {

constexpr double largest_whole = 0x1p53;

// "2d6 + d4 - 1", or "3-7" as in a sheet. Like sw_pack_dice, it gives -1 for what a `dice` cannot hold.
double parse_dice(std::string_view all) {
  all.remove_prefix(std::min(all.find_first_not_of(' '), all.size()));
  std::string_view rest = all;
  const auto skip = [&](size_t count) {
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', count), rest.size()));
    return true;
  };
  const auto take = [&](char wanted) { return rest.starts_with(wanted) && skip(1); };
  const auto take_number = [&](uint16_t& number) {
    const auto [end, problem] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    return problem == std::errc() && skip(end - rest.data());
  };
  if (uint16_t low = 0, high = 0; take_number(low) && take('-') && take_number(high) && rest.empty()) {
    const sw_dice range{.count = {1}, .sides = {1 + high - low}, .bonus = low - 1};
    return sw_pack_dice(&range);
  }
  rest = all;
  sw_dice dice{};
  size_t terms = 0;
  for (bool first = true; first || !rest.empty(); first = false) {
    const bool minus = take('-');
    if (!minus && !take('+') && !first) return -1;
    uint16_t count = 1;
    uint16_t sides = 0;
    const bool counted = take_number(count);
    if (!take('d') && !take('D')) {
      if (!counted || std::abs(dice.bonus) > UINT16_MAX) return -1;
      dice.bonus += minus ? -count : count;
      continue;
    }
    if (minus || terms == std::size(dice.count) || !take_number(sides)) return -1;
    dice.count[terms] = count;
    dice.sides[terms++] = sides;
  }
  return sw_pack_dice(&dice);
}

std::string listed(std::span<const std::string_view> words) {
  std::string all;
  for (const std::string_view word : words) {
    if (!word.empty()) all.append(all.empty() ? "" : ", ").append(quote(word));
  }
  return all;
}

std::optional<double> as_number(const Value& value) {
  if (const auto* integer = value.as<int64_t>()) return static_cast<double>(*integer);
  if (const auto* real = value.as<double>()) return *real;
  return std::nullopt;
}

// Lua's tables cannot hold nil, nor Godot's inspector null.
bool means_none(const Value& value) {
  const auto* word = value.as<std::string>();
  const auto* truth = value.as<bool>();
  return value.is_nil() || (truth && !*truth) || (word && *word == "none");
}

}  // namespace

double Session::encode(const sw_declaration& target, const Value& value) {
  if (target.form == SW_MANY) fail(quote(view(target.name)) + " is a list; change it with `link` and `unlink`");
  if (failure) return 0;
  const auto* word = value.as<std::string>();
  const char* wanted = "";
  switch (target.type) {
    case SW_TYPE_NUMBER:
      if (const auto real = as_number(value)) return *real;
      wanted = "a number";
      break;
    case SW_TYPE_BOOL:
      if (const auto* given = value.as<bool>()) return *given;
      wanted = "a bool";
      break;
    case SW_TYPE_ENUM: return means_none(value) ? SW_NO_CHOICE : need(SW_CONSTANT, value, target.type_of).value;
    case SW_TYPE_EFFECT: return means_none(value) ? SW_NO_CHOICE : need(SW_EFFECT, value).value;
    case SW_TYPE_SET:
      if (const auto* names = value.as<List>()) {
        uint64_t bits = 0;
        for (const Value& name : *names)
          bits |= uint64_t{1} << static_cast<int>(need(SW_CONSTANT, name, target.type_of).value);
        return static_cast<double>(bits);
      }
      wanted = "a list of names";
      break;
    case SW_TYPE_ENTITY:
      if (const auto* other = value.as<Entity>()) return static_cast<double>(other->handle);
      if (means_none(value)) return 0;
      wanted = "an entity";
      break;
    case SW_TYPE_INSTANCE:
      if (const auto* other = value.as<Instance>()) return static_cast<double>(other->handle);
      if (means_none(value)) return 0;
      wanted = "an instance";
      break;
    case SW_TYPE_DICE:
      if (const double packed = word ? parse_dice(*word) : -1; packed >= 0) return packed;
      if (word) fail(quote(view(target.name)) + " cannot hold " + quote(*word) + "; write dice as `2d6 + 1`");
      wanted = "dice in a string, such as \"2d6 + 1\"";
      break;
    default:
      if (const auto known = word ? texts_.find(*word) : texts_.end(); known != texts_.end()) return known->second;
      fail(quote(view(target.name)) + " is a text, which only the rules can give");
  }
  wrong_type(quote(view(target.name)), wanted, value);
  return 0;
}

Value Session::decode(const sw_declaration& target, double real) {
  if (failure) return {};
  const auto name_at = [&](const std::vector<sw_id>& choices) {
    return real >= 0 && real < static_cast<double>(choices.size()) ? name_of(choices[static_cast<size_t>(real)]) : nil;
  };
  switch (target.type) {
    case SW_TYPE_NUMBER:
      // A modifier can give an `int` input a fraction.
      if (target.whole && real == std::floor(real) && std::fabs(real) <= largest_whole)
        return static_cast<int64_t>(real);
      return real;
    case SW_TYPE_BOOL: return real != 0;
    case SW_TYPE_ENUM: return name_at(list(SW_CONSTANT, target.type_of));
    case SW_TYPE_EFFECT: return name_at(list(SW_EFFECT, 0));
    case SW_TYPE_SET: {
      List names;
      auto bits = static_cast<uint64_t>(real);
      for (const sw_id member : list(SW_CONSTANT, target.type_of)) {
        if (bits & 1) names.push_back(name_of(member));
        bits >>= 1;
      }
      return names;
    }
    case SW_TYPE_ENTITY: return entity_or_nil(static_cast<sw_entity>(real));
    case SW_TYPE_INSTANCE: return instance_or_nil(static_cast<sw_instance>(real));
    case SW_TYPE_DICE: return format(target, real);
    case SW_TYPE_TEXT: return texts_.emplace(format(target, real), real).first->first;
    default: return true;  // An action that gives nothing says that it was carried out.
  }
}

Value Session::decode(const sw_arg* args, size_t count) {
  Record fields;
  for (const sw_arg& arg : std::span(args, count)) {
    const sw_declaration& parameter = describe(arg.id);
    fields.push_back({std::string(view(parameter.name)), decode(parameter, arg.value)});
  }
  return fields;
}

std::string Session::format(const sw_declaration& target, double real) const {
  return written([&](char* out, size_t room) { return sw_format(rules(), target.id, real, out, room); });
}

std::span<const sw_arg> Session::arguments(const sw_declaration& callee, const Value& given) {
  arguments_.clear();
  if (failure || given.is_nil()) return arguments_;
  const bool creates = callee.sort == SW_KIND || callee.sort == SW_PRESET;
  const auto add = [&](const sw_declaration& target, const Value& value) {
    arguments_.push_back({target.id, encode(target, value)});
  };
  if (const auto* named = given.as<Record>()) {
    const sw_id owner = callee.sort == SW_PRESET ? callee.owner : callee.id;
    for (const Field& field : *named) add(need(creates ? SW_MEMBER : SW_PARAMETER, field.name, owner), field.value);
    return arguments_;
  }
  const std::span<const Value> values = given.as<List>() ? *given.as<List>() : std::span(&given, 1);
  if (creates && !values.empty()) wrong_type("the inputs", "named values", given);
  const std::vector<sw_id>& parameters = list(SW_PARAMETER, callee.id);
  if (values.size() > parameters.size()) {
    fail("too many arguments for " + quote(view(callee.name)) + ", which takes " + std::to_string(parameters.size()));
  }
  for (size_t i = 0; i < values.size() && !failure; ++i) add(describe(parameters[i]), values[i]);
  return arguments_;
}

std::span<const sw_arg> Session::gathered_arguments(const sw_declaration& callee, const Value& given) {
  const auto all = items(given, "the arguments");
  return arguments(callee, all.size() == 1 && all[0].as<Record>() ? all[0] : given);
}

void Session::wrong_type(std::string_view what, std::string_view wanted, const Value& given) {
  fail(std::string(what).append(" must be ").append(wanted) + ", not " + given.sort());
}

bool Session::truth(const Value& value, std::string_view what) {
  const auto* given = value.as<bool>();
  if (!given && !value.is_nil()) wrong_type(what, "a bool", value);
  return given && *given;
}

double Session::number(const Value& value, std::string_view what) {
  const auto real = as_number(value);
  if (!real) wrong_type(what, "a number", value);
  return real.value_or(0);
}

uint64_t Session::whole(const Value& value, std::string_view what) {
  if (const auto* integer = value.as<int64_t>()) return static_cast<uint64_t>(*integer);
  const double real = number(value, what);
  if (real == std::floor(real) && std::fabs(real) <= largest_whole)
    return static_cast<uint64_t>(static_cast<int64_t>(real));
  fail(std::string(what) + " must be a whole number");
  return 0;
}

std::string_view Session::text(const Value& value, std::string_view what) {
  if (const auto* word = value.as<std::string>()) return *word;
  if (const auto* raw = value.as<Bytes>()) return raw->bytes;
  wrong_type(what, "a string", value);
  return "";
}

std::span<const Value> Session::items(const Value& value, std::string_view what) {
  if (const auto* all = value.as<List>()) return *all;
  if (!value.is_nil()) wrong_type(what, "a list", value);
  return {};
}

sw_entity Session::entity(const Value& value, std::string_view what) {
  if (const auto* found = value.as<Entity>()) return found->handle;
  wrong_type(what, "an entity", value);
  return 0;
}

sw_handle Session::handle(const Value& thing) {
  const auto* instance = thing.as<Instance>();
  return instance ? instance->handle : entity(thing, "the subject");
}

sw_ticks Session::ticks(const Value& time) {
  const sw_ticks count = sw_to_ticks(number(time, "a time"));
  if (count < 0) fail("a time must be 0 or more, and within the clock's range");
  return count;
}

size_t Session::choice(const Value& word, std::span<const std::string_view> words, std::string_view what) {
  const std::string_view given = text(word, what);
  const auto found = std::find(words.begin(), words.end(), given);
  if (found != words.end() && !given.empty()) return found - words.begin();
  fail(quote(given).append(" is not ").append(what) + "; there are " + listed(words));
  return 0;
}

uint32_t Session::notice_bits(const Value& kinds) {
  uint32_t bits = 0;
  for (const Value& kind : items(kinds, "the notices")) bits |= 1U << choice(kind, words::notices, "a kind of notice");
  return bits;
}

void Session::allow_options(const Value& options, std::span<const std::string_view> names) {
  const auto* list = options.as<List>();
  if (const auto* fields = options.as<Record>()) {
    for (const Field& field : *fields) choice(field.name, names, "an option");
  } else if (!options.is_nil() && !(list && list->empty())) {
    wrong_type("the options", "named values", options);
  }
}

}  // namespace scripting
