// Runs every public method of ClientTests, from the root of the checkout.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Collided;

static class Program
{
    static int Main()
    {
        // Every test runs in a culture that writes -1.5 as "−1,5".
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NumberGroupSeparator = ".";
        culture.NumberFormat.NegativeSign = "\u2212";
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = culture;

        MethodInfo[] tests = typeof(ClientTests).GetMethods(
            BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly);
        int failures = tests.Count(test => !Passes(test));
        Console.WriteLine($"C#: {tests.Length} tests, {failures} failed");
        return failures == 0 && tests.Length > 0 ? 0 : 1;
    }

    static bool Passes(MethodInfo test)
    {
        try
        {
            using (var fixture = new ClientTests())
            {
                var running = (Task)test.Invoke(fixture, null);
                Check.True(running == null || running.Wait(TimeSpan.FromMinutes(2)));
            }
            return true;
        }
        catch (Exception error)
        {
            Console.WriteLine($"{test.Name}: {error.GetBaseException()}");
            return false;
        }
    }
}

static class Check
{
    public static void True(bool condition) => Equal(condition, true);

    public static void Equal<T>(T actual, T expected)
    {
        if (!EqualityComparer<T>.Default.Equals(actual, expected))
        {
            throw new Exception($"got {actual} instead of {expected}");
        }
    }

    public static TError Throws<TError>(Action action) where TError : Exception
    {
        try
        {
            action();
        }
        catch (TError error)
        {
            return error;
        }
        throw new Exception($"no {typeof(TError).Name} was thrown");
    }

    public static CollidedException Fails<T>(string code, Pending<T> request) where T : Reply
    {
        CollidedException error = Throws<CollidedException>(() => request.Wait());
        Equal(error.Code, code);
        return error;
    }
}
