"""One typed method for each operation. docs/reference.md describes them."""
# Generated from the operation table by `make generate`. Do not edit.

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from . import types as t
from .method import Submitter, operation, request
from .wire import Request


class Operations(Submitter):
    @operation
    def point_in(
        self, name: str | None = None, point: t.Point | None = None, *,
        shape: t.Shape | None = None, points: Sequence[t.Point] | None = None,
        fit: t.Fit | None = None, margin: float | None = None, at: float | None = None,
        world: str | None = None,
    ) -> Request[t.Inside]:
        """Is a point in a collider or shape?"""
        return request("point-in", locals())

    @operation
    def pair_collide(
        self, a: t.Shape, b: t.Shape, *, fit: t.Fit | None = None, margin: float | None = None,
        detail: bool | None = None, at: float | None = None, world: str | None = None,
    ) -> Request[t.Collision]:
        """Do two colliders or shapes touch or overlap?"""
        return request("pair-collide", locals())

    @operation
    def move(
        self, name: str, x: float | None = None, y: float | None = None, angle: float | None = None,
        *, world: str | None = None,
    ) -> Request[t.Done]:
        """Set a collider's pose."""
        return request("move", locals())

    @operation
    def slide(
        self, moves: Mapping[str, t.Point | Mapping[str, Any]], *, max_push: float | None = None,
        up: t.Point | None = None, max_slope: float | None = None, step: float | None = None,
        snap: float | None = None, carry: bool | None = None, tags: t.Names | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, data: bool | None = None,
        world: str | None = None,
    ) -> Request[t.Slid]:
        """Move colliders as far as the world lets them, sliding along what they meet."""
        return request("slide", locals())

    @operation
    def tick(
        self, tick: int, poses: Mapping[str, t.Point] | None = None, *,
        teleports: t.Names | None = None, skip_missing: bool | None = None,
        reset: bool | None = None, world: str | None = None,
    ) -> Request[t.Ticked]:
        """Apply poses, all or none, and record the world in history."""
        return request("tick", locals())

    @operation
    def validate_hit(
        self, target: str, from_: t.Point, to: t.Point, *, at: float | None = None,
        shooter: str | None = None, reach: float | None = None, eye: t.Point | None = None,
        range: float | None = None, max_rewind: float | None = None, radius: float | None = None,
        margin: float | None = None, targets: t.Names | None = None, tags: t.Names | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, dry_run: bool | None = None,
        verdict: int | None = None, now: int | None = None, world: str | None = None,
    ) -> Request[t.Verdict]:
        """Did this shot hit, in the world as the shooter saw it?"""
        return request("validate-hit", locals())

    @operation
    def shoot(
        self, from_: t.Point, to: t.Point | None = None, *,
        pellets: Sequence[t.Point] | None = None, at: float | None = None,
        until: float | None = None, pierce: int | None = None, shooter: str | None = None,
        reach: float | None = None, eye: t.Point | None = None, range: float | None = None,
        max_rewind: float | None = None, radius: float | None = None, tags: t.Names | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, data: bool | None = None,
        dry_run: bool | None = None, verdict: int | None = None, now: int | None = None,
        world: str | None = None,
    ) -> Request[t.Shots]:
        """What does this shot hit, in the world as the shooter saw it?"""
        return request("shoot", locals())

    @operation
    def verdicts(
        self, *, after: int | None = None, before: int | None = None, limit: int | None = None,
        shooter: str | None = None, target: str | None = None, reason: str | None = None,
        world: str | None = None,
    ) -> Request[t.Verdicts]:
        """A world's shots with their replies: all of a replay's, or a live match's recent ones."""
        return request("verdicts", locals())

    @operation
    def overlap(
        self, shape: t.Shape | None = None, *, point: t.Point | None = None,
        margin: float | None = None, limit: int | None = None, tags: t.Names | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, data: bool | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Hits]:
        """What touches a shape or a point? Finds sensors too."""
        return request("overlap", locals())

    @operation
    def raycast(
        self, from_: t.Point, to: t.Point, *, all: bool | None = None, limit: int | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        data: bool | None = None, at: float | None = None, world: str | None = None,
    ) -> Request[t.Hits]:
        """What does a ray hit first?"""
        return request("raycast", locals())

    @operation
    def sweep(
        self, shape: t.Shape, by: t.Point, *, all: bool | None = None, limit: int | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        data: bool | None = None, at: float | None = None, world: str | None = None,
    ) -> Request[t.Hits]:
        """Where does a moving shape stop?"""
        return request("sweep", locals())

    @operation
    def nearest(
        self, point: t.Point, *, within: float | None = None, limit: int | None = None,
        cone: Mapping[str, Any] | None = None, blockers: t.Names | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        data: bool | None = None, at: float | None = None, world: str | None = None,
    ) -> Request[t.Hits]:
        """What is nearest to a point?"""
        return request("nearest", locals())

    @operation
    def visible(
        self, viewers: t.Names | None = None, *, targets: t.Names,
        points: Mapping[str, t.Point] | None = None, blockers: t.Names | None = None,
        within: float | None = None, spread: float | None = None, margin: float | None = None,
        peek: float | None = None, exposure: bool | None = None, eye: t.Point | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, at: float | None = None,
        world: str | None = None,
    ) -> Request[t.Sightings]:
        """Who can see whom?"""
        return request("visible", locals())

    @operation
    def pairs(
        self, *, limit: int | None = None, tags: t.Names | None = None,
        without: t.Names | None = None, ignore: t.Names | None = None, at: float | None = None,
        world: str | None = None,
    ) -> Request[t.Pairs]:
        """Which colliders touch each other?"""
        return request("pairs", locals())

    @operation
    def hull_of(
        self, name: str | None = None, *, names: t.Names | None = None,
        shape: t.Shape | None = None, points: Sequence[t.Point] | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Hull]:
        """The convex hull, bounding box and smallest enclosing circle."""
        return request("hull-of", locals())

    @operation
    def put(
        self, name: str | None = None, collider: t.Collider | None = None, *,
        colliders: Mapping[str, t.Collider] | None = None, keep_pose: bool | None = None,
        world: str | None = None,
    ) -> Request[t.Count]:
        """Add or replace colliders, all or none."""
        return request("put", locals())

    @operation
    def update(
        self, name: str, *, shape: t.Shape | None = None, tags: t.Names | None = None,
        data: Any = None, solid: bool | None = None, world: str | None = None,
    ) -> Request[t.Done]:
        """Change some of a collider's fields, and keep the rest and its pose."""
        return request("update", locals())

    @operation
    def get(
        self, name: str, *, at: float | None = None, world: str | None = None,
    ) -> Request[t.Stored]:
        """A collider, in the form that put takes."""
        return request("get", locals())

    @operation
    def delete(self, name: str, *, world: str | None = None) -> Request[t.Done]:
        """Remove a collider."""
        return request("delete", locals())

    @operation
    def revert(self, name: str, *, world: str | None = None) -> Request[t.Done]:
        """Give back a collider as its file has it, or as its world's base had it."""
        return request("revert", locals())

    @operation
    def list(
        self, prefix: str | None = None, *, after: str | None = None, limit: int | None = None,
        tags: t.Names | None = None, without: t.Names | None = None, ignore: t.Names | None = None,
        at: float | None = None, world: str | None = None,
    ) -> Request[t.Listing]:
        """The names of a world's colliders."""
        return request("list", locals())

    @operation
    def changes(
        self, *, since: int | None = None, at: float | None = None, world: str | None = None,
    ) -> Request[t.Changes]:
        """For a viewer: a world's colliders once, and then what has changed."""
        return request("changes", locals())

    @operation
    def render(
        self, *, shot: Mapping[str, Any] | None = None, view: Mapping[str, Any] | None = None,
        show: t.Names | None = None, tags: t.Names | None = None, without: t.Names | None = None,
        ignore: t.Names | None = None, at: float | None = None, world: str | None = None,
    ) -> Request[t.Picture]:
        """Draw a world as SVG."""
        return request("render", locals())

    @operation
    def world_create(
        self, world: str, *, base: str | None = None, history: int | None = None,
        ttl: float | None = None, durable: bool | None = None, record: bool | None = None,
    ) -> Request[t.Done]:
        """Create a world, empty or as a copy of another."""
        return request("world-create", locals())

    @operation
    def use(self, world: str) -> Request[t.Done]:
        """Choose this connection's world."""
        return request("use", locals())

    @operation
    def world_drop(self, world: str) -> Request[t.Done]:
        """Remove a world and all that is in it."""
        return request("world-drop", locals())

    @operation
    def worlds(
        self, *, after: str | None = None, limit: int | None = None, detail: bool | None = None,
    ) -> Request[t.Worlds]:
        """The worlds."""
        return request("worlds", locals())

    @operation
    def reload(self) -> Request[t.Reply]:
        """Read the files again, all or nothing, keeping clients' changes."""
        return request("reload", locals())

    @operation
    def auth(self, token: str | None = None, *, world: str | None = None) -> Request[t.Access]:
        """Give a token."""
        return request("auth", locals())

    @operation
    def ping(self) -> Request[t.Version]:
        """Is the daemon there?"""
        return request("ping", locals())

    @operation
    def stats(self) -> Request[t.Reply]:
        """Counts, latencies, memory and connections."""
        return request("stats", locals())

    @operation
    def help(self, topic: str | None = None) -> Request[t.Reply]:
        """The operations, or all about one."""
        return request("help", locals())
