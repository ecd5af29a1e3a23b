extends "suite.gd"
## The addon's classes, in a running game.

var world: StatWorld
var hero: StatEntity
var orc: StatEntity


func set_up() -> void:
	var camp: Node = load("res://tests/camp.tscn").instantiate()
	add_child(camp)
	world = camp.get_node("World")
	hero = camp.get_node("Hero")
	orc = camp.get_node("World/Orc")


func heard(on: Signal, fields: Array) -> Array:
	var notices := []
	var note := func(notice: Dictionary) -> void:
		notices.append(fields.map(func(field: String) -> Variant: return notice[field]))
	on.connect(note)
	return notices


func world_of(rules: StatRules) -> StatWorld:
	var made := StatWorld.new()
	made.rules = rules
	add_child(made)
	return made


func test_a_scene_gives_inputs_and_links() -> void:
	same([hero.strength, hero.hp, hero["resist(cold)"], orc.max_hp], [12, 80.0, 0.25, 40.0])
	same([hero.target, orc.target, hero.world], [orc, hero, world])


func test_members_are_properties() -> void:
	hero.strength = 2
	hero.hp -= 7.5
	same([hero.max_hp, hero.hp, hero.bounds(&"hp").high], [30.0, 22.5, 30.0])
	same([hero.flying, hero.mood, hero.wards, hero.weapon], [false, null, [], "1d4"])
	hero.mood = &"cold"
	hero.wards = PackedStringArray(["cold", "fire"])
	hero.weapon = "2d6+1"
	hero.target = null
	same([hero.mood, hero.wards, hero.weapon], ["cold", ["fire", "cold"], "2d6 + 1"])
	same(hero.target == null, true)
	same([hero.get_stat(&"accuracy", 3), hero.shown(&"resist", {e = "cold"})], [20.0, "25%"])
	hero.link(&"pets", orc)
	same([hero.pets, orc.kind_name()], [[orc], "creature"])
	world.globals().difficulty = 3
	same(world.globals().difficulty, 3)


func test_a_node_keeps_its_own_properties() -> void:
	hero.set_stat(&"owner", orc)
	hero.set(&"position", Vector2(1, 2))
	same([hero.get(&"owner"), hero.get_stat(&"owner")], [hero.get_parent(), orc])
	same(hero.get(&"position"), Vector2(1, 2))
	hero.owner_ = hero
	same([hero.owner_, hero.get_stat(&"owner")], [hero, hero])
	var pup := StatEntity.new()
	pup.kind = "wolf"
	pup.owner_ = orc
	world.add_child(pup)
	same(pup.get_stat(&"owner"), orc)


func test_effects() -> void:
	var rage := hero.apply(&"rage", {bonus = 1}, orc)
	same(hero.apply(&"rage", {bonus = 1}, orc), rage)
	world.advance(2.5)
	var info := rage.inspect()
	same([info.label, info.remaining, info.max_stacks, info.source], ["Rage – 激怒", 7.5, 3, orc])
	rage.bonus = 3
	same([rage.stacks, hero.strength, hero.base(&"strength"), hero.effects()], [2, 18, 12, [rage]])
	same([hero.remove_all(&"rage"), rage.exists()], [1, false])
	hero.add_modifiers([{member = "max_hp", operator = "increased by", amount = 0.5}])
	same(hero.max_hp, 120.0)


func test_signals_come_in_the_order_of_cause_and_effect() -> void:
	var changes := heard(world.pool_changed, ["entity", "before", "after", "cause"])
	var own := heard(orc.pool_changed, ["name", "source"])
	var events := heard(orc.event_handled, ["name"])
	orc.apply(&"thorns")
	same(world.run(&"hit", hero, orc), 5.0)
	same(changes, [[hero, 80.0, 78.0, "thorns"], [orc, 40.0, 35.0, "hit"]])
	same([own, events], [[["hp", hero]], [["struck"]]])
	world.create(&"ghost").hp = 2
	same(changes.size(), 2)


func test_signals_of_effects_and_watches() -> void:
	var phases := heard(hero.phase_changed, ["before", "after"])
	var ends := heard(hero.effect_ended, ["name", "reason", "time"])
	var stats := heard(hero.stat_changed, ["name", "after"])
	hero.watch(&"attack")
	hero.apply(&"hangover")
	world.advance(5)
	same([phases, ends], [[["pounding", "dull"]], [["hangover", "expired", 5.0]]])
	same(stats, [["attack", -4.0], ["attack", 0.0]])


func test_a_handler_may_call_back_and_free_things() -> void:
	var changes := heard(world.pool_changed, ["after"])
	orc.pool_changed.connect(func(_notice: Dictionary) -> void: hero.hp = 1)
	hero.pool_changed.connect(func(_notice: Dictionary) -> void: orc.free())
	world.run(&"hit", {a = hero, d = orc, amount = 3})
	same([changes, world.entities(), hero.target], [[[37.0], [1.0]], [hero], null])


func test_a_refusal_is_a_signal_and_no_error() -> void:
	var refusals := heard(world.refused, ["reason", "slot"])
	same([hero.apply(&"maul"), world.run(&"rest", hero)], [null, null])
	same(refusals, [["too heavy", null], ["you are not tired", null]])


func test_faults_and_slips_are_errors() -> void:
	hero.parts = 0
	same(hero.share, null)
	logged("res://tests/rules/pack.stat:")
	same(world.last_error.status, "fault")
	hero.apply(&"curse")
	world.advance(1)
	logged("zero")
	hero.strength = Vector2.ONE
	logged("`strength` must be a number, not a Vector2")
	hero.target = world_of(world.rules).create(&"wolf")
	logged("no part of this world")
	var circle := []
	circle.append_array([circle, circle])
	hero.wards = circle
	logged("not a list")
	circle.clear()
	same(hero.get(&"strenght"), null)
	var stray := StatEntity.new()
	stray.kind = "creature"
	stray.strenght = 3
	world.add_child(stray)
	logged("`creature` has no member `strenght`")
	world.load_save(PackedByteArray([1, 2, 3]))
	logged("save")
	same(hero.strength, 12)


func test_entities_that_the_rules_make_and_destroy() -> void:
	var born := heard(world.created, ["entity"])
	var gone := heard(world.destroyed, ["entity"])
	world.run(&"summon", hero)
	var wolf: StatEntity = hero.target
	same([born, wolf.get_parent(), wolf.hp], [[[wolf]], world, 40.0])
	world.run(&"slay", wolf)
	world.run(&"slay", orc)
	same(gone, [[wolf], [orc]])
	await get_tree().process_frame
	await get_tree().process_frame
	same([is_instance_valid(wolf), orc.exists()], [false, false])


func test_a_node_adopts_an_entity() -> void:
	world.run(&"summon", hero)
	hero.target.hp = 7
	var body := StatEntity.new()
	body.adopt(hero.target)
	add_child(body)
	same([hero.target, body.hp, world.entities().size()], [body, 7.0, 3])


func test_an_entity_moves_to_another_world() -> void:
	hero.apply(&"rage")
	var bytes := world.save_entity(hero)
	set_up()
	hero.adopt(world.load_entity(bytes))
	same([hero.strength, world.entities()], [16, [orc, hero]])


func test_a_rollback_brings_back_what_the_world_made() -> void:
	world.run(&"summon", hero)
	world.snapshot()
	hero.target.destroy()
	world.restore()
	await get_tree().process_frame
	await get_tree().process_frame
	same(hero.target.hp, 40.0)


func test_moving_a_node_keeps_its_entity() -> void:
	orc.hp = 9
	orc.reparent(hero)
	same([orc.hp, world.entities().size()], [9.0, 2])


func test_batches_previews_and_snapshots() -> void:
	var changes := heard(world.pool_changed, ["after"])
	var swap := func() -> void:
		hero.strength = 1
		hero.strength = 12
	var fail := func() -> bool:
		hero.strength = 1
		return false
	same([world.batch(swap), world.batch(fail), hero.hp, hero.strength], [true, false, 80.0, 12])
	var try_on := func() -> float:
		hero.apply(&"maul")
		world.create(&"wolf")
		return hero.attack
	same([world.preview(try_on, true), hero.attack, changes], [14.0, 0.0, []])
	same(world.get_child(-1).is_queued_for_deletion(), true)
	world.snapshot(2)
	orc.destroy()
	world.restore(2)
	world.set_many([hero, orc], &"strength", PackedFloat64Array([1, 2]))
	same(world.get_many([orc, hero], &"max_hp"), [30.0, 25.0])


func test_a_save_finds_its_nodes_in_another_run() -> void:
	world.create(&"wolf").hp = 3
	hero.apply(&"rage")
	orc.destroy()
	var save := world.save()
	var state := world.state_hash()
	world.get_parent().free()
	set_up()
	var gone := heard(world.destroyed, ["entity"])
	var stats := heard(hero.stat_changed, ["after"])
	hero.watch(&"strength")
	same([world.load_save(save), world.state_hash()], [true, state])
	same([hero.strength, gone, world.entities()[1].hp], [16, [[orc]], 3.0])
	world.advance(10)
	same(stats, [[12]])


func test_a_load_that_clips_a_pool_tells_its_node() -> void:
	var save := world.save()
	world.selection = "+frail"
	var changes := heard(world.pool_changed, ["entity", "after"])
	world.load_save(save)
	changes.sort_custom(func(a: Array, b: Array) -> bool: return a[1] < b[1])
	same([changes, hero.hp], [[[orc, 4.0], [hero, 12.0]], 12.0])


func test_a_handler_may_load_or_reload() -> void:
	var save := world.save()
	var changes := heard(world.pool_changed, ["entity", "after"])
	var harden := func(_notice: Dictionary) -> void: world.selection = "+hard"
	orc.apply(&"thorns")
	hero.pool_changed.connect(harden, CONNECT_ONE_SHOT)
	world.run(&"hit", hero, orc)
	same([changes, world.create(&"creature").strength], [[[hero, 78.0], [orc, 35.0]], 15])
	hero.pool_changed.connect(world.load_save.bind(save).unbind(1), CONNECT_ONE_SHOT)
	world.run(&"hit", hero, orc)
	same([hero.hp, orc.hp], [80.0, 40.0])


func test_a_save_finds_the_nodes_that_the_world_made() -> void:
	var wolf := world.create(&"wolf")
	var own := world.globals()
	var save := world.save()
	var late := world.create(&"wolf")
	wolf.hp = 1
	own.difficulty = 5
	world.load_save(save)
	same([wolf.hp, own.difficulty, late.is_queued_for_deletion()], [40.0, 1, true])


func test_the_clock_follows_physics_frames() -> void:
	world.runs_clock = true
	await get_tree().physics_frame
	var start := world.now()
	for _frame in 6:
		await get_tree().physics_frame
	same(roundi((world.now() - start) * 6000), 600)


func test_a_selection_and_declarations() -> void:
	world.selection = "+hard"
	same(world.create(&"creature").strength, 15)
	same([world.list(&"effect", &"gear")[1].label, world.fields(&"maul").bonus], ["Maul", 14.0])


func test_another_language() -> void:
	var refusals := heard(world.refused, ["reason"])
	world.translation = "res://tests/rules/de.po"
	hero.apply(&"maul")
	world.translation = "res://fr.po"
	logged("cannot read `res://fr.po`")
	same(refusals, [["zu schwer"]])


func test_saved_files_reload() -> void:
	write(
		"user://mod/pack.stat",
		'input power = 0\nstat twice = 2 * power\npresets entity from "s.csv"'
	)
	write("user://mod/s.csv", "name,power\nimp,1\n")
	world = world_of(load("user://mod/pack.stat"))
	var imp := world.create(&"imp")
	write("user://mod/s.csv", "name,power\nimp,5\n")
	if OS.is_debug_build():
		await world.reloaded
		await get_tree().process_frame
	else:
		world.rules.refresh()
	same([imp.twice, world.create(&"imp").twice], [2.0, 10.0])

	write("user://mod/pack.stat", 'use "more.stat"\ninput power = 0')
	world.rules.refresh()
	logged("cannot read `user://mod/more.stat`")
	same(imp.twice, 2.0)
	write("user://mod/more.stat", "stat thrice = 3 * power")
	world.rules.refresh()
	same(imp.thrice, 3.0)
	DirAccess.remove_absolute("user://mod/more.stat")


func test_a_mod_reads_only_its_own_folder() -> void:
	write("user://sly/pack.stat", 'use "res://tests/rules/pack.stat"')
	holds(StatRules.at("user://sly/pack.stat").errors(), "outside the folders")


func test_replication() -> void:
	var copy := StatWorld.new()
	copy.rules = world.rules
	copy.replica = true
	add_child(copy)
	var body := StatEntity.new()
	copy.add_child(body)
	var client := world.add_client()
	var exchange := func() -> void:
		client.read_reply(copy.write_reply())
		client.answer_requests(func(request: Dictionary) -> bool: return request.args.a == hero)
		copy.read_update(client.write_update())
	client.show(hero, &"owned")
	client.show_others()
	world.share(&"parts", &"owner")
	var born := heard(copy.created, ["name"])
	exchange.call()
	body.adopt(copy.entity_by_net_id(hero.net_id()))
	var foe: StatEntity = body.target
	same([born.size(), body.parts, foe.hp, foe.parts], [2, 1.0, 40.0, null])
	logged("parts")

	var hits := heard(foe.pool_changed, ["after"])
	var undone := heard(body.retracted, ["foretold", "name"])
	var answers := heard(copy.answered, ["request", "carried_out"])
	var mine: int = copy.predict(&"hit", body, foe)
	var forged: int = copy.predict(&"hit", foe, body)
	exchange.call()
	same([hits, answers], [[[35.0]], [[mine, true], [forged, false]]])
	same(undone, [["event", "struck"], ["stored", "hp"]])
	same([orc.hp, foe.hp, body.hp], [35.0, 35.0, 80.0])
	orc.destroy()
	exchange.call()
	same(foe.is_queued_for_deletion(), true)
	body.free()


func test_all_is_freed() -> void:
	var counts := []
	for _round in 3:
		set_up()
		hero.apply(&"rage").tooltip()
		world.create(&"wolf").explain(&"max_hp")
		world.load_save(world.save())
		world.get_parent().free()
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	same(counts[2], counts[1])


func test_what_outlives_its_world() -> void:
	var rage := hero.apply(&"rage")
	var client := world.add_client()
	world.free()
	hero.set(&"strength", 3)
	remove_child(hero.owner)
	same([rage.exists(), hero.exists(), hero.get(&"strength")], [false, false, null])
	hero.owner.free()
	same([rage.inspect(), client.show_others()], [{}, false])
	logged("has been freed")
	logged("has been freed")


# The game of tests/determinism/host/game.h.
func test_the_hash_of_every_target() -> void:
	var lines := FileAccess.get_file_as_string("res://determinism/hashes.txt").split("\n", false)
	same(lines.is_empty(), false)
	for line in lines:
		world = StatWorld.new()
		world.rules = load("res://determinism/%s.stat" % line.get_slice(" ", 0))
		world.random_seed = 2024
		world.run(&"setup")
		for _round in 2000:
			world.run(&"play")
			world.advance(7.0 / 3)
		same(world.state_hash(), line.get_slice(" ", 1))
		world.free()
