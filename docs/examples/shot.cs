// One frame of a game on level.tmj: moves two players, and judges a shot as the shooter saw it.
//     collided level.tmj &
//     mcs -r:System.Numerics shot.cs /usr/share/collided/csharp/Runtime/*.cs
//     mono shot.exe [ADDRESS]
using System;
using System.Collections.Generic;
using System.Linq;
using Collided;

static class Game
{
    static void Main(string[] args)
    {
        string address = args.FirstOrDefault() ?? Client.DefaultAddress;
        using (var client = new Client(address, world: "csharp-match"))
        {
            client.WorldCreate("csharp-match", @base: "default", ttl: 60);
            string[] player = { "player" };
            client.Put("ann", new ColliderDef { Radius = 6, Tags = player, X = 40, Y = 164 });
            client.Put("bob", new ColliderDef { Radius = 6, Tags = player, X = 110, Y = 170 });
            client.Tick(1);
            client.FlushAsync().GetAwaiter().GetResult();

            // Ann lands on the floor. Bob jumps, but she has shot at where he was.
            var slid = client.Slide(new Dictionary<string, Move>
            {
                ["ann"] = new Vec(8, 20),
                ["bob"] = new Vec(0, -40),
            });
            client.Tick(2);
            var shot = client.Shoot((48, 170), (400, 170), shooter: "ann", reach: 8, at: 1);
            var sight = client.Visible(viewers: new[] { "ann" }, targets: player);
            client.FlushAsync().GetAwaiter().GetResult(); // one write, one wait

            Vec ann = slid.Result.Moves["ann"].To;
            Console.WriteLine($"ann is at {ann.X},{ann.Y}");
            // A refused shot has no Shots.
            shot.Result.Shots?[0].ForEach(hit => Console.WriteLine($"ann hits {hit.Name}"));
            sight.Result.Sees["ann"].ForEach(name => Console.WriteLine($"ann sees {name}"));
            client.WorldDrop("csharp-match").Wait();
        }
    }
}
