using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Collided
{
    /// <summary>
    /// One attempt to reach the daemon. Its I/O runs on the thread pool, and its state is guarded
    /// by the client's lock. Requests wait in it until the handshake is accepted.
    /// </summary>
    sealed class Connection
    {
        const int ReadSize = 64 << 10, MaxReply = 65 << 20; // just past the protocol's limit
        const int MaxCloseMs = 1000;

        readonly Client client;
        readonly Endpoint endpoint;
        readonly TimeSpan timeout;
        readonly Queue<Pending> waiting = new Queue<Pending>();
        readonly List<IDisposable> resources = new List<IDisposable>();
        readonly JsonReader reader = new JsonReader();
        readonly Stopwatch silence = Stopwatch.StartNew();
        readonly Timer timer;
        readonly Pending handshake;
        readonly Task running;
        Task closing;
        ByteBuffer unsent = new ByteBuffer(), sending = new ByteBuffer();
        Stream stream;
        bool ready, writing, timerSet;

        public bool Failed { get; private set; }

        /// <summary>Starts to connect. The first line is an `auth` request, or null.</summary>
        public Connection(Client client, Endpoint endpoint, TimeSpan timeout, ByteBuffer firstLine)
        {
            this.client = client;
            this.endpoint = endpoint;
            this.timeout = timeout;
            timer = new Timer(OnTimer);
            resources.Add(timer);
            if (firstLine != null)
            {
                handshake = new Pending<Reply>(client, "auth", new Reply());
                waiting.Enqueue(handshake);
            }
            running = Task.Run(() => Run(firstLine));
        }

        public void Send(ByteBuffer lines, List<Pending> requests)
        {
            if (waiting.Count == 0) silence.Restart();
            foreach (Pending request in requests) waiting.Enqueue(request);
            unsent.Add(lines);
            if (!timerSet) SetTimer(timeout);
            StartWriting();
        }

        /// <summary>Closes the connection, and fails every request that is waiting.</summary>
        public void Fail(CollidedException error)
        {
            lock (client.Gate)
            {
                if (Failed) return;
                Failed = true;
                while (waiting.Count > 0) client.Settle(waiting.Dequeue(), error);
                // Closing a socket can wait for its I/O, so it is not done under the lock.
                closing = Task.Run(() => resources.ForEach(each => each.Dispose()));
            }
        }

        /// <summary>
        /// After Fail, waits for the socket to close and the reader to end. Mono can hang or abort
        /// if they are still at it when Main returns. A name lookup can't be cancelled, and the
        /// thread pool may be busy, so the wait is bounded.
        /// </summary>
        public void WaitUntilClosed() => Task.WaitAll(new[] { closing, running }, MaxCloseMs);

        async Task Run(ByteBuffer firstLine)
        {
            try
            {
                Stream opened = await endpoint.Open(Own).ConfigureAwait(false);
                lock (client.Gate)
                {
                    stream = opened;
                    silence.Restart();
                    ready = firstLine == null;
                    StartWriting();
                }
                if (firstLine != null)
                {
                    await opened.WriteAsync(firstLine.Bytes, 0, firstLine.Length)
                        .ConfigureAwait(false);
                }
                await ReadReplies().ConfigureAwait(false);
                FailAsLost("closed by the other end");
            }
            catch (Exception error) // whatever went wrong, the waiting requests must hear of it
            {
                FailAsLost(error.GetBaseException().Message);
            }
        }

        void Own(IDisposable resource)
        {
            lock (client.Gate)
            {
                if (Failed) resource.Dispose();
                else resources.Add(resource);
            }
        }

        void FailAsLost(string reason) => Fail(stream != null
            ? new ConnectionLostException("connection-lost", $"lost {endpoint}: {reason}")
            : new ConnectionLostException(
                "connect-failed", $"cannot connect to {endpoint}: {reason}"));

        void StartWriting()
        {
            if (!ready || writing) return;
            writing = true;
            _ = WriteRequests();
        }

        async Task WriteRequests()
        {
            try
            {
                while (TakeUnsent())
                {
                    await stream.WriteAsync(sending.Bytes, 0, sending.Length).ConfigureAwait(false);
                }
            }
            catch (Exception error) when (error is IOException || error is ObjectDisposedException)
            {
                // The reader reports the close, after any replies that arrived before it.
            }
        }

        bool TakeUnsent()
        {
            lock (client.Gate)
            {
                ByteBuffer spare = sending;
                spare.Length = 0;
                sending = unsent;
                unsent = spare;
                writing = sending.Length > 0 && !Failed;
                return writing;
            }
        }

        async Task ReadReplies()
        {
            var input = new ByteBuffer();
            while (input.Length <= MaxReply)
            {
                input.Reserve(ReadSize);
                int searched = input.Length;
                int count = await stream.ReadAsync(input.Bytes, searched, ReadSize)
                    .ConfigureAwait(false);
                if (count == 0) return;
                input.Length += count;
                AcceptLines(input, searched);
            }
            Reject(input.Bytes, 0, input.Length);
        }

        void AcceptLines(ByteBuffer input, int searched)
        {
            int start = 0, end;
            while ((end = Array.IndexOf(
                input.Bytes, (byte)'\n', searched, input.Length - searched)) >= 0)
            {
                Accept(input.Bytes, start, end - start);
                start = searched = end + 1;
            }
            if (start > 0) input.DropFront(start);
        }

        void Accept(byte[] line, int start, int length)
        {
            Pending request;
            lock (client.Gate) request = waiting.Count > 0 ? waiting.Peek() : null;
            CollidedException error;
            try
            {
                // Not under the lock, so that a long reply never holds up the game's thread.
                error = (request?.Reply ?? new Reply()).Read(reader.Reset(line, start, length));
            }
            catch (FormatException)
            {
                Reject(line, start, length);
                return;
            }
            if (error != null && (request == null || request == handshake)) Fail(error);
            else if (request == null) FailAsLost("a reply to no request");
            else Answer(error);
        }

        void Answer(CollidedException error)
        {
            lock (client.Gate)
            {
                if (Failed) return;
                silence.Restart();
                client.Settle(waiting.Dequeue(), error);
                if (ready) return;
                ready = true;
                StartWriting();
            }
        }

        void Reject(byte[] line, int start, int length) => Fail(new ConnectionLostException(
            "bad-reply", "not a reply from collided: " +
            Encoding.UTF8.GetString(line, start, Math.Min(length, 80))));

        void SetTimer(TimeSpan delay) => timerSet = timer.Change(delay, Timeout.InfiniteTimeSpan);

        // Replies only restart the stopwatch; the timer catches up with it when it fires.
        void OnTimer(object state)
        {
            lock (client.Gate)
            {
                timerSet = false;
                if (Failed || waiting.Count == 0) return;
                TimeSpan left = timeout - silence.Elapsed;
                if (left > TimeSpan.Zero) SetTimer(left);
                else if (stream == null) FailAsLost("timed out");
                else Fail(new ConnectionLostException("timeout", $"no reply from {endpoint}"));
            }
        }
    }
}
