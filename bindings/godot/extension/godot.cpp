#include "godot/extension/godot.h"

#include <cstring>

namespace godot {

bool Api::load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr ours) {
#define GODOT_FIND(type, name)                                        \
  (name) = reinterpret_cast<GDExtensionInterface##type>(find(#name)); \
  if (!(name)) return false;
  GODOT_FUNCTIONS(GODOT_FIND)
#undef GODOT_FIND

  library = ours;
  for (size_t type = GDEXTENSION_VARIANT_TYPE_BOOL; type < inside.size(); ++type) {
    from_type[type] = get_variant_from_type_constructor(static_cast<GDExtensionVariantType>(type));
    inside[type] = variant_get_ptr_internal_getter(static_cast<GDExtensionVariantType>(type));
  }
  destroy_string = variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING);
  destroy_name = variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME);
  return true;
}

String::String(std::string_view text) {
  api.string_new_with_utf8_chars_and_len2(this, text.data(), static_cast<GDExtensionInt>(text.size()));
}

std::string String::utf8() const {
  // Each call converts the whole string, so a name should need only one.
  std::array<char, 64> start;
  const auto size = static_cast<size_t>(api.string_to_utf8_chars(this, start.data(), start.size()));
  if (size <= start.size()) return {start.data(), size};
  std::string whole(size, '\0');
  api.string_to_utf8_chars(this, whole.data(), static_cast<GDExtensionInt>(size));
  return whole;
}

Name::Name(const char* text) {
  api.string_name_new_with_utf8_chars_and_len(this, text, static_cast<GDExtensionInt>(std::strlen(text)));
}

Variant Variant::empty(GDExtensionVariantType type) {
  Variant made;
  GDExtensionCallError error;
  api.variant_construct(type, &made, nullptr, 0, &error);
  return made;
}

Variant Variant::of_bytes(std::string_view bytes) {
  Variant made = empty(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  made.call("resize", Variant(static_cast<int64_t>(bytes.size())));
  if (!bytes.empty())
    std::memcpy(api.packed_byte_array_operator_index(&made.as<std::byte>(), 0), bytes.data(), bytes.size());
  return made;
}

Variant Variant::of_object(GDExtensionObjectPtr object) {
  return object ? Variant(GDEXTENSION_VARIANT_TYPE_OBJECT, static_cast<const void*>(&object)) : Variant();
}

std::string Variant::text() const {
  String whole;
  api.variant_stringify(this, &whole);
  return whole.utf8();
}

std::string Variant::bytes() const {
  const auto size = static_cast<size_t>(call("size").as<int64_t>());
  if (size == 0) return {};
  return {reinterpret_cast<const char*>(api.packed_byte_array_operator_index_const(&as<std::byte>(), 0)), size};
}

Variant Variant::at(const Variant& key) const {
  Variant value;
  GDExtensionBool valid = false;
  api.variant_get_keyed(this, &key, &value, &valid);
  return value;
}

void Variant::put(const Variant& key, const Variant& value) {
  GDExtensionBool valid = false;
  api.variant_set_keyed(this, &key, &value, &valid);
}

}  // namespace godot
