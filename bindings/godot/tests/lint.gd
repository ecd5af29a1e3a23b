extends "suite.gd"
## Compiles each script, with the warnings of Godot's analyser as errors: see settings.cfg.


func set_up() -> void:
	pass


func test_every_script_compiles() -> void:
	for folder: String in ["", "tests", "addons/statwright", "addons/statwright/editor"]:
		for file in DirAccess.get_files_at("res://" + folder):
			if file.get_extension() == "gd":
				load("res://".path_join(folder).path_join(file))
