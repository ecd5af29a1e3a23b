@tool
extends Node
## Runs its own `test_` methods. One fails on a wrong value, or on any error that it did not expect.


class Errors:
	extends Logger
	var texts: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		# Debian's release template says this of any Control that leaves a container, addon or not.
		if OS.is_debug_build() or not rationale.ends_with("_changed', callable: ''."):
			texts.append(code + rationale)


var _errors := Errors.new()
var _slips: Array[String] = []


## Gives whether all passed.
func run() -> bool:
	print("running ", name)
	OS.add_logger(_errors)
	var counts := {true: 0, false: 0}
	for method: Dictionary in get_script().get_script_method_list():
		if not method.name.begins_with("test_"):
			continue
		await call(&"set_up")
		await call(method.name)
		for child in get_children():
			child.free()
		var problems := _slips + _errors.texts
		counts[problems.is_empty()] += 1
		print("FAILED: " if problems else "ok: ", method.name, "\n  ".join([""] + problems))
		_slips.clear()
		_errors.texts.clear()
	OS.remove_logger(_errors)
	print("%s: %d passed, %d failed" % [name, counts[true], counts[false]])
	return counts[true] > 0 and counts[false] == 0


func same(actual: Variant, expected: Variant) -> void:
	if var_to_str(_plain(actual)) != var_to_str(_plain(expected)):
		_slips.append("expected %s, got %s" % [_plain(expected), _plain(actual)])


func holds(text: String, part: String) -> void:
	if not text.contains(part):
		_slips.append("no `%s` in `%s`" % [part, text])


func logged(part: String) -> void:
	holds(_errors.texts.pop_front() if _errors.texts else "", part)


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


# Objects count by identity, and numbers with their type.
static func _plain(value: Variant) -> Variant:
	if value is Array:
		return value.map(_plain)
	if value == null:
		return null
	return str(value) if value is Object else value
