// The extension's entry, and the two classes that it registers.
#include <optional>

#include "godot/extension/core.h"

namespace godot {
namespace {

// From Godot's enums, which the C header leaves out.
constexpr int32_t notification_postinitialize = 0;
constexpr int32_t notification_enter_tree = 10;
constexpr uint32_t usage_default = 6;
constexpr uint32_t usage_nil_is_variant = 1 << 17;

constexpr const char* core_class = "StatwrightCore";
constexpr const char* editor_class = "StatwrightEditor";

std::optional<Names> shared_names;

void register_class(const Name& name, const Name& parent, GDExtensionClassCreationInfo5 info) {
  info.is_exposed = true;
  api.classdb_register_extension_class5(api.library, &name, &parent, &info);
}

void unregister_class(const Name& name) { api.classdb_unregister_extension_class(api.library, &name); }

GDExtensionObjectPtr construct(const Name& parent) { return api.classdb_construct_object2(&parent); }

// ---- StatwrightCore

GDExtensionObjectPtr create_core(void* /*unused*/, GDExtensionBool /*notify*/) {
  static constexpr GDExtensionInstanceBindingCallbacks no_callbacks{};
  GDExtensionObjectPtr object = construct("RefCounted");
  auto* core = new Core(object);
  const Name name = core_class;
  api.object_set_instance(object, &name, core);
  api.object_set_instance_binding(object, api.library, core, &no_callbacks);
  return object;
}

void free_core(void* /*unused*/, GDExtensionClassInstancePtr core) { delete static_cast<Core*>(core); }

Core::Arguments arguments_of(const GDExtensionConstVariantPtr* given, GDExtensionInt count) {
  return {reinterpret_cast<const Variant* const*>(given), static_cast<size_t>(count)};
}

void call_shared(void* call, GDExtensionClassInstancePtr core, const GDExtensionConstVariantPtr* given,
                 GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* /*error*/) {
  new (result) Variant(
      static_cast<Core*>(core)->perform(*static_cast<const scripting::Call*>(call), arguments_of(given, count)));
}

template <auto method, GDExtensionInt wanted>
void call_own(void* /*unused*/, GDExtensionClassInstancePtr core, const GDExtensionConstVariantPtr* given,
              GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) {
  if (count < wanted) {
    *error = {.error = GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, .expected = wanted};
    return;
  }
  new (result) Variant((static_cast<Core*>(core)->*method)(arguments_of(given, count)));
}

void register_method(const std::string& text, GDExtensionClassMethodCall function, const void* data = nullptr) {
  const Name owner = core_class;
  Name name = text.c_str();
  Name no_name = "";
  String no_hint;
  GDExtensionPropertyInfo result{
      .name = &no_name, .class_name = &no_name, .hint_string = &no_hint, .usage = usage_default | usage_nil_is_variant};
  const GDExtensionClassMethodInfo info{.name = &name,
                                        .method_userdata = const_cast<void*>(data),
                                        .call_func = function,
                                        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
                                        .has_return_value = true,
                                        .return_value_info = &result};
  api.classdb_register_extension_class_method(api.library, &owner, &info);
}

void register_core() {
  register_class(core_class, "RefCounted", {.create_instance_func = create_core, .free_instance_func = free_core});
  // With a prefix, as `get`, `set` and `call` are taken.
  scripting::for_each_call(
      [](const scripting::Call& call) { register_method(std::string("sw_") + call.name, call_shared, &call); });
  register_method("load_rules", call_own<&Core::load, 4>);
  register_method("open", call_own<&Core::open, 3>);
  register_method("bind", call_own<&Core::bind, 3>);
  register_method("unbind", call_own<&Core::unbind, 1>);
  register_method("discard", call_own<&Core::discard, 1>);
  register_method("reload", call_own<&Core::reload, 1>);
  register_method("deliver", call_own<&Core::deliver, 0>);
}

// ---- StatwrightEditor starts editor/plugin.gd, so that nobody has to enable a plugin for an export to work.

GDExtensionObjectPtr create_editor(void* /*unused*/, GDExtensionBool notify) {
  GDExtensionObjectPtr object = construct("EditorPlugin");
  const Name name = editor_class;
  api.object_set_instance(object, &name, object);
  if (notify) Variant::of_object(object).call("notification", Variant(int64_t{notification_postinitialize}));
  return object;
}

void notify_editor(GDExtensionClassInstancePtr object, int32_t what, GDExtensionBool /*reversed*/) {
  if (what != notification_enter_tree) return;
  String library;
  api.get_library_path(api.library, &library);
  const std::string path = library.utf8();
  const Name loader = "ResourceLoader";
  const Variant script = Variant::of_object(api.global_get_singleton(&loader))
                             .call("load", Variant(String(path.substr(0, path.rfind("bin/")) + "editor/plugin.gd")));
  Variant::of_object(object).call("add_child", script.call("new"));
}

void initialize(void* /*unused*/, GDExtensionInitializationLevel level) {
  if (level == GDEXTENSION_INITIALIZATION_SCENE) {
    names = &shared_names.emplace();
    register_core();
  } else if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
    const Name name = editor_class;
    register_class(name, "EditorPlugin",
                   {.notification_func = notify_editor,
                    .create_instance_func = create_editor,
                    .free_instance_func = [](void*, GDExtensionClassInstancePtr) {}});
    api.editor_add_plugin(&name);
  }
}

void deinitialize(void* /*unused*/, GDExtensionInitializationLevel level) {
  if (level == GDEXTENSION_INITIALIZATION_SCENE) {
    unregister_class(core_class);
    shared_names.reset();
  } else if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
    const Name name = editor_class;
    api.editor_remove_plugin(&name);
    unregister_class(name);
  }
}

}  // namespace
}  // namespace godot

extern "C" SCRIPTING_ENTRY GDExtensionBool statwright_start(GDExtensionInterfaceGetProcAddress find,
                                                            GDExtensionClassLibraryPtr library,
                                                            GDExtensionInitialization* steps) {
  *steps = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, godot::initialize, godot::deinitialize};
  return godot::api.load(find, library);
}
