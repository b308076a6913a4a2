"""with_proxy.py COMMAND...: runs it while a daemon listens behind systemd/haproxy.cfg.

The command gets PROXY_PORT (TLS, for the name localhost), PROXY_CERTIFICATE and PROXY_TOKEN.
"""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

TOKEN = "a-token-for-the-proxy"


def start(stack, command, **options):
    process = stack.enter_context(subprocess.Popen(command, **options))
    stack.callback(process.kill)
    return process


def start_daemon(stack, folder):
    (folder / "token").touch(0o600)
    (folder / "token").write_text(TOKEN)
    daemon = start(stack, [
        f"{os.environ['COLLIDE_BUILD']}/collided", "--listen", "127.0.0.1:0",
        "--token-file", folder / "token", "docs/examples/demo.json",
    ], stderr=subprocess.PIPE, text=True)
    return next(line for line in daemon.stderr if "listening on " in line).split()[-1]


def make_certificate(folder):
    subprocess.run([
        "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost",
        "-addext", "subjectAltName=DNS:localhost",
        "-keyout", folder / "key", "-out", folder / "certificate",
    ], check=True, capture_output=True)
    (folder / "pem").write_text((folder / "certificate").read_text() + (folder / "key").read_text())


def start_proxy(stack, folder, daemon):
    """Only the configuration's addresses, paths and user are changed."""
    plain, tls = (stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(2))
    config = Path("systemd/haproxy.cfg").read_text()
    for old, new in {
        **{f"127.0.0.1:{port} ": f"{daemon} " for port in (7431, 7432, 7433)},
        "/etc/haproxy/collided.pem": f"{folder}/pem",
        "    user haproxy\n    group haproxy\n": "    maxconn 200\n",
        "bind 127.0.0.1:7420": f"bind fd@{plain.fileno()}",
        "bind :7443": f"bind fd@{tls.fileno()}",
    }.items():
        assert old in config, old
        config = config.replace(old, new)
    (folder / "haproxy.cfg").write_text(config)
    log = stack.enter_context(open(folder / "log", "w"))
    start(stack, ["/usr/sbin/haproxy", "-db", "-f", folder / "haproxy.cfg"], stderr=log,
          pass_fds=(plain.fileno(), tls.fileno()))
    return tls.getsockname()[1]


with contextlib.ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    make_certificate(folder)
    port = start_proxy(stack, folder, start_daemon(stack, folder))
    os.environ.update(PROXY_PORT=str(port), PROXY_CERTIFICATE=f"{folder}/certificate",
                      PROXY_TOKEN=TOKEN)
    status = subprocess.call(sys.argv[1:])
    if status != 0:
        print(f"HAProxy's log:\n{(folder / 'log').read_text()}", file=sys.stderr)
    sys.exit(status)
