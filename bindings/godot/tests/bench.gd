extends "suite.gd"
## Times the attack of bench/arpg/game.stat beside the same rules written by hand.

enum Effect { SUNDER, THORNS, BLEED, TOUGH, FRENZY, ADDED }

const MONSTERS := 40
const ROUNDS := 7500


class Buff:
	var effect: Effect
	var amount: float
	var ends := INF
	var stacks := 1
	var source: Creature

	func _init(of: Effect, by: float) -> void:
		effect = of
		amount = by


class Creature:
	signal hp_changed(before: float, after: float)

	var level := 1.0
	var strength := 10.0
	var armor := 50.0
	var crit_chance := 0.1
	var hp := 1e9
	var rage := 0.0
	var wounded := false
	var buffs: Array[Buff] = []

	func total(effect: Effect) -> float:
		var sum := 0.0
		for buff in buffs:
			if buff.effect == effect:
				sum += buff.amount
		return sum

	func find(effect: Effect) -> Buff:
		for buff in buffs:
			if buff.effect == effect:
				return buff
		return null

	func hurt(amount: float) -> void:
		var top := 1e9 + 10 * level + total(Effect.TOUGH)
		var before := hp
		hp = clampf(hp - amount, 0, top)
		if hp < top / 2 and not wounded:
			rage += 10
		wounded = hp < top / 2
		hp_changed.emit(before, hp)

	func attack(other: Creature) -> float:
		var accuracy := 80 + 2 * level
		if randf() >= accuracy / (accuracy + 10 + other.level):
			return 0
		var amount := 5 + strength * (1 + total(Effect.FRENZY)) + total(Effect.ADDED)
		if randf() < crit_chance:
			amount *= 2
		amount *= 100 / (100 + other.armor - other.total(Effect.SUNDER))
		var thorns := other.find(Effect.THORNS)
		if thorns:
			hurt(amount * thorns.amount)
		other.hurt(amount)
		var bleed := other.find(Effect.BLEED)
		if bleed:
			bleed.stacks = mini(bleed.stacks + 1, 5)
		else:
			bleed = Buff.new(Effect.BLEED, 0)
			other.buffs.append(bleed)
		bleed.amount = amount / 10
		bleed.ends = 6
		bleed.source = self
		return amount


func set_up() -> void:
	pass


# Prints the time of one attack, and gives the mean damage. Godot has no clock of processor time, so
# this takes the median of rounds that are too short to be interrupted often.
func measure(title: String, fight: Callable) -> float:
	var times: Array[int] = []
	var total := 0.0
	for _round in ROUNDS:
		var start := Time.get_ticks_usec()
		total += fight.call()
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	print("%-28s %6.0f ns" % [title, 1000.0 * times[ROUNDS >> 1] / MONSTERS])
	return total / (ROUNDS * MONSTERS)


func test_both_deal_the_same_damage() -> void:
	var world := StatWorld.new()
	world.rules = load("res://tests/game.stat")
	add_child(world)
	var hero := world.create(&"creature", {level = 12})
	var knight := Creature.new()
	knight.level = 12
	var monsters: Array[StatEntity] = []
	var brutes: Array[Creature] = []
	for i in MONSTERS:
		monsters.append(world.create(&"brute", {level = 1 + i % 20}))
		brutes.append(Creature.new())
		brutes[i].level = 1 + i % 20
		brutes[i].buffs = [
			Buff.new(Effect.TOUGH, 40), Buff.new(Effect.THORNS, 0.05), Buff.new(Effect.FRENZY, 0.2)
		]

	var by_hand := func() -> float:
		var total := 0.0
		for brute in brutes:
			total += knight.attack(brute)
		return total
	var by_rules := func() -> float:
		var total := 0.0
		for monster in monsters:
			total += world.run(&"attack", hero, monster)
		return total
	var read := func() -> float:
		var total := 0.0
		for monster in monsters:
			total += monster.evasion
		return total
	var expected := measure("attack, in GDScript", by_hand)
	same(absf(measure("attack, by the rules", by_rules) / expected - 1) < 0.01, true)
	measure("reading a stat", read)
	world.pool_changed.connect(func(_notice: Dictionary) -> void: pass)
	measure("attack, with pool_changed", by_rules)
