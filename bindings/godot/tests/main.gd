extends Node
## The first scene of the tests' copy of the demo. Runs the scripts that the command line names.


func _ready() -> void:
	var passed := true
	for title in OS.get_cmdline_user_args():
		var suite: Node = load("res://tests/%s.gd" % title).new()
		suite.name = title
		add_child(suite)
		passed = await suite.run() and passed
	get_tree().quit(0 if passed else 1)
