@tool
extends EditorPlugin
## Runs editor.gd once the editor has imported the project, if the command line asks for that.


func _enter_tree() -> void:
	if "editor" not in OS.get_cmdline_user_args():
		return
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	var suite: Node = load("res://tests/editor.gd").new()
	suite.name = "editor"
	add_child(suite)
	get_tree().quit(0 if await suite.run() else 1)
