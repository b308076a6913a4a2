"""One typed method for each operation. docs/protocol.md says what the fields mean."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from . import types as t
from .method import Submitter, operation
from .wire import Reply, Request


def _request(op: str, arguments: Mapping[str, Any]) -> Request[Any]:
    given = {key.rstrip("_"): value for key, value in arguments.items() if value is not None}
    del given["self"]
    return Request(op, given)


class Operations(Submitter):
    @operation
    def call(self, op: str, /, **fields: Any) -> Request[Reply]:
        """Any operation, with its fields sent as they are; `from_` stands for `from`."""
        return Request(op, {"from" if key == "from_" else key: fields[key] for key in fields})

    @operation
    def point_in(
        self, name: str | None = None, point: t.Point | None = None, *,
        shape: t.Shape | None = None, points: Sequence[t.Point] | None = None,
        fit: t.Fit | None = None, margin: float | None = None, at: float | None = None,
        world: str | None = None,
    ) -> Request[t.Inside]:
        """Whether a point, or each of `points`, is in or on a shape."""
        return _request("point-in", locals())

    @operation
    def pair_collide(
        self, a: t.Shape, b: t.Shape, *, fit: t.Fit | None = None, margin: float | None = None,
        detail: bool | None = None, at: float | None = None, world: str | None = None,
    ) -> Request[t.Collision]:
        """Whether two shapes touch or overlap."""
        return _request("pair-collide", locals())

    @operation
    def hull_of(
        self, name: str | None = None, *, names: t.Names | None = None,
        shape: t.Shape | None = None, points: Sequence[t.Point] | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Hull]:
        """The convex hull, bounding box and smallest enclosing circle."""
        return _request("hull-of", locals())

    @operation
    def put(
        self, name: str | None = None, collider: t.Collider | None = None, *,
        colliders: Mapping[str, t.Collider] | None = None, keep_pose: bool | None = None,
        world: str | None = None,
    ) -> Request[t.Count]:
        """Adds or replaces one collider, or all of `colliders`."""
        return _request("put", locals())

    @operation
    def move(
        self, name: str, x: float | None = None, y: float | None = None, angle: float | None = None,
        *, world: str | None = None,
    ) -> Request[t.Done]:
        """Sets a collider's pose; what is left out stays."""
        return _request("move", locals())

    @operation
    def get(
        self, name: str, *, at: float | None = None, world: str | None = None,
    ) -> Request[t.Stored]:
        """A collider, in a form that `put` takes."""
        return _request("get", locals())

    @operation
    def delete(self, name: str, *, world: str | None = None) -> Request[t.Done]:
        """Removes a collider."""
        return _request("delete", locals())

    @operation
    def list(
        self, *, prefix: str | None = None, after: str | None = None, limit: int | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Listing]:
        """Names, in byte order."""
        return _request("list", locals())

    @operation
    def revert(self, name: str, *, world: str | None = None) -> Request[t.Done]:
        """Drops clients' changes to a collider from a file."""
        return _request("revert", locals())

    @operation
    def overlap(
        self, shape: t.Shape | None = None, *, point: t.Point | None = None,
        margin: float | None = None, limit: int | None = None, tags: t.Names | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, at: float | None = None,
        world: str | None = None,
    ) -> Request[t.Hits]:
        """What touches a shape or a point."""
        return _request("overlap", locals())

    @operation
    def pairs(
        self, *, limit: int | None = None, tags: t.Names | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, at: float | None = None,
        world: str | None = None,
    ) -> Request[t.Pairs]:
        """Every colliding pair."""
        return _request("pairs", locals())

    @operation
    def raycast(
        self, from_: t.Point, to: t.Point, *, all: bool | None = None, limit: int | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Hits]:
        """What a ray hits first, or with `all` everything on its way."""
        return _request("raycast", locals())

    @operation
    def sweep(
        self, shape: t.Shape, by: t.Point, *, all: bool | None = None, limit: int | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Hits]:
        """What stops a moving shape."""
        return _request("sweep", locals())

    @operation
    def nearest(
        self, point: t.Point, *, within: float | None = None, limit: int | None = None,
        cone: Mapping[str, float] | None = None, blockers: t.Names | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Hits]:
        """The colliders nearest to a point."""
        return _request("nearest", locals())

    @operation
    def world_create(
        self, world: str, *, base: str | None = None, history: int | None = None,
        ttl: float | None = None, durable: bool | None = None,
    ) -> Request[t.Done]:
        """Makes a world, empty or as a copy of `base`."""
        return _request("world-create", locals())

    @operation
    def world_drop(self, world: str) -> Request[t.Done]:
        """Removes a world."""
        return _request("world-drop", locals())

    @operation
    def use(self, world: str) -> Request[t.Done]:
        """Chooses the world of later requests, also after a reconnect."""
        return _request("use", locals())

    @operation
    def worlds(self, *, after: str | None = None, limit: int | None = None) -> Request[t.Worlds]:
        """The worlds that exist."""
        return _request("worlds", locals())

    @operation
    def tick(
        self, tick: int, poses: Mapping[str, Sequence[float]] | None = None, *,
        teleports: t.Names | None = None, skip_missing: bool | None = None,
        reset: bool | None = None, world: str | None = None,
    ) -> Request[t.Ticked]:
        """Applies the poses, and records the world as of this tick."""
        return _request("tick", locals())

    @operation
    def validate_hit(
        self, target: str, from_: t.Point, to: t.Point, *, shooter: str | None = None,
        reach: float | None = None, range: float | None = None, max_rewind: float | None = None,
        radius: float | None = None, margin: float | None = None, tags: t.Names | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, at: float | None = None,
        world: str | None = None,
    ) -> Request[t.Verdict]:
        """Whether a shot hit, in the world as it was at `at`."""
        return _request("validate-hit", locals())

    @operation
    def render(
        self, *, shot: Mapping[str, t.Point | float | str] | None = None,
        view: Mapping[str, float] | None = None, show: t.Names | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Picture]:
        """Draws the world as SVG."""
        return _request("render", locals())

    @operation
    def auth(self, token: str | None = None, *, world: str | None = None) -> Request[t.Access]:
        """Presents a token, which a reconnect then presents again."""
        return _request("auth", locals())

    @operation
    def reload(self) -> Request[Reply]:
        """Reads the daemon's files again."""
        return _request("reload", locals())

    @operation
    def ping(self) -> Request[t.Version]:
        """The daemon's version and protocol."""
        return _request("ping", locals())

    @operation
    def stats(self) -> Request[Reply]:
        """Counters, latencies and memory."""
        return _request("stats", locals())

    @operation
    def help(self, topic: str | None = None) -> Request[Reply]:
        """The table of operations, or one entry."""
        return _request("help", locals())
