// What a request can fail with.
using System;
using System.Collections.Generic;

namespace Collided
{
    /// <summary>A failed request.</summary>
    public class CollidedException : Exception
    {
        /// <summary>A stable code, such as "unknown-collider".</summary>
        public string Code { get; }

        /// <summary>The error's other members, such as "oldest".</summary>
        public IReadOnlyDictionary<string, object> Details { get; }

        public CollidedException(
            string code, string message, IReadOnlyDictionary<string, object> details = null)
            : base($"{code}: {message}")
        {
            Code = code;
            Details = details ?? new Dictionary<string, object>();
        }
    }

    /// <summary>
    /// No reply will come. Unless the code is "connect-failed", the request may have run.
    /// </summary>
    public sealed class ConnectionLostException : CollidedException
    {
        public ConnectionLostException(string code, string message) : base(code, message) { }
    }
}
