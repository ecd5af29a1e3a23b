// Loading rules, and asking what they declare.
#include "api/core/host_files.h"
#include "api/core/host_rules.h"
#include "base/text.h"
#include "base/ticks.h"
#include "load/catalogue.h"
#include "rules/model/describe.h"
#include "runtime/saves/image.h"

namespace sw::api {
namespace {

constexpr sw_rules_info no_rules_info{
    .name = empty_string, .title = empty_string, .doc = empty_string, .report = empty_string};

void keep_diagnostics(sw_rules& rules, const std::vector<Diagnostic>& diagnostics) {
  const sw_diagnostic** link = &rules.info.diagnostics;
  for (const Diagnostic& diagnostic : diagnostics) {
    const bool is_error = diagnostic.severity == Severity::Error;
    if (is_error && rules.first_error.message.empty()) rules.first_error = diagnostic;
    HeldDiagnostic& held = rules.diagnostics.emplace_back();
    held.set(is_error ? SW_BAD_RULES : SW_OK, diagnostic);
    sw_diagnostic& lent = held.lend();
    *link = &lent;
    link = &lent.next;
    rules.report += join(view(lent.text), "\n");
  }
  rules.info.report = lend(rules.report);
}

sw_rules* publish(Loaded loaded, std::vector<std::string> paths = {}) {
  auto* rules = new sw_rules;
  rules->info = no_rules_info;
  keep_diagnostics(*rules, loaded.diagnostics);
  rules->paths = std::move(paths);
  for (const std::string& path : rules->paths) rules->files.push_back(lend(path));
  rules->info.files = rules->files.data();
  rules->info.file_count = rules->files.size();

  rules->pack = std::move(loaded.pack);
  if (!rules->pack) return rules;
  rules->catalog.fill(*rules->pack);
  const Rules& declared = rules->pack->rules;
  rules->info.ok = true;
  rules->info.fingerprint = declared.fingerprint;
  rules->info.counts_turns = declared.counts_turns;
  rules->info.name = lend(declared.name);
  rules->info.title = lend(declared.title);
  rules->info.doc = lend(declared.doc);
  return rules;
}

template <typename Load>
sw_rules* load_with(const sw_load_options* given, Load load) {
  sw_load_options options;
  if (!read_load_options(given, options)) return publish({nullptr, {complaint(bad_options)}});
  std::string rest = join("pack", view(options.selection));
  const Selection selection = Selection::split(rest);
  if (rest != "pack") {
    return publish({nullptr,
                    {complaint(join(quote(view(options.selection)), " is not a selection"),
                               "write `@revision`, `+variant` or both")}});
  }
  Diagnostics diagnostics;
  const std::string_view catalogue = view(options.translation);
  const auto translation = catalogue.empty() ? nullptr : read_catalogue("translation.po", catalogue, diagnostics);
  if (diagnostics.failed()) return publish({nullptr, diagnostics.sorted()});
  HostFiles files(options);
  Loaded loaded = load(options, selection, files, translation);
  return publish(std::move(loaded), files.paths());
}

}  // namespace
}  // namespace sw::api

const sw_versions* sw_version() {
  static constexpr sw_versions versions{.release = {STATWRIGHT_VERSION_TEXT, sizeof STATWRIGHT_VERSION_TEXT - 1},
                                        .abi = SW_ABI_VERSION,
                                        .save = sw::save_format_version,
                                        .numerics = sw::numerics_version};
  return &versions;
}

sw_ticks sw_to_ticks(double units) {
  const sw::StandardFloatMode mode;
  static_assert(SW_TICKS_PER_UNIT == sw::ticks_per_unit && SW_NEVER == sw::never);
  return sw::to_ticks(units).value_or(-1);
}

sw_rules* sw_rules_load(sw_string path, const sw_load_options* options) {
  const sw::StandardFloatMode mode;
  return sw::api::load_with(options, [&](const sw_load_options& how, const sw::Selection& selection, sw::Loader& files,
                                         const auto& translation) {
    std::string entry(sw::api::view(path));
    if (!how.read) {
      entry = sw::FolderLoader::entry_file(entry);
    } else if (!entry.ends_with(".stat")) {
      entry += entry.empty() || entry.ends_with('/') ? "pack.stat" : "/pack.stat";
    }
    return sw::load(files, {entry}, selection, translation);
  });
}

sw_rules* sw_rules_parse(sw_string text, const sw_load_options* options) {
  const sw::StandardFloatMode mode;
  return sw::api::load_with(options, [&](const sw_load_options& how, const sw::Selection& selection, sw::Loader& files,
                                         const auto& translation) {
    const std::string_view name = sw::api::view(how.name);
    return sw::load_text(sw::api::view(text), std::string(name.empty() ? "rules.stat" : name), selection,
                         how.read || how.folder_count > 0 ? &files : nullptr, translation);
  });
}

sw_rules* sw_rules_retain(const sw_rules* rules) {
  if (rules) rules->shares.fetch_add(1, std::memory_order_relaxed);
  return const_cast<sw_rules*>(rules);
}

void sw_rules_release(sw_rules* rules) {
  if (rules && rules->shares.fetch_sub(1, std::memory_order_acq_rel) == 1) delete rules;
}

const sw_rules_info* sw_rules_about(const sw_rules* rules) { return rules ? &rules->info : &sw::api::no_rules_info; }

sw_id sw_find(const sw_rules* rules, sw_sort sort, sw_id owner, sw_string name) {
  return rules ? rules->catalog.find(sort, owner, sw::api::view(name)) : 0;
}

size_t sw_list(const sw_rules* rules, sw_sort sort, sw_id owner, sw_id* ids, size_t capacity) {
  if (!rules) return 0;
  const std::vector<sw_id> all = rules->catalog.list(sort, owner);
  if (ids) std::copy_n(all.begin(), std::min(all.size(), capacity), ids);
  return all.size();
}

const sw_declaration* sw_describe(const sw_rules* rules, sw_id id) {
  const sw::api::Catalog::Item* item = rules ? rules->catalog.item(id) : nullptr;
  return item ? &item->about : nullptr;
}

bool sw_get_constant(const sw_rules* rules, sw_id member_or_effect, sw_id parameter, double* value) {
  const sw::api::Catalog::Item* owner = rules ? rules->catalog.item(member_or_effect) : nullptr;
  const sw::api::Catalog::Item* field = rules ? rules->catalog.item(parameter) : nullptr;
  sw::Value found = sw::nothing;
  if (owner && field && field->about.sort == SW_PARAMETER) {
    const auto position =
        static_cast<sw::Id>(owner->about.owner == 0 && owner->about.sort != SW_EFFECT ? 0 : owner->about.value);
    if (owner->about.sort == SW_CONSTANT && owner->about.owner != 0 && owner->about.owner == field->about.owner)
      found = rules->pack->rules.attributes[field->position].values[position];
    const bool of_effects =
        owner->about.sort == SW_EFFECT && rules->catalog.index(SW_EFFECT, field->about.owner) != sw::no_id;
    if (const sw::FieldCode* code = of_effects ? rules->pack->program.field_code(position, field->position) : nullptr)
      found = code->formula.constant;
  }
  if (value) *value = sw::is_nothing(found) ? 0 : found;
  return !sw::is_nothing(found);
}

size_t sw_format(const sw_rules* rules, sw_id id, double value, char* text, size_t capacity) {
  const sw::StandardFloatMode mode;
  const sw::api::Catalog::Item* item = rules ? rules->catalog.item(id) : nullptr;
  std::string shown;
  if (item && item->type.is_reference()) {
    shown = sw::format_value(rules->pack->rules, item->type, value == 0 ? sw::none : sw::make_reference(false, 1, 0));
  } else if (item && rules->pack->rules.is_plain_value(item->type, value)) {
    shown = sw::label_value(rules->pack->rules, item->type, value, item->display);
  }
  return sw::api::copy_out(shown, text, capacity);
}
