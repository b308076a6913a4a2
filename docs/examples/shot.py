"""One frame of a game on level.tmj: moves two players, and judges a shot as the shooter saw it.

    collided level.tmj &
    python3 shot.py [ADDRESS]
"""
import sys

import collided

with collided.Client(*sys.argv[1:], world="python-match") as client:
    client.world_create("python-match", base="default", ttl=60)
    for name in ("ann", "bob"):
        client.put(name, {"radius": 6, "tags": ["player"]})
    client.tick(1, {"ann": (40, 164), "bob": (110, 170)})

    # Ann lands on the floor. Bob jumps, but she has shot at where he was. One write, one wait.
    with client.pipeline() as frame:
        slid = frame.slide({"ann": (8, 20), "bob": (0, -40)})
        frame.tick(2)
        shot = frame.shoot((48, 170), (400, 170), shooter="ann", reach=8, at=1)
        sight = frame.visible(["ann"], targets=["player"])

    print("ann is at {:g},{:g}".format(*slid.result()["moves"]["ann"]["to"]))
    for hit in shot.result().get("shots", [[]])[0]:  # none if refused
        print("ann hits", hit["name"])
    for name in sight.result()["sees"]["ann"]:
        print("ann sees", name)
    client.world_drop("python-match")
