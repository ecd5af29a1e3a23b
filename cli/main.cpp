// The command line turns its arguments into a request for the tools' one call, and prints the reply.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/setup/typed_text.h"
#include "api/tools/given_files.h"
#include "api/tools/tools.h"
#include "arguments.h"
#include "base/text.h"
#include "git.h"
#include "lsp/server.h"
#include "output.h"
#include "paths.h"
#include "rules_files.h"
#include "system.h"
#include "terminal.h"
#include "workbooks/workbook.h"

namespace sw::cli {
namespace {

// What is not a number stays text, for the call to complain about.
Json number_from(const std::string& typed) {
  std::string digits = typed;
  std::erase(digits, '_');
  Json number = Json::parse(digits, nullptr, false);
  return number.is_number() ? number : Json(typed);
}

Json request_for(const Arguments& arguments) {
  Json request{{"command", arguments.command->name}, {"format", arguments.format}};
  request["colour"] = arguments.format != "json" && (wants_colour(stdout) || wants_colour(stderr));
  for (const auto& [option, text] : arguments.given) {
    const std::string key(option->name);
    if (key == options::let.name && request.contains("do") && split_let("let " + text)) {
      // A request runs all of `let` before `do`, so a later name joins the statements to keep its turn.
      request["do"].push_back("let " + text);
    } else if (option->type == Option::Texts) {
      request[key].push_back(text);
    } else if (option->type == Option::Flag) {
      request[key] = true;
    } else {
      request[key] = option->type == Option::Text ? Json(text) : number_from(text);
    }
  }
  return request;
}

Json ask(const Command& command, const Json& request, FolderLoader& disk) {
  ProgressBar bar;
  ToolsHost host{&disk, {}};
  host.progress.on_report = [&](std::string_view doing, double done, double total) { bar.show(doing, done, total); };
#ifdef STATWRIGHT_WORKBOOKS
  host.read_workbook = read_workbook;
#endif
  if (command.interruptible) {
    catch_interrupt();
    host.progress.is_cancelled = interrupted;
  }
  Json reply = answer_request(request, host);
  bar.erase();
  return reply;
}

void add_listed_files(Json& request) {
  if (request["command"] == "editor" && !request.contains("beside"))
    request["beside"] = rules_files_near(request["file"]);
  if (request["command"] != "fmt") return;
  std::vector<std::string> files;
  for (const std::string path : request["file"]) {
    const std::vector<std::string> inside = rules_files_in(path);
    if (inside.empty()) files.push_back(path);
    files.insert(files.end(), inside.begin(), inside.end());
  }
  request["file"] = files;
}

bool write_reply(const Json& request, const Json& reply, Problems& problems) {
  const PackFiles::Texts files = given_files(reply["files"]);
  if (request["command"] == "bundle") return write_bundle_file(files.begin()->first, files.begin()->second, problems);
  if (reply.contains("replaces")) {
    for (const auto& [path, text] : files) {
      const Json& was = reply["replaces"][path];
      replace_file(path, text, was.is_null() ? std::nullopt : std::optional(was.get<std::string>()), problems);
    }
    return !problems.failed();
  }
  const bool is_report = request.contains("out");
  const std::string folder = request[is_report ? "out" : request.contains("into") ? "into" : "folder"];
  return write_files(folder, files, is_report ? Owner::Program : Owner::User, problems);
}

// The call can neither run git, list folders nor write files, so those are done around it.
Json carry_out(const Arguments& arguments, Json request) {
  Problems problems;
  for (const std::string& folder : arguments.allowed) {
    if (std::error_code ignored; !fs::is_directory(to_path(folder), ignored))
      problems.wrong_call(join("--allow takes a folder, and ", quote(folder), " is not one"));
  }
  if (problems.failed()) return failed_reply(request, problems);
  FolderLoader disk(arguments.allowed, std::string(allow_advice));
  if (request.contains("git") && !add_files_from_git(request, arguments.allowed, problems))
    return failed_reply(request, problems);
  add_listed_files(request);
  Json reply = ask(*arguments.command, request, disk);
  if (!reply.contains("files") || !reply["files"].is_object()) return reply;
  if (write_reply(request, reply, problems)) return reply;
  Json failure = failed_reply(request, problems);
  Json& diagnostics = failure["diagnostics"];
  diagnostics.insert(diagnostics.begin(), reply["diagnostics"].begin(), reply["diagnostics"].end());
  return failure;
}

int run_arguments(const Arguments& arguments) {
  if (arguments.command->name == "lsp") return lsp::serve(arguments.allowed);
  const Json request = request_for(arguments);
  const Json reply = carry_out(arguments, request);

  // Diagnostics come first, so that a summary is the last line even where both streams are shown together.
  for (const Json& diagnostic : reply["diagnostics"]) print_error(diagnostic["text"].get<std::string>());

  std::string result = arguments.format == "json" ? dump(reply, 2) + "\n" : reply.value("text", "");
  if (request["colour"] == true && !wants_colour(stdout)) result = without_colour(result);
  if (print_result(result)) return reply["exit_code"].get<int>();
  print_problem("the result could not be written");
  return 1;
}

}  // namespace
}  // namespace sw::cli

int main(int argc, char** argv) {
  sw::cli::prepare_terminal();
  try {
    int exit_code = 0;
    const std::optional<sw::cli::Arguments> arguments =
        sw::cli::parse_arguments(sw::cli::typed_words(argc, argv), exit_code);
    return arguments ? sw::cli::run_arguments(*arguments) : exit_code;
  } catch (const std::exception& exception) {
    sw::cli::print_problem(sw::join("could not finish: ", exception.what()));
    return 1;
  }
}
