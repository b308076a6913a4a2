// The real daemon, and a scripted stand-in for the faults that it doesn't have.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using Collided;

sealed class Daemon : IDisposable
{
    public readonly string Address;
    readonly Process process;

    public Daemon(string options)
    {
        string program = Environment.GetEnvironmentVariable("COLLIDE_BUILD") + "/collided";
        process = Process.Start(new ProcessStartInfo(program, options + " docs/examples/demo.json")
        {
            UseShellExecute = false,
            RedirectStandardError = true,
        });
        string line = "";
        while (!line.Contains("listening on ")) line = process.StandardError.ReadLine();
        Address = line.Substring(line.LastIndexOf(' ') + 1);
    }

    public void Dispose()
    {
        if (!process.HasExited) process.Kill();
        process.WaitForExit();
    }
}

/// <summary>Answers `op` with `reply`, or hangs up when that is null. All else succeeds.</summary>
sealed class Script : IDisposable
{
    public readonly ConcurrentQueue<string> Lines = new ConcurrentQueue<string>();
    public int Reads;
    readonly TcpListener listener = new TcpListener(IPAddress.Loopback, 0);
    readonly string op, reply;

    public Script(string op, string reply)
    {
        this.op = op;
        this.reply = reply;
        listener.Start();
        Address = listener.LocalEndpoint.ToString();
        new Thread(Serve) { IsBackground = true }.Start();
    }

    public string Address { get; }

    public void Dispose() => listener.Stop();

    void Serve()
    {
        while (true)
        {
            try
            {
                using (Socket peer = listener.AcceptSocket()) Talk(peer);
            }
            catch (SocketException)
            {
                // The client hung up, or the next accept finds the listener stopped.
            }
            catch (InvalidOperationException)
            {
                return;
            }
        }
    }

    // The tests' requests are short, so no read ends inside a line.
    void Talk(Socket peer)
    {
        var bytes = new byte[65536];
        for (int count; (count = peer.Receive(bytes)) > 0;)
        {
            Interlocked.Increment(ref Reads);
            foreach (string line in Encoding.UTF8.GetString(bytes, 0, count).TrimEnd().Split('\n'))
            {
                Lines.Enqueue(line.Replace('"', '\''));
                string answer = line.Contains($"\"op\":\"{op}\"") ? reply : "{'ok':true}\n";
                if (answer == null) return;
                peer.Send(Encoding.UTF8.GetBytes(answer.Replace('\'', '"')));
            }
        }
    }
}

/// <summary>Owns what one test starts.</summary>
abstract class Fixture : IDisposable
{
    readonly Stack<IDisposable> owned = new Stack<IDisposable>();
    protected readonly string Folder =
        Directory.CreateDirectory($"{Path.GetTempPath()}collided-{Guid.NewGuid():N}").FullName;

    protected T Own<T>(T resource) where T : IDisposable
    {
        owned.Push(resource);
        return resource;
    }

    protected Client Connect(string world = null, string options = "") => Own(new Client(
        Own(new Daemon($"--listen 127.0.0.1:0 {options}")).Address, world: world,
        timeout: TimeSpan.FromMinutes(2)));

    public void Dispose()
    {
        while (owned.Count > 0) owned.Pop().Dispose();
        Directory.Delete(Folder, recursive: true);
    }
}
