#include "report/catalog.h"

#include <algorithm>

#include "analysis/wording/clauses.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/shown.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

class CatalogWriter {
 public:
  CatalogWriter(const Pack& pack, const CatalogFilter& filter, const Style& style)
      : pack_(pack), rules_(pack.rules), filter_(filter), style_(style) {}

  std::string write() {
    for (Id kind = 0; kind < rules_.kinds.size(); ++kind) write_kind(kind);
    section("Effects");
    for (const Effect& effect : rules_.effects) {
      if (filter_.keeps_effect(rules_, effect)) write_effect(effect);
    }
    section("Presets");
    for (const Preset& preset : rules_.presets) {
      if (filter_.keeps_preset(rules_, preset))
        item(join(preset.name, ": ", rules_.kinds[preset.creation->id].name), preset);
    }
    const auto call = [&](const auto& callable) { return callable.name + signature(callable.parameters); };
    list("Actions and scenarios", rules_.actions, call);
    list("Events", rules_.events, call);
    list("Functions", rules_.functions, call);
    list("Tables", rules_.tables,
         [&](const Table& table) { return table.parameters.empty() ? table.name : call(table); });
    list("Constants", rules_.constants, [&](const Constant& constant) {
      return join(constant.name, " = ", brief_value(rules_, constant.type, constant.value));
    });
    section("Enums");
    for (const Enum& declared : rules_.enums) {
      if (filter_.keeps_enum(rules_, declared)) write_enum(declared);
    }
    section("Layers");
    for (const Layer& layer : std::span(rules_.layers).subspan(standard_layers)) {
      if (filter_.keeps(layer)) write_layer(layer);
    }
    list("Revisions", pack_.revisions, [](const Revision& revision) {
      return join(revision.date.substr(0, 10), revision.date.empty() ? "@" : "  @", revision.name,
                  revision.applied ? "" : " (not applied)");
    });
    list("Variants", pack_.variants,
         [](const Variant& variant) { return join("+", variant.name, variant.applied ? " (applied)" : ""); });
    if (table_.empty()) return {};

    std::string out = style_.paint(Ink::Bold, rules_.title.empty() ? pack_.sources.front().name() : rules_.title);
    out += rules_.counts_turns ? style_.paint(Ink::Dim, "  (counts turns)") + "\n" : "\n";
    for (const std::string& line : wrap_words(rules_.doc, 100)) out += printable(line) + "\n";
    return out + table_.render(style_);
  }

 private:
  static constexpr size_t name_width = 48;
  static constexpr size_t doc_width = 64;

  // A heading is printed only once something stands under it.
  void section(std::string title) { heading_ = std::move(title); }

  void item(const std::string& declaration, const Named& named, std::string_view remark = {}) {
    if (!heading_.empty()) {
      table_.line();
      table_.line(style_.paint(Ink::Bold, heading_));
      heading_.clear();
    }
    std::string about = named.label;
    add_to_list(about, remark);
    add_to_list(about, named.doc, ". ");
    const std::vector<std::string> left = wrap_words(declaration, name_width);
    const std::vector<std::string> right = wrap_words(about, doc_width);
    for (size_t i = 0; i < std::max(left.size(), right.size()); ++i) {
      table_.row(
          {{i < left.size() ? join(i > 0 ? "  " : "", left[i]) : "", Ink::Accent}, {i < right.size() ? right[i] : ""}});
    }
  }

  template <typename List, typename Declare>
  void list(std::string title, const List& items, const Declare& declare) {
    section(std::move(title));
    for (const auto& named : items) {
      if (filter_.keeps(named)) item(declare(named), named);
    }
  }

  // A type is left out where the default tells it.
  [[nodiscard]] std::string declare(const std::string& name, const Domain& domain, const Expr* initial) const {
    std::string out = name;
    if (domain.restricts() || (domain.type != number_type && (!initial || domain.type != bool_type))) {
      out += ": " + domain_name(rules_, domain);
    }
    if (!initial) return out;
    const std::string written = initial->place.excerpt();
    return join(out, " = ", written.empty() ? brief_value(rules_, domain.type, initial->value) : written);
  }

  [[nodiscard]] std::string signature(const std::vector<Parameter>& parameters) const {
    std::string out;
    for (const Parameter& parameter : parameters) {
      add_to_list(out, declare(parameter.name, parameter.local->domain, parameter.initial));
    }
    return join("(", out, ")");
  }

  [[nodiscard]] std::string declare_member(const Definition& definition) const {
    const Member& member = rules_.members[definition.member];
    std::string head = member.context.empty() ? member.name : member.name + signature(member.context);
    switch (definition.form) {
      case Form::Input: return declare(head, definition.domain, definition.base);
      case Form::Link: return declare(head, definition.domain, nullptr);
      case Form::Slot: return join(head, " holds ", definition.base->place.excerpt());
      case Form::List:
        return join(head, ": ", type_name(rules_, member.type),
                    member.reverses == no_id ? "" : " by " + rules_.members[member.reverses].name);
      case Form::Stat:
      case Form::Roll:
      case Form::Pool: break;
    }
    return head;
  }

  void write_kind(Id id) {
    const Kind& kind = rules_.kinds[id];
    if (kind.display.hidden) return;
    const Id parent = shown_parent(rules_, id);
    section(id == world_kind ? "World" : join("Kind ", kind.name));
    if (id > root_kind) heading_ += join(": ", rules_.kinds[parent].name);
    if (id > root_kind && filter_.keeps(kind)) item(join(kind.name, "(...)"), kind);
    for (const Definition* definition : kind.definitions) {
      const Member& member = rules_.members[definition->member];
      const bool inherited = parent != no_id && rules_.is_a(parent, member.kind) &&
                             &rules_.definition(parent, definition->member) == definition;
      if (inherited || !filter_.keeps_within(kind, member)) continue;
      std::string remark = cells_set_apart_text(rules_, *definition);
      if (member.display.lower_is_better) add_to_list(remark, "lower is better");
      item(join(form_name(definition->form), " ", declare_member(*definition)), member, remark);
    }
    for (const Effect* body : own_bodies(rules_, id)) {
      for (const Modifier* modifier : shown_modifiers(rules_, *body)) {
        if (filter_.keeps_within(kind, rules_.members[modifier->member])) item(Printer(rules_).modifier(*modifier), {});
      }
      for (const Aura* aura : shown_auras(rules_, *body)) {
        if (filter_.keeps_within(kind, rules_.effects[aura->given])) item(Printer(rules_).aura(*aura), {});
      }
    }
  }

  // With fields, each member has a line of its own.
  void write_enum(const Enum& declared) {
    std::string inside;
    const std::vector<const Attribute*> fields = shown_fields(rules_, declared);
    if (fields.empty()) {
      for (const Named& member : declared.members) add_to_list(inside, member.display.hidden ? "" : member.name);
      item(join(declared.name, " { ", inside, " }"), declared);
      return;
    }
    for (const Attribute* field : fields) add_to_list(inside, declare(field->name, field->domain, nullptr));
    item(join(declared.name, "(", inside, ")"), declared);
    for (size_t i = 0; i < declared.members.size(); ++i) {
      if (!filter_.keeps_within(declared, declared.members[i])) continue;
      std::string values;
      for (const Attribute* field : fields) {
        add_to_list(values, join(field->name, " = ",
                                 brief_value(rules_, field->domain.type, field->values[i], field->display)));
      }
      item(join(declared.name, ".", declared.members[i].name), declared.members[i], values);
    }
  }

  void write_layer(const Layer& layer) {
    std::string lines;
    for (const std::string& line : Printer(rules_).layer_lines(layer)) add_to_list(lines, line, "; ");
    item(join(layer.name, ": ", layer_base_name(layer.base)), layer, lines);
  }

  // What ends it, how it runs, and whom else it touches.
  [[nodiscard]] std::string effect_remark(const Effect& effect) const {
    const std::string lasting = describe_lasting(rules_, effect);
    std::string remark = lasting.empty() ? "" : "lasts " + lasting;
    if (const Expr* most = most_copies(effect)) add_to_list(remark, join("up to ", most->place.excerpt(), " at once"));
    for (const ClauseKind kind : {ClauseKind::Replaces, ClauseKind::Pace, ClauseKind::ScaledBy}) {
      for (const std::string& brief : describe_clauses(rules_, effect, kind))
        add_to_list(remark, join(info_of(kind).words, " ", brief));
    }
    std::vector<std::string> targets;
    for (const Modifier* modifier : shown_modifiers(rules_, effect)) {
      if (!modifier->path) continue;
      std::string target = join(Printer(rules_).route(*modifier->path), ".", rules_.members[modifier->member].name);
      if (std::ranges::find(targets, target) == targets.end()) targets.push_back(std::move(target));
    }
    if (!targets.empty()) add_to_list(remark, "changes " + and_list(targets));
    for (const Aura* aura : shown_auras(rules_, effect))
      add_to_list(remark, join("gives ", rules_.effects[aura->given].name, " to ", Printer(rules_).route(aura->path)));
    return remark;
  }

  void write_effect(const Effect& effect) {
    std::string parameters;
    for (const Id field : effect.parameters) {
      add_to_list(parameters,
                  declare(rules_.fields[field].name, rules_.fields[field].domain, effect.binding(field)->formula));
    }
    std::string parents;
    for (const Id parent : shown_parents(rules_, effect)) add_to_list(parents, rules_.effects[parent].name);
    item(join(effect.abstract ? "abstract " : "", effect.name, parameters.empty() ? "" : join("(", parameters, ")"),
              parents.empty() ? "" : ": ", parents),
         effect, effect_remark(effect));
  }

  const Pack& pack_;
  const Rules& rules_;
  const CatalogFilter& filter_;
  const Style& style_;
  TextTable table_{"", 2};
  std::string heading_;
};

}  // namespace

bool CatalogFilter::keeps(const Named& named) const {
  if (named.display.hidden) return false;
  return text_.empty() ||
         lower_case(join(named.name, "\n", named.title(), "\n", named.doc)).find(text_) != std::string::npos;
}

bool CatalogFilter::keeps_effect(const Rules& rules, const Effect& effect) const {
  return is_shown(rules, effect) && std::any_of(effect.families.begin(), effect.families.end(),
                                                [&](Id family) { return keeps_within(rules.effects[family], effect); });
}

bool CatalogFilter::keeps_within(const Named& kind, const Named& named) const {
  return keeps(named) || (!named.display.hidden && lower_case(kind.name) == text_);
}

bool CatalogFilter::keeps_preset(const Rules& rules, const Preset& preset) const {
  return is_shown(rules, preset) && keeps_within(rules.kinds[preset.creation->id], preset);
}

bool CatalogFilter::keeps_enum(const Rules& rules, const Enum& declared) const {
  if (declared.display.hidden) return false;
  return keeps(declared) || std::ranges::any_of(declared.members, [&](const Named& member) { return keeps(member); }) ||
         std::ranges::any_of(declared.attributes, [&](Id field) { return keeps(rules.attributes[field]); });
}

std::string catalog_text(const Pack& pack, const CatalogFilter& filter, const Style& style) {
  return CatalogWriter(pack, filter, style).write();
}

std::string describe_lasting(const Rules& rules, const Effect& effect) {
  std::string out;
  Printer printer(rules);
  for (const Clause& clause : effect.clauses) {
    ClauseWords words = clause_words(rules, effect, clause);
    if (words.topic != ClauseWords::Ending) continue;
    for (ClausePiece& piece : words.brief) {
      if (piece.formula) piece = piece.formula->place.excerpt();
    }
    add_to_list(out, brief_text(printer, clause, words), " or ");
  }
  if (!effect.phases.empty()) add_to_list(out, counted(effect.phases.size(), "phase"), " or ");
  return out;
}

std::vector<std::string> describe_clauses(const Rules& rules, const Effect& effect, ClauseKind kind) {
  std::vector<std::string> briefs;
  Printer printer(rules);
  for (const Clause& clause : effect.all(kind)) {
    if (kind != ClauseKind::Replaces || is_shown(rules, rules.effects[clause.subject]))
      briefs.push_back(brief_text(printer, clause, clause_words(rules, effect, clause)));
  }
  return briefs;
}

const Expr* most_copies(const Effect& effect) {
  return effect.again == Again::Separate ? effect.formula(ClauseKind::Again) : nullptr;
}

}  // namespace sw
