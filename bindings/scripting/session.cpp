// A session's life, its failures and its names.
#include "scripting/session.h"

#include <algorithm>

#include "scripting/records.h"
#include "scripting/words.h"

namespace scripting {
namespace {

constexpr size_t remembered_names = 4096;
constexpr sw_declaration blank{.name = {"", 0}};

// A script's reader knows only paths, so a pack that is asked for by name is sought in each folder, as on a disk.
struct ScriptFiles {
  static bool read(void* user, sw_string path, bool in_pack, sw_string* answer) {
    ScriptFiles& files = *static_cast<ScriptFiles*>(user);
    const std::string name(view(path));
    files.bytes.clear();
    bool found = !in_pack && files.reader(name, files.bytes);
    for (size_t i = 0; in_pack && !found && i < files.folders.size(); ++i) {
      std::string folder(view(files.folders[i]));
      if (!folder.empty() && !folder.ends_with('/')) folder += '/';
      found = files.reader(folder + name, files.bytes);
    }
    *answer = lend(files.bytes);
    return found;
  }

  const Reader& reader;
  std::vector<sw_string> folders;
  std::string bytes;
};

}  // namespace

void Session::load(const Value& path, const Value& options, const Reader& reader) {
  read_rules(sw_rules_load, text(path, "the path"), options, reader);
}

void Session::parse(const Value& source, const Value& options, const Reader& reader) {
  read_rules(sw_rules_parse, text(source, "the text of the rules"), options, reader);
}

void Session::read_rules(sw_rules* (*read)(sw_string, const sw_load_options*), std::string_view source,
                         const Value& options, const Reader& reader) {
  allow_options(options, words::list("selection", "folders", "name", "translation", "read"));
  const auto option = [&](std::string_view name) {
    return lend(options[name].is_nil() ? "" : text(options[name], quote(name)));
  };
  ScriptFiles files{reader};
  for (const Value& folder : items(options["folders"], "`folders`"))
    files.folders.push_back(lend(text(folder, "a folder")));
  const sw_load_options how{.size = sizeof how,
                            .selection = option("selection"),
                            .name = option("name"),
                            .folders = files.folders.data(),
                            .folder_count = files.folders.size(),
                            .read = reader ? ScriptFiles::read : nullptr,
                            .user = &files,
                            .translation = option("translation")};
  if (failure) return;
  adopt(read(lend(source), &how));
  const sw_rules_info& about = *sw_rules_about(rules());
  if (!about.ok) fail(std::string(view(about.report)), SW_BAD_RULES);
}

void Session::open_world(const Value& from, const Value& options) {
  allow_options(options, words::list("seed", "notices", "notice_capacity", "statement_budget", "firing_limit",
                                     "work_budget", "memory_limit", "replica"));
  const auto option = [&](std::string_view name) {
    return options[name].is_nil() ? 0 : whole(options[name], quote(name));
  };
  is_replica_ = truth(options["replica"], "`replica`");
  const sw_world_options how{.size = sizeof how,
                             .notices = notice_bits(options["notices"]),
                             .notice_capacity = static_cast<uint32_t>(option("notice_capacity")),
                             .seed = option("seed"),
                             .statement_budget = option("statement_budget"),
                             .firing_limit = option("firing_limit"),
                             .work_budget = option("work_budget"),
                             .memory_limit = option("memory_limit"),
                             .replica = is_replica_};
  const sw_rules* chosen = rules_of(from);
  if (failure) return;
  adopt(sw_rules_retain(chosen));
  world_.reset(sw_world_new(chosen, &how));
  if (const sw_diagnostic* error = sw_error(world())) check(error->status);
}

void Session::reload(const Value& from, uint32_t flags) {
  const sw_rules* next = rules_of(from);
  if (run(sw_reload, next, flags)) adopt(sw_rules_retain(next));
}

void Session::adopt(sw_rules* next) {
  rules_.reset(next);
  scopes_.clear();
  texts_.clear();
}

const sw_rules* Session::rules_of(const Value& value) {
  if (const auto* other = value.as<const Session*>()) return (*other)->rules();
  wrong_type("the first argument", "rules", value);
  return nullptr;
}

sw_snapshot* Session::snapshot(uint64_t slot) {
  auto& held = snapshots_[slot];
  if (!held) held.reset(sw_snapshot_new(world()));
  return held.get();
}

bool Session::check(sw_status status) {
  if (status == SW_OK) return true;
  const sw_diagnostic* error = sw_error(world());
  if (!error) {
    fail("there is no world");
  } else if (!failure) {
    failure = {status, std::string(view(error->refusal ? error->refusal->reason : error->text)), record(*this, *error),
               status == SW_REFUSED || status == SW_BAD_PACKET};
  }
  return false;
}

void Session::fail(std::string why, sw_status status) {
  if (failure) return;
  Value details = record(*this, sw_diagnostic{.status = status, .message = lend(why), .text = lend(why)});
  failure = {status, std::move(why), std::move(details)};
}

const sw_declaration* Session::find(sw_sort sort, std::string_view name, sw_id owner) {
  auto& known = scope(sort, owner).by_name;
  if (const auto found = known.find(name); found != known.end()) return found->second;
  const sw_declaration* declared = sw_describe(rules(), sw_find(rules(), sort, owner, lend(name)));
  // Misses are kept too, as a preset is first sought among the kinds; but a script can make up names without end.
  if (declared || known.size() < remembered_names) known.emplace(name, declared);
  return declared;
}

const sw_declaration& Session::need(std::initializer_list<sw_sort> sorts, const Value& name, sw_id owner) {
  if (failure) return blank;
  const auto* word = name.as<std::string>();
  for (const sw_sort sort : sorts) {
    if (const sw_declaration* found = word ? find(sort, *word, owner) : nullptr) return *found;
  }
  std::string wanted;
  for (const sw_sort sort : sorts) wanted.append(wanted.empty() ? "" : " or ").append(words::sorts[sort]);
  if (!word) {
    wrong_type("the name of the " + wanted, "a string", name);
  } else {
    fail((owner ? quote(view(describe(owner).name)) + " has" : "the rules have") + " no " + wanted + " " +
         quote(*word));
  }
  return blank;
}

const sw_declaration& Session::describe(sw_id id) const {
  const sw_declaration* found = id ? sw_describe(rules(), id) : nullptr;
  return found ? *found : blank;
}

Value Session::name_of(sw_id id) const {
  const sw_declaration& named = describe(id);
  return named.id ? Value(named.name) : Value();
}

const std::vector<sw_id>& Session::list(sw_sort sort, sw_id owner) {
  auto& all = scope(sort, owner).all;
  if (!all) {
    all.emplace(sw_list(rules(), sort, owner, nullptr, 0));
    sw_list(rules(), sort, owner, all->data(), all->size());
  }
  return *all;
}

std::vector<sw_id> Session::members_named(const Value& name) {
  const std::string_view word = text(name, "the name");
  std::vector<sw_id> ids;
  for (const sw_id kind : list(SW_KIND, 0)) {
    const sw_declaration* found = find(SW_MEMBER, word, kind);
    if (found && std::find(ids.begin(), ids.end(), found->id) == ids.end()) ids.push_back(found->id);
  }
  return ids;
}

std::vector<sw_id> Session::subjects_named(const Value& name) {
  const std::vector<sw_id> members = members_named(name);
  std::vector<sw_id> ids;
  for (const sw_id member : members) {
    const sw_form form = describe(member).form;
    if (form != SW_STAT && form != SW_ROLL && form != SW_SLOT) ids.push_back(member);
  }
  if (const sw_declaration* event = find(SW_EVENT, text(name, "the name"))) ids.push_back(event->id);
  // With none, the engine is to say what is wrong.
  if (ids.empty()) ids.push_back(members.empty() ? need({SW_MEMBER, SW_EVENT}, name).id : members[0]);
  return ids;
}

sw_id Session::owner_of(const Value& thing) {
  if (const auto* instance = thing.as<Instance>()) {
    const sw_instance_info* info = nullptr;
    return run(sw_inspect, instance->handle, &info) ? info->effect : 0;
  }
  const sw_id kind = sw_kind_of(world(), handle(thing));
  if (!kind) fail("this entity no longer exists", SW_STALE);
  return kind;
}

const sw_declaration& Session::part_of(const Value& thing, const Value& name) {
  const sw_id owner = owner_of(thing);
  if (!owner) fail("a group of modifiers has no parameters");
  return need(thing.as<Instance>() ? SW_PARAMETER : SW_MEMBER, name, owner);
}

}  // namespace scripting
