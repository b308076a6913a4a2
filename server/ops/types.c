/* The types of replies, and of the objects in requests, in the notation of rpc/operation.h. The
 * protocol tests check every reply against them. After a change, run `make generate`. */
#include "server/ops/op_table.h"

/* clang-format off */
#define OBJECT(type, ...) {.name = (type), .about = __VA_ARGS__}
#define MEMBERS(...) .members = ((const type_member[]){__VA_ARGS__, {0}})
#define ENUM(type, text, ...) \
    {.name = (type), .about = (text), .values = (const char *const[]){__VA_ARGS__, NULL}}

#define UNKNOWN_TAGS {"unknown_tags", "list<string>", OPTIONAL, "tags that choose what blocks, but that no collider has"}
#define TRUNCATED {"truncated", "boolean", OPTIONAL, "there are more than limit"}

const named_type OP_TYPES[] = {
    /* Geometry */

    OBJECT("Pose", "A position and a rotation.", MEMBERS(
        {"x", "number", REQUIRED, "the x of the collider's origin"},
        {"y", "number", REQUIRED, "its y"},
        {"angle", "number", REQUIRED, "in radians"})),

    OBJECT("Rect", "An axis-aligned rectangle.", MEMBERS(
        {"x", "number", REQUIRED, "its least x"},
        {"y", "number", REQUIRED, "its least y"},
        {"width", "number", REQUIRED, "its size along x"},
        {"height", "number", REQUIRED, "its size along y"})),

    OBJECT("Circle", "A circle.", MEMBERS(
        {"x", "number", REQUIRED, "its centre's x"},
        {"y", "number", REQUIRED, "its centre's y"},
        {"radius", "number", REQUIRED, "its radius"})),

    ENUM("Fit", "What a shape collides as.", "exact", "hull", "rect", "circle"),

    OBJECT("Geometry", "A shape at a pose. Its type decides which members apply.", MEMBERS(
        {"type", "string", OPTIONAL, "the kind of shape, such as circle, rect or polygon"},
        {"x", "number", OPTIONAL, "the x of its origin"},
        {"y", "number", OPTIONAL, "the y of its origin"},
        {"angle", "number", OPTIONAL, "its rotation, in radians"},
        {"radius", "number", OPTIONAL, "of a round shape"},
        {"width", "number", OPTIONAL, "of a rect"},
        {"height", "number", OPTIONAL, "of a rect"},
        {"points", "list<point>", OPTIONAL, "its vertices, in its own frame"},
        {"holes", "list<list<point>>", OPTIONAL, "of a polygon"},
        {"rows", "list<string>", OPTIONAL, "the cells of a mask"},
        {"cell", "number", OPTIONAL, "the size of a mask's cell"},
        {"parts", "list<Part>", OPTIONAL, "of a compound"})),

    OBJECT("Part", "One shape of a compound.", .base = "Geometry", MEMBERS(
        {"label", "string", OPTIONAL, "what hits on it give as their part"},
        {"data", "json", OPTIONAL, "what hits on it give in place of the collider's"},
        {"one_way", "point", OPTIONAL, "the direction that its solid side faces, for slide"})),

    OBJECT("Collider", "A shape, and how it behaves in a world.", .base = "Geometry", MEMBERS(
        {"tags", "list<string>", OPTIONAL, "for filters"},
        {"data", "json", OPTIONAL, "anything, kept and given back"},
        {"sensor", "boolean", OPTIONAL, "it blocks nothing, and raises events"},
        {"senses", "list<string>", OPTIONAL, "of a sensor: the tags that raise its events"},
        {"solid", "boolean", OPTIONAL, "false for a marker, which blocks nothing"},
        {"one_way", "point", OPTIONAL, "the direction that its solid side faces, for slide"},
        {"fit", "Fit", OPTIONAL, "what it collides as"})),

    /* Objects in requests */

    OBJECT("Cone", "A field of view.", MEMBERS(
        {"angle", "number", REQUIRED, "its direction, in radians"},
        {"spread", "number", REQUIRED, "radians either side of angle"})),

    OBJECT("Move", "What one mover asks for: by, or to.", .shorthand = "by", MEMBERS(
        {"by", "point", OPTIONAL, "its whole move"},
        {"to", "point", OPTIONAL, "the position that a client claims"},
        {"max", "number", OPTIONAL, "the longest path to it"},
        {"drop", "boolean", OPTIONAL, "pass through one-way things"})),

    OBJECT("DrawnShot", "A shot for render to draw.", MEMBERS(
        {"from", "point", REQUIRED, "where it starts"},
        {"to", "point", REQUIRED, "where it ends"},
        {"radius", "number", OPTIONAL, "the projectile's radius"},
        {"shooter", "string", OPTIONAL, "who fired"})),

    /* Questions about shapes */

    OBJECT("Done", "A reply with nothing more to say.", MEMBERS({0})),

    OBJECT("Inside", "Whether points are in a shape.", MEMBERS(
        {"inside", "boolean", ANSWER | ONE_OR_LIST, "a list for points"})),

    OBJECT("Collision", "Whether two shapes touch, and with detail how.", MEMBERS(
        {"collide", "boolean", ANSWER, "they touch or overlap"},
        {"distance", "number", OPTIONAL, "the gap, when they are apart"},
        {"closest", "pair<point>", OPTIONAL, "the closest points of a and b, when they are apart"},
        {"depth", "number", OPTIONAL, "the penetration depth, when they touch"},
        {"normal", "point", OPTIONAL, "the contact normal"},
        {"point", "point", OPTIONAL, "the contact point"},
        {"part_a", "string", OPTIONAL, "the label of a's part"},
        {"part_b", "string", OPTIONAL, "the label of b's part"})),

    OBJECT("Hull", "The shapes that enclose something.", MEMBERS(
        {"hull", "list<point>", REQUIRED, "the convex hull's vertices"},
        {"area", "number", REQUIRED, "the hull's area"},
        {"bounds", "Rect", REQUIRED, "the bounding box"},
        {"circle", "Circle", REQUIRED, "the smallest enclosing circle"},
        {"approximate", "boolean", OPTIONAL, "something is round"})),

    /* Searches */

    OBJECT("Hit", "A collider that a search found.", MEMBERS(
        {"name", "string", REQUIRED, "the collider"},
        {"part", "string", OPTIONAL, "the label of its part"},
        {"data", "json", OPTIONAL, "with data: its part's, else its collider's"},
        {"gone", "boolean", OPTIONAL, "with at: it has since been deleted or teleported"})),

    OBJECT("Impact", "Where a ray or a moving shape meets a collider.", .base = "Hit", MEMBERS(
        {"t", "number", REQUIRED, "the fraction of the path, from 0 to 1"},
        {"point", "point", REQUIRED, "the contact point"},
        {"normal", "point", REQUIRED, "the surface's unit normal"},
        {"inside", "boolean", OPTIONAL, "the path began inside the collider"})),

    OBJECT("Neighbour", "A collider near a point.", .base = "Hit", MEMBERS(
        {"distance", "number", REQUIRED, "from the point"},
        {"point", "point", REQUIRED, "its closest point"},
        {"visible", "boolean", OPTIONAL, "with blockers: none of them hides that point"})),

    OBJECT("Overlaps", "What a shape touches.", MEMBERS(
        {"hits", "list<Hit>", ANSWER, "by name"},
        TRUNCATED)),

    OBJECT("Impacts", "What a ray or a moving shape meets.", MEMBERS(
        {"hits", "list<Impact>", ANSWER, "nearest first"},
        TRUNCATED)),

    OBJECT("Neighbours", "What is near a point.", MEMBERS(
        {"hits", "list<Neighbour>", ANSWER, "nearest first"},
        TRUNCATED)),

    OBJECT("Sightings", "Who can see whom.", MEMBERS(
        {"sees", "map<list<string>>", REQUIRED, "by viewer: the targets that it sees, in byte order"},
        {"exposure", "map<map<number>>", OPTIONAL, "by viewer and target: the open fraction, from 0 to 1"},
        UNKNOWN_TAGS)),

    OBJECT("Pairs", "The colliders that touch each other.", MEMBERS(
        {"pairs", "list<pair<string>>", ANSWER, "each [a,b] with a before b, sorted"},
        TRUNCATED)),

    OBJECT("Listing", "Names of colliders.", MEMBERS(
        {"names", "list<string>", ANSWER, "in byte order"},
        TRUNCATED)),

    /* Colliders and ticks */

    OBJECT("Count", "How many colliders were put.", MEMBERS(
        {"count", "integer", REQUIRED, "added or replaced"})),

    OBJECT("Stored", "A collider of a world.", MEMBERS(
        {"collider", "Collider", REQUIRED, "in the form that put takes"})),

    OBJECT("Contact", "A surface that stopped or turned a mover.", .base = "Hit", MEMBERS(
        {"normal", "point", REQUIRED, "its unit normal"})),

    OBJECT("Moved", "Where a mover ended.", MEMBERS(
        {"to", "point", REQUIRED, "its position"},
        {"short", "number", OPTIONAL, "for a claim: how far it is from the claimed position"},
        {"stuck", "boolean", OPTIONAL, "it is in a blocker with no free place in reach"},
        {"ground", "string", OPTIONAL, "with up: the collider that it stands on"},
        {"contacts", "list<Contact>", REQUIRED, "the first eight, in the order met"})),

    OBJECT("Slid", "The outcome of a slide.", MEMBERS(
        {"moves", "map<Moved>", REQUIRED, "for each mover"},
        UNKNOWN_TAGS)),

    ENUM("EventType", "What a collider did at a sensor.", "enter", "exit", "cross"),

    OBJECT("SensorEvent", "A collider entered, left or crossed a sensor.", MEMBERS(
        {"event", "EventType", REQUIRED, "which of these"},
        {"sensor", "string", REQUIRED, "the sensor"},
        {"name", "string", REQUIRED, "the collider"})),

    OBJECT("Ticked", "What happened in a tick.", MEMBERS(
        {"events", "list<SensorEvent>", REQUIRED, "since the last tick"},
        {"missing", "list<string>", OPTIONAL, "with skip_missing: the names passed over"})),

    /* Shots */

    ENUM("Reason", "Why a shot is valid or not.",
        "too-old", "no-shooter", "no-target", "bad-target", "bad-origin", "miss", "out-of-range",
        "blocked", "hit"),

    OBJECT("Verdict", "The judgement of a claimed hit, with its evidence.", MEMBERS(
        {"valid", "boolean", ANSWER, "the shot hit its target"},
        {"reason", "Reason", REQUIRED, "the first check that failed, or hit"},
        {"hit", "Impact", OPTIONAL, "where it hit the target"},
        {"blocker", "Impact", OPTIONAL, "what stopped it, or stands between the eye and from"},
        {"distance", "number", OPTIONAL, "by how much it missed"},
        {"pose", "Pose", OPTIONAL, "the target's, at the time of the shot"},
        {"gone", "boolean", OPTIONAL, "the target has since been deleted or teleported"},
        UNKNOWN_TAGS)),

    OBJECT("ShotHit", "A solid stretch that a shot enters.", .base = "Impact", MEMBERS(
        {"exit", "point", OPTIONAL, "where the shot came out, if it went through"})),

    OBJECT("Shots", "What a shot hit.", MEMBERS(
        {"valid", "boolean", REQUIRED, "it passed the guards, whether or not it hit anything"},
        {"reason", "Reason", OPTIONAL, "if not valid: too-old, no-shooter or bad-origin"},
        {"blocker", "Impact", OPTIONAL, "what stands between the eye and from"},
        {"shots", "list<list<ShotHit>>", OPTIONAL, "if valid: each pellet's hits, nearest first"},
        UNKNOWN_TAGS)),

    OBJECT("JudgedShot", "A shot that was judged.", MEMBERS(
        {"number", "integer", REQUIRED, "counting its world's shots from 1"},
        {"tick", "integer", REQUIRED | NULLABLE, "the world's newest tick when it was judged"},
        {"request", "json", REQUIRED, "the validate-hit or shoot"},
        {"reply", "json", REQUIRED, "what it was answered"},
        {"world", "string", OPTIONAL, "if it is of another round: that round's world in a replay"})),

    OBJECT("Verdicts", "A page of a world's shots.", MEMBERS(
        {"verdicts", "list<JudgedShot>", ANSWER, "by number"},
        {"total", "integer", REQUIRED, "how many shots the world has had"},
        {"truncated", "boolean", OPTIONAL, "there are more shots to search"},
        {"next", "integer", OPTIONAL, "with truncated: the after, or before, of the next page"})),

    /* Viewing */

    OBJECT("Changes", "What a viewer must apply to what it holds.", MEMBERS(
        {"version", "integer", REQUIRED, "the since of the next request; it works once"},
        {"tick", "number", REQUIRED | NULLABLE, "at, or else the newest tick"},
        {"full", "boolean", OPTIONAL, "first forget everything"},
        {"y_down", "boolean", OPTIONAL, "the level's y axis points down"},
        {"continued", "string", OPTIONAL, "a collider whose parts or rows add to the last page's"},
        {"colliders", "map<Collider>", REQUIRED, "added or replaced"},
        {"poses", "map<list<number>>", REQUIRED, "[x,y,angle] of those that only moved"},
        {"deleted", "list<string>", REQUIRED, "the names that are gone"},
        {"more", "boolean", OPTIONAL, "the next reply has more of the same moment"})),

    OBJECT("Picture", "A drawing of a world.", MEMBERS(
        {"svg", "string", REQUIRED, "an SVG document"})),

    /* The daemon */

    OBJECT("World", "A world's summary.", MEMBERS(
        {"name", "string", REQUIRED, "the world"},
        {"colliders", "integer", REQUIRED, "how many it has"},
        {"tick", "integer", REQUIRED | NULLABLE, "its newest tick; null before the first"},
        {"read_only", "boolean", OPTIONAL, "it can't be changed"},
        {"durable", "boolean", OPTIONAL, "it is kept across restarts"},
        {"recording", "boolean", OPTIONAL, "of a recorded world: false once its recording has stopped"},
        {"replay", "boolean", OPTIONAL, "it is a recording, served by --replay"},
        {"oldest", "integer", OPTIONAL, "with detail: the oldest tick that at may be"},
        {"tick_rate", "number", OPTIONAL,
         "with detail: ticks a second, since it was last asked for at least a second ago"},
        {"cpu_us", "integer", OPTIONAL, "with detail: microseconds that its requests have run for"},
        {"memory", "integer", OPTIONAL,
         "with detail: bytes of its files and changes; what it shares counts in its base"})),

    OBJECT("Worlds", "The daemon's worlds.", MEMBERS(
        {"worlds", "list<World>", REQUIRED, "by name"},
        TRUNCATED)),

    OBJECT("Reloaded", "What the files gave.", MEMBERS(
        {"worlds", "integer", REQUIRED, "how many worlds"},
        {"colliders", "integer", REQUIRED, "how many colliders"},
        {"warnings", "integer", REQUIRED, "how many warnings"})),

    ENUM("AccessLevel", "What a token allows.", "read", "write"),

    OBJECT("Access", "An accepted token.", MEMBERS(
        {"access", "AccessLevel", REQUIRED, "what it allows"})),

    OBJECT("Version", "The daemon's version.", MEMBERS(
        {"version", "string", REQUIRED, "of the daemon"},
        {"protocol", "integer", REQUIRED, "of the protocol"})),

    OBJECT("Stats", "The daemon's counters, since it started.", MEMBERS(
        {"version", "string", REQUIRED, "of the daemon"},
        {"uptime_seconds", "integer", REQUIRED, "since it started"},
        {"connections", "map<integer>", REQUIRED, "open, total and refused"},
        {"worlds", "integer", REQUIRED, "how many worlds"},
        {"colliders", "integer", REQUIRED, "how many colliders, in all worlds"},
        {"memory", "map<integer>", REQUIRED, "used, limit and resident, in bytes"},
        {"operations", "map<map<number>>", REQUIRED,
         "for each: count, p50_us, p99_us, p999_us and max_us"},
        {"errors", "map<integer>", REQUIRED, "counts by code"},
        {"verdicts", "map<integer>", REQUIRED, "counts by reason"},
        {"jobs", "map<integer>", REQUIRED, "requests run by workers: open, total and cancelled"},
        {"reloads", "map<integer>", REQUIRED, "ok and failed"},
        {"recordings", "map<integer>", OPTIONAL, "with --record: active, stopped, deleted and bytes"},
        {"storage", "json", OPTIONAL, "with --state: bytes, compactions and failing"})),

    OBJECT("Help", "Entries of the operation table.", MEMBERS(
        {"operations", "list<json>", REQUIRED,
         "each with name and summary; with topic, also its fields, reply and example"})),

    {0},
};
/* clang-format on */
