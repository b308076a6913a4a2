import asyncio
import math
import unittest

from collided import AsyncClient, CollidedError
from servers import BALL, TOKEN, Daemon, Script, ServerTest, ok_except


class AsyncTest(ServerTest, unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)

    def connect(self, server=None, **options):
        client = AsyncClient((server or self.start(Daemon())).address, **options)
        self.addAsyncCleanup(client.close)
        return client

    async def fails(self, code, future):
        with self.assertRaises(CollidedError) as caught:
            await future
        self.assertEqual(caught.exception.code, code)

    async def test_calls_run_in_order_and_close_waits_for_them(self):
        async with self.connect(world="m") as client:
            client.world_create("m")
            client.put("a", BALL)
            client.tick(1, {"a": (10, 0)}).cancel()
            self.assertRaises(ValueError, client.tick, 2, {"a": (math.nan, 0)})
            missing = client.get("b")
            verdict = client.validate_hit("a", (0, 0), (20, 0), at=1)
        await self.fails("unknown-collider", missing)
        self.assertEqual(verdict.result()["reason"], "hit")
        self.assertRaises(CollidedError, client.ping)

    async def test_a_call_can_be_made_a_task(self):
        client = self.connect()
        self.assertEqual((await asyncio.create_task(client.put("a", BALL)))["count"], 1)
        await self.fails("unknown-collider", asyncio.create_task(client.get("b")))
        for turns in range(2):
            task = asyncio.create_task(client.ping())
            if turns:
                await asyncio.sleep(0)
            task.cancel()
            with self.assertRaises(asyncio.CancelledError):
                await task
        self.assertIn("a", (await client.list())["names"])

    async def test_a_pipeline_larger_than_every_buffer(self):
        client = self.connect(timeout=120)
        await client.put("big", {**BALL, "data": "x" * 4000})
        calls = [client.call("get", name="big", id=f"{i:0200}") for i in range(20000)]
        self.assertEqual([int((await call)["id"]) for call in calls], list(range(20000)))

    async def test_a_reconnect_restores_token_and_world(self):
        start = self.guarded_daemon()
        daemon = start()
        await self.fails("unauthorized", self.connect(daemon, token="wrong").ping())
        client = self.connect(daemon, token=f"{TOKEN}\n")
        await asyncio.gather(client.world_create("m"), client.use("m"))
        daemon.stop()
        await self.fails("connection-lost", client.ping())
        await self.fails("connect-failed", client.ping())
        start()
        await self.fails("unknown-world", client.list())
        await client.world_create("m")
        self.assertEqual((await client.list())["names"], [])

    async def test_a_lost_connection_repeats_nothing(self):
        script = self.start(Script(ok_except("delete", None)))
        client = self.connect(script, world="m")
        for lost in (client.delete("a"), client.move("a", 1)):
            await self.fails("connection-lost", lost)
        await client.ping()
        self.assertEqual([r["op"] for r in script.seen], ["auth", "delete", "auth", "ping"])
        self.assertEqual(script.seen[2], {"op": "auth", "world": "m"})

    async def test_silence_and_nonsense(self):
        for op in ("auth", "ping"):
            script = self.start(Script(ok_except(op, b'{"ok":')))
            await self.fails("timeout", self.connect(script, world="m", timeout=0.2).ping())
        await self.fails("bad-reply", self.connect(self.start(Script(lambda _: b"-ERR\n"))).ping())
