// As much of Godot as the extension needs, on its C interface.
#pragma once

#include <gdextension_interface.h>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace godot {

// The type and the name of each function that is used.
#define GODOT_FUNCTIONS(X)                                                        \
  X(ClassdbConstructObject2, classdb_construct_object2)                           \
  X(ClassdbGetMethodBind, classdb_get_method_bind)                                \
  X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)            \
  X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
  X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)          \
  X(EditorAddPlugin, editor_add_plugin)                                           \
  X(EditorRemovePlugin, editor_remove_plugin)                                     \
  X(GetLibraryPath, get_library_path)                                             \
  X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)             \
  X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                \
  X(GlobalGetSingleton, global_get_singleton)                                     \
  X(ObjectGetInstanceBinding, object_get_instance_binding)                        \
  X(ObjectGetInstanceFromId, object_get_instance_from_id)                         \
  X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                          \
  X(ObjectSetInstance, object_set_instance)                                       \
  X(ObjectSetInstanceBinding, object_set_instance_binding)                        \
  X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)               \
  X(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const)    \
  X(StringNameNewWithUtf8CharsAndLen, string_name_new_with_utf8_chars_and_len)    \
  X(StringNewWithUtf8CharsAndLen2, string_new_with_utf8_chars_and_len2)           \
  X(StringToUtf8Chars, string_to_utf8_chars)                                      \
  X(VariantCall, variant_call)                                                    \
  X(VariantConstruct, variant_construct)                                          \
  X(VariantDestroy, variant_destroy)                                              \
  X(VariantGetIndexed, variant_get_indexed)                                       \
  X(VariantGetKeyed, variant_get_keyed)                                           \
  X(VariantGetObjectInstanceId, variant_get_object_instance_id)                   \
  X(VariantGetPtrDestructor, variant_get_ptr_destructor)                          \
  X(VariantGetType, variant_get_type)                                             \
  X(VariantGetTypeName, variant_get_type_name)                                    \
  X(VariantNewCopy, variant_new_copy)                                             \
  X(VariantNewNil, variant_new_nil)                                               \
  X(VariantSetKeyed, variant_set_keyed)                                           \
  X(VariantStringify, variant_stringify)

struct Api {
  // False if this Godot lacks a function.
  bool load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr ours);

#define GODOT_DECLARE(type, name) GDExtensionInterface##type name;
  GODOT_FUNCTIONS(GODOT_DECLARE)
#undef GODOT_DECLARE

  GDExtensionClassLibraryPtr library;
  std::array<GDExtensionVariantFromTypeConstructorFunc, GDEXTENSION_VARIANT_TYPE_VARIANT_MAX> from_type;
  std::array<GDExtensionVariantGetInternalPtrFunc, GDEXTENSION_VARIANT_TYPE_VARIANT_MAX> inside;
  GDExtensionPtrDestructor destroy_string;
  GDExtensionPtrDestructor destroy_name;
};

inline Api api;

// A String and a StringName are each one pointer, so the address of these is the address of Godot's own.
class String {
 public:
  String() = default;
  explicit String(std::string_view text);
  String(const String&) = delete;
  String& operator=(const String&) = delete;
  ~String() { api.destroy_string(this); }

  [[nodiscard]] std::string utf8() const;

 private:
  [[maybe_unused]] void* opaque_ = nullptr;
};

class Name {
 public:
  Name(const char* text);
  Name(const Name&) = delete;
  Name& operator=(const Name&) = delete;
  ~Name() { api.destroy_name(this); }

 private:
  [[maybe_unused]] void* opaque_ = nullptr;
};

// Likewise, a pointer to Godot's Variant is a pointer to this.
class Variant {
 public:
  Variant() { api.variant_new_nil(this); }
  Variant(const Variant& other) { api.variant_new_copy(this, &other); }
  Variant& operator=(const Variant&) = delete;
  ~Variant() { api.variant_destroy(this); }

  explicit Variant(bool truth) : Variant(GDEXTENSION_VARIANT_TYPE_BOOL, &truth) {}
  explicit Variant(int64_t integer) : Variant(GDEXTENSION_VARIANT_TYPE_INT, &integer) {}
  explicit Variant(double real) : Variant(GDEXTENSION_VARIANT_TYPE_FLOAT, &real) {}
  explicit Variant(const String& text) : Variant(GDEXTENSION_VARIANT_TYPE_STRING, &text) {}
  explicit Variant(const Name& name) : Variant(GDEXTENSION_VARIANT_TYPE_STRING_NAME, &name) {}

  static Variant empty(GDExtensionVariantType type);
  static Variant of_bytes(std::string_view bytes);
  static Variant of_object(GDExtensionObjectPtr object);  // Nil for null.
  static Variant of_id(GDObjectInstanceID id) { return of_object(api.object_get_instance_from_id(id)); }

  [[nodiscard]] GDExtensionVariantType type() const { return api.variant_get_type(this); }
  [[nodiscard]] bool is_nil() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }
  [[nodiscard]] bool is_true() const { return type() == GDEXTENSION_VARIANT_TYPE_BOOL && as<bool>(); }
  [[nodiscard]] GDObjectInstanceID id() const { return api.variant_get_object_instance_id(this); }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string bytes() const;

  // What it holds, which must be a T.
  template <typename T>
  [[nodiscard]] T& as() const {
    return *static_cast<T*>(api.inside[type()](const_cast<Variant*>(this)));
  }

  // Nil if there is no such method.
  template <typename... Arguments>
  Variant call(const Name& method, const Arguments&... arguments) const {  // NOLINT(modernize-use-nodiscard)
    const std::array<GDExtensionConstVariantPtr, sizeof...(arguments)> all{&arguments...};
    GDExtensionCallError error;
    Variant result;
    api.variant_call(const_cast<Variant*>(this), &method, all.data(), all.size(), &result, &error);
    return result;
  }

  // Of any sort of array.
  void for_each(auto visit) const {
    for (GDExtensionInt i = 0;; ++i) {
      Variant item;
      GDExtensionBool valid = false;
      GDExtensionBool past_end = true;
      api.variant_get_indexed(this, i, &item, &valid, &past_end);
      if (!valid || past_end) return;
      visit(item);
    }
  }

  [[nodiscard]] Variant at(const Variant& key) const;
  void put(const Variant& key, const Variant& value);

 private:
  Variant(GDExtensionVariantType type, const void* value) { api.from_type[type](this, const_cast<void*>(value)); }

  // The size in a build of Godot with double precision; others use less.
  [[maybe_unused]] alignas(8) std::array<std::byte, 40> opaque_;
};

}  // namespace godot
