// Replies, and the handles through which they arrive.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Collided
{
    /// <summary>What every reply has. By itself, a reply with nothing more to say.</summary>
    public class Reply : Readable
    {
        bool ok;
        Dictionary<string, object> error;

        internal override void ReadMember(JsonReader r, string key)
        {
            switch (key)
            {
                case "ok": ok = r.Boolean(); break;
                case "error": error = r.Map(x => x.Any()); break;
                default: ReadOther(r, key); break;
            }
        }

        internal virtual void ReadOther(JsonReader r, string key) => r.Any();

        /// <summary>Reads a whole line, and returns its error, or null.</summary>
        internal CollidedException Read(JsonReader r)
        {
            r.Object(this);
            if (r.AtEnd && ok) return null;
            if (r.AtEnd && error != null && error.Remove("code", out object code) &&
                error.Remove("message", out object message))
            {
                return new CollidedException($"{code}", $"{message}", error);
            }
            throw new FormatException("neither ok nor an error");
        }
    }

    /// <summary>The reply to <see cref="Client.Call"/>.</summary>
    public sealed class RawReply : Reply
    {
        public readonly Dictionary<string, object> Members = new Dictionary<string, object>();

        internal override void ReadOther(JsonReader r, string key) => Members[key] = r.Any();
    }

    /// <summary>A request that has been queued.</summary>
    public abstract class Pending
    {
        internal readonly Client Client;
        internal readonly Reply Reply;
        internal string Setting; // the world of a `use`, or the token of an `auth`
        internal bool Sent;
        volatile bool done;

        internal Pending(Client client, string op, Reply reply)
        {
            Client = client;
            Op = op;
            Reply = reply;
        }

        /// <summary>The operation's name, such as "validate-hit".</summary>
        public string Op { get; }

        /// <summary>Yours, to recognise the request by when Poll returns it.</summary>
        public object Tag { get; set; }

        /// <summary>Whether it has its reply or its error.</summary>
        public bool IsDone => done;

        /// <summary>Why it failed, or null.</summary>
        public CollidedException Error { get; private set; }

        /// <summary>Called under the client's lock.</summary>
        internal virtual void Complete(CollidedException error)
        {
            Error = error;
            done = true;
        }

        internal abstract Task Completion { get; }
    }

    /// <summary>A request whose reply is a T. Await it, or poll for it.</summary>
    public sealed class Pending<T> : Pending where T : Reply
    {
        TaskCompletionSource<T> source; // made only when a task is asked for

        internal Pending(Client client, string op, T reply) : base(client, op, reply) { }

        /// <summary>The reply, once IsDone; or it throws the error. It never blocks.</summary>
        public T Result
        {
            get
            {
                if (!IsDone) throw new InvalidOperationException($"{Op} has no reply yet");
                if (Error != null) throw Error;
                return (T)Reply;
            }
        }

        /// <summary>Sends the queue if this request is in it, and returns its reply.</summary>
        public Task<T> AsTask()
        {
            lock (Client.Gate)
            {
                if (!Sent) Client.Send();
                if (source == null)
                {
                    source = new TaskCompletionSource<T>(
                        TaskCreationOptions.RunContinuationsAsynchronously);
                    if (IsDone) CompleteTask();
                }
                return source.Task;
            }
        }

        public TaskAwaiter<T> GetAwaiter() => AsTask().GetAwaiter();

        /// <summary>As AsTask, but blocks.</summary>
        public T Wait() => GetAwaiter().GetResult();

        internal override Task Completion => AsTask();

        internal override void Complete(CollidedException error)
        {
            base.Complete(error);
            if (source != null) CompleteTask();
        }

        void CompleteTask()
        {
            if (Error != null) source.SetException(Error);
            else source.SetResult((T)Reply);
        }
    }
}
