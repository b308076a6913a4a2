"""Both clients through HAProxy, which tests/client/with_proxy.py starts."""

import asyncio
import os
import ssl
import unittest
from unittest import mock

from collided import AsyncClient, Client, ConnectionLost
from servers import BALL

PORT, TOKEN = os.environ["PROXY_PORT"], os.environ["PROXY_TOKEN"]
CERTIFICATE = os.environ["PROXY_CERTIFICATE"]
TRUSTING = ssl.create_default_context(cafile=CERTIFICATE)


def ping(address, tls):
    with Client(address, token=TOKEN, tls=tls) as client:
        return client.ping()


def ping_async(address, tls):
    async def run():
        async with AsyncClient(address, token=TOKEN, tls=tls) as client:
            return await client.ping()

    return asyncio.run(run(), debug=False)


class TlsTest(unittest.TestCase):
    def test_the_certificate_and_its_name_are_checked(self):
        for call in (ping, ping_async):
            self.assertTrue(call(f"localhost:{PORT}", TRUSTING)["ok"])
            with mock.patch.dict(os.environ, SSL_CERT_FILE=CERTIFICATE):
                self.assertTrue(call(f"localhost:{PORT}", True)["ok"])
            for host, tls in (("localhost", True), ("127.0.0.1", TRUSTING)):
                with self.assertRaisesRegex(ConnectionLost, "certificate verify failed") as caught:
                    call(f"{host}:{PORT}", tls)
                self.assertEqual(caught.exception.code, "connect-failed")
            self.assertRaises(ValueError, call, "unix:socket", True)

    def test_a_path_in_place_of_a_context_is_refused(self):
        for kind in (AsyncClient, Client):
            with self.assertRaisesRegex(TypeError, "cafile"):
                kind(f"localhost:{PORT}", tls=CERTIFICATE)

    def test_a_pipeline_larger_than_every_buffer(self):
        with Client(f"localhost:{PORT}", token=TOKEN, world="m", tls=TRUSTING, timeout=120) as c:
            c.world_create("m")
            c.put("big", {**BALL, "data": "x" * 4000})
            with c.pipeline() as batch:
                answers = [batch.call("get", name="big", id=f"{i:0200}") for i in range(20000)]
        self.assertEqual([int(answer.result()["id"]) for answer in answers], list(range(20000)))
