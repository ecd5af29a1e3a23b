@tool
extends EditorExportPlugin
## With each rules file, exports all that it reads.

# The plugin may start before the editor knows the project's classes by name.
const Rules := preload("../stat_rules.gd")

var _sent: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "Statwright"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	_sent.clear()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if _is_imported(path):
		return
	# Android refuses a package that holds a file twice.
	if _sent.has(path):
		skip()
	_sent[path] = true
	if path.get_extension() != "stat":
		return
	for file in Rules.at(path).files():
		if not _sent.has(file):
			_sent[file] = true
			add_file(file, FileAccess.get_file_as_bytes(file), false)


# Of such a file, Godot exports only what its importer made.
static func _is_imported(path: String) -> bool:
	var settings := ConfigFile.new()
	return (
		settings.load(path + ".import") == OK
		and settings.get_value("remap", "importer", "") != "keep"
	)
