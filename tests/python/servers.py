"""The real daemon, and a scripted stand-in for the faults that it doesn't have."""

import json
import os
import socket
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COLLIDED = os.path.join(os.environ["COLLIDE_BUILD"], "collided")
TOKEN = "a-token-for-the-tests"
BALL = {"type": "circle", "radius": 1}


class Daemon:
    def __init__(self, *options, listen="127.0.0.1:0"):
        self.process = subprocess.Popen(
            [COLLIDED, "--listen", listen, *options, ROOT / "docs/examples/demo.json"],
            stderr=subprocess.PIPE, text=True,
        )
        ready = next(line for line in self.process.stderr if "listening on " in line)
        self.address = ready.split("listening on ")[1].strip()

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stderr.close()


class Script:
    """Answers each line with `answer(request)`: bytes to send, or None to hang up."""

    def __init__(self, answer):
        self.lines = []
        self.seen = []
        self._answer = answer
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        while True:
            try:
                peer, _ = self._listener.accept()
                with peer, peer.makefile("rb") as lines:
                    self._talk(peer, lines)
            except ConnectionError:
                continue
            except OSError:
                return

    def _talk(self, peer, lines):
        for line in lines:
            self.lines.append(line)
            self.seen.append(json.loads(line))
            reply = self._answer(self.seen[-1])
            if reply is None:
                return
            peer.sendall(reply)

    def stop(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


def ok_except(op, reply):
    return lambda request: reply if request["op"] == op else b'{"ok":true}\n'


class ServerTest(unittest.TestCase):
    def start(self, server):
        self.addCleanup(server.stop)
        return server

    def guarded_daemon(self):
        """Gives a function that starts a daemon with a token, always on the same Unix socket."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        token_file = Path(folder.name, "token")
        token_file.touch(0o600)
        token_file.write_text(TOKEN)
        listen = f"unix:{folder.name}/socket"
        return lambda: self.start(Daemon("--token-file", token_file, listen=listen))
