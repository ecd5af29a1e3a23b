#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "base/text.h"
#include "report/bindings/bindings.h"

namespace sw {
namespace {

// "game::rules" or "Game.Rules". Nothing after a wrong call.
std::vector<std::string> name_space_parts(Call& call) {
  std::vector<std::string> parts;
  if (!call.has("namespace")) return parts;
  const std::string given = call.text("namespace");
  const auto is_in_word = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  for (size_t start = 0; start <= given.size();) {
    const size_t end = std::min({given.find('.', start), given.find("::", start), given.size()});
    const std::string& part = parts.emplace_back(given, start, end - start);
    if (part.empty() || part[0] <= '9' || !std::ranges::all_of(part, is_in_word)) {
      call.problems.wrong_call(join(quote(given), " is not a namespace"), "write it as `game::rules` or `Game.Rules`");
      return {};
    }
    start = end + (given[end] == ':' ? 2 : 1);
  }
  return parts;
}

void run_bindings(Call& call) {
  const std::string language = lower_case(call.text("for"));
  const bool is_cpp = language == "c++" || language == "cpp";
  const bool is_csharp = language == "c#" || language == "csharp";
  const std::vector<std::string> name_space = name_space_parts(call);
  if (!is_cpp && !is_csharp && language != "typescript" && language != "ts") {
    call.problems.wrong_call(join("there are no bindings for ", quote(call.text("for"))),
                             "choose `c++`, `c#` or `typescript`");
  } else if (!is_cpp && !is_csharp && call.has("namespace")) {
    call.problems.wrong_call("a TypeScript module has no namespace", "name it where you import it");
  }
  const std::shared_ptr<const Pack> pack = call.problems.failed() ? nullptr : call.open_pack();
  if (!pack) return;
  const HostInterface offered(pack->rules);
  const std::string source = is_cpp      ? cpp_bindings(offered, name_space)
                             : is_csharp ? csharp_bindings(offered, name_space)
                                         : typescript_bindings(offered);
  call.print(source);
  call.reply["source"] = source;
}

}  // namespace

Command bindings_command() {
  return {.name = "bindings",
          .summary = "Print a pack's names as typed ids, for a game's compiler to check",
          .example =
              "statwright bindings mygame --for c++ > mygame.hpp\n"
              "statwright bindings mygame --for 'c#' --namespace MyGame.Stats > Names.cs",
          .options = {options::pack,
                      {"for", Option::Text, "LANGUAGE", "`c++`, `c#` or `typescript`", Option::Required},
                      {"namespace", Option::Text, "NAME", "For C++ and C# (default: the pack's name, and `rules`)"}},
          .run = run_bindings};
}

}  // namespace sw
