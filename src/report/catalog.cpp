#include "report/catalog.h"

#include <algorithm>

#include "analysis/wording/clauses.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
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
      const Kind& kind = rules_.kinds[preset.creation->id];
      if (filter_.keeps_within(kind, preset)) item(join(preset.name, ": ", kind.name), preset);
    }
    const auto call = [&](const auto& callable) { return callable.name + signature(callable.parameters); };
    list("Actions and scenarios", rules_.actions, call);
    list("Events", rules_.events, call);
    list("Functions", rules_.functions, call);
    list("Tables", rules_.tables, [](const Table& table) { return table.name; });
    list("Constants", rules_.constants, [&](const Constant& constant) {
      return join(constant.name, " = ", brief_value(rules_, constant.type, constant.value));
    });
    list("Enums", rules_.enums, [](const Enum& declared) {
      std::string members;
      for (const Named& member : declared.members) add_to_list(members, member.name);
      return join(declared.name, " { ", members, " }");
    });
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

  void write_kind(Id id) {
    const Kind& kind = rules_.kinds[id];
    section(id == world_kind ? "World" : join("Kind ", kind.name));
    if (id > root_kind) heading_ += join(": ", rules_.kinds[kind.parent].name);
    if (id > root_kind && filter_.keeps(kind)) item(join(kind.name, "(...)"), kind);
    for (const Definition* definition : kind.definitions) {
      const Member& member = rules_.members[definition->member];
      const bool inherited = member.kind != id && &rules_.definition(kind.parent, definition->member) == definition;
      if (inherited || !filter_.keeps_within(kind, member)) continue;
      std::string declaration = member.name;
      if (definition->form == Form::Input || definition->form == Form::Link) {
        declaration =
            declare(member.name, definition->domain, definition->form == Form::Input ? definition->base : nullptr);
      } else if (definition->form == Form::Slot) {
        declaration += " holds " + definition->base->place.excerpt();
      } else if (!member.context.empty()) {
        declaration += signature(member.context);
      }
      item(join(form_name(definition->form), " ", declaration), member);
    }
  }

  void write_effect(const Effect& effect) {
    std::string parameters;
    for (const Id field : effect.parameters) {
      add_to_list(parameters,
                  declare(rules_.fields[field].name, rules_.fields[field].domain, effect.binding(field)->formula));
    }
    std::string parents;
    for (const Id parent : effect.parents) add_to_list(parents, rules_.effects[parent].name);
    const std::string lasting = describe_lasting(rules_, effect);
    item(join(effect.abstract ? "abstract " : "", effect.name, parameters.empty() ? "" : join("(", parameters, ")"),
              parents.empty() ? "" : ": ", parents),
         effect, lasting.empty() ? "" : "lasts " + lasting);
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
  return text_.empty() ||
         lower_case(join(named.name, "\n", named.title(), "\n", named.doc)).find(text_) != std::string::npos;
}

bool CatalogFilter::keeps_effect(const Rules& rules, const Effect& effect) const {
  return std::any_of(effect.families.begin(), effect.families.end(),
                     [&](Id family) { return keeps_within(rules.effects[family], effect); });
}

bool CatalogFilter::keeps_within(const Named& kind, const Named& named) const {
  return keeps(named) || lower_case(kind.name) == text_;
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

}  // namespace sw
