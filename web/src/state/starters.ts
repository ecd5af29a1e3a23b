import { readWork, type Outline, type Work } from "./work";

const effect = (name: string, args: Record<string, string> = {}) => ({ name, args });

/** What each bundled game opens on. Any other pack gets defaults from its own declarations. */
const starters: Outline[] = [
  {
    pack: "shattered",
    character: {
      base: "hero",
      inputs: { level: "9", strength: "14" },
      effects: [
        effect("mace", { level: "2" }),
        effect("mail_armor", { level: "1", augment: "for_evasion" }),
        effect("ring_of_evasion", { level: "3" }),
        effect("blessed"),
        effect("haste"),
      ],
    },
    explain: { stat: "evasion" },
    file: "shattered/hero.stat",
    odds: { subject: "blows_to_kill", args: { a: "self", d: "brute" }, formula: "damage" },
    table: { over: "level=1..30", columns: ["accuracy", "evasion", "max_hp"] },
    best: {
      formula: "evasion * max_hp",
      choose: [
        "mail_armor(augment = for_evasion)",
        "plate_armor(augment = for_evasion)",
        "ring_of_evasion(level = 3)",
        "ring_of_might(level = 3)",
        "ring_of_haste(level = 3)",
        "blessed",
      ],
    },
  },
  {
    pack: "discworld",
    character: {
      base: "entity",
      inputs: { load: "400" },
      effects: [effect("bless"), effect("flat_cap"), effect("prayer_beads"), effect("contemplation")],
    },
    explain: { stat: "wisdom" },
    file: "discworld/items.stat",
    odds: { subject: "scroll_cascade", args: { who: "scroll_hoarder" }, formula: "3d6 + wisdom" },
    table: { over: "constitution=8..23", columns: ["max_hp", "capacity"] },
    best: {
      formula: "constitution + dexterity + intelligence + strength + wisdom",
      choose: ["stat_item", "great_sucking(boost = 3)", "intelligence_tea", "shrine(boost = 2)", "sek_altar"],
    },
  },
  {
    pack: "phoenix",
    character: { base: "entity", inputs: { agility: "7", movement: "walking" }, effects: [effect("dodger")] },
    explain: { stat: "effective_armor_class" },
    file: "phoenix/history.stat",
    odds: { subject: "aimed_shot", args: { target: "self", attacker_chance: "0.87" } },
    table: { over: "agility=1..10", columns: ["armor_class", "effective_armor_class"] },
    best: { goal: "minimize", formula: "hit_chance", choose: ["dodger", "flash", "kamikaze", "armor(ac = 20)"] },
  },
];

export const firstGame = "shattered";

export const starterFor = (pack: string): Work => readWork(starters.find((each) => each.pack === pack) ?? { pack });
