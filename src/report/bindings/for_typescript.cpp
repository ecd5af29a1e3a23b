// The bindings for TypeScript, on bindings/js/src/bindings.ts.
#include "report/bindings/bindings.h"
#include "report/bindings/source_text.h"
#include "report/style.h"

namespace sw {
namespace {

// Properties keep the rules' own spelling, as the rest of the package takes it. Any word can name one.
class TypescriptWriter {
 public:
  explicit TypescriptWriter(const HostInterface& offered) : offered_(offered), rules_(offered.rules) {
    IdentifierScope types(pascal_case, "Names EffectName Partial Record ReturnType");
    enum_types_ = types.claim_all(rules_.enums);
    for (const ParameterList& list : offered.parameter_lists) {
      list_types_.push_back(types.claim(list.name + (list.is_given ? "_args" : "_values")));
    }
    for (const ExportedKind& each : offered.kinds) kind_types_.push_back(types.claim(each.kind->name + "_kind_args"));
  }

  std::string write() {
    out_.line("// The names of ", pack_heading(rules_), ", written by `statwright bindings`. Do not edit.");
    out_.line("import * as sw from \"statwright\";");
    for (Id id = 0; id < rules_.enums.size(); ++id) {
      out_.gap();
      comment(rules_.enums[id]);
      out_.line("export type ", enum_types_[id], " = ", one_of(rules_.enums[id].members), ";");
    }
    out_.gap();
    out_.line("export type EffectName = ", one_of(std::span(rules_.effects).first(rules_.declared_effects())), ";");
    for (Id id = 0; id < list_types_.size(); ++id) write_list(id);
    for (Id id = 0; id < kind_types_.size(); ++id) write_creation(id);
    write_bind();
    return out_.text();
  }

 private:
  template <typename List>
  static std::string quoted_names(const List& list, std::string_view separator) {
    std::string names;
    for (const Named& named : list) add_to_list(names, join("\"", named.name, "\""), separator);
    return names;
  }

  template <typename List>
  static std::string one_of(const List& list) {
    return list.empty() ? "never" : quoted_names(list, " | ");
  }

  // In an object literal, this one name would set the prototype.
  static std::string key(const std::string& name) { return name == "__proto__" ? "[\"__proto__\"]" : name; }

  [[nodiscard]] std::string value_type(Type type) const {
    switch (type.tag) {
      case Type::Number: return "number";
      case Type::Bool: return "boolean";
      case Type::Enum: return enum_types_[type.of] + (type.optional ? " | null" : "");
      case Type::Set: return (type.of == no_id ? "never" : enum_types_[type.of]) + "[]";
      case Type::List:
      case Type::Entity: return "sw.Entity | null";
      case Type::Instance: return "sw.Instance | null";
      case Type::Dice: return "sw.Dice";
      case Type::Text: return "string";
      case Type::Effect: return "EffectName | null";
      case Type::Error:
      case Type::Void:
      case Type::None:
      case Type::Event:
      case Type::Die: break;
    }
    return "null";
  }

  [[nodiscard]] std::string typed_id(const Export& item, std::string_view owner) const {
    const bool has_list = item.parameters != no_id;
    const std::string list = has_list ? list_types_[item.parameters] : "sw.bindings.NoArgs";
    const std::string typed = has_list ? join(value_type(item.type), ", ", list) : value_type(item.type);
    const std::string parameters = has_list ? join(", parameters", item.parameters) : "";
    const auto call = [&](std::string_view method, const std::string& types, const std::string& more) {
      return join(owner, ".", method, types.empty() ? "" : join("<", types, ">"), "(\"", item.named->name, "\", \"",
                  item.signature, "\"", more, ")");
    };
    switch (item.role) {
      case Export::Preset: return call("preset", kind_types_[item.type.of], "");
      case Export::Effect: return call("effect", list, parameters);
      case Export::Family: return call("family", list, parameters);
      case Export::Event: return call("event", list, parameters);
      case Export::Action: return call("action", typed, parameters);
      case Export::Function: return call("function", typed, parameters);
      case Export::Constant: return call("constant", typed, "");
      case Export::Layer: return call("layer", "", "");
      case Export::Enum:
        return call("enum", typed,
                    join(", [", quoted_names(rules_.enums[item.type.of].members, ", "), "]", parameters));
      case Export::Stat: return call(item.has_cells ? "indexedStat" : "stat", typed, parameters);
      case Export::Stored: return call(item.has_cells ? "indexedStored" : "stored", typed, parameters);
      case Export::Roll: return call("roll", typed, parameters);
      case Export::Many: return call("many", "", "");
      case Export::Parameter: break;
    }
    return join("\"", item.signature, "\"");
  }

  void comment(const Named& named) {
    std::string escaped;
    for (const char c : summary_line(named)) {
      if (c == '@' || (c == '/' && escaped.ends_with('*'))) escaped += '\\';  // A tag, or the comment's end.
      escaped += c;
    }
    if (!escaped.empty()) out_.line("/** ", escaped, " */");
  }

  void write_list(Id id) {
    const ParameterList& list = offered_.parameter_lists[id];
    std::string signatures;
    out_.gap();
    out_.open("export interface ", list_types_[id], " {");
    for (const Export& parameter : list.parameters) {
      const bool is_optional = list.is_given && !parameter.required;
      comment(*parameter.named);
      out_.line(parameter.named->name, is_optional ? "?: " : ": ", value_type(parameter.type), ";");
      add_to_list(signatures, join(key(parameter.named->name), ": ", typed_id(parameter, "")));
    }
    out_.close("}");
    out_.line("const parameters", id, " = { ", signatures, " };");
  }

  // The keys of its cells: `resist(${Element})`.
  [[nodiscard]] std::string cell_pattern(const Export& member) const {
    std::string index;
    for (const Export& parameter : offered_.parameter_lists[member.parameters].parameters) {
      add_to_list(index, join("${", value_type(parameter.type), "}"));
    }
    return join("`", member.named->name, "(", index, ")`");
  }

  void write_creation(Id id) {
    const ExportedKind& exported = offered_.kinds[id];
    std::string bases = exported.kind->parent == no_id ? "" : kind_types_[exported.kind->parent];
    for (const Export& member : exported.members) {
      if (member.role != Export::Stored || !member.has_cells) continue;
      add_to_list(bases, join("Partial<Record<", cell_pattern(member), ", ", value_type(member.type), ">>"));
    }
    out_.gap();
    out_.open("export interface ", kind_types_[id], bases.empty() ? "" : " extends ", bases, " {");
    for (const Export& member : exported.members) {
      if (member.role == Export::Stored) out_.line(member.named->name, "?: ", value_type(member.type), ";");
    }
    out_.close("}");
  }

  void write_ids(const std::vector<Export>& items, const std::vector<std::string>& names, std::string_view owner) {
    for (size_t i = 0; i < items.size(); ++i) {
      comment(*items[i].named);
      out_.line(key(names[i]), ": ", typed_id(items[i], owner), ",");
    }
  }

  void write_bind() {
    out_.gap();
    out_.line("/** Looks every name up, and checks its type. A BindingError says what differs. */");
    out_.open("export function bind(rules: sw.Rules) {");
    out_.line("const pack = new sw.bindings.Binder(rules);");
    std::vector<IdentifierScope> scopes;
    for (Id id = 0; id < kind_types_.size(); ++id) {
      const ExportedKind& exported = offered_.kinds[id];
      const Id parent = exported.kind->parent;
      scopes.push_back(parent == no_id ? IdentifierScope(as_written, "create declaration") : scopes[parent]);
      out_.line("const kind", id, " = pack.kind<", kind_types_[id], ">(\"", exported.kind->name, "\", \"",
                exported.signature, "\");");
      out_.open("const members", id, " = {");
      if (parent != no_id) out_.line("...members", parent, ",");
      write_ids(exported.members, scopes.back().claim_all(exported.members), join("kind", id));
      out_.close("};");
    }
    out_.open("return pack.finish({");
    const std::vector<std::string> names = IdentifierScope(as_written, group_names).claim_all(offered_.kinds);
    for (Id id = 0; id < names.size(); ++id) {
      comment(*offered_.kinds[id].kind);
      out_.line(key(names[id]), ": { ...kind", id, ".id, ...members", id, " },");
    }
    for (const ExportGroup& group : offered_.groups) {
      out_.open(group.name, ": {");
      write_ids(group.items, IdentifierScope(as_written, "").claim_all(group.items), "pack");
      out_.close("},");
    }
    out_.close("});");
    out_.close("}");
    out_.gap();
    out_.line("export type Names = ReturnType<typeof bind>;");
  }

  const HostInterface& offered_;
  const Rules& rules_;
  std::vector<std::string> enum_types_;
  std::vector<std::string> list_types_;
  std::vector<std::string> kind_types_;
  SourceText out_{2};
};

}  // namespace

std::string typescript_bindings(const HostInterface& offered) { return TypescriptWriter(offered).write(); }

}  // namespace sw
