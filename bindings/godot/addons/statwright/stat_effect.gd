class_name StatEffect
extends RefCounted
## An effect on its bearer, or a group of modifiers. Its parameters, and [code]stacks[/code], are
## properties. While you hold it, it is the only object for that instance.

var _home: WeakRef
var _core: StatwrightCore:
	get:
		return StatWorld._core_at(_home)
var _id := get_instance_id()


## False once it has ended, or its world has been freed.
func exists() -> bool:
	return _home.get_ref() and _core.sw_exists(self)


## For a buff bar: [code]effect[/code], [code]label[/code], [code]remaining[/code],
## [code]stacks[/code], [code]max_stacks[/code], [code]charges[/code], [code]phase[/code] and more.
func inspect() -> Dictionary:
	return StatWorld._fields(_core.sw_inspect(self))


## What it does, as a tree of lines. See [method StatEntity.tooltip].
func tooltip() -> Dictionary:
	return StatWorld._fields(_core.sw_tooltip(self))


## A parameter as the rules show it.
func shown(parameter: StringName) -> String:
	return StatWorld._text(_core.sw_shown(self, parameter))


## [constant @GDScript.INF] makes it stay until it is removed.
func set_remaining(time: float) -> bool:
	return _core.sw_set_remaining(self, time) != null


func remove() -> bool:
	return _core.sw_remove(self) != null


## A number of your own, such as an item's id. It is saved, and unless it is 0, the instance's
## notices have it as [code]instance_user_data[/code].
func user_data() -> int:
	var data: Variant = _core.sw_user_data(self)
	return data if data else 0


func set_user_data(data: int) -> void:
	_core.sw_set_user_data(self, data)


func _has(property: StringName) -> bool:
	return (
		property != &"script"
		and not has_method(property)
		and exists()
		and _core.sw_has(self, property)
	)


func _get(property: StringName) -> Variant:
	return StatWorld._found(_core.sw_get(self, property)) if _has(property) else null


func _set(property: StringName, value: Variant) -> bool:
	if not _has(property):
		return false
	_core.sw_set(self, property, value)
	return true


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _home and _home.get_ref():
		_home.get_ref().unbind(_id)
