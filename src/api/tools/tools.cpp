#include "api/tools/tools.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "api/tools/given_files.h"
#include "base/text.h"
#include "report/formats/escape.h"

namespace sw {
namespace {

constexpr std::array<Option, 3> general_options{
    {{"command", Option::Text}, {"format", Option::Text}, {"colour", Option::Flag}}};

// Copying and comparing JSON recurse, so depth is limited before anything is built.
constexpr int most_nesting = 16;

bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= most_nesting; ++i) {
    const char c = text[i];
    if (in_string && c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (!in_string) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return depth > most_nesting;
}

bool holds_only_strings(const Json& value) {
  return std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_string(); });
}

bool is_blank(const Json& value) { return value.is_string() ? value.get<std::string>().empty() : value.empty(); }

// What the value should have been, or empty if it is that.
std::string_view unmet_type(Option::Type type, const Json& value) {
  switch (type) {
    case Option::Flag: return value.is_boolean() ? "" : "true or false";
    case Option::Text: return value.is_string() ? "" : "text";
    case Option::Texts: return !value.is_object() && holds_only_strings(value) ? "" : "a list of texts";
    case Option::Number: return value.is_number() ? "" : "a number";
    case Option::Files:
      return holds_files(value) ? "" : R"(an object from each file's path to its text, or to {"base64": its bytes})";
    case Option::Count: break;
  }
  const bool whole = value.is_number_unsigned() || (value.is_number_integer() && value.get<int64_t>() >= 0);
  return whole ? "" : "a whole number, 0 or more";
}

const Command* find_command(const Json& request, Problems& problems) {
  const auto name = request.find("command");
  const std::string typed = name != request.end() && name->is_string() ? name->get<std::string>() : "";
  Suggestion suggestion(typed);
  std::string names;
  for (const Command& command : commands()) {
    if (command.name == typed) return &command;
    suggestion.consider(command.name);
    add_to_list(names, command.name);
  }
  problems.wrong_call(typed.empty() ? "the request names no `command`" : join("there is no command ", quote(typed)),
                      suggestion.hint("the commands are " + names));
  return nullptr;
}

void check_options(const Command& command, const Json& request, Problems& problems) {
  std::vector<Option> known = command.options;
  known.insert(known.end(), general_options.begin(), general_options.end());
  known.push_back({"files", Option::Files});

  for (const auto& item : request.items()) {
    const auto option = std::find_if(known.begin(), known.end(), [&](const Option& o) { return o.name == item.key(); });
    if (option == known.end()) {
      Suggestion suggestion(item.key());
      for (const Option& candidate : known) suggestion.consider(candidate.name);
      problems.wrong_call(join(quote(command.name), " takes no ", quote(item.key())), suggestion.hint());
    } else if (const std::string_view wanted = unmet_type(option->type, item.value());
               !wanted.empty() && !item.value().is_null()) {
      constexpr size_t longest_quoted = 40;
      const std::string given = dump(item.value());
      problems.wrong_call(
          join(quote(item.key()), " must be ", wanted, given.size() <= longest_quoted ? ", not " + given : ""));
    }
  }
  for (const Option& option : command.options) {
    const auto given = request.find(std::string(option.name));
    if (option.required() && (given == request.end() || is_blank(*given))) {
      problems.wrong_call(join(quote(command.name), " needs ", quote(option.name)), std::string(option.help));
    }
  }
  for (const Option& option : options::limit_options) {
    const Json given = request.value(std::string(option.name), Json());
    if (given.is_number() && given.get<double>() <= 0)
      problems.wrong_call(join("`--", option.name, "` must be more than 0"));
  }
  if (problems.failed() || !request.contains("format") || request["format"].is_null()) return;

  std::vector<std::string_view> formats = command.formats;
  formats.emplace_back("json");
  const auto& format = request["format"].get_ref<const std::string&>();
  if (std::find(formats.begin(), formats.end(), format) == formats.end()) {
    problems.wrong_call(join(quote(command.name), " has no format ", quote(format)), "choose " + list_names(formats));
  }
}

Json blank_reply() { return {{"ok", false}, {"exit_code", 0}}; }

Json finish_reply(Json reply, const Problems& problems, bool colour = false) {
  Json diagnostics = Json::array();
  for (const Diagnostic& diagnostic : problems.list()) diagnostics.push_back(diagnostic_json(diagnostic, colour));
  reply["ok"] = !problems.failed();
  reply["exit_code"] = problems.exit_code();
  reply["diagnostics"] = std::move(diagnostics);
  return reply;
}

// What came after the budget ran out failed only for that, so neither its errors nor its results mean anything. A
// command that can be interrupted says for itself how far it got.
void end_for_want_of_work(const Command& command, Call& call) {
  const Diagnostic spent = call.budget.error(call.problems.list());
  if (!command.interruptible || !call.reply.contains("results") || call.reply["results"].empty())
    call.reply = blank_reply();
  call.problems = {};
  call.problems.add(spent);
}

Json refuse_request(std::string message) {
  Problems problems;
  problems.wrong_call(std::move(message), R"(a request is an object in UTF-8, such as {"command": "packs"})");
  return finish_reply(blank_reply(), problems);
}

Json answer_text(std::string_view text, const ToolsHost& host) {
  if (nests_too_deeply(text))
    return refuse_request(join("the request is past the limit of ", most_nesting, " levels of nesting"));
  const Json request = Json::parse(text, nullptr, false);
  return request.is_discarded() ? refuse_request("the request is not valid JSON") : answer_request(request, host);
}

}  // namespace

Json failed_reply(const Json& request, const Problems& problems) {
  return finish_reply(blank_reply(), problems, request.value("colour", Json()) == true);
}

Json answer_request(const Json& request, const ToolsHost& host) {
  if (!request.is_object()) return refuse_request("the request is not a JSON object");
  Json reply = blank_reply();
  Problems problems;
  const Command* command = find_command(request, problems);
  if (command) check_options(*command, request, problems);
  if (problems.failed()) return failed_reply(request, problems);

  const StandardFloatMode mode;  // The threads that it starts have it too.
  Call call(request, host, reply);
  if (call.read_translation()) command->run(call);
  if (call.budget.is_spent()) end_for_want_of_work(*command, call);
  if (call.format() == "csv" && reply.contains("text") && !reply.contains("files"))
    reply["text"] = csv_file(std::move(reply["text"].get_ref<std::string&>()));
  return finish_reply(std::move(reply), call.problems, call.style.colour);
}

std::string call_tools(std::string_view request, const ToolsHost& host) {
  // Nothing here throws on purpose, but the standard library does when memory or threads run out.
#ifdef __cpp_exceptions
  try {
    return dump(answer_text(request, host));
  } catch (const std::exception& exception) {
    Problems problems;
    problems.error(join("the tools could not finish: ", exception.what()));
    return dump(finish_reply(blank_reply(), problems));
  }
#else
  return dump(answer_text(request, host));
#endif
}

}  // namespace sw
