@tool
extends RefCounted
## What the inspector shows of a [StatEntity]. In the editor, its stats are those of a trial
## entity in a world of its own.

var _node: StatEntity
var _rules: StatRules
var _trial: StatwrightCore
var _problem := ""
var _is_made := false


func _init(node: StatEntity) -> void:
	_node = node
	if not Engine.is_editor_hint():
		return
	var world := node._find_world()
	_rules = world.rules if world and world.rules else node.rules
	if _rules:
		_rules.changed.connect(node._on_shape_changed, CONNECT_DEFERRED | CONNECT_REFERENCE_COUNTED)
	try_out()


func refresh() -> void:
	if _rules:
		_rules.refresh()


func try_out() -> void:
	if not Engine.is_editor_hint():
		return
	var world := _node._find_world()
	var selection := world.selection if world else ""
	var former := _problem
	_is_made = false
	_trial = null
	_problem = _rules.errors(selection) if _rules else "Put it under a StatWorld, or give it rules."
	if not _problem:
		_trial = StatwrightCore.new()
		_trial.open(self, _rules._native(selection), null)
		_is_made = _make() != null
	if _problem != former:
		_node.update_configuration_warnings.call_deferred()


func warnings() -> PackedStringArray:
	return [_problem] if _problem else []


func kinds() -> Array:
	return _names(_list("kind", null) + _list("preset", null))


## An input's default, or any other member's value.
func value_of(property: StringName) -> Variant:
	var called := _node._member_for(property)
	if not _is_made or not _trial.sw_has(self, called):
		return null
	var member: Dictionary = _trial.sw_find("member", called, _node.kind)
	if member.type == "entity":
		return StatWorld._found(null)
	var problem := _problem
	var value: Variant = (
		_trial.sw_base(self, called) if member.form == "input" else _trial.sw_get(self, called)
	)
	_problem = problem
	return "none" if value == null and member.is_optional else value


func properties() -> Array[Dictionary]:
	var inputs: Array[Dictionary] = [_group("Inputs")]
	var stats: Array[Dictionary] = [_group("Stats")]
	var unlisted := _node._inputs.duplicate()
	for member in _shown_members():
		var property := _property(member)
		if unlisted.erase(property.name):
			property.usage |= PROPERTY_USAGE_STORAGE
		var is_stored: bool = member.form in ["input", "link"]
		if not is_stored and not (member.form == "pool" and _node._is_bound):
			property.usage |= PROPERTY_USAGE_READ_ONLY
		(inputs if is_stored else stats).append(property)
	# While the rules are missing or broken, a scene must not lose what it says.
	for input: StringName in unlisted:
		var value: Variant = unlisted[input]
		var property := {name = input, type = typeof(value), usage = PROPERTY_USAGE_DEFAULT}
		inputs.append(_as_link(property) if value is Object else property)
	return inputs + stats


func _make() -> Variant:
	var inputs := {}
	for input in _node._inputs:
		if _node._inputs[input] is not Object:
			inputs[_node._member_for(input)] = _node._inputs[input]
	if _node.kind != "world":
		return _trial.sw_create(_node.kind, inputs)
	var made: Variant = _trial.sw_globals()
	for input: StringName in inputs:
		_trial.sw_set(self, input, inputs[input])
	return made


func _list(sort: String, of: Variant) -> Array:
	var core := _node._core if _node._is_bound else _trial
	return StatWorld._items(core.sw_list(sort, of)) if core else []


func _shown_members() -> Array[Dictionary]:
	var members := _list(
		"member", _node.kind_name() if _node._is_bound and _node.exists() else _node.kind
	)
	var has_cells := {}
	for member: Dictionary in members:
		has_cells[member.indexed] = true
	var shown: Array[Dictionary] = []
	for member: Dictionary in members:
		var is_plain: bool = member.form not in ["roll", "many"] and member.type != "instance"
		if is_plain and not member.is_hidden and not has_cells.has(member.name):
			shown.append(member)
	return shown


func _property(member: Dictionary) -> Dictionary:
	var called := _node._property_for(member.name)
	var property := {name = called, type = TYPE_STRING, usage = PROPERTY_USAGE_EDITOR}
	match member.type:
		"number":
			property.type = TYPE_INT if member.whole else TYPE_FLOAT
			property.merge(_range(member))
		"bool":
			property.type = TYPE_BOOL
		"enum", "effect":
			property.merge({hint = PROPERTY_HINT_ENUM, hint_string = _choices(member)})
		"set":
			var item := "%d/%d:%s" % [TYPE_STRING, PROPERTY_HINT_ENUM, _choices(member)]
			property.merge(
				{type = TYPE_ARRAY, hint = PROPERTY_HINT_TYPE_STRING, hint_string = item}, true
			)
		"entity":
			return _as_link(property)
	return property


func _choices(member: Dictionary) -> String:
	var names := _names(_list("effect" if member.type == "effect" else "constant", member.type_of))
	return ",".join(["none"] + names if member.is_optional else names)


func _entity_for(handle: int, _key: int) -> Variant:
	_trial.bind(self, handle, false)
	return self


func _failed(error: Dictionary) -> void:
	_problem = error.text


static func _range(member: Dictionary) -> Dictionary:
	if not is_finite(member.low) or not is_finite(member.high):
		return {}
	var limits := "%s,%s,%s" % [member.low, member.high, "1" if member.whole else "0.0001"]
	return {hint = PROPERTY_HINT_RANGE, hint_string = limits}


static func _as_link(property: Dictionary) -> Dictionary:
	var link := {type = TYPE_OBJECT, hint = PROPERTY_HINT_NODE_TYPE, hint_string = "StatEntity"}
	return link.merged(property)


static func _group(title: String) -> Dictionary:
	return {name = title, type = TYPE_NIL, usage = PROPERTY_USAGE_GROUP}


static func _names(declarations: Array) -> Array:
	return declarations.map(func(declaration: Dictionary) -> String: return declaration.name)
