"""Each key of each reply is in the manual, since scripts may rely on whatever they find."""

import json
import re
import unittest
from collections.abc import Iterator

from program import HERE, statwright

PACK = str(HERE / "everything.stat")
GUILD = str(HERE / "guild.stat")
SAVES = HERE / "../../docs/debugging"
SEARCH = [PACK, "x_hero with x_sword", "--maximize", "x_power", "--choose", "x_shield", "--spend", "1 on x_level"]

# A command's own page is read together with json.md.
CALLS = [
    ("json", ["packs"]),
    ("json", ["list", PACK]),
    ("json", ["list", "phoenix"]),
    ("json", ["check", PACK]),
    ("json", ["fmt", "--check", str(HERE / "../../packs")]),
    *[
        ("json", ["editor", question, str(HERE / "../../packs/phoenix/history.stat"), "--line", "1", "--column", "1"])
        for question in ("problems", "completion", "hover", "references", "symbols", "formatting")
    ],
    ("json", ["test", "phoenix"]),
    ("json", ["eval", PACK, "x_squire"]),
    ("json", ["show", PACK, "x_squire with x_poison"]),
    ("json", ["explain", PACK, "x_squire with x_rage", "x_raw + x_damage"]),
    ("json", ["run", PACK, "wait 12; x_attack(self, self)", "--who", "x_squire with x_poison"]),
    ("json", ["list", GUILD]),
    ("json", ["show", GUILD, "novice(pupils = [mage()])"]),
    ("json", ["explain", GUILD, "novice(lore(3) = 2)", "lore"]),
    (
        "json",
        ["explain", GUILD, "p", "might + delay", "--let", "p=mage(tower = tower())", "--let", "m=mage(pupils = [p])"],
    ),
    ("json", ["run", GUILD, "pupils += mage(); ink = 1", "--who", "novice"]),
    ("json", ["show", str(SAVES / "game.stat"), "--save", str(SAVES / "server.save")]),
    ("json", ["strings", PACK]),
    ("odds", ["odds", PACK, "x_squire.x_damage"]),
    ("odds", ["odds", PACK, "1d6", "--trials", "10"]),
    ("best", ["best", *SEARCH]),
    ("best", ["upgrades", *SEARCH]),
    ("reports", ["table", PACK, "x_hero", "--over", "x_level", "--column", "x_power"]),
    ("reports", ["diff", "phoenix@base", "phoenix"]),
    ("reports", ["history", "phoenix"]),
    ("wiki", ["docs", PACK]),
    ("wiki", ["docs", "phoenix", "--check", str(HERE / "../../packs/phoenix/wiki/armor_class.wiki")]),
]

# As objects, these have the pack's own names for keys.
BY_NAME = {
    "stats",
    "inputs",
    "links",
    "arguments",
    "parameters",
    "context",
    "at",
    "percentiles",
    "values",
    "cell_defaults",
}


def keys_of(value: object, parent: str = "") -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from keys_of(item)
    elif isinstance(value, dict) and parent not in BY_NAME:
        for key, item in value.items():
            yield key
            yield from keys_of(item, key)


def quoted_in(page: str) -> set[str]:
    return set(re.findall(r"`(\w+)`", (HERE / f"../../docs/{page}.md").read_text(encoding="utf-8")))


class Keys(unittest.TestCase):
    def test_each_key_is_documented(self) -> None:
        for page, words in CALLS:
            with self.subTest(words[0]):
                keys = set(keys_of(json.loads(statwright(*words, "--json"))))
                self.assertEqual(keys - quoted_in("json") - quoted_in("balance") - quoted_in(page), set())


if __name__ == "__main__":
    unittest.main()
