using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using System.Security.Cryptography.X509Certificates;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Collided
{
    /// <summary>A daemon's address, and how to open a stream to it.</summary>
    sealed class Endpoint
    {
        readonly string address, host, path;
        readonly ushort port;
        readonly bool tls;
        readonly byte[] pinned;

        public Endpoint(string address, bool tls, X509Certificate pinned)
        {
            this.address = address;
            this.tls = tls || pinned != null;
            this.pinned = pinned?.GetRawCertData();
            Match match = Regex.Match(address, @"^(?:unix:(.+)|\[?(.+?)\]?:([0-9]+))$");
            path = match.Groups[1].Success ? match.Groups[1].Value : null;
            host = match.Groups[2].Value;
            ushort.TryParse(
                match.Groups[3].Value, NumberStyles.None, CultureInfo.InvariantCulture, out port);
            if (path == null && port == 0)
            {
                throw new ArgumentException(
                    $"\"{address}\" is not HOST:PORT, [V6]:PORT or unix:PATH");
            }
            if (path != null && this.tls)
            {
                throw new ArgumentException("TLS needs an address of the form HOST:PORT");
            }
        }

        public override string ToString() => address;

        /// <param name="own">Gets each socket and stream, so that a timeout can close them.</param>
        public async Task<Stream> Open(Action<IDisposable> own)
        {
            Socket socket = await Connect(own).ConfigureAwait(false);
            var stream = new NetworkStream(socket);
            if (!tls) return stream;
            string problem = null;
            var secure = new SslStream(stream, false,
                (sender, shown, chain, errors) => (problem = Check(shown, errors)) == null);
            own(secure);
            try
            {
                await secure.AuthenticateAsClientAsync(host).ConfigureAwait(false);
            }
            catch (AuthenticationException) when (problem != null)
            {
                throw new AuthenticationException($"its certificate is not trusted: {problem}");
            }
            return secure;
        }

        async Task<Socket> Connect(Action<IDisposable> own)
        {
            EndPoint[] candidates = await Resolve().ConfigureAwait(false);
            var failure = new SocketException((int)SocketError.HostNotFound);
            foreach (EndPoint candidate in candidates)
            {
                try
                {
                    var socket = new Socket(candidate.AddressFamily, SocketType.Stream, 0);
                    own(socket);
                    if (path == null) socket.NoDelay = true;
                    await socket.ConnectAsync(candidate).ConfigureAwait(false);
                    return socket;
                }
                catch (SocketException error)
                {
                    failure = error;
                }
            }
            throw failure;
        }

        async Task<EndPoint[]> Resolve()
        {
            if (path != null) return new EndPoint[] { new UnixDomainSocketEndPoint(path) };
            IPAddress[] found = await Dns.GetHostAddressesAsync(host).ConfigureAwait(false);
            return found.Select(each => (EndPoint)new IPEndPoint(each, port)).ToArray();
        }

        /// <summary>Why the certificate is not trusted, or null.</summary>
        string Check(X509Certificate certificate, SslPolicyErrors errors)
        {
            if (pinned == null) return errors == SslPolicyErrors.None ? null : errors.ToString();
            bool same = certificate != null && certificate.GetRawCertData().SequenceEqual(pinned);
            return same ? null : "it is not the pinned one";
        }
    }
}
