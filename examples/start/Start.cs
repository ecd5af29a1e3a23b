using Statwright;

var rules = Rules.Load("examples/start/orc.stat");
using var world = new World(rules);
Entity orc = world.Create(rules.Kind("entity"));
world.Apply(orc, rules.Effect("rage"));
System.Console.WriteLine($"max_hp: {world.Get(orc, rules.Member("max_hp"))}");
