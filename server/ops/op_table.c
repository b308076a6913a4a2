#include "server/ops/op_table.h"

#include "server/ops/handlers.h"

/* The formatter would scatter the rows. */
/* clang-format off */
#define AT {FIELD_AT, OPTIONAL, "a past tick to ask about; may be fractional"}
#define LIMIT {FIELD_LIMIT, OPTIONAL, "the most items to give: 1000 by default, 100000 at most"}
#define MARGIN {FIELD_MARGIN, OPTIONAL, "a gap of at most this much counts as touching"}
#define ALL {FIELD_ALL, OPTIONAL, "give a hit for each collider on the way, not just the nearest"}
#define FILTERS {FIELD_TAGS, OPTIONAL, "only colliders with any of these tags"}, \
                {FIELD_WITHOUT, OPTIONAL, "only colliders with none of these tags"}, \
                {FIELD_IGNORE, OPTIONAL, "names to pass over"}
#define PARAMETERS(...) (const parameter[]){__VA_ARGS__, {0}}
#define NO_PARAMETERS (const parameter[]){{0}}

/* Searched in order, so what games ask most comes first. */
const operation OPERATIONS[OPERATION_COUNT] = {
    {"point-in", op_point_in, SCOPE_READS_WORLD,
     "Is a point in a collider or shape?",
     PARAMETERS(
         {FIELD_NAME, POSITIONAL, "the collider; or give shape"},
         {FIELD_POINT, POSITIONAL, "the point; or give points"},
         {FIELD_SHAPE, OPTIONAL, "a shape, in place of name"},
         {FIELD_POINTS, OPTIONAL, "several points, in place of point"},
         {FIELD_FIT, OPTIONAL, "collide as exact, hull, rect or circle, whatever its own fit"},
         MARGIN,
         AT),
     "inside: a boolean, or a list of them for points",
     "{\"op\":\"point-in\",\"name\":\"swan\",\"point\":[0,0]}"},

    {"pair-collide", op_pair_collide, SCOPE_READS_WORLD,
     "Do two colliders or shapes touch or overlap?",
     PARAMETERS(
         {FIELD_A, OPERAND, "the first shape"},
         {FIELD_B, OPERAND, "the second shape"},
         {FIELD_FIT, OPTIONAL, "both collide as exact, hull, rect or circle"},
         MARGIN,
         {FIELD_DETAIL, OPTIONAL, "also say how far apart, or how deep"},
         AT),
     "collide; with detail, distance and closest, or depth, normal and point, and part_a and "
     "part_b",
     "{\"op\":\"pair-collide\",\"a\":\"swan\",\"b\":{\"type\":\"circle\",\"x\":0,\"y\":0,"
     "\"radius\":1},\"detail\":true}"},

    {"move", op_move, SCOPE_CHANGES_WORLD,
     "Set a collider's pose.",
     PARAMETERS(
         {FIELD_NAME, OPERAND, "the collider"},
         {FIELD_X, POSITIONAL, "the new x; left out, it stays"},
         {FIELD_Y, POSITIONAL, "the new y; left out, it stays"},
         {FIELD_ANGLE, POSITIONAL, "the new angle in radians; left out, it stays"}),
     "nothing more",
     "{\"op\":\"move\",\"name\":\"red\",\"x\":-15,\"y\":8}"},

    {"tick", op_tick, SCOPE_CHANGES_WORLD,
     "Apply poses, all or none, and record the world in history.",
     PARAMETERS(
         {FIELD_TICK, OPERAND, "the tick's number, above the last"},
         {FIELD_POSES, POSITIONAL, "names to [x,y] or [x,y,angle]"},
         {FIELD_TELEPORTS, OPTIONAL, "names that jumped, and are not interpolated"},
         {FIELD_SKIP_MISSING, OPTIONAL, "pass over names that don't exist, instead of failing"},
         {FIELD_RESET, OPTIONAL, "first clear the clock and the history"}),
     "events, each with event (enter, exit or cross), sensor and name; missing with skip_missing",
     "{\"op\":\"tick\",\"tick\":1,\"poses\":{\"blue\":[20,10]}}"},

    {"validate-hit", op_validate_hit, SCOPE_READS_WORLD,
     "Did this shot hit, in the world as the shooter saw it?",
     PARAMETERS(
         {FIELD_TARGET, OPERAND, "the collider that is claimed to be hit"},
         {FIELD_FROM, OPERAND, "where the shot starts"},
         {FIELD_TO, OPERAND, "where it ends"},
         AT,
         {FIELD_SHOOTER, OPTIONAL, "who fired: never hit, and taken as it is now"},
         {FIELD_REACH, OPTIONAL, "how far from may be from the shooter; needs shooter"},
         {FIELD_RANGE, OPTIONAL, "how far the contact may be from from"},
         {FIELD_MAX_REWIND, OPTIONAL, "how many ticks at may be before the newest"},
         {FIELD_RADIUS, OPTIONAL, "the projectile's radius; without it, a ray"},
         {FIELD_MARGIN, OPTIONAL, "a miss by at most this much counts as contact"},
         FILTERS),
     "valid and reason, with the evidence: hit, blocker, distance, pose, gone",
     "{\"op\":\"validate-hit\",\"shooter\":\"red\",\"target\":\"blue\",\"from\":[-19,11],"
     "\"to\":[30,11],\"reach\":1}"},

    {"overlap", op_overlap, SCOPE_READS_WORLD,
     "What touches a shape or a point? Finds sensors too.",
     PARAMETERS(
         {FIELD_SHAPE, POSITIONAL, "the shape; or give point"},
         {FIELD_POINT, OPTIONAL, "a point, in place of shape"},
         MARGIN,
         LIMIT,
         FILTERS,
         AT),
     "hits, by name, each with name and part",
     "{\"op\":\"overlap\",\"shape\":{\"type\":\"circle\",\"x\":0,\"y\":-8,\"radius\":6}}"},

    {"raycast", op_raycast, SCOPE_READS_WORLD,
     "What does a ray hit first?",
     PARAMETERS(
         {FIELD_FROM, OPERAND, "where the ray starts"},
         {FIELD_TO, OPERAND, "where it ends"},
         ALL,
         LIMIT,
         FILTERS,
         AT),
     "hits, nearest first, each with name, part, t, point, normal and inside",
     "{\"op\":\"raycast\",\"from\":[-25,0],\"to\":[25,0]}"},

    {"sweep", op_sweep, SCOPE_READS_WORLD,
     "Where does a moving shape stop?",
     PARAMETERS(
         {FIELD_SHAPE, OPERAND, "the shape that moves"},
         {FIELD_BY, OPERAND, "its whole move, as [dx,dy]"},
         ALL,
         LIMIT,
         FILTERS,
         AT),
     "hits, as for raycast",
     "{\"op\":\"sweep\",\"shape\":\"red\",\"by\":[-20,0]}"},

    {"nearest", op_nearest, SCOPE_READS_WORLD,
     "What is nearest to a point?",
     PARAMETERS(
         {FIELD_POINT, OPERAND, "the point"},
         {FIELD_WITHIN, OPTIONAL, "the greatest distance"},
         {FIELD_LIMIT, OPTIONAL, "how many to give: 1 by default"},
         {FIELD_CONE, OPTIONAL,
          "angle and spread: only what lies within spread radians either side of angle"},
         {FIELD_BLOCKERS, OPTIONAL, "tags of what blocks sight; adds visible to each hit"},
         FILTERS,
         AT),
     "hits, nearest first, each with name, part, distance, point and visible",
     "{\"op\":\"nearest\",\"point\":[0,8],\"limit\":2,\"tags\":[\"player\"],"
     "\"blockers\":[\"wall\"]}"},

    {"pairs", op_pairs, SCOPE_READS_WORLD,
     "Which colliders touch each other?",
     PARAMETERS(
         LIMIT,
         FILTERS,
         AT),
     "pairs, each [a,b] with a before b, sorted",
     "{\"op\":\"pairs\"}"},

    {"hull-of", op_hull_of, SCOPE_READS_WORLD,
     "The convex hull, bounding box and smallest enclosing circle.",
     PARAMETERS(
         {FIELD_NAME, POSITIONAL, "the collider; or give names, shape or points"},
         {FIELD_NAMES, OPTIONAL, "several colliders, taken together"},
         {FIELD_SHAPE, OPTIONAL, "a shape"},
         {FIELD_POINTS, OPTIONAL, "one or more points"},
         AT),
     "hull, area, bounds and circle; approximate when something is round",
     "{\"op\":\"hull-of\",\"name\":\"swan\"}"},

    {"put", op_put, SCOPE_CHANGES_WORLD,
     "Add or replace colliders, all or none.",
     PARAMETERS(
         {FIELD_NAME, POSITIONAL, "the collider's name; or give colliders"},
         {FIELD_COLLIDER, POSITIONAL, "a shape, with optional tags, data, sensor and fit"},
         {FIELD_COLLIDERS, OPTIONAL, "names to colliders, in place of name and collider"},
         {FIELD_KEEP_POSE, OPTIONAL, "a name that exists keeps its pose"}),
     "count",
     "{\"op\":\"put\",\"name\":\"ball\",\"collider\":{\"type\":\"circle\",\"x\":5,\"y\":10,"
     "\"radius\":1}}"},

    {"get", op_get, SCOPE_READS_WORLD,
     "A collider, in the form that put takes.",
     PARAMETERS(
         {FIELD_NAME, OPERAND, "the collider"},
         AT),
     "collider",
     "{\"op\":\"get\",\"name\":\"door\"}"},

    {"delete", op_delete, SCOPE_CHANGES_WORLD,
     "Remove a collider.",
     PARAMETERS(
         {FIELD_NAME, OPERAND, "the collider"}),
     "nothing more",
     "{\"op\":\"delete\",\"name\":\"door\"}"},

    {"revert", op_revert, SCOPE_CHANGES_WORLD,
     "Drop clients' changes to a collider from a file.",
     PARAMETERS(
         {FIELD_NAME, OPERAND, "the collider"}),
     "nothing more",
     "{\"op\":\"revert\",\"name\":\"door\"}"},

    {"list", op_list, SCOPE_READS_WORLD,
     "The names of a world's colliders.",
     PARAMETERS(
         {FIELD_PREFIX, POSITIONAL, "only names that begin with this"},
         {FIELD_AFTER, OPTIONAL, "only names after this one, for paging"},
         LIMIT,
         FILTERS,
         AT),
     "names, in byte order",
     "{\"op\":\"list\",\"tags\":[\"player\"]}"},

    {"render", op_render, SCOPE_READS_WORLD,
     "Draw a world as SVG.",
     PARAMETERS(
         {FIELD_SHOT, OPTIONAL, "a shot to draw: from, to, and optionally radius and shooter"},
         {FIELD_VIEW, OPTIONAL, "the part to draw: x, y, width and height"},
         {FIELD_SHOW, OPTIONAL, "any of hull, rect, circle and names; names by default"},
         {FIELD_TAGS, OPTIONAL, "the shot hits only colliders with any of these tags"},
         {FIELD_WITHOUT, OPTIONAL, "the shot passes through colliders with these tags"},
         {FIELD_IGNORE, OPTIONAL, "the shot passes through these colliders"},
         AT),
     "svg",
     "{\"op\":\"render\",\"shot\":{\"from\":[-19,11],\"to\":[30,11],\"shooter\":\"red\"}}"},

    {"world-create", op_world_create, SCOPE_CHANGES_DAEMON,
     "Create a world, empty or as a copy of another.",
     PARAMETERS(
         {FIELD_WORLD, OPERAND, "the new world's name"},
         {FIELD_BASE, OPTIONAL, "the world to copy, sharing its memory"},
         {FIELD_HISTORY, OPTIONAL, "ticks that can be rewound: 128 by default, 4096 at most"},
         {FIELD_TTL, OPTIONAL, "drop it after this many seconds without a request"},
         {FIELD_DURABLE, OPTIONAL, "keep it across restarts; needs --state"}),
     "nothing more",
     "{\"op\":\"world-create\",\"world\":\"match-1\",\"base\":\"default\",\"ttl\":600}"},

    {"use", op_use, SCOPE_READS_WORLD,
     "Choose this connection's world.",
     PARAMETERS(
         {FIELD_WORLD, OPERAND, "the world"}),
     "nothing more",
     "{\"op\":\"use\",\"world\":\"default\"}"},

    {"world-drop", op_world_drop, SCOPE_CHANGES_DAEMON,
     "Remove a world and all that is in it.",
     PARAMETERS(
         {FIELD_WORLD, OPERAND, "the world"}),
     "nothing more",
     "{\"op\":\"world-drop\",\"world\":\"match-1\"}"},

    {"worlds", op_worlds, SCOPE_READS_DAEMON,
     "The worlds.",
     PARAMETERS(
         {FIELD_AFTER, OPTIONAL, "only worlds after this one, for paging"},
         {FIELD_LIMIT, OPTIONAL, "the most worlds to give; all by default"}),
     "worlds, by name, each with name, colliders and tick (null before the first)",
     "{\"op\":\"worlds\"}"},

    {"reload", op_reload, SCOPE_CHANGES_DAEMON,
     "Read the files again, all or nothing, keeping clients' changes.",
     NO_PARAMETERS,
     "how many worlds, colliders and warnings the files gave",
     "{\"op\":\"reload\"}"},

    {"auth", op_auth, SCOPE_OPEN,
     "Give a token.",
     PARAMETERS(
         {FIELD_TOKEN, POSITIONAL,
          "the text of the daemon's token file, or of its read token file"}),
     "access: write or read",
     "{\"op\":\"auth\",\"token\":\"secret\"}"},

    {"ping", op_ping, SCOPE_READS_DAEMON,
     "Is the daemon there?",
     NO_PARAMETERS,
     "version and protocol",
     "{\"op\":\"ping\"}"},

    {"stats", op_stats, SCOPE_READS_DAEMON,
     "Counts, latencies, memory and connections.",
     NO_PARAMETERS,
     "version, uptime_seconds, connections, worlds, colliders, memory, operations, errors, "
     "verdicts, reloads, storage",
     "{\"op\":\"stats\"}"},

    {"help", op_help, SCOPE_READS_DAEMON,
     "The operations, or all about one.",
     PARAMETERS(
         {FIELD_TOPIC, POSITIONAL, "an operation"}),
     "operations",
     "{\"op\":\"help\",\"topic\":\"raycast\"}"},
};
/* clang-format on */
