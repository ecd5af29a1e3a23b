extends "suite.gd"
## Plays the demo by its buttons, and reads its screen.

var arena: Control


func set_up() -> void:
	arena = load("res://arena.tscn").instantiate()
	arena.get_node("World").runs_clock = false
	add_child(arena)


func press(button: String, times := 1) -> void:
	for _time in times:
		arena.get_node("%Buttons").get_node(button).pressed.emit()


func hover(control: Control) -> String:
	control.mouse_entered.emit()
	return control.tooltip_text


func screen() -> String:
	await get_tree().process_frame
	await get_tree().process_frame
	var labels := arena.find_children("", "Label", true, false)
	var texts := labels.map(func(label: Label) -> String: return label.text)
	return "\n".join(texts + [arena.get_node("%Log").get_parsed_text()])


func test_a_fight() -> void:
	holds(await screen(), "Hero  56 / 56")  # 20 + 3 * 12
	press("Attack")
	var loss: float = 62 - arena.orc.hp
	same(loss >= 6 and loss <= 11, true)  # 1d6 + 12 / 2 - 1
	holds(await screen(), "Hero: -1 from thorns\nOrc: -%d from attack" % loss)
	arena.world.advance(1)
	holds(await screen(), "Orc: -1 from bleed")
	press("Attack", 20)
	holds(await screen(), "The fight is over")


func test_the_buff_bar() -> void:
	press("Rage", 2)
	arena.world.advance(4)
	holds(await screen(), "Rage 2/3 (6 s)")
	holds(hover(arena.get_node("Rows/Fighters/Hero/Buffs").get_child(0)), "Rage\n    +4 Strength")
	arena.world.advance(6)
	same((await screen()).contains("Rage"), false)


func test_a_weapon_from_the_sheet() -> void:
	var maul: Button = arena.get_node("%Buttons/Maul")
	same(hover(maul), "Maul\n+7 Damage\nYou are too weak")
	press("Dagger")
	press("Maul")
	holds(await screen(), "Dagger")
	holds(await screen(), "You are too weak")
	press("Rage", 2)
	same(hover(maul), "Maul\n+7 Damage")
	press("Maul")
	holds(await screen(), "Maul")


func test_a_save() -> void:
	press("Attack")
	press("Rage")
	var before := (await screen()).get_slice("Hero: ", 0)
	press("Save")
	arena.free()
	set_up()
	press("Load")
	same(await screen(), before + "Loaded\n")
