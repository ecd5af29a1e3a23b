// Plays the Game.dll that it is given, loaded as Godot's editor loads one: from memory, in a context of its own.
using System.Reflection;
using System.Runtime.Loader;
using Statwright;

AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", Path.GetDirectoryName(args[0]) + "/");
Assembly game = new MemoryContext(args[0]).LoadFromAssemblyName(new AssemblyName("Game"));
Console.WriteLine(game.GetType(nameof(Game))!.GetMethod(nameof(Game.Play))!.Invoke(null, null));

internal static class Game
{
    public static double Play()
    {
        var rules = Rules.Parse("stat answer = 6 * 7");
        using var world = new World(rules);
        return world.Get(world.Create(rules.Kind("entity")), rules.Member("answer"));
    }
}

internal sealed class MemoryContext(string game) : AssemblyLoadContext(isCollectible: true)
{
    private readonly AssemblyDependencyResolver _dependencies = new(game);

    protected override Assembly Load(AssemblyName name) =>
        _dependencies.ResolveAssemblyToPath(name) is string path
            ? LoadFromStream(new MemoryStream(File.ReadAllBytes(path)))
            : null;

    protected override IntPtr LoadUnmanagedDll(string name) =>
        _dependencies.ResolveUnmanagedDllToPath(name) is string path ? LoadUnmanagedDllFromPath(path) : IntPtr.Zero;
}
