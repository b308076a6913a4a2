using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography.X509Certificates;
using System.Threading;
using System.Threading.Tasks;
using Collided;
using static Check;
using Fields = System.Collections.Generic.Dictionary<string, object>;

#pragma warning disable CS4014 // a request that is not awaited is pipelined

sealed class ClientTests : Fixture
{
    static readonly ColliderDef Ball = new ColliderDef { Radius = 1 };

    static Dictionary<string, Placement> At(string name, double x, double y) =>
        new Dictionary<string, Placement> { [name] = new Vec(x, y) };

    static string NameOf(object entry) => (string)((Fields)entry)["name"];

    static Pending Next(Client client)
    {
        Pending request = null;
        True(SpinWait.SpinUntil(() => client.Poll(out request), TimeSpan.FromMinutes(1)));
        return request;
    }

    public async Task EveryOperationHasAMethodWithItsFields()
    {
        Client client = Connect();
        HelpReply help = await client.Help();
        True(help.Operations.Count > 20);
        foreach (string op in help.Operations.Select(NameOf))
        {
            var method = typeof(Client).GetMethods()
                .Single(each => each.Name.ToLowerInvariant() == op.Replace("-", ""));
            var taken = method.GetParameters().Select(each => each.Name.ToLowerInvariant());
            var fields = (List<object>)((Fields)(await client.Help(op)).Operations[0])["fields"];
            Equal(string.Join(" ", fields.Select(f => NameOf(f).Replace("_", "")).Except(taken)), "");
        }
    }

    public async Task AMatchInAWorldThatItCreates()
    {
        Client client = Connect("m");
        Fails("unknown-world", client.List());
        client.WorldCreate("m", history: 8);
        client.Put("é", Ball);
        client.Tick(1, At("é", 10, 0));
        client.Tick(2, At("é", 10, -4.5));
        VerdictReply verdict = await client.ValidateHit("é", (0, 0), (20, 0), at: 1);
        True(verdict.Valid);
        Equal(verdict.Reason, Reason.Hit);
        Equal(verdict.Hit.Point, new Vec(9, 0));
        True((await client.PointIn("é", (10, -4))).Inside);
        var points = new[] { new Vec(10, -4), new Vec(0, 0) };
        Equal(string.Join(" ", (await client.PointIn("é", points: points)).InsideList), "True False");
        True((await client.PairCollide(Shape.At("é", (1, 0)), Ball)).Collide);
        True((await client.List(world: "default")).Names.Contains("swan"));
        Equal(Fails("out-of-history", client.Get("é", at: 3)).Details["newest"], 2.0);
    }

    public async Task AFrameIsOneWrite()
    {
        Script script = Own(new Script(null, null));
        var client = Own(new Client(script.Address));
        client.Slide(new Dictionary<string, Move> { ["a"] = new Vec(-1.5, 0) }, step: 0.25);
        client.Tick(7);
        client.Shoot((0, 0), (1, 1));
        Pending last = client.Visible(new[] { "player" }, viewers: new[] { "a" });
        await Task.Delay(50);
        Equal(script.Reads, 0);
        await client.FlushAsync();
        True(last.IsDone);
        Equal(script.Reads, 1);
        Equal(script.Lines.First(), "{'op':'slide','moves':{'a':{'by':[-1.5,0]}},'step':0.25}");
    }

    public void TheGameLoopGetsEachOutcomeInOrder()
    {
        Client client = Connect();
        Pending<StoredReply> bad = client.Get("nothing"), good = client.Get("swan");
        good.Tag = 5;
        True(!client.Poll(out Pending none));
        Throws<InvalidOperationException>(() => Equal(good.Result, null));
        client.Flush();
        Equal(Next(client), bad);
        Equal(Next(client).Tag, 5);
        Equal(Throws<CollidedException>(() => Equal(bad.Result, null)).Code, "unknown-collider");
        True(good.Result.Collider.Points.Count > 3);
        True(!client.Poll(out none));
        client.Get("nothing");
        client.Ping();
        Throws<CollidedException>(() => client.FlushAsync().GetAwaiter().GetResult());
    }

    public void ATickMakesNoGarbageForEachPose()
    {
        Client client = Connect();
        var poses = Enumerable.Range(0, 500).ToDictionary(
            i => $"player-{i}", i => new Placement((i / 3.0, -i / 7.0), i));
        client.Put(colliders: poses.ToDictionary(each => each.Key, each => Ball)).Wait();
        long least = long.MaxValue;
        for (int tick = 0; tick < 20; tick++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            client.Tick(tick, poses);
            client.Flush();
            least = Math.Min(least, GC.GetAllocatedBytesForCurrentThread() - before);
            Equal(Next(client).Error, null);
        }
        True(least < 1024);
    }

    // The listener never accepts, so a call that waited for the socket would never return.
    public void TheGameLoopNeverBlocks()
    {
        var deaf = new System.Net.Sockets.TcpListener(System.Net.IPAddress.Loopback, 0);
        deaf.Start();
        Own(deaf.Server);
        var client = new Client(deaf.LocalEndpoint.ToString(), timeout: Timeout.InfiniteTimeSpan);
        for (int frame = 0; frame < 20; frame++)
        {
            client.Update("a", data: new string('x', 1 << 20));
            client.Flush();
            True(!client.Poll(out Pending _));
        }
        client.Dispose();
        Equal(Next(client).Error.Code, "closed");
        Equal(Throws<ConnectionLostException>(() => client.Ping()).Code, "closed");
    }

    public void DisposeReturnsWithTheSocketClosed()
    {
        var listener = new System.Net.Sockets.TcpListener(System.Net.IPAddress.Loopback, 0);
        listener.Start();
        Own(listener.Server);
        for (int i = 0; i < 20; i++)
        {
            var client = new Client(listener.LocalEndpoint.ToString());
            client.Ping();
            client.Flush();
            var peer = Own(listener.AcceptSocket());
            True(peer.Receive(new byte[100]) > 0);
            client.Dispose();
            True(peer.Poll(0, System.Net.Sockets.SelectMode.SelectRead));
        }
    }

    public async Task NumbersComeBackExactly()
    {
        Client client = Connect();
        var random = new Random(1);
        var numbers = new List<double> { 0.1, -0.1f, 1e21, 1e23, 5e-324, double.MaxValue };
        for (int i = 0; i < 10000; i++)
        {
            numbers.Add((random.NextDouble() - 0.5) * Math.Pow(10, random.Next(-20, 20)));
            numbers.Add((float)(random.NextDouble() * 4000));
            numbers.Add(random.Next(-100000, 100000) / 100.0);
        }
        client.Update("swan", data: numbers);
        var back = (List<object>)(await client.Get("swan")).Collider.Data;
        Func<object, long> bits = each => BitConverter.DoubleToInt64Bits(Convert.ToDouble(each));
        long ulps = numbers.Select((sent, i) => Math.Abs(bits(sent) - bits(back[i]))).Max();
        // Mono's double.Parse is not correctly rounded.
        True(ulps <= (Type.GetType("Mono.Runtime") != null ? 1 : 0));
    }

    public async Task IdsOf64BitsKeepTheirDigits()
    {
        Client client = Connect();
        object[] ids = { (1L << 53) + 1, -(1L << 53) - 1, long.MinValue, ulong.MaxValue };
        client.Update("swan", data: ids.Append(7UL).Append(-1L << 53));
        var back = (List<object>)(await client.Get("swan")).Collider.Data;
        True(back.SequenceEqual(ids.Append(7.0).Append(-9007199254740992.0)));
    }

    public async Task TextComesBackExactly()
    {
        Client client = Connect();
        const string text = "\"\\/\b\f\n\r\t\u0001\u007f é€\U0001F600 \\u0041";
        client.Update("swan", data: new Fields { [text] = new object[] { text, null, true } });
        var back = (List<object>)((Fields)(await client.Get("swan")).Collider.Data)[text];
        True(back.SequenceEqual(new object[] { text, null, true }));
    }

    public async Task WhatIsNotJsonIsNeverSent()
    {
        Script script = Own(new Script(null, null));
        var client = Own(new Client(script.Address));
        var cycle = new List<object>();
        cycle.Add(cycle);
        Throws<ArgumentException>(() => client.Get("a", at: double.NaN));
        Throws<ArgumentException>(() => client.Tick(1, At("a", 0, double.PositiveInfinity)));
        foreach (object bad in new object[] { new[] { float.NaN }, cycle, new object(), "\ud800" })
        {
            Throws<ArgumentException>(() => client.Update("a", data: bad));
        }
        await client.Ping();
        Equal(string.Join("", script.Lines), "{'op':'ping'}");
    }

    public async Task APipelineLargerThanEveryBuffer()
    {
        Client client = Connect();
        string data = new string('€', 1300);
        client.Put("big", new ColliderDef { Radius = 1, Data = data });
        var calls = Enumerable.Range(0, 5000)
            .Select(i => client.Call("get", new Fields { ["name"] = "big", ["id"] = $"{i,800}" }))
            .ToList();
        await client.FlushAsync();
        for (int i = 0; i < calls.Count; i++)
        {
            Equal(calls[i].Result.Members["id"], $"{i,800}");
            Equal(((Fields)calls[i].Result.Members["collider"])["data"], data);
        }
    }

    public void ThreadsGetTheirOwnReplies()
    {
        Client client = Connect();
        Task.WaitAll(Enumerable.Range(0, 400).Select(i => Task.Run(async () =>
            Equal((await client.Call("ping", new Fields { ["id"] = i })).Members["id"], (double)i)
        )).ToArray());
    }

    public async Task ARequestThatIsTooLargeDoesNotSwallowTheNext()
    {
        Client client = Connect(options: "--max-line 4096");
        Fails("too-large", client.Update("swan", data: new string('x', 16 << 20)));
        Equal((await client.Put("a", Ball)).Count, 1);
    }

    public async Task RequestsBehindAFailedUseDoNotLandInAnotherWorld()
    {
        Client client = Connect();
        client.Use("nowhere");
        Fails("unknown-world", client.Delete("swan"));
        True((await client.Get("swan")).Collider != null);
    }

    public async Task AReconnectRestoresTokenAndWorld()
    {
        const string token = "a-token-for-the-tests";
        File.WriteAllText($"{Folder}/token", token);
        string options = $"--listen unix:{Folder}/socket --token-file {Folder}/token";
        Daemon daemon = Own(new Daemon(options));
        Fails("unauthorized", Own(new Client(daemon.Address, "wrong")).Ping());
        await Own(new Client(daemon.Address, token + "\r\n")).Ping();
        var client = Own(new Client(daemon.Address));
        client.Auth(token);
        client.WorldCreate("m");
        await client.Use("m");
        daemon.Dispose();
        Throws<ConnectionLostException>(() => client.Ping().Wait());
        Fails("connect-failed", client.Ping());
        Own(new Daemon(options));
        Fails("unknown-world", client.List());
        client.WorldCreate("m");
        Equal((await client.List()).Names.Count, 0);
    }

    public async Task ALostConnectionRepeatsNothing()
    {
        Script script = Own(new Script("delete", null));
        var client = Own(new Client(script.Address, "t", "é"));
        foreach (var lost in new[] { client.Delete("a"), client.Move("a", 1) })
        {
            Fails("connection-lost", lost);
        }
        await client.Ping();
        const string auth = "{'op':'auth','token':'t','world':'é'}";
        Equal(string.Join("", script.Lines),
            auth + "{'op':'delete','name':'a','world':'é'}" + auth + "{'op':'ping'}");
    }

    public async Task SilenceAndNonsense()
    {
        foreach (string op in new[] { "auth", "ping" })
        {
            string address = Own(new Script(op, "{'ok':")).Address;
            Fails("timeout", Own(new Client(address, "t", timeout: TimeSpan.FromSeconds(1))).Ping());
        }
        foreach (string nonsense in new[]
        {
            "-ERR", "null", "", "{'ok':false}", "{'ok':true}x", "{'ok':true,'a':'\\",
            "{'ok':true,'a':'\\u12'}", "{'ok':true,'a':1e}", "{'a':" + new string('[', 9999),
        })
        {
            var client = Own(new Client(Own(new Script("ping", nonsense + "\n")).Address));
            Fails("bad-reply", client.Ping());
            await client.Stats();
        }
        var later = new Script("ping", "{'new':[{'a':null}],'version':'9','ok':true}\r\n");
        Equal((await Own(new Client(Own(later).Address)).Ping()).Version, "9");
    }

    // tests/client/with_proxy.py starts HAProxy.
    public async Task TlsThroughHAProxyChecksTheCertificate()
    {
        Func<string, string> proxy = name => Environment.GetEnvironmentVariable($"PROXY_{name}");
        string address = $"localhost:{proxy("PORT")}", token = proxy("TOKEN");
        var certificate = new X509Certificate2(proxy("CERTIFICATE"));
        var client = Own(new Client(address, token, pinnedCertificate: certificate));
        var calls = Enumerable.Range(0, 2000).Select(_ => client.HullOf("swan")).ToList();
        await client.FlushAsync();
        True(calls.All(call => call.Result.Area > 0));

        var byAuthority = Own(new Client(address, token, tls: true));
        True(Fails("connect-failed", byAuthority.Ping()).Message.Contains("ChainErrors"));
        byte[] other = certificate.RawData;
        other[other.Length - 1] ^= 1;
        var byOther = Own(new Client(address, pinnedCertificate: new X509Certificate2(other)));
        True(Fails("connect-failed", byOther.Ping()).Message.Contains("not the pinned one"));
    }

    public void BadArguments()
    {
        foreach (string address in new[] { "", "host", "host:", "host:70000", "unix:" })
        {
            Throws<ArgumentException>(() => new Client(address));
        }
        Throws<ArgumentException>(() => new Client("unix:socket", tls: true));
        Throws<ArgumentException>(() => new Client(timeout: TimeSpan.Zero));
    }
}
