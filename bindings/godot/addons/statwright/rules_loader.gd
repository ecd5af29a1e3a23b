@tool
class_name StatRulesLoader
extends ResourceFormatLoader
## Makes each [code].stat[/code] file a [StatRules] resource. Godot finds this class by itself.


func _get_recognized_extensions() -> PackedStringArray:
	return ["stat"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension() == "stat" else ""


func _get_resource_script_class(path: String) -> String:
	return "StatRules" if path.get_extension() == "stat" else ""


func _load(
	path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int
) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	return StatRules.at(path)
