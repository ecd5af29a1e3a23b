using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Statwright.Tests
{
    // Runs each public method of the test classes on a new instance. A test framework would need a package feed.
    internal static class Program
    {
        private static int Main()
        {
            const BindingFlags own =
                BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(own)).ToArray();
            int failed = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    using var instance = (IDisposable)Activator.CreateInstance(test.DeclaringType);
                    test.Invoke(instance, null);
                }
                catch (TargetInvocationException failure)
                {
                    Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
                    ++failed;
                }
            }
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }
    }

    internal static class Expect
    {
        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new InvalidOperationException($"expected {expected}, got {actual}");
            }
        }

        public static void Names(string expected, IEnumerable<Declaration> actual) =>
            Equal(expected, string.Join(" ", actual.Select(declaration => declaration.Name)));

        public static void Contains(string part, string text) => Equal(part, text.Contains(part) ? part : text);

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        public static void Fails(Status status, Action action) =>
            Equal(status, Throws<StatwrightException>(action).Status);
    }
}
