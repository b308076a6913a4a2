#include "core/world/movers.h"

#include "core/broadphase/packed_bvh.h"
#include "core/world/interpolate.h"

/* A mover's allowance is the sum of these multiples of its own AABB's area and of its part of its
 * leaf's. The second measures the space around it: sparse AABBs can grow a lot before they cost a
 * query anything. */
static const double OWN_AREAS = 2, LEAF_AREAS = 1.0 / 16;
/* An epoch should end when the growth is one allowance per mover, plus this many. */
static const double SPARE_ALLOWANCES = 16;
/* A move is refused if it takes the growth past this many times that limit, or if it alone adds
 * this many allowances. */
static const double MAX_OVERGROWTH = 3, MAX_GROWTH_A_MOVE = 64;
/* A region is extended by this many times the last move, but by at most the body's size. */
static const double LEAD_MOVES = 12;
/* A mover that rotates gets the AABB of all its angles, unless that is over this many times its
 * size. */
static const double MAX_PIVOT_RADIUS = 3;
/* Relative to the origin's coordinates, more than the padding of cld__bounds_of there. */
static const double ORIGIN_ERROR = 0x1p-44;

enum {
    /* Rebuilding costs a mover about an eighth of what a move in the catalog costs. */
    REBUILD_RATIO = 8,
    MAX_IDLE = 8,        /* rebuilds */
    EVICTION_RATIO = 16, /* at most one mover in this many is evicted at a rebuild */
    ADOPT_STEPS = 4,
    REBUILD_STEPS = 6,
};

static cld_pose *own_pose(cld__movers *movers, uint32_t index, cld_allocator *allocator) {
    return cld__vector_own(&movers->poses, index, sizeof(cld_pose), allocator);
}

static const cld__mover_proxy *proxy_at(const cld__movers *movers, uint32_t index) {
    return cld__vector_at(&movers->proxies, index, sizeof(cld__mover_proxy));
}

static cld__mover_proxy *own_proxy(cld__movers *movers, uint32_t index, cld_allocator *allocator) {
    return cld__vector_own(&movers->proxies, index, sizeof(cld__mover_proxy), allocator);
}

static double growth_limit(const cld__catalog *catalog) {
    return catalog->mover_count + SPARE_ALLOWANCES;
}

/* ---- Moves within an epoch ---- */

static bool in_region(cld__aabbf region, cld_pose pose, cld_vec origin) {
    double x = pose.x - origin.x, y = pose.y - origin.y;
    return x > region.min_x && x < region.max_x && y > region.min_y && y < region.max_y;
}

static cld__aabbf region_ahead(const cld__slot *slot, cld_pose from, cld_pose to, cld_vec origin) {
    cld__aabbf extent = slot->extent;
    double size = max_d(extent.max_x - extent.min_x, extent.max_y - extent.min_y);
    cld_vec ahead = {to.x + clamp(LEAD_MOVES * (to.x - from.x), -size, size),
                     to.y + clamp(LEAD_MOVES * (to.y - from.y), -size, size)};
    return cld__aabbf_around(bounds_between((cld_vec){to.x, to.y}, ahead), origin);
}

static double area_with(cld__aabbf region, cld__aabbf extent) {
    return ((double)region.max_x - region.min_x + extent.max_x - extent.min_x) *
           ((double)region.max_y - region.min_y + extent.max_y - extent.min_y);
}

/* Extends the mover's region to `to`, unless that costs too much. */
static cld_status enlarge(cld__movers *movers, const cld__catalog *catalog, const cld__slot *slot,
                          cld__mover_proxy *proxy, cld_pose from, cld_pose to,
                          cld_allocator *allocator, bool *enlarged) {
    cld__aabbf region =
        cld__aabbf_union(proxy->region, region_ahead(slot, from, to, catalog->origin));
    double growth = (area_with(region, slot->extent) - area_with(proxy->region, slot->extent)) /
                    proxy->allowance;
    *enlarged = growth <= MAX_GROWTH_A_MOVE &&
                movers->growth + growth <= MAX_OVERGROWTH * growth_limit(catalog);
    if (*enlarged) {
        CLD_TRY(cld__bvh_enlarge(&movers->trees[cld__slot_is_sensor(slot)], proxy->path,
                                 cld__mover_aabb(slot, region), allocator));
        proxy->region = region;
        movers->growth += growth;
    }
    return CLD_OK;
}

/* The pages of both vectors that were last made writable. Consecutive placements tend to have
 * consecutive mover indexes. */
typedef struct open_page {
    uint32_t first; /* the mover index at which they start */
    cld_pose *poses;
    cld__mover_proxy *proxies;
} open_page;

static cld_status open_page_at(cld__movers *movers, uint32_t first, cld_allocator *allocator,
                               open_page *page) {
    *page =
        (open_page){first, own_pose(movers, first, allocator), own_proxy(movers, first, allocator)};
    return page->poses != NULL && page->proxies != NULL ? CLD_OK : CLD_NO_MEMORY;
}

/* Leaves `placed` false for a move that the catalog must make. */
static cld_status place(cld__movers *movers, const cld__catalog *catalog, const cld__slot *slot,
                        const cld_placement *placement, cld_allocator *allocator, open_page *page,
                        bool *placed) {
    cld_pose from = *cld__pose_in(&movers->poses, slot), to = cld__placement_pose(placement, &from);
    *placed = cld__same_pose(from, to);
    if (*placed || !slot->mover || (!slot->rotates && to.angle != from.angle)) {
        return CLD_OK;
    }
    uint32_t offset = slot->mover_index % CLD__VECTOR_PAGE;
    if (page->poses == NULL || slot->mover_index - offset != page->first) {
        CLD_TRY(open_page_at(movers, slot->mover_index - offset, allocator, page));
    }
    cld__mover_proxy *proxy = &page->proxies[offset];
    *placed = in_region(proxy->region, to, catalog->origin);
    CLD_TRY(*placed ? CLD_OK : enlarge(movers, catalog, slot, proxy, from, to, allocator, placed));
    if (*placed) {
        page->poses[offset] = to;
        proxy->idle = 0;
        movers->moves++;
    }
    return CLD_OK;
}

/* The fast path: a mover in the open page stays in its region. */
static bool place_in_region(const open_page *page, const cld__slot *slot,
                            const cld_placement *placement, cld_vec origin) {
    uint32_t offset = slot->mover_index - page->first;
    if (page->poses == NULL || !slot->mover || offset >= CLD__VECTOR_PAGE) {
        return false;
    }
    cld_pose *pose = &page->poses[offset], to = cld__placement_pose(placement, pose);
    if (!in_region(page->proxies[offset].region, to, origin) || cld__same_pose(*pose, to) ||
        (!slot->rotates && to.angle != pose->angle)) {
        return false;
    }
    *pose = to;
    page->proxies[offset].idle = 0;
    return true;
}

cld_status cld__movers_place(cld__movers *movers, const cld__catalog *catalog,
                             const cld_placement *placements, uint32_t *ids, size_t count,
                             cld_allocator *allocator, size_t *left) {
    open_page page = {0};
    cld__slot_reader slots = cld__slot_reader_of(&catalog->slots);
    *left = 0;
    for (size_t i = 0; i < count; i++) {
        if (ids[i] == CLD__NO_ID) {
            continue;
        }
        const cld__slot *slot = cld__slot_read(&slots, ids[i]);
        if (place_in_region(&page, slot, &placements[i], catalog->origin)) {
            movers->moves++;
            ids[i] = CLD__NO_ID;
            continue;
        }
        bool placed = false;
        CLD_TRY(place(movers, catalog, slot, &placements[i], allocator, &page, &placed));
        ids[i] = placed ? CLD__NO_ID : ids[i];
        *left += !placed;
    }
    return CLD_OK;
}

/* ---- Starting an epoch ---- */

/* A circle that holds the body when it is not posed. */
static cld_circle local_circle(const cld__slot *slot) {
    cld_circle circle = body_circle(&(cld_body){.shape = slot->shape, .turn = {1, 0}});
    circle.radius *= slot->fit == CLD_FIT_CIRCLE ? 1.5 : 1; /* as in cld_body_bounds */
    return circle;
}

bool cld__can_be_mover(const cld__catalog *catalog, const cld__slot *slot, bool rotates) {
    if (catalog->slots.count > CLD__PACKED_PATH_LIMIT / 2) {
        return false; /* an id has at most two indexes, one of them stale */
    }
    if (!rotates && !slot->rotates) {
        return true;
    }
    cld_circle circle = local_circle(slot);
    return vec_length(circle.center) + circle.radius <= MAX_PIVOT_RADIUS * circle.radius;
}

static cld__aabbf extent_of(const cld__slot *slot, double angle, cld_vec origin) {
    cld_circle circle = local_circle(slot);
    cld_bounds bounds =
        slot->rotates
            ? bounds_grow(bounds_at(ORIGIN), vec_length(circle.center) + circle.radius)
            : cld__bounds_of(&(cld_body){slot->shape, {0, 0, angle}, slot->rotation, slot->fit});
    double pad = CLD__MOVER_PADDING * bounds_magnitude(bounds) + ORIGIN_ERROR * vec_norm1(origin);
    return cld__aabbf_around(bounds_grow(bounds, pad), ORIGIN);
}

bool cld__movers_need_rebuild(const cld__movers *movers, const cld__catalog *catalog,
                              size_t adoptable) {
    size_t count = catalog->mover_count;
    size_t waiting = movers->slow_moves + adoptable + catalog->stale_movers;
    bool degraded =
        movers->growth > growth_limit(catalog) || (waiting > 0 && waiting * REBUILD_RATIO >= count);
    /* A tick's cost must follow what changed, so one that changes little never rebuilds. */
    return degraded && (movers->moves + adoptable) * REBUILD_RATIO >= count - catalog->stale_movers;
}

/* Stores a mover at an index, which may be the count. */
static cld_status store(cld__movers *movers, cld__catalog *catalog, uint32_t index, uint32_t id,
                        cld_pose pose, uint32_t idle, cld_allocator *allocator) {
    uint32_t *stored_id = cld__vector_own(&catalog->mover_ids, index, sizeof id, allocator);
    cld_pose *stored_pose = own_pose(movers, index, allocator);
    cld__mover_proxy *proxy = own_proxy(movers, index, allocator);
    if (stored_id == NULL || stored_pose == NULL || proxy == NULL) {
        return CLD_NO_MEMORY;
    }
    cld__slot *slot = NULL;
    CLD_TRY(cld__slot_own(&catalog->slots, id, allocator, &slot));
    *stored_id = id;
    *stored_pose = pose;
    proxy->idle = idle;
    slot->mover = true;
    slot->mover_index = index;
    return CLD_OK;
}

cld_status cld__movers_adopt(cld__movers *movers, cld__catalog *catalog, uint32_t id, cld_pose pose,
                             cld_work *work, cld_allocator *allocator) {
    CLD_TRY(cld__spend(work, ADOPT_STEPS));
    cld__slot *slot = NULL;
    CLD_TRY(cld__slot_own(&catalog->slots, id, allocator, &slot));
    if (!slot->mover) {
        CLD_TRY(cld__catalog_unindex(catalog, id, work, allocator));
    }
    slot->rotates |= pose.angle != cld__pose_in(&movers->poses, slot)->angle;
    slot->extent = extent_of(slot, pose.angle, catalog->origin);
    uint32_t index = slot->mover ? slot->mover_index : catalog->mover_count++;
    return store(movers, catalog, index, id, pose, 0, allocator);
}

static cld_status evict_idle(cld__movers *movers, cld__catalog *catalog, cld_allocator *allocator) {
    uint32_t quota = catalog->mover_count / EVICTION_RATIO + 1;
    for (uint32_t i = 0; quota > 0 && i < catalog->mover_count; i++) {
        const cld__slot *slot =
            proxy_at(movers, i)->idle >= MAX_IDLE ? cld__mover_slot(catalog, i) : NULL;
        if (slot != NULL) {
            cld_pose pose = *cld__pose_in(&movers->poses, slot);
            CLD_TRY(
                cld__catalog_move(catalog, cld__mover_id(catalog, i), pose, pose, NULL, allocator));
            quota--;
        }
    }
    return CLD_OK;
}

/* Fills each stale index with the last mover, which rewrites the fewest slots. */
static cld_status compact(cld__movers *movers, cld__catalog *catalog, cld_allocator *allocator) {
    for (uint32_t hole = 0; catalog->stale_movers > 0; catalog->stale_movers--) {
        uint32_t last = --catalog->mover_count;
        const cld__slot *slot = cld__mover_slot(catalog, last);
        if (slot != NULL) {
            while (cld__mover_slot(catalog, hole) != NULL) {
                hole++;
            }
            assert(hole < last);
            CLD_TRY(store(movers, catalog, hole, cld__mover_id(catalog, last),
                          *cld__pose_in(&movers->poses, slot), proxy_at(movers, last)->idle,
                          allocator));
        }
    }
    return CLD_OK;
}

/* Builds the BVH of one kind, with tight AABBs. `entries` has room for every mover. */
static cld_status build_tree(cld__movers *movers, const cld__catalog *catalog, bool sensors,
                             cld__packed_entry *entries, cld_work *work, cld_allocator *allocator) {
    size_t count = 0;
    for (uint32_t i = 0; i < catalog->mover_count; i++) {
        uint32_t id = cld__mover_id(catalog, i);
        const cld__slot *slot = cld__slot_at(&catalog->slots, id);
        if (cld__slot_is_sensor(slot) == sensors) {
            const cld_pose *pose = cld__pose_in(&movers->poses, slot);
            cld__mover_proxy *proxy = own_proxy(movers, i, allocator);
            CLD_TRY(proxy != NULL ? CLD_OK : CLD_NO_MEMORY);
            proxy->region =
                cld__aabbf_around(bounds_at((cld_vec){pose->x, pose->y}), catalog->origin);
            proxy->idle++;
            entries[count++] = (cld__packed_entry){.box = cld__mover_aabb(slot, proxy->region),
                                                   .id = id | CLD__MOVER};
        }
    }
    CLD_TRY(cld__bvh_pack(entries, count, cld__scratch(work), allocator, &movers->trees[sensors]));
    for (size_t i = 0; i < count; i++) {
        const cld__slot *slot = cld__slot_at(&catalog->slots, entries[i].id & CLD__ID_MASK);
        /* Its page was made writable above. */
        cld__mover_proxy *proxy = (cld__mover_proxy *)proxy_at(movers, slot->mover_index);
        proxy->path = entries[i].path;
        proxy->allowance = (float)(OWN_AREAS * cld__aabbf_area(entries[i].box) +
                                   LEAF_AREAS * entries[i].leaf_area + FLT_MIN);
    }
    return CLD_OK;
}

cld_status cld__movers_rebuild(cld__movers *movers, cld__catalog *catalog, cld_work *work,
                               cld_allocator *allocator) {
    CLD_TRY(cld__spend(work, (size_t)catalog->mover_count * REBUILD_STEPS));
    CLD_TRY(evict_idle(movers, catalog, allocator));
    CLD_TRY(compact(movers, catalog, allocator));
    cld__cow_release(movers->trees[CLD__SOLID_TREE]);
    cld__cow_release(movers->trees[CLD__SENSOR_TREE]);
    *movers = (cld__movers){.poses = movers->poses, .proxies = movers->proxies};
    if (catalog->mover_count == 0) {
        return CLD_OK;
    }
    size_t size = catalog->mover_count * sizeof(cld__packed_entry);
    cld__packed_entry *entries = cld__allocate(cld__scratch(work), size);
    cld_status status = entries != NULL
                            ? build_tree(movers, catalog, false, entries, work, allocator)
                            : CLD_NO_MEMORY;
    if (status == CLD_OK && catalog->sensor_count > 0) {
        status = build_tree(movers, catalog, true, entries, work, allocator);
    }
    cld__free(cld__scratch(work), entries, size);
    return status;
}
