"""Validates a shot at where a runner was. With the daemon running: python3 shot.py [ADDRESS]"""
import sys

import collided

with collided.Client(*sys.argv[1:], world="python-match") as client:
    client.world_create("python-match", ttl=60)
    client.put("runner", {"type": "circle", "radius": 0.5})
    client.tick(1, {"runner": (10, 0)})
    client.tick(2, {"runner": (10, 4)})
    print(client.validate_hit("runner", from_=(0, 2), to=(20, 2), at=1.5)["reason"])
    client.world_drop("python-match")
