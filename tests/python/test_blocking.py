import inspect
import json
import math
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from collided import Client, CollidedError, ConnectionLost, ReplyTimeout
from servers import BALL, COLLIDED, ROOT, TOKEN, Daemon, Script, ServerTest, ok_except


class BlockingTest(ServerTest):
    def connect(self, server=None, **options):
        client = Client((server or self.start(Daemon())).address, **options)
        self.addCleanup(client.close)
        return client

    def fails(self, code, call, *args, kind=CollidedError, **kwargs):
        with self.assertRaises(kind) as caught:
            call(*args, **kwargs)
        self.assertEqual(caught.exception.code, code)
        return caught.exception

    def test_every_operation_and_field_has_a_parameter(self):
        table = json.loads(subprocess.check_output([COLLIDED, "--operations"]))["operations"]
        self.assertGreater(len(table), 20)
        for entry in table:
            with self.subTest(entry["name"]):
                method = getattr(Client, entry["name"].replace("-", "_"))
                taken = {name.rstrip("_") for name in inspect.signature(method).parameters}
                fields = {field["name"] for field in entry["fields"]}
                self.assertEqual(taken - {"self", "world"}, fields - {"world"})

    def test_a_match_in_a_world_that_it_creates(self):
        client = self.connect(world="m")
        self.fails("unknown-world", client.put, "é", BALL)
        client.world_create("m", history=8)
        self.assertEqual(client.put("é", BALL)["count"], 1)
        client.tick(1, {"é": (10, 0)})
        client.tick(2, {"é": (10, 4)})
        self.assertTrue(client.validate_hit("é", (0, 0), (20, 0), at=1)["valid"])
        self.assertEqual(client.call("raycast", from_=(0, 0), to=(20, 0))["hits"], [])
        self.assertEqual(client.list(without={"wall"})["names"], ["é"])
        self.assertIn("swan", client.list(world="default")["names"])
        error = self.fails("out-of-history", client.get, "é", at=3)
        self.assertEqual(error.details, {"oldest": 1, "newest": 2})

    def test_numbers_that_are_not_finite_are_never_sent(self):
        script = self.start(Script(ok_except(None, None)))
        client = self.connect(script)
        for number in (math.nan, math.inf, -math.inf):
            self.assertRaises(ValueError, client.get, "a", at=number)
            self.assertRaises(ValueError, client.put, "a", {"data": {"deep": [({number},)]}})
        client.ping()
        self.assertEqual(script.seen, [{"op": "ping"}])

    def test_a_pipeline_larger_than_every_buffer(self):
        client = self.connect(timeout=120)
        client.put("big", {**BALL, "data": "x" * 4000})
        with client.pipeline() as batch:
            answers = [batch.call("get", name="big", id=f"{i:0200}") for i in range(20000)]
        self.assertEqual([int(answer.result()["id"]) for answer in answers], list(range(20000)))

    def test_failures_in_a_pipeline(self):
        client = self.connect()
        with client.pipeline(check=False) as batch:
            bad, good = batch.get("nothing"), batch.get("swan")
            self.assertRaises(RuntimeError, good.result)
        self.fails("unknown-collider", bad.result)
        self.assertIn("collider", good.result())
        with self.assertRaises(CollidedError), client.pipeline() as batch:
            batch.use("nowhere")
            stray = batch.delete("swan")
        self.fails("unknown-world", stray.result)
        with self.assertRaises(KeyError), client.pipeline() as batch:
            batch.delete("swan")
            raise KeyError
        self.assertIn("collider", client.get("swan"))

    def test_threads_get_their_own_replies(self):
        client = self.connect()
        with ThreadPoolExecutor(8) as pool:
            ids = list(pool.map(lambda i: client.call("ping", id=i)["id"], range(400)))
        self.assertEqual(ids, list(range(400)))

    def test_a_request_that_is_too_large_does_not_swallow_the_next(self):
        client = self.connect(self.start(Daemon("--max-line", "4096")))
        self.fails("too-large", client.put, "big", {**BALL, "data": "x" * (16 << 20)})
        self.assertEqual(client.put("a", BALL)["count"], 1)

    def test_a_reconnect_restores_token_and_world(self):
        start = self.guarded_daemon()
        daemon = start()
        self.fails("unauthorized", self.connect, daemon, token="wrong")
        client = self.connect(daemon)
        client.auth(TOKEN)
        client.world_create("m")
        client.use("m")
        daemon.stop()
        self.fails("connect-failed", client.ping, kind=ConnectionLost)
        start()
        self.fails("unknown-world", client.put, "a", BALL)
        client.world_create("m")
        self.assertEqual(client.list()["names"], [])

    def test_a_lost_connection_repeats_nothing(self):
        script = self.start(Script(ok_except("delete", None)))
        client = self.connect(script, token="t", world="m")
        with client.pipeline(check=False) as batch:
            before, lost = batch.move("a", 1), batch.delete("a")
        self.assertTrue(before.result()["ok"])
        self.fails("connection-lost", lost.result, kind=ConnectionLost)
        client.ping()
        self.assertEqual([r["op"] for r in script.seen], ["auth", "move", "delete", "auth", "ping"])
        self.assertEqual(script.seen[3], {"op": "auth", "token": "t", "world": "m"})

    def test_a_proxy_sees_the_world_without_escapes(self):
        script = self.start(Script(ok_except(None, None)))
        self.connect(script, world="é€")
        self.assertEqual(script.lines, ['{"op":"auth","world":"é€"}\n'.encode()])

    def test_silence_and_nonsense(self):
        silent = self.connect(self.start(Script(ok_except("ping", b'{"ok":'))), timeout=0.2)
        self.fails("timeout", silent.ping, kind=ReplyTimeout)
        for nonsense in (b"-ERR\n", b"[]\n", b'{"ok":false}\n', b"\xff\n"):
            client = self.connect(self.start(Script(ok_except("ping", nonsense))))
            self.fails("bad-reply", client.ping)
            self.assertTrue(client.stats()["ok"])
        client.close()
        self.fails("closed", client.stats)

    def test_bad_arguments(self):
        for address in ("", "host", "host:", "host:70000", "unix:"):
            self.assertRaises(ValueError, Client, address)
        self.assertRaises(ValueError, Client, timeout=0)

    def test_the_readme(self):
        address = self.start(Daemon()).address
        readme = (ROOT / "client/python/README.md").read_text()
        code = re.search(r"```python\n(.*?)```", readme, re.S)[1].replace("127.0.0.1:7421", address)
        self.assertTrue(subprocess.check_output([sys.executable, "-c", code]).startswith(b"True\n"))
