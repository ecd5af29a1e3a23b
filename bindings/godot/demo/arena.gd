extends Control
## A fight, with a log, tooltips and a save.

const SAVE := "user://arena.save"

@onready var world: StatWorld = $World
@onready var hero: StatEntity = $World/Hero
@onready var orc: StatEntity = $World/Orc
@onready var _log: RichTextLabel = %Log


func _ready() -> void:
	for weapon: Dictionary in world.list(&"effect", &"weapon"):
		var button := Button.new()
		button.name = weapon.label
		button.text = weapon.label
		button.pressed.connect(_wield.bind(weapon.name))
		button.mouse_entered.connect(func() -> void: button.tooltip_text = _describe(weapon.name))
		%Buttons.add_child(button)


func _describe(weapon: StringName) -> String:
	var tooltip := hero.tooltip(weapon)
	var lines: Array[String] = [tooltip.label]
	for line: Dictionary in tooltip.children:
		if line.role == "modifier":
			lines.append(line.text)
		elif line.role == "requirement" and line.condition and not line.applied:
			lines.append(line.why_not)
	return "\n".join(lines)


# If the new one is refused, the old one stays.
func _wield(weapon: StringName) -> void:
	world.batch(
		func() -> bool:
			hero.remove_all(&"weapon")
			return hero.apply(weapon) != null
	)


func _say(text: String) -> void:
	_log.add_text(text + "\n")


func _on_attack_pressed() -> void:
	if world.run(&"attack", hero, orc):
		world.run(&"attack", orc, hero)


func _on_rage_pressed() -> void:
	hero.apply(&"rage")


func _on_save_pressed() -> void:
	FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(world.save())
	_say("Saved")


func _on_load_pressed() -> void:
	if FileAccess.file_exists(SAVE) and world.load_save(FileAccess.get_file_as_bytes(SAVE)):
		_say("Loaded")


func _on_world_pool_changed(notice: Dictionary) -> void:
	if notice.cause:
		_say("%s: %+d from %s" % [notice.entity.name, notice.after - notice.before, notice.cause])


func _on_world_refused(refusal: Dictionary) -> void:
	_say(refusal.reason)


func _on_world_reloaded() -> void:
	_say("The rules have changed")
