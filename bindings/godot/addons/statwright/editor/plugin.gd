@tool
extends EditorPlugin
## Started by the extension. It sees that rules and their sheets reach an export, and that Godot
## does not take a sheet for a table of translations.

const Export := preload("export.gd")

var _export := Export.new()


func _enter_tree() -> void:
	add_export_plugin(_export)
	EditorInterface.get_resource_filesystem().resources_reimporting.connect(_keep_sheets)


func _exit_tree() -> void:
	remove_export_plugin(_export)


# Only a file that has never been imported, so that a choice in the Import dock stands.
func _keep_sheets(paths: PackedStringArray) -> void:
	var fresh := Array(paths).filter(_is_new_table)
	if fresh.is_empty():
		return
	var used := _files_of_rules("res://")
	for path: String in fresh.filter(used.has):
		var settings := ConfigFile.new()
		settings.set_value("remap", "importer", "keep")
		settings.save(path + ".import")


static func _is_new_table(path: String) -> bool:
	return path.get_extension().to_lower() == "csv" and not FileAccess.file_exists(path + ".import")


# In a project's first scan, the editor's own list of files is not ready.
static func _files_of_rules(folder: String) -> Array[String]:
	var used: Array[String] = []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "stat":
			used += Export.Rules.at(folder.path_join(file)).files()
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with("."):
			used += _files_of_rules(folder.path_join(inner))
	return used
