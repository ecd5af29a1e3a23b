class_name StatClient
extends RefCounted
## A server's record of one client, from [method StatWorld.add_client]. The server forgets it
## when you let go of this. You move the packets, which may be lost, late or repeated.

var _home: WeakRef
var _core: StatwrightCore:
	get:
		return StatWorld._core_at(_home)
var _id := 0


## The sight is [code]unseen[/code], [code]seen[/code] or [code]owned[/code].
func show(entity: StatEntity, sight: StringName = &"seen") -> bool:
	return _core.sw_show(_id, entity, sight) != null


## For all entities, present and future, that [method show] has not named.
func show_others(sight: StringName = &"seen") -> bool:
	return _core.sw_show_others(_id, sight) != null


## For the client's [method StatWorld.read_update].
func write_update() -> PackedByteArray:
	return StatWorld._bytes(_core.sw_write_update(_id))


func read_reply(bytes: PackedByteArray) -> bool:
	return _core.sw_read_reply(_id, bytes) != null


## Gives each open request, with its [code]action[/code] and [code]args[/code], to [param allows],
## and runs those for which that gives true. A client can ask for anything, so check both.
func answer_requests(allows: Callable) -> void:
	var request: Variant = _core.sw_next_request(_id)
	while request:
		_core.sw_answer(_id, is_same(allows.call(request), true))
		request = _core.sw_next_request(_id)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _home and _home.get_ref():
		_home.get_ref().sw_remove_client(_id)
