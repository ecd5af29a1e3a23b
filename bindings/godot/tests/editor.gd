@tool
extends "suite.gd"
## The inspector, in the editor itself. plugin.gd runs it.

const SCENE := "res://tests/edited.tscn"

var camp: Node
var hero: StatEntity


func set_up() -> void:
	camp = load("res://tests/camp.tscn").instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
	add_child(camp)
	hero = camp.get_node("Hero")


func property(called: String) -> Dictionary:
	var is_it := func(each: Dictionary) -> bool: return each.name == called
	return hero.get_property_list().filter(is_it).front()


func saved_scene() -> String:
	var scene := PackedScene.new()
	scene.pack(camp)
	ResourceSaver.save(scene, SCENE)
	var text := FileAccess.get_file_as_string(SCENE)
	DirAccess.remove_absolute(SCENE)
	return text


func test_inputs_have_their_types() -> void:
	same([property("strength").type, property("strength").hint_string], [TYPE_INT, "1.0,20.0,1"])
	same([property("flying").type, property("mood").hint_string], [TYPE_BOOL, "none,fire,cold"])
	same(property("kind").hint_string.ends_with("creature,wolf"), true)
	same([hero.strength, hero.weapon, hero.mood], [12, "1d4", "none"])


func test_stats_follow_the_inputs() -> void:
	same([hero.max_hp, property("max_hp").usage & PROPERTY_USAGE_READ_ONLY != 0], [80.0, true])
	hero.strength = 2
	same(hero.max_hp, 30.0)
	hero.strength = hero.property_get_revert(&"strength")
	same([hero.strength, hero.max_hp, hero.property_can_revert(&"strength")], [10, 70.0, false])
	hero.weapon = "2x6"
	holds(hero._get_configuration_warnings()[0], "write dice as")


func test_a_scene_stores_only_what_was_set() -> void:
	hero.wards = ["fire"]
	hero.owner_ = hero
	var text := saved_scene()
	for line: String in [
		"strength = 12", "resist(cold) = 0.25", 'wards = ["fire"]', "target = NodePath"
	]:
		holds(text, line)
	holds(text, 'owner_ = NodePath(".")')
	same(
		[text.contains("max_hp"), text.contains("flying"), text.contains("world =")],
		[false, false, false]
	)


func test_broken_rules_lose_nothing() -> void:
	write("user://broken.stat", "input strength = oops")
	camp.get_node("World").rules = StatRules.at("user://broken.stat")
	hero.kind = "creature"
	holds(hero._get_configuration_warnings()[0], "user://broken.stat:1")
	for line: String in ["strength = 12", 'target = NodePath("../World/Orc")']:
		holds(saved_scene(), line)


func test_a_sheet_is_no_translation() -> void:
	holds(FileAccess.get_file_as_string("res://rules/weapons.csv.import"), 'importer="keep"')
	holds(
		FileAccess.get_file_as_string("res://tests/words.csv.import"), 'importer="csv_translation"'
	)
