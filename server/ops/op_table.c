/* Expands operations.def into the table. */
#include "server/ops/op_table.h"

#include "server/ops/handlers.h"

/* clang-format off */
#define SHOT_RULES \
    {FIELD_SHOOTER, OPTIONAL, "who fired: never hit, and taken as it is now"}, \
    {FIELD_REACH, OPTIONAL, "how far from may be from the shooter; needs shooter"}, \
    {FIELD_EYE, OPTIONAL, "in the shooter's frame; by default the centroid of its largest part"}, \
    {FIELD_RANGE, OPTIONAL, "how far the contact may be from from"}, \
    {FIELD_MAX_REWIND, OPTIONAL, "how many ticks at may be before the newest"}, \
    {FIELD_RADIUS, OPTIONAL, "the projectile's radius; without it, a ray"}
#define RECORDED_SHOT \
    {FIELD_DRY_RUN, OPTIONAL, "neither record nor list this shot"}, \
    {FIELD_VERDICT, OPTIONAL, "on a replay: judge at the moment when this numbered shot was"}, \
    {FIELD_NOW, OPTIONAL, "on a replay: judge as if this tick were the newest"}
#define AT {FIELD_AT, OPTIONAL, "a past tick to ask about; may be fractional"}
#define LIMIT {FIELD_LIMIT, OPTIONAL, "the most items to give: 1000 by default, 100000 at most"}
#define MARGIN {FIELD_MARGIN, OPTIONAL, "a gap of at most this much counts as touching"}
#define ALL {FIELD_ALL, OPTIONAL, "give a hit for each collider on the way, not just the nearest"}
#define DATA {FIELD_DATA, OPTIONAL, "give each hit its part's data, else its collider's"}
#define FILTERS {FIELD_TAGS, OPTIONAL, "only colliders with any of these tags"}, \
                {FIELD_WITHOUT, OPTIONAL, "only colliders with none of these tags"}, \
                {FIELD_IGNORE, OPTIONAL, "names to pass over"}
/* clang-format on */

#define PARAMETERS(...) .parameters = ((const parameter[]){__VA_ARGS__, {0}})
#define NO_PARAMETERS .parameters = ((const parameter[]){{0}})
#define REPLY(type) .reply = (type)
#define EXAMPLE(...) .example = #__VA_ARGS__

static const operation OPERATIONS[] = {
#define OPERATION(...) {.run = __VA_ARGS__},
#include "server/ops/operations.def"
#undef OPERATION
};

const op_table OP_TABLE = {OPERATIONS, sizeof OPERATIONS / sizeof *OPERATIONS, OP_TYPES};
