@tool
class_name StatWorld
extends StatNode
## The entities that live by one set of rules, with their clock and their dice.
##
## A call that fails changes nothing, gives null, false or an empty value, and sets
## [member last_error]. A refusal emits [signal refused]; anything else is an error in the debugger.

## The rules said no. [code]reason[/code] is for the player.
signal refused(refusal: Dictionary)
## The world has moved to changed rules.
signal reloaded
## A save has been loaded.
signal loaded
## On a replica: the server has answered a [code]request[/code]; see [code]carried_out[/code].
@warning_ignore("unused_signal")
signal answered(notice: Dictionary)

const GROUP := &"stat_worlds"
const NOTICES := ["started", "renewed", "ended", "phase", "event", "created", "destroyed"]
const SECONDS_BETWEEN_LOOKS := 0.5

## Setting other rules moves a running world to them.
@export var rules: StatRules:
	set = _set_rules
## A revision, variants or both, such as [code]@2024-04-30+hard_mode[/code].
@export var selection := "":
	set(value):
		selection = value
		_on_rules_changed()
## A [code].po[/code] file made from [code]statwright strings[/code]. It can be changed in play.
@export_file_path("*.po") var translation := "":
	set(value):
		translation = value
		_on_rules_changed()
## With 0, each run has other dice.
@export var random_seed := 0
## Advances the clock with each physics frame. Rules that count turns wait for [method advance].
@export var runs_clock := true
## In a debug build, moves the world to its rules whenever one of their files is saved.
@export var hot_reload := true
## Makes this a client's copy of a server's world. Its nodes [method StatEntity.adopt] what arrives.
@export var replica := false
## Logs each failure but a refusal with [method @GlobalScope.push_error].
@export var logs_errors := true

## The latest failure: [code]status[/code], [code]message[/code], [code]text[/code],
## [code]file[/code] and [code]line[/code].
var last_error := {}

var _core: StatwrightCore:
	get:
		return _core if _core else _open()
var _is_started := false
var _is_open := false
var _counts_seconds := false
var _until_look := 0.0
var _nodes: Dictionary[StatEntity, bool] = {}
var _pools := []
var _members: Dictionary[String, Dictionary] = {}

# Who gets the next entity that has no node; and by their keys, who waits for one from a save.
var _joining: StatEntity
var _waiting: Dictionary[int, StatEntity] = {}

# The nodes that were made in the innermost batch or preview, if there is one.
var _tentative: Variant

# On a replica, those made since the last update: the next one undoes what a prediction created.
var _recent := []


## Makes an entity of a kind or preset. Its node is a child of the world, and is freed when the
## entity is destroyed.
func create(kind: StringName, inputs := {}) -> StatEntity:
	return _core.sw_create(kind, inputs)


## Oldest first.
func entities(kind: StringName = &"") -> Array[StatEntity]:
	StatEntity._join_all()
	var all: Array[StatEntity] = []
	all.assign(_items(_core.sw_entities(_or_null(kind))))
	return all


## The one entity that has the members of [code]world { ... }[/code].
func globals() -> StatEntity:
	return _core.sw_globals()


## Runs an action or a function, with its arguments in order or in one dictionary. An action that
## gives nothing gives true.
func run(action: StringName, ...args: Array) -> Variant:
	return _core.sw_call(action, args)


## By seconds or turns.
func advance(time: float) -> bool:
	return _core.sw_advance(time) != null


func now() -> float:
	var time: Variant = _core.sw_now()
	return time if time else 0.0


func reseed(new_seed: int) -> void:
	_core.sw_reseed(new_seed)


## For loot: an effect's arguments, with those that you leave out drawn by [param loot_seed] alone.
func roll_arguments(effect: StringName, loot_seed: int, args := {}) -> Dictionary:
	return _fields(_core.sw_roll_arguments(effect, loot_seed, args))


## One member of a crowd, in one call.
func get_many(crowd: Array, member: StringName) -> Array:
	return _items(_core.sw_get_many(crowd, member))


func set_many(crowd: Array, member: StringName, values: Variant) -> bool:
	return _core.sw_set_many(crowd, member, values) != null


## Runs [param work], and settles once at its end. If it gives false, all of it is undone.
func batch(work: Callable) -> bool:
	StatEntity._join_all()
	if not _core.sw_begin_batch():
		return false
	var outer: Variant = _begin_tentative()
	var is_kept := not is_same(work.call(), false)
	var ended: Variant = _core.sw_end_batch() if is_kept else _core.sw_cancel_batch()
	_end_tentative(outer)
	return is_kept and ended != null


## "What if?" Gives what [param work] gives, and undoes all that it did.
func preview(work: Callable, ignore_requirements := false) -> Variant:
	StatEntity._join_all()
	if not _core.sw_begin_preview({ignore_requirements = ignore_requirements}):
		return null
	var outer: Variant = _begin_tentative()
	var result: Variant = work.call()
	_core.sw_end_preview()
	_end_tentative(outer)
	return result


## The same rules, seed and calls give the same 16 digits on every platform.
func state_hash() -> String:
	return _text(_core.sw_hash())


## Keeps a copy of the world in a numbered slot, for rollback.
func snapshot(slot := 0) -> bool:
	StatEntity._join_all()
	return _core.sw_snapshot(slot) != null


func restore(slot := 0) -> bool:
	var is_restored: bool = _core.sw_restore(slot) != null
	for node: StatEntity in _nodes.keys():
		# Its entity is back, but the node is on its way out.
		if node.is_queued_for_deletion() and node._is_made_by_world:
			node._leave()
	_sweep(_nodes.keys())
	return is_restored


func save() -> PackedByteArray:
	StatEntity._join_all()
	var keys := {}
	for node: StatEntity in _nodes.keys().filter(_exists):
		if keys.get_or_add(node._key(), node) != node:
			push_error("two nodes have the save_key `%s`" % node.save_key)
		_core.sw_set_user_data(node, node._key())
	return _bytes(_core.sw_save())


## One entity with its effects, for another world. Its links and sources become none.
func save_entity(entity: StatEntity) -> PackedByteArray:
	return _bytes(_core.sw_save(entity)) if entity else PackedByteArray()


## Adds such an entity. See [method StatEntity.adopt].
func load_entity(bytes: PackedByteArray, options := {}) -> StatEntity:
	var entity: StatEntity = _core.sw_load_entity(bytes, options)
	if entity:
		entity._stored_key = 0
	return entity


## Replaces all that is in the world. Each node gets back the entity that it had, and one whose
## entity is not in the save emits [signal StatNode.destroyed]. The options are
## [code]drop_misfits[/code], [code]clamp_misfits[/code] and [code]same_rules[/code].
func load_save(bytes: PackedByteArray, options := {}) -> bool:
	StatEntity._join_all()
	var own := globals()
	var living := _nodes.keys().filter(_exists)
	if not _core.sw_load(bytes, options):
		return false
	for node in _nodes:
		if not node.is_queued_for_deletion():
			_waiting[node._key()] = node
	_joining = own
	globals()
	_joining = null
	entities()
	_waiting.clear()
	for node: Variant in living:
		if is_instance_valid(node) and not node.exists():
			node._miss_in_save()
	_core.deliver()
	loaded.emit()
	return true


## What did not fit the rules in the latest load or reload.
func misfits() -> Array:
	return _items(_core.sw_misfits())


## The rules' [code]title[/code], [code]clock[/code], [code]fingerprint[/code] and more.
func about() -> Dictionary:
	return _fields(_core.sw_about())


## The declarations of one sort, such as [code]list("effect", "weapon")[/code].
func list(sort: StringName, of: StringName = &"") -> Array:
	return _items(_core.sw_list(sort, _or_null(of)))


## One declaration, with its [code]label[/code] and [code]doc[/code]. Empty if there is none.
func find(sort: StringName, called: StringName, of: StringName = &"") -> Dictionary:
	return _fields(_core.sw_find(sort, called, _or_null(of)))


## The value of a [code]const[/code].
func constant(called: StringName) -> Variant:
	return _core.sw_constant(called)


## The constant parameters of an effect, or the fields of an enum's member.
func fields(effect_or_enum: StringName, member: StringName = &"") -> Dictionary:
	return _fields(_core.sw_fields(effect_or_enum, _or_null(member)))


## On a server. The client gets every signal of the entities that it is shown.
func add_client() -> StatClient:
	var id: Variant = _core.sw_add_client(NOTICES)
	if id == null:
		return null
	var client := StatClient.new()
	client._home = weakref(_core)
	client._id = id
	for pool: Dictionary in _pools:
		_core.sw_subscribe_client(id, pool.name)
	return client


## On a server: sends a member to [code]all[/code], to its [code]owner[/code] or to
## [code]nobody[/code].
func share(member: StringName, audience: StringName) -> bool:
	return _core.sw_share(member, audience) != null


## On a replica.
func read_update(bytes: PackedByteArray) -> bool:
	var doubtful := _recent
	_recent = []
	var is_read: bool = _core.sw_read_update(bytes) != null
	_sweep(doubtful)
	return is_read


## On a replica, for [method StatClient.read_reply].
func write_reply() -> PackedByteArray:
	return _bytes(_core.sw_write_reply())


## On a replica: asks the server to [method run] an action. Gives the request's number.
func ask(action: StringName, ...args: Array) -> Variant:
	return _core.sw_ask(action, args)


## The same, and runs it here until the server has answered.
func predict(action: StringName, ...args: Array) -> Variant:
	return _core.sw_predict(action, args)


## See [method StatEntity.net_id]. Null if there is none.
func entity_by_net_id(id: int) -> StatEntity:
	return _core.sw_entity_by_net_id(id)


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		if what == NOTIFICATION_APPLICATION_FOCUS_IN and rules:
			rules.refresh()
		return
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(GROUP)
		NOTIFICATION_READY:
			StatEntity._join_all()
			set_physics_process(true)
		NOTIFICATION_PHYSICS_PROCESS:
			_step(get_physics_process_delta_time())
		NOTIFICATION_PREDELETE:
			for node: StatEntity in _nodes.keys():
				node._leave()
				if node._is_made_by_world and not node.get_parent():
					node.free()


func _get_configuration_warnings() -> PackedStringArray:
	var problem := (
		rules.errors(selection, translation) if rules else "Give it a .stat file as its rules."
	)
	return [problem] if problem else []


func _step(delta: float) -> void:
	_until_look -= delta
	if hot_reload and rules and _until_look <= 0 and OS.is_debug_build():
		_until_look = SECONDS_BETWEEN_LOOKS
		rules.refresh()
	_core.deliver()
	if runs_clock and _counts_seconds:
		advance(delta)


func _set_rules(value: StatRules) -> void:
	if rules:
		rules.changed.disconnect(_on_rules_changed)
	rules = value
	if rules:
		rules.changed.connect(_on_rules_changed)
	_on_rules_changed()


func _open() -> StatwrightCore:
	_is_started = true
	_core = StatwrightCore.new()
	_move_to_rules()
	return _core


func _on_rules_changed() -> void:
	if Engine.is_editor_hint():
		update_configuration_warnings()
	elif _is_started and _move_to_rules():
		# The core is kept, as a handler may free the world.
		var core := _core
		reloaded.emit()
		core.deliver()


func _move_to_rules() -> bool:
	var problem := rules.errors(selection, translation) if rules else "%s has no rules" % name
	if problem:
		_core.open(self, null, null)
		_failed({status = "bad_rules", message = problem, text = problem, file = "", line = 0})
		return false
	if _is_open:
		if not _core.reload(rules._native(selection, translation)):
			return false
	else:
		var first_seed := random_seed if random_seed else randi()
		var options := {seed = first_seed, notices = NOTICES, replica = replica}
		_is_open = _core.open(self, rules._native(selection, translation), options)
		if not _is_open:
			return false
	_counts_seconds = about().clock == "seconds"
	_pools = list(&"member").filter(func(member: Dictionary) -> bool: return member.form == "pool")
	if not replica:
		for pool: Dictionary in _pools:
			_core.sw_subscribe(pool.name)
	_members.clear()
	for node in _nodes:
		node._learn_members()
	return true


func _begin_tentative() -> Variant:
	var outer: Variant = _tentative
	_tentative = []
	return outer


func _end_tentative(outer: Variant) -> void:
	var made: Array = _tentative
	_tentative = outer
	if outer is Array:
		outer.append_array(made)
	_sweep(made)


func _sweep(nodes: Array) -> void:
	for node: Variant in nodes:
		if is_instance_valid(node) and not node.exists():
			node._lost()


# A kind's members, by the properties that stand for them on such a node.
func _members_of(kind: String, node: StatEntity) -> Dictionary:
	var key := "%s %s %d" % [kind, node.get_class(), node.get_script().get_instance_id()]
	if not _members.has(key):
		_members[key] = {}
		for member: Dictionary in list(&"member", kind):
			_members[key][node._property_for(member.name)] = member.name
	return _members[key]


func _entity_for(handle: int, key: int) -> StatEntity:
	var node: StatEntity = _joining if _joining else _waiting.get(key)
	_joining = null
	_waiting.erase(key)
	if node:
		node._take(self, handle, key)
		return node
	node = StatEntity.new()
	node._is_made_by_world = true
	node._take(self, handle, key)
	if _tentative is Array:
		_tentative.append(node)
	if replica:
		_recent.append(node)
	node._move_in()
	_sweep([node])
	return node


func _effect_for(handle: int, _key: int) -> StatEffect:
	var effect := StatEffect.new()
	effect._home = weakref(_core)
	_core.bind(effect, handle, true)
	return effect


func _failed(error: Dictionary) -> void:
	last_error = error
	if error.status == "refused":
		refused.emit(error)
	elif logs_errors:
		push_error(error.text.trim_prefix("error: "))


# An effect or a client does not keep its world alive. A core with no world fails each call.
static func _core_at(home: WeakRef) -> StatwrightCore:
	if home.get_ref():
		return home.get_ref()
	push_error("its StatWorld has been freed")
	return StatwrightCore.new()


static func _exists(node: StatEntity) -> bool:
	return node.exists()


static func _bytes(result: Variant) -> PackedByteArray:
	return result if result else PackedByteArray()


static func _or_null(word: StringName) -> Variant:
	if word:
		return word
	return null


static func _fields(result: Variant) -> Dictionary:
	return result if result else {}


static func _items(result: Variant) -> Array:
	return result if result else []


static func _text(result: Variant) -> String:
	return result if result else ""


# From `_get`, a plain null says that there is no such property. A null object does not.
static func _found(value: Variant) -> Variant:
	return instance_from_id(0) if value == null else value
