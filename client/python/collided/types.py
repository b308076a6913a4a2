"""The types of fields and replies. Replies are plain dictionaries, and may gain keys."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, TypedDict

Point = Sequence[float] | Mapping[str, float]
Collider = Mapping[str, Any]
Shape = str | Collider
Names = Collection[str]
Fit = Literal["exact", "hull", "rect", "circle"]


class Done(TypedDict):
    ok: bool


class Inside(Done):
    inside: bool | list[bool]


class _Collide(Done):
    collide: bool


class Collision(_Collide, total=False):
    distance: float
    closest: list[list[float]]
    depth: float
    normal: list[float]
    point: list[float]
    part_a: str
    part_b: str


class Hull(Done, total=False):
    hull: list[list[float]]
    area: float
    bounds: dict[str, float]
    circle: dict[str, float]
    approximate: bool


class Count(Done):
    count: int


class Stored(Done):
    collider: dict[str, Any]


class _Limited(Done, total=False):
    truncated: bool


class Listing(_Limited):
    names: list[str]


class Pairs(_Limited):
    pairs: list[list[str]]


class _Named(TypedDict):
    name: str


class Hit(_Named, total=False):
    part: str
    t: float
    point: list[float]
    normal: list[float]
    inside: bool
    distance: float
    visible: bool


class Hits(_Limited):
    hits: list[Hit]


class World(_Named):
    colliders: int
    tick: int | None


class Worlds(_Limited):
    worlds: list[World]


class Event(_Named):
    event: str
    sensor: str


class Ticked(Done, total=False):
    events: list[Event]
    missing: list[str]


class _Judged(Done):
    valid: bool
    reason: str


class Verdict(_Judged, total=False):
    hit: Hit
    blocker: Hit
    pose: dict[str, float]
    distance: float
    gone: bool


class Picture(Done):
    svg: str


class Version(Done):
    version: str
    protocol: int


class Access(Done):
    access: str
