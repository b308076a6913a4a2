"""frame.py ADDRESS ROUNDS PACKAGE...: the CPU seconds that this process spends on a frame.

Each round prints a line: first for the json module on a socket, then for each client's folder.
"""

import importlib.util
import itertools
import json
import random
import socket
import sys
import time
from collections.abc import Callable
from typing import Any

PLAYERS, SHOTS, WORLD = 64, 10, "python"
TURNS, FRAMES = 10, 50  # in a round, the contenders alternate so that drift affects them alike
NAMES = [f"player-{i}" for i in range(PLAYERS)]
SET_UP: list[dict[str, Any]] = [
    {"op": "world-create", "world": WORLD},
    {"op": "put", "world": WORLD, "colliders": {name: {"radius": 1} for name in NAMES}},
]

Poses = dict[str, list[float]]
Frame = Callable[[int, Poses], int]

address, rounds, packages = sys.argv[1], int(sys.argv[2]), sys.argv[3:]
connection = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
lines = connection.makefile("rb")


def exchange(requests: list[dict[str, Any]]) -> list[Any]:
    connection.sendall("".join([json.dumps(request) + "\n" for request in requests]).encode())
    return [json.loads(lines.readline()) for _ in requests]


def plain_frame(tick: int, poses: Poses) -> int:
    replies = exchange([{"op": "tick", "world": WORLD, "tick": tick, "poses": poses}] + [
        {"op": "validate-hit", "world": WORLD, "target": target, "from": poses[shooter][:2],
         "to": poses[target][:2], "shooter": shooter, "at": tick, "reach": 2}
        for shooter, target in zip(NAMES[:SHOTS], NAMES[SHOTS:])
    ])
    return sum([reply["valid"] for reply in replies[1:]])


def open_client(package: str) -> Frame:
    name = f"collided{packages.index(package)}"
    spec = importlib.util.spec_from_file_location(name, f"{package}/collided/__init__.py")
    assert spec and spec.loader
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    client = sys.modules[name].Client(address, world=WORLD)

    def client_frame(tick: int, poses: Poses) -> int:
        with client.pipeline() as batch:
            batch.tick(tick, poses)
            verdicts = [
                batch.validate_hit(target, poses[shooter][:2], poses[target][:2], shooter=shooter,
                                   at=tick, reach=2)
                for shooter, target in zip(NAMES[:SHOTS], NAMES[SHOTS:])
            ]
        return sum([verdict.result()["valid"] for verdict in verdicts])

    return client_frame


def main() -> None:
    random.seed(1)
    scenes = [{name: [random.uniform(0, 200), random.uniform(0, 200), random.uniform(-3, 3)]
               for name in NAMES} for _ in range(16)]
    contenders = [plain_frame, *map(open_client, packages)]
    assert all(reply["ok"] for reply in exchange(SET_UP))
    ticks = itertools.count()
    for _ in range(rounds):
        seconds = [0.0] * len(contenders)
        for i, frame in list(enumerate(contenders)) * TURNS:
            start = time.process_time()
            hits = sum(frame(next(ticks), scenes[n % len(scenes)]) for n in range(FRAMES))
            seconds[i] += time.process_time() - start
            assert hits > FRAMES
        print(*(each / TURNS / FRAMES for each in seconds))


if __name__ == "__main__":
    main()
