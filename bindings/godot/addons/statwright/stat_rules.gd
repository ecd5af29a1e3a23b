@tool
class_name StatRules
extends Resource
## A [code].stat[/code] file, with the files and sheets that it uses.
##
## Rules in [code]res://[/code] may read any file of the project. Others, such as a mod in
## [code]user://[/code], read only their own folder and [constant PACKS].

## Where [code]use NAME[/code] finds a pack.
const PACKS := "res://packs"

## The entry file.
@export_storage var path: String

# By selection and translation: the native rules, or else their errors. They are compiled when first
# needed, since a file that is only part of a pack does not compile alone.
var _compiled: Dictionary[Array, Variant] = {}
var _report := ""

# Of each file that was asked for: when it was last written, and a hash of what it held.
var _seen: Dictionary[String, Array] = {}


## The rules as their files are now, where [method @GDScript.load] may give those that it has kept.
static func at(entry: String) -> StatRules:
	var rules := new()
	rules.path = entry
	return rules


## The errors, laid out for a console. Empty if the rules load.
func errors(selection := "", translation := "") -> String:
	var compiled: Variant = _compile(selection, translation)
	return compiled if compiled is String else ""


## The files that the rules read, sheets included.
func files() -> Array[String]:
	_native("")
	var found: Array[String] = []
	found.assign(_seen.keys().filter(FileAccess.file_exists))
	return found


## Looks whether a file has changed, and if so emits [signal Resource.changed].
func refresh() -> void:
	if _seen.keys().any(_has_changed):
		_compiled.clear()
		_seen.clear()
		emit_changed()


func _native(selection: String, translation := "") -> StatwrightCore:
	var compiled: Variant = _compile(selection, translation)
	return compiled if compiled is StatwrightCore else null


func _compile(selection: String, translation: String) -> Variant:
	var key := [selection, translation]
	if _compiled.has(key):
		return _compiled[key]
	var folders := [PACKS, "res://"] if path.begins_with("res://") else [PACKS]
	var options := {selection = selection, folders = folders}
	if translation:
		options.translation = _read(translation)
		if options.translation is String:
			return "cannot read `%s`: %s" % [translation, options.translation]
	var core := StatwrightCore.new()
	_compiled[key] = core
	if not core.load_rules(self, path, options, _read):
		_compiled[key] = _report
	return _compiled[key]


func _read(file: String) -> Variant:
	if not FileAccess.file_exists(file):
		_seen[file] = []
		return "there is no such file"
	var written := FileAccess.get_modified_time(file)
	var bytes := FileAccess.get_file_as_bytes(file)
	var problem := FileAccess.get_open_error()
	_seen[file] = [_settled(written), hash(bytes)]
	if problem != OK:
		return error_string(problem)
	return bytes


func _has_changed(file: String) -> bool:
	var seen := _seen[file]
	if seen.is_empty() or not FileAccess.file_exists(file):
		return seen.is_empty() == FileAccess.file_exists(file)
	var written := FileAccess.get_modified_time(file)
	if written == seen[0]:
		return false
	seen[0] = _settled(written)
	return hash(FileAccess.get_file_as_bytes(file)) != seen[1]


# A file's time counts whole seconds, so a recent one does not show that the file is unchanged.
static func _settled(written: int) -> int:
	return written if Time.get_unix_time_from_system() > written + 2 else -1


func _failed(error: Dictionary) -> void:
	_report = error.text
