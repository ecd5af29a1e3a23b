extends VBoxContainer
## A fighter's health and buff bar.

@export var fighter: StatEntity

var _buffs: Dictionary[StatEffect, Label] = {}

@onready var _title: Label = $Title
@onready var _health: ProgressBar = $Health
@onready var _bar: Container = $Buffs


func _ready() -> void:
	fighter.effect_started.connect(func(notice: Dictionary) -> void: _add(notice.instance))
	fighter.world.loaded.connect(_add_all)
	_add_all()


func _process(_delta: float) -> void:
	_title.text = "%s  %s / %s" % [fighter.name, fighter.shown(&"hp"), fighter.shown(&"max_hp")]
	_health.max_value = fighter.max_hp
	_health.value = fighter.hp
	_health.tooltip_text = _in_words(fighter.explain(&"max_hp"))
	for buff: StatEffect in _buffs.keys():
		if buff.exists():
			_buffs[buff].text = _caption(buff.inspect())
		else:
			_buffs[buff].free()
			_buffs.erase(buff)


func _add_all() -> void:
	for buff in fighter.effects():
		_add(buff)


func _add(buff: StatEffect) -> void:
	if _buffs.has(buff) or not buff.exists():
		return
	var icon := Label.new()
	icon.mouse_filter = MOUSE_FILTER_STOP
	icon.mouse_entered.connect(func() -> void: icon.tooltip_text = _in_words(buff.tooltip()))
	_bar.add_child(icon)
	_buffs[buff] = icon


static func _in_words(line: Dictionary) -> String:
	var below: Array = line.children.map(_in_words)
	return line.text + ("\n" + "\n".join(below).indent("    ") if below else "")


static func _caption(buff: Dictionary) -> String:
	var text: String = buff.label
	if buff.max_stacks:
		text += " %d/%d" % [buff.stacks, buff.max_stacks]
	return text if buff.remaining == INF else "%s (%d s)" % [text, ceil(buff.remaining)]
