// The bindings for C++17, on include/statwright/bindings.hpp.
#include "report/bindings/bindings.h"
#include "report/bindings/source_text.h"
#include "report/style.h"

namespace sw {
namespace {

// Identifiers are all in lower case, which keeps them clear of most macros. The last line has the rest: those of the
// C library, of compilers, of Windows and of Qt.
constexpr std::string_view cpp_words =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue contract_assert "
    "decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if "
    "inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq "
    "assert errno offsetof stderr stdin stdout i386 linux unix cdecl far hyper interface near pascal small "
    "emit foreach forever signals slots";

class CppWriter {
 public:
  CppWriter(const HostInterface& offered, std::string name_space)
      : offered_(offered), rules_(offered.rules), name_space_(std::move(name_space)) {
    IdentifierScope types = scope("bind sw statwright std");
    enum_types_ = types.claim_all(rules_.enums);
    for (const ParameterList& list : offered.parameter_lists) {
      list_types_.push_back({types.claim(list.name + "_parameters"), types.claim(list.name + "_args"),
                             types.claim(list.name + "_values")});
    }
    for (const ExportedKind& each : offered.kinds) kind_types_.push_back(types.claim(each.kind->name + "_kind"));
  }

  std::string write() {
    out_.line("// The names of ", pack_heading(rules_), ", written by `statwright bindings`. Do not edit.");
    out_.line("#pragma once\n\n#include <statwright/bindings.hpp>\n\nnamespace ", name_space_, " {\n");
    out_.line("namespace sw = ::statwright::bindings;");
    for (Id id = 0; id < rules_.enums.size(); ++id) write_enum(id);
    for (Id id = 0; id < list_types_.size(); ++id) write_list(offered_.parameter_lists[id], list_types_[id]);
    for (Id id = 0; id < kind_types_.size(); ++id) write_kind(id);
    write_names();
    out_.gap();
    out_.line("}  // namespace ", name_space_);
    return out_.text();
  }

 private:
  struct ListTypes {
    std::string parameters, args, values;
  };

  static IdentifierScope scope(std::string_view reserved = {}) {
    return IdentifierScope(snake_case, cpp_words).reserve(reserved);
  }

  // In full, since a member may have the name of a type.
  [[nodiscard]] std::string qualified(const std::string& type) const { return join("::", name_space_, "::", type); }

  [[nodiscard]] std::string value_type(Type type) const {
    switch (type.tag) {
      case Type::Number:
      case Type::Text: return "double";
      case Type::Bool: return "bool";
      case Type::Enum: return qualified(enum_types_[type.of]);
      case Type::Set: return type.of == no_id ? "double" : join("sw::Set<", qualified(enum_types_[type.of]), ">");
      case Type::List:
      case Type::Entity: return "statwright::Entity";
      case Type::Instance: return "statwright::Instance";
      case Type::Dice: return "::sw_dice";
      case Type::Effect: return "statwright::Effect";
      case Type::Error:
      case Type::Void:
      case Type::None:
      case Type::Event:
      case Type::Die: break;
    }
    return "sw::Nothing";
  }

  [[nodiscard]] std::string id_type(const Export& item) const {
    const std::string list = item.parameters == no_id ? "" : qualified(list_types_[item.parameters].parameters);
    const std::string typed = join(value_type(item.type), list.empty() ? "" : ", ", list, ">");
    const auto member = [&](std::string_view form) {
      return item.has_cells ? join("sw::Indexed<sw::", form, ", ", typed) : join("sw::", form, "<", typed);
    };
    switch (item.role) {
      case Export::Preset: return "statwright::Preset";
      case Export::Effect: return join("sw::Effect<", list, ">");
      case Export::Family: return join("sw::Family<", list, ">");
      case Export::Event: return join("sw::Event<", list, ">");
      case Export::Action: return "sw::Callable<statwright::Action, " + typed;
      case Export::Function: return "sw::Callable<statwright::Function, " + typed;
      case Export::Constant: return "sw::Constant<" + typed;
      case Export::Layer: return "statwright::Layer";
      case Export::Enum: return "sw::Enum<" + typed;
      case Export::Stat: return member("Stat");
      case Export::Stored: return member("Stored");
      case Export::Roll: return "sw::Roll<" + typed;
      case Export::Many: return "statwright::Member";
      case Export::Parameter: break;
    }
    return "sw::Parameter<" + typed;
  }

  void comment(const Named& named) {
    if (const std::string summary = summary_line(named); !summary.empty()) out_.line("/// ", summary);
  }

  void write_ids(const std::vector<Export>& items, const std::vector<std::string>& names) {
    for (size_t i = 0; i < items.size(); ++i) {
      comment(*items[i].named);
      out_.line(id_type(items[i]), " ", names[i], ";");
    }
  }

  static std::string bind_call(std::string_view target, const Named& named, std::string_view signature,
                               std::string_view owner = {}) {
    return join("_binder.bind(", target, ", \"", named.name, "\", \"", signature, "\"", owner.empty() ? "" : ", &",
                owner, ");");
  }

  void write_enum(Id id) {
    const Enum& declared = rules_.enums[id];
    const std::vector<std::string> names = scope("none").claim_all(declared.members);
    out_.gap();
    comment(declared);
    out_.open("enum class ", enum_types_[id], " : ::int32_t {");
    out_.line("none = -1,");
    for (size_t i = 0; i < names.size(); ++i) {
      comment(declared.members[i]);
      out_.line(names[i], ",");
    }
    out_.close("};");
  }

  void write_list(const ParameterList& list, const ListTypes& types) {
    const std::vector<Export>& parameters = list.parameters;
    const std::vector<std::string> names = scope().claim_all(parameters);
    const auto write_record = [&](const std::string& type, bool is_given) {
      out_.gap();
      out_.open("struct ", type, " {");
      for (size_t i = 0; i < names.size(); ++i) {
        const std::string value = value_type(parameters[i].type);
        comment(*parameters[i].named);
        if (is_given && parameters[i].required) {
          out_.line("sw::Required<", value, "> ", names[i], ";");
        } else {
          out_.line(is_given ? join("std::optional<", value, ">") : value, " ", names[i], " = {};");
        }
      }
      out_.close("};");
    };
    if (list.is_given) write_record(types.args, true);
    if (list.is_read) write_record(types.values, false);

    out_.gap();
    out_.open("struct ", types.parameters, " {");
    if (list.is_given) out_.line("using Args = ", qualified(types.args), ";");
    if (list.is_read) out_.line("using Values = ", qualified(types.values), ";");
    out_.gap();
    write_ids(parameters, names);
    out_.gap();
    out_.open("void _bind(sw::Binder& _binder, const sw::Binder::Found& _owner) {");
    std::string packed, read;
    for (size_t i = 0; i < names.size(); ++i) {
      out_.line(bind_call(names[i], *parameters[i].named, parameters[i].signature, "_owner"));
      packed += join(".add(", names[i], ", _given.", names[i], ")");
      add_to_list(read, join(names[i], ".decode(_value(", names[i], "))"));
    }
    out_.close("}");
    if (list.is_given) {
      out_.line("auto _pack(const Args& _given) const { return sw::ArgList<", names.size(), ">()", packed, "; }");
    }
    if (list.is_read) {
      out_.line("template <typename Read>");
      out_.line("Values _read(Read _value) const { return {", read, "}; }");
    }
    out_.close("};");
  }

  void write_kind(Id id) {
    const ExportedKind& exported = offered_.kinds[id];
    const Id parent = exported.kind->parent;
    member_scopes_.push_back(parent == no_id ? scope("id sort") : member_scopes_[parent]);
    member_names_.push_back(member_scopes_.back().reserve(kind_types_[id]).claim_all(exported.members));
    out_.gap();
    comment(*exported.kind);
    out_.open("struct ", kind_types_[id], " : ", parent == no_id ? "statwright::Kind" : kind_types_[parent], " {");
    write_ids(exported.members, member_names_.back());
    out_.close("};");
  }

  void write_names() {
    SourceText bind(2);
    bind.open("inline Names bind(const statwright::Rules& _rules) {");
    bind.line("sw::Binder _binder(_rules);");
    bind.line("sw::Binder::Found _owner;");
    bind.line("Names _names;");
    out_.gap();
    out_.open("struct Names : sw::Bound {");
    add_kinds(bind);
    for (const ExportGroup& group : offered_.groups) add_group(group, bind);
    out_.close("};");
    bind.line("return sw::Bound::finish(std::move(_names), _binder);");
    bind.close("}");
    out_.gap();
    out_.line("/// Looks every name up, and checks its type. If the result is not `ok()`, its `error()` says why.");
    out_.line(std::string_view(bind.text()).substr(0, bind.text().size() - 1));
  }

  void add_kinds(SourceText& bind) {
    const std::vector<std::string> names = scope("ok error finish").reserve(group_names).claim_all(offered_.kinds);
    for (Id id = 0; id < names.size(); ++id) {
      const ExportedKind& exported = offered_.kinds[id];
      const std::string target = "_names." + names[id];
      out_.line(qualified(kind_types_[id]), " ", names[id], ";");
      if (const Id parent = exported.kind->parent; parent != no_id) {
        bind.line("static_cast<", kind_types_[parent], "&>(", target, ") = _names.", names[parent], ";");
      }
      bind.line("_owner = ", bind_call(target, *exported.kind, exported.signature));
      for (size_t i = 0; i < exported.members.size(); ++i) {
        const Export& member = exported.members[i];
        bind.line(bind_call(join(target, ".", member_names_[id][i]), *member.named, member.signature, "_owner"));
      }
    }
  }

  void add_group(const ExportGroup& group, SourceText& bind) {
    const std::vector<std::string> names = scope().claim_all(group.items);
    out_.gap();
    out_.open("struct ", pascal_case(group.name), " {");
    write_ids(group.items, names);
    out_.close(join("} ", group.name, ";"));
    for (size_t i = 0; i < names.size(); ++i) {
      const Export& item = group.items[i];
      const std::string call = bind_call(join("_names.", group.name, ".", names[i]), *item.named, item.signature);
      bind.line(item.role == Export::Enum ? "_owner = " : "", call);
      if (item.role != Export::Enum) continue;
      for (size_t position = 0; const Named& member : rules_.enums[item.type.of].members) {
        bind.line("_binder.find(SW_CONSTANT, \"", member.name, "\", \"", position_signature(position++),
                  "\", &_owner);");
      }
    }
  }

  const HostInterface& offered_;
  const Rules& rules_;
  std::string name_space_;
  std::vector<std::string> enum_types_;
  std::vector<ListTypes> list_types_;
  std::vector<std::string> kind_types_;
  std::vector<IdentifierScope> member_scopes_;
  std::vector<std::vector<std::string>> member_names_;
  SourceText out_{2};
};

}  // namespace

std::string cpp_bindings(const HostInterface& offered, std::span<const std::string> name_space) {
  std::string name;
  for (const std::string& part : name_space) add_to_list(name, part, "::");
  if (name.empty()) name = IdentifierScope(snake_case, "sw_rules").claim(default_name_space(offered.rules));
  return CppWriter(offered, std::move(name)).write();
}

}  // namespace sw
