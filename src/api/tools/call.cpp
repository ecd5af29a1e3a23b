#include "api/tools/call.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/tools/given_files.h"
#include "base/text.h"
#include "load/catalogue.h"
#include "syntax/lexer.h"

namespace sw {
namespace {

const Json* find_option(const Json& request, std::string_view option) {
  const auto found = request.find(std::string(option));
  return found == request.end() || found->is_null() ? nullptr : &*found;
}

PackFiles files_for(const Json& request, const ToolsHost& host) {
  const Json* given = find_option(request, "files");
  return given ? PackFiles(given_files(*given)) : PackFiles(host.files);
}

CommandLimits limits_for(const Json& request) {
  constexpr double endless = 0x1p60;  // Sums of these do not overflow.
  const auto number = [&](std::string_view option, double otherwise) {
    const Json* given = find_option(request, option);
    return given ? given->get<double>() : otherwise;
  };
  const auto whole = [&](double amount) { return static_cast<uint64_t>(std::clamp(amount, 1.0, endless)); };
  const double call_work = number(options::max_call_work.name, limits::call_work);
  // A search that is given a time may take all of it.
  const double work =
      CommandLimits::calls * std::max<double>(call_work, limits::call_work) * std::max(1.0, number("limit", 1));
  return {.work = whole(number(options::max_work.name, work)),
          .call_work = whole(call_work),
          .memory = whole(number(options::max_memory.name, limits::world_bytes >> 20) * (1 << 20))};
}

}  // namespace

Call::Call(const Json& request, const ToolsHost& host_in, Json& reply_in)
    : reply(reply_in),
      files(files_for(request, host_in)),
      budget(limits_for(request)),
      progress(host_in.progress),
      host(host_in),
      request_(request) {
  progress.work = &budget.work;
  style.colour = flag("colour");
  if (text("format") != "json") format_ = text("format");
  if (const uint64_t threads = count("threads"); threads != 0) {
    progress.threads = static_cast<unsigned>(std::min<uint64_t>(threads, progress.threads ? progress.threads : 256));
  }
}

bool Call::has(std::string_view option) const { return find_option(request_, option) != nullptr; }

bool Call::flag(std::string_view option) const {
  const Json* value = find_option(request_, option);
  return value && value->get<bool>();
}

std::string Call::text(std::string_view option, std::string_view otherwise) const {
  const Json* value = find_option(request_, option);
  return value ? value->get<std::string>() : std::string(otherwise);
}

std::vector<std::string> Call::texts(std::string_view option) const {
  const Json* value = find_option(request_, option);
  if (!value) return {};
  if (value->is_string()) return {value->get<std::string>()};
  return value->get<std::vector<std::string>>();
}

uint64_t Call::count(std::string_view option, uint64_t otherwise) const {
  const Json* value = find_option(request_, option);
  return value ? value->get<uint64_t>() : otherwise;
}

double Call::number(std::string_view option, double otherwise) const {
  const Json* value = find_option(request_, option);
  return value ? value->get<double>() : otherwise;
}

PackFiles::Texts Call::file_texts(std::string_view option) const {
  const Json* value = find_option(request_, option);
  return value ? given_files(*value) : PackFiles::Texts();
}

Json Call::request_with(std::initializer_list<std::string_view> options) const {
  Json request = Json::object();
  for (const std::string_view option : options) {
    if (const Json* value = find_option(request_, option)) request[std::string(option)] = *value;
  }
  return request;
}

void Call::print(std::string_view rendered) {
  if (format_.empty()) return;
  if (!reply.contains("text")) reply["text"] = "";
  reply["text"].get_ref<std::string&>() += printable_report(rendered, style);
}

std::optional<PackAddress> Call::locate(const std::string& name) {
  std::optional<PackAddress> address = files.locate(name, problems);
  if (address) address->settings = texts("set");
  return address;
}

std::shared_ptr<const Pack> Call::open_pack() {
  const std::optional<PackAddress> address = locate(text("pack"));
  return address ? files.open(*address, problems) : nullptr;
}

bool Call::read_translation() {
  if (!has(options::translation.name)) return true;
  const std::string path = text(options::translation.name);
  const std::optional<std::string> bytes = files.read_named({path}, problems);
  if (!bytes) return false;
  Diagnostics diagnostics;
  files.translation = read_catalogue(path, *bytes, diagnostics);
  return problems.add(diagnostics.sorted());
}

SaveFile Call::read_save(const std::string& path) {
  return {path, files.read_named({.path = path, .most_bytes = limits::world_bytes}, problems).value_or("")};
}

Setup Call::setup() {
  Setup setup{.who = text("who"), .after = text("after"), .world = budget.world_options()};
  setup.without = texts("without");
  setup.world.seed = count("seed");
  for (const std::string& binding : texts("let")) setup.steps.push_back("let " + binding);
  const size_t bindings = setup.steps.size();
  for (std::string& statement : texts("do")) setup.steps.push_back(std::move(statement));

  setup.saves = {.drop_misfits = flag("drop-misfits"), .reseed = has("seed"), .asked = setup.steps};
  for (const std::string& path : texts("save")) setup.saves.files.push_back(read_save(path));
  for (const Json& value : request_) {
    if (value.is_string()) setup.saves.asked.push_back(value.get<std::string>());
  }

  for (size_t i = 0; i < setup.steps.size(); ++i) {
    const std::optional<TypedLet> let = split_let(setup.steps[i]);
    if (i < bindings && !let) {
      problems.wrong_call(join("--let needs a name and a value, not ", quote(setup.steps[i].substr(4))),
                          "write it like --let 'foe=entity()'");
    } else if (let && syntax::is_reserved(let->name)) {
      problems.wrong_call(join(quote(let->name), " is a word of the language, and cannot be a name"));
    }
  }
  return setup;
}

std::unique_ptr<Session> Call::open_session(Session::Need need) {
  const Setup wanted = setup();
  if (problems.failed()) return nullptr;
  std::shared_ptr<const Pack> pack = open_pack();
  return pack ? Session::open(std::move(pack), wanted, problems, progress, need) : nullptr;
}

}  // namespace sw
