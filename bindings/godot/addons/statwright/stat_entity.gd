@tool
class_name StatEntity
extends StatNode
## A character, or anything else that has stats. Its members are properties:
## [code]hero.strength = 12[/code]. A name that the node has a use for gets an underscore, as in
## [code]hero.owner_[/code].
##
## The entity is created when the node is ready, and destroyed when it is freed. Inputs that are
## set before that, as in the inspector, are what it is created with.

const Inspector := preload("inspector.gd")

# Nodes in the tree that have no entity yet, in the tree's order.
static var _arrivals: Dictionary[int, bool] = {}

## By default the nearest ancestor that is one, or else the nearest in the tree.
@export var world: StatWorld:
	set(value):
		world = value
		_on_shape_changed()
## For a scene with no world: the rules whose inputs the inspector shows, and whose world to join.
@export var rules: StatRules:
	set(value):
		rules = value
		_on_shape_changed()
## A kind or a preset; or [code]world[/code], for the members of [code]world { ... }[/code].
@export var kind := "entity":
	set(value):
		kind = value
		_on_shape_changed()
## What a save knows this node by. By default, its path from the world.
@export var save_key := ""

var _core: StatwrightCore:
	get:
		return _core if _is_bound else _core_after_joining()
var _is_bound := false
var _is_joining := false
var _is_retired := false
var _is_made_by_world := false
var _inputs: Dictionary[StringName, Variant] = {}
var _members := {}
var _watched: Dictionary[StringName, bool] = {}
var _stored_key := 0
var _inspector: Inspector

# What waits for this node's entity: the links of others that it links to in turn.
var _late_links: Array[Callable] = []


## False before it is created, and once it is destroyed.
func exists() -> bool:
	return _join() and _core.sw_exists(self)


## The kind that it has, which for a preset is not [member kind].
func kind_name() -> String:
	return StatWorld._text(_core.sw_kind_name(self))


## Reads a member by its name in the rules, perhaps in a context.
func get_stat(member: StringName, context: Variant = null) -> Variant:
	return _core.sw_get(self, member, context)


func set_stat(member: StringName, value: Variant) -> bool:
	return _core.sw_set(self, member, value) != null


## A member as the rules show it: "12.5", "77%".
func shown(member: StringName, context: Variant = null) -> String:
	return StatWorld._text(_core.sw_shown(self, member, context))


## An input's stored value, before any modifier.
func base(input: StringName) -> Variant:
	return _core.sw_base(self, input)


## A pool's [code]low[/code] and [code]high[/code].
func bounds(pool: StringName) -> Dictionary:
	return StatWorld._fields(_core.sw_bounds(self, pool))


func roll(member: StringName, context: Variant = null) -> Variant:
	return _core.sw_roll(self, member, context)


## Adds to a [code]many[/code] link.
func link(list: StringName, other: StatEntity) -> bool:
	return _core.sw_link(self, list, other) != null


func unlink(list: StringName, other: StatEntity) -> bool:
	return _core.sw_unlink(self, list, other) != null


## Null if the rules refuse it, or a handler cancels it.
func apply(effect: StringName, args := {}, source: StatEntity = null) -> StatEffect:
	return _core.sw_apply(self, effect, args, source)


## Modifiers that no rules file mentions, each with [code]member[/code], [code]operator[/code] and
## [code]amount[/code], and perhaps [code]label[/code], [code]layer[/code], [code]priority[/code]
## and [code]context[/code].
func add_modifiers(modifiers: Array, source: StatEntity = null) -> StatEffect:
	return _core.sw_add_modifiers(self, modifiers, source)


## Removes a family's instances, those from one source, or those of both. Gives how many there were.
func remove_all(family: StringName, source: StatEntity = null) -> int:
	var count: Variant = _core.sw_remove_all(self, StatWorld._or_null(family), source)
	return count if count else 0


## Oldest first, in force or not.
func effects(family: StringName = &"") -> Array[StatEffect]:
	var all: Array[StatEffect] = []
	all.assign(StatWorld._items(_core.sw_effects(self, StatWorld._or_null(family))))
	return all


## Gives the event's [code]args[/code] as its handlers left them, and whether it was
## [code]cancelled[/code].
func emit(event: StringName, args := {}) -> Dictionary:
	return StatWorld._fields(_core.sw_emit(self, event, args))


## How a member comes about, as a tree of lines, each with its [code]text[/code] and
## [code]children[/code]. The first also has the whole tree as its [code]report[/code].
func explain(member: StringName, context: Variant = null, depth := 1) -> Dictionary:
	return StatWorld._fields(_core.sw_explain(self, member, context, depth))


## What an effect would do here, and whether each requirement is met, as such a tree.
func tooltip(effect: StringName, args := {}, source: StatEntity = null) -> Dictionary:
	return StatWorld._fields(_core.sw_tooltip(self, effect, args, source))


## From now on, the member's changes emit [signal StatNode.stat_changed].
func watch(member: StringName) -> void:
	if _core.sw_watch(self, member):
		_watched[member] = true


func unwatch(member: StringName) -> void:
	_watched.erase(member)
	_core.sw_unwatch(self, member)


## A number that is the same on a server and its replicas, for your own messages.
func net_id() -> int:
	var id: Variant = _core.sw_net_id(self)
	return id if id else 0


## Destroys the entity. A node that you made stays, for you to free.
func destroy() -> bool:
	return _core.sw_destroy(self) != null


## Takes over the entity of a node that the world made, as for a summon or after a load, and frees
## that node. An entity that this one had is destroyed.
func adopt(other: StatEntity) -> void:
	if not other or other == self or not other.exists():
		push_error("adopt() takes another node, which has an entity")
		return
	if _is_bound:
		_core.discard(self)
	_take(other.world, other._leave(), other._stored_key)
	other.queue_free()


func _get(property: StringName) -> Variant:
	if not (_is_bound or _is_retired or _is_built_in(property)):
		if Engine.is_editor_hint() or not (world or is_inside_tree()):
			return _inputs[property] if _inputs.has(property) else _inspected(property)
		_join()
	var member: Variant = _members.get(property)
	if member == null:
		return null
	var value: Variant = _core.sw_get(self, member)
	return value if value != null else StatWorld._found(value)


func _set(property: StringName, value: Variant) -> bool:
	if _members.has(property):
		_core.sw_set(self, _members[property], value)
		return true
	if _is_bound or _is_retired or _is_built_in(property):
		return false
	if value == null:
		_inputs.erase(property)
	else:
		_inputs[property] = value
	if _inspector:
		_inspector.try_out()
	return true


func _is_built_in(property: StringName) -> bool:
	if (
		property == &"script"
		or property.contains("/")
		or has_method(property)
		or has_signal(property)
	):
		return true
	return ClassDB.class_get_property_getter(get_class(), property) != &""


func _property_for(member: String) -> StringName:
	return member + "_" if _is_taken(member.rstrip("_")) else member


func _member_for(property: String) -> StringName:
	var is_renamed := property.ends_with("_") and _is_taken(property.rstrip("_"))
	return property.left(-1) if is_renamed else property


func _is_taken(word: String) -> bool:
	var is_it := func(variable: Dictionary) -> bool: return variable.name == word
	return _is_built_in(word) or get_script().get_script_property_list().any(is_it)


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		if what == NOTIFICATION_READY or what == NOTIFICATION_PARENTED:
			_on_shape_changed()
		elif what == NOTIFICATION_APPLICATION_FOCUS_IN and _inspector:
			_inspector.refresh()
	elif what == NOTIFICATION_ENTER_TREE and not _is_bound:
		_arrivals[get_instance_id()] = true
	elif what == NOTIFICATION_EXIT_TREE:
		_arrivals.erase(get_instance_id())
	elif what == NOTIFICATION_READY:
		_join_all()
	elif what == NOTIFICATION_PREDELETE and _is_bound:
		_core.discard(self)
		# When a whole scene goes, its handlers are in no state to run.
		if world.is_inside_tree():
			_core.deliver()
		_leave()


static func _join_all() -> void:
	var ids := _arrivals.keys()
	_arrivals.clear()
	for id: int in ids:
		var node: StatEntity = instance_from_id(id)
		if node:
			node._join()


func _join() -> bool:
	if _is_bound or _is_joining or _is_retired or Engine.is_editor_hint():
		return _is_bound
	world = _find_world()
	if not world:
		if is_inside_tree():
			push_error("%s finds no StatWorld: put one above it, or set its `world`" % get_path())
		return false
	if world.replica and kind != "world":
		return false
	_is_joining = true
	var inputs := {}
	for property in _inputs:
		var input := _member_for(property)
		var value: Variant = _inputs[property]
		if value is Object and not is_instance_valid(value):
			continue
		if value is StatEntity and not value._join() and value._is_joining:
			value._late_links.append(set_stat.bind(input, value))
		else:
			inputs[input] = value
	_create(inputs)
	_is_joining = false
	while _is_bound and _late_links:
		_late_links.pop_front().call()
	return _is_bound


func _create(inputs: Dictionary) -> void:
	if kind == "world":
		var holder := world.globals()
		if holder:
			adopt(holder)
			for input: StringName in {} if world.replica else inputs:
				set_stat(input, inputs[input])
		return
	var core := world._core
	world._joining = self
	core.sw_create(kind, inputs)
	world._joining = null


func _find_world() -> StatWorld:
	if is_instance_valid(world):
		return world
	var above := get_parent()
	while above and above is not StatWorld:
		above = above.get_parent()
	if above or not is_inside_tree():
		return above
	var others := get_tree().get_nodes_in_group(StatWorld.GROUP)
	if Engine.is_editor_hint() and owner:
		others = owner.find_children("", "StatWorld")
	above = self
	while above:
		for other: StatWorld in others:
			if above.is_ancestor_of(other) and (not rules or other.rules == rules):
				return other
		above = above.get_parent()
	return null


func _core_after_joining() -> StatwrightCore:
	if _join():
		return _core
	push_error("%s has no entity" % name)
	return StatwrightCore.new()


func _take(home: StatWorld, handle: int, key: int) -> void:
	_leave()
	world = home
	_core = home._core
	_is_bound = true
	_stored_key = key
	_core.bind(self, handle, false)
	home._nodes[self] = true
	_learn_members()
	for member in _watched:
		_core.sw_watch(self, member)


# Gives up its entity, and gives its handle.
func _leave() -> int:
	if not _is_bound:
		return 0
	var handle: int = _core.unbind(get_instance_id())
	world._nodes.erase(self)
	_is_bound = false
	_is_retired = true
	_members = {}
	_core = null
	return handle


func _learn_members() -> void:
	if exists():
		_members = world._members_of(kind_name(), self)
		if _is_made_by_world:
			kind = kind_name()


# While a scene's nodes are getting ready, the world takes no child.
func _move_in() -> void:
	if world.is_node_ready() or not world.is_inside_tree():
		world.add_child(self)
	else:
		world.add_child.call_deferred(self)


func _lost() -> void:
	if _is_made_by_world:
		queue_free()


# A name that Godot made up will be another's in the next run, so such a node draws its key.
func _key() -> int:
	var text := save_key
	if not text and not _is_made_by_world and is_inside_tree() and world.is_inside_tree():
		text = str(world.get_path_to(self))
	if text and (save_key or not text.contains("@")):
		return text.md5_buffer().decode_s64(0)
	if not _stored_key:
		_stored_key = Crypto.new().generate_random_bytes(8).decode_s64(0)
	return _stored_key


func _miss_in_save() -> void:
	var notice := {kind = "destroyed", name = kind, time = world.now(), entity = self}
	notice.merge({instance = null, source = null, cause = null, depth = 0, reason = "removed"})
	_lost()
	world.destroyed.emit(notice)
	destroyed.emit(notice)


func _get_property_list() -> Array[Dictionary]:
	return _inspect().properties()


func _validate_property(property: Dictionary) -> void:
	if property.name == "kind" and Engine.is_editor_hint():
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(_inspect().kinds())


func _property_can_revert(property: StringName) -> bool:
	return _inputs.has(property)


func _get_configuration_warnings() -> PackedStringArray:
	return _inspect().warnings()


func _inspect() -> Inspector:
	if not _inspector:
		_inspector = Inspector.new(self)
	return _inspector


func _inspected(property: StringName) -> Variant:
	return _inspect().value_of(property) if Engine.is_editor_hint() else null


func _on_shape_changed() -> void:
	if Engine.is_editor_hint():
		_inspector = null
		notify_property_list_changed()
		update_configuration_warnings()
