"""The types of fields and replies, which are dictionaries and may gain keys."""
# Generated from the operation table by `make generate`. Do not edit.

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, TypedDict

Point = Sequence[float] | Mapping[str, float]
Collider = Mapping[str, Any]
Shape = str | Collider
Names = Collection[str]
Reply = dict[str, Any]

Fit = Literal["exact", "hull", "rect", "circle"]
EventType = Literal["enter", "exit", "cross"]
Reason = Literal[
    "too-old", "no-shooter", "no-target", "bad-target", "bad-origin", "miss", "out-of-range",
    "blocked", "hit",
]
AccessLevel = Literal["read", "write"]

# These name their own world or need none.
WORLDLESS = frozenset({
    "auth", "help", "ping", "reload", "stats", "use", "world-create", "world-drop", "worlds",
})


class Done(TypedDict):
    ok: bool


class Inside(Done):
    """Whether points are in a shape."""

    inside: bool | list[bool]


class _Collision(Done):
    collide: bool


class Collision(_Collision, total=False):
    """Whether two shapes touch, and with detail how."""

    distance: float
    closest: list[list[float]]
    depth: float
    normal: list[float]
    point: list[float]
    part_a: str
    part_b: str


class _Hit(TypedDict):
    name: str


class Hit(_Hit, total=False):
    """A collider that a search found."""

    part: str
    data: Any
    gone: bool
    t: float
    point: list[float]
    normal: list[float]
    inside: bool
    distance: float
    visible: bool
    exit: list[float]


class _Moved(TypedDict):
    to: list[float]
    contacts: list[Hit]


class Moved(_Moved, total=False):
    """Where a mover ended."""

    short: float
    stuck: bool
    ground: str


class _Slid(Done):
    moves: dict[str, Moved]


class Slid(_Slid, total=False):
    """The outcome of a slide."""

    unknown_tags: list[str]


class Event(TypedDict):
    """A collider entered, left or crossed a sensor."""

    event: EventType | str
    sensor: str
    name: str


class _Ticked(Done):
    events: list[Event]


class Ticked(_Ticked, total=False):
    """What happened in a tick."""

    missing: list[str]


class _Verdict(Done):
    valid: bool
    reason: Reason | str


class Verdict(_Verdict, total=False):
    """The judgement of a claimed hit, with its evidence."""

    hit: Hit
    blocker: Hit
    distance: float
    pose: dict[str, float]
    gone: bool
    unknown_tags: list[str]


class _Shots(Done):
    valid: bool


class Shots(_Shots, total=False):
    """What a shot hit."""

    reason: Reason | str
    blocker: Hit
    shots: list[list[Hit]]
    unknown_tags: list[str]


class _JudgedShot(TypedDict):
    number: int
    tick: int | None
    request: Any
    reply: Any


class JudgedShot(_JudgedShot, total=False):
    """A shot that was judged."""

    world: str


class _Verdicts(Done):
    verdicts: list[JudgedShot]
    total: int


class Verdicts(_Verdicts, total=False):
    """A page of a world's shots."""

    truncated: bool
    next: int


class _Hits(Done):
    hits: list[Hit]


class Hits(_Hits, total=False):
    """What a search found."""

    truncated: bool


class _Sightings(Done):
    sees: dict[str, list[str]]


class Sightings(_Sightings, total=False):
    """Who can see whom."""

    exposure: dict[str, dict[str, float]]
    unknown_tags: list[str]


class _Pairs(Done):
    pairs: list[list[str]]


class Pairs(_Pairs, total=False):
    """The colliders that touch each other."""

    truncated: bool


class _Hull(Done):
    hull: list[list[float]]
    area: float
    bounds: dict[str, float]
    circle: dict[str, float]


class Hull(_Hull, total=False):
    """The shapes that enclose something."""

    approximate: bool


class Count(Done):
    """How many colliders were put."""

    count: int


class Stored(Done):
    """A collider of a world."""

    collider: dict[str, Any]


class _Listing(Done):
    names: list[str]


class Listing(_Listing, total=False):
    """Names of colliders."""

    truncated: bool


class _Changes(Done):
    version: int
    tick: float | None
    colliders: dict[str, dict[str, Any]]
    poses: dict[str, list[float]]
    deleted: list[str]


class Changes(_Changes, total=False):
    """What a viewer must apply to what it holds."""

    full: bool
    y_down: bool
    continued: str
    more: bool


class Picture(Done):
    """A drawing of a world."""

    svg: str


class _World(TypedDict):
    name: str
    colliders: int
    tick: int | None


class World(_World, total=False):
    """A world's summary."""

    read_only: bool
    durable: bool
    recording: bool
    replay: bool
    oldest: int
    tick_rate: float
    cpu_us: int
    memory: int


class _Worlds(Done):
    worlds: list[World]


class Worlds(_Worlds, total=False):
    """The daemon's worlds."""

    truncated: bool


class Access(Done):
    """An accepted token."""

    access: AccessLevel | str


class Version(Done):
    """The daemon's version."""

    version: str
    protocol: int
