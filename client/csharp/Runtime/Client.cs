// The client: its queue, and the state that outlives a connection. Operations.cs has its methods.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography.X509Certificates;
using System.Threading;
using System.Threading.Tasks;

namespace Collided
{
    /// <summary>
    /// A client of collided. Each operation's method queues a request and returns at once. The
    /// queue is sent in one write by Flush, by FlushAsync, or by awaiting a request in it. It
    /// connects whenever it needs to, and any thread may use it.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        public const string DefaultAddress = "127.0.0.1:7421";

        [ThreadStatic] static JsonWriter spareWriter;

        internal readonly object Gate = new object();
        readonly Endpoint endpoint;
        readonly TimeSpan timeout;
        readonly ByteBuffer queuedLines = new ByteBuffer();
        readonly List<Pending> queued = new List<Pending>(), unansweredUses = new List<Pending>();
        readonly Queue<Pending> flushed = new Queue<Pending>();
        // The world goes into each request rather than into the connection. So it need not exist
        // yet, and after a reconnect no request can land in "default" by mistake.
        string ownWorld, ownToken;
        Connection connection;
        bool closed;

        /// <param name="address">HOST:PORT, [V6]:PORT or unix:PATH.</param>
        /// <param name="token">Presented on every connection.</param>
        /// <param name="world">The world of each request that names none.</param>
        /// <param name="timeout">The longest wait for the connection or the next reply.</param>
        /// <param name="tls">Use TLS, and trust the system's certificate authorities.</param>
        /// <param name="pinnedCertificate">Use TLS, and trust this certificate alone.</param>
        public Client(
            string address = DefaultAddress, string token = null, string world = null,
            TimeSpan? timeout = null, bool tls = false, X509Certificate pinnedCertificate = null)
        {
            endpoint = new Endpoint(address, tls, pinnedCertificate);
            this.timeout = timeout ?? TimeSpan.FromSeconds(10);
            double milliseconds = this.timeout.TotalMilliseconds;
            if (timeout != Timeout.InfiniteTimeSpan &&
                !(milliseconds > 0 && milliseconds <= int.MaxValue))
            {
                throw new ArgumentOutOfRangeException(
                    nameof(timeout), "it is above 0, or Timeout.InfiniteTimeSpan");
            }
            // The daemon trims its token file, so the text of that file is a token too.
            ownToken = token?.Trim(' ', '\t', '\r', '\n');
            ownWorld = world;
        }

        /// <summary>Queues any operation, with its fields sent as they are.</summary>
        public Pending<RawReply> Call(string op, IDictionary<string, object> fields = null)
        {
            JsonWriter w = Begin(op);
            bool namesWorld = false;
            foreach (var field in fields ?? Enumerable.Empty<KeyValuePair<string, object>>())
            {
                if (field.Key == "world" && field.Value == null) continue;
                namesWorld |= field.Key == "world";
                w.Key(field.Key).Any(field.Value);
            }
            return Enqueue(w, op, namesWorld, new RawReply());
        }

        /// <summary>Sends the queue without blocking. Poll returns each request.</summary>
        public void Flush()
        {
            lock (Gate)
            {
                foreach (Pending request in queued) flushed.Enqueue(request);
                Send();
            }
        }

        /// <summary>Takes the oldest flushed request if it is done. Never blocks.</summary>
        public bool Poll(out Pending request)
        {
            lock (Gate)
            {
                request = flushed.Count > 0 && flushed.Peek().IsDone ? flushed.Dequeue() : null;
                return request != null;
            }
        }

        /// <summary>Sends the queue, waits for every reply, and throws the first error.</summary>
        public Task FlushAsync()
        {
            lock (Gate)
            {
                Pending[] batch = queued.ToArray();
                Send();
                return Finish(batch);
            }
        }

        /// <summary>Closes the socket. Requests that have no reply yet fail with "closed".</summary>
        public void Dispose()
        {
            lock (Gate)
            {
                closed = true;
                connection?.Fail(ClosedError());
                foreach (Pending request in queued)
                {
                    request.Sent = true;
                    Settle(request, ClosedError());
                }
                queued.Clear();
            }
            connection?.WaitUntilClosed();
        }

        static async Task Finish(Pending[] batch)
        {
            // Replies come in order, so the last one ends the wait.
            if (batch.Length > 0)
            {
                await Task.WhenAny(batch[batch.Length - 1].Completion).ConfigureAwait(false);
            }
            Pending failed = Array.Find(batch, request => request.Error != null);
            if (failed != null) await failed.Completion.ConfigureAwait(false);
        }

        ConnectionLostException ClosedError() =>
            new ConnectionLostException("closed", $"the client of {endpoint} was closed");

        /// <summary>A separate buffer keeps a request that throws out of the queue.</summary>
        static JsonWriter Begin(string op)
        {
            JsonWriter w = spareWriter ?? new JsonWriter();
            spareWriter = null;
            return w.Reset().Open('{').Key("op").Write(op);
        }

        Pending<T> Enqueue<T>(JsonWriter w, string op, bool namesWorld, T reply) where T : Reply
        {
            var request = new Pending<T>(this, op, reply);
            lock (Gate)
            {
                if (closed) throw ClosedError();
                int uses = unansweredUses.Count;
                string world = uses > 0 ? unansweredUses[uses - 1].Setting : ownWorld;
                if (world != null && !namesWorld && !Worldless.Contains(op))
                {
                    w.Key("world").Write(world);
                }
                w.Close('}').Add('\n');
                if (op == "use" || op == "auth")
                {
                    request.Setting = FieldOf(w, op == "use" ? "world" : "token");
                }
                if (op == "use" && request.Setting != null) unansweredUses.Add(request);
                queuedLines.Add(w);
                queued.Add(request);
            }
            spareWriter = w;
            return request;
        }

        static string FieldOf(ByteBuffer line, string key)
        {
            var fields = new JsonReader().Reset(line.Bytes, 0, line.Length).Map(r => r.Any());
            return fields.TryGetValue(key, out object value) ? value as string : null;
        }

        /// <summary>Hands the queue to the connection. Called under the lock.</summary>
        internal void Send()
        {
            if (queued.Count == 0) return;
            if (connection == null || connection.Failed)
            {
                connection = new Connection(this, endpoint, timeout, FirstLine());
            }
            foreach (Pending request in queued) request.Sent = true;
            connection.Send(queuedLines, queued);
            queuedLines.Length = 0;
            queued.Clear();
        }

        /// <summary>The handshake, which is also what a proxy routes by; or null.</summary>
        ByteBuffer FirstLine()
        {
            if (ownToken == null && ownWorld == null) return null;
            JsonWriter w = Begin("auth");
            if (ownToken != null) w.Key("token").Write(ownToken);
            if (ownWorld != null) w.Key("world").Write(ownWorld);
            w.Close('}').Add('\n');
            return w;
        }

        /// <summary>Gives a request its outcome. Called under the lock.</summary>
        internal void Settle(Pending request, CollidedException error)
        {
            if (request.Setting != null)
            {
                bool isUse = unansweredUses.Remove(request);
                if (error == null && isUse) ownWorld = request.Setting;
                if (error == null && !isUse) ownToken = request.Setting;
            }
            request.Complete(error);
        }
    }
}
