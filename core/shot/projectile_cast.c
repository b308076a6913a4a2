/* A projectile is cast against each body in that body's own frame. There its path is straight if
 * the body only translates. Otherwise it is a curve, which is halved where it comes near the body
 * and followed along the chords. */
#include "core/shot/projectile_cast.h"

#include "core/query/collider_seams.h"

/* Each halving quarters the distance between the curve and its chords. */
enum { HALVINGS = 12, STEP_STEPS = 8 };

/* How near a chord must be to its curve, as a fraction of the body's radius. */
static const double PRECISION = 0x1p-22;

/* Fractions of the whole path. */
typedef struct interval {
    double first, last;
} interval;

typedef struct cast_job {
    const cld__projectile *projectile;
    const cld__shot_path *path;
    double max_t;
    cld__time_slice slice;
    cld__blockers blockers;
    interval within; /* the part of the path that is travelled in the slice */
    cld__bvh_query_input query;
} cast_job;

static double lerp(interval span, double fraction) {
    return fraction == 1 ? span.last : span.first + (span.last - span.first) * fraction;
}

static cld_vec position_at(const cld__shot_path *path, double t) {
    return t == 1 ? path->to : vec_flush(vec_mul_add(path->from, vec_sub(path->to, path->from), t));
}

static cld_body body_at(const cast_job *job, const cld__candidate *found, double t) {
    cld__time_slice slice = job->slice;
    const cld__projectile *projectile = job->projectile;
    if (cld__candidate_moves(found)) {
        double tick = lerp((interval){projectile->context->shot.at, projectile->until}, t);
        slice.fraction = clamp((tick - slice.start) / (slice.end - slice.start), 0, 1);
    }
    return cld__slice_body(&slice, found);
}

/* Whether its points keep their places in its frame as it turns. A fitted AABB's don't. */
static bool turns_rigidly(const cld_body *from, const cld_body *to) {
    return from->pose.angle != to->pose.angle && from->fit != CLD_FIT_RECT &&
           cld__angular_reach(&(cld__motion){*from, to->pose}) > 0;
}

static cld_vec carry_direction(const cld_body *from, const cld_body *to, cld_vec direction) {
    return turns_rigidly(from, to) ? vec_rotate(vec_inv_rotate(direction, from->turn), to->turn)
                                   : direction;
}

/* Where a point goes if it moves with the body. */
static cld_vec carry(const cld_body *from, const cld_body *to, cld_vec point) {
    cld_vec offset = vec_sub(point, body_transform(from).position);
    return vec_flush(vec_add(body_transform(to).position, carry_direction(from, to, offset)));
}

/* A straight piece of the path, relative to a body as it is at the piece's start. */
typedef struct chord {
    cast_job *job;
    const cld__candidate *found;
    interval span;
    cld_body body;
    cld__shot_path path;
    bool is_curved; /* it stands for a curve */
} chord;

static chord chord_of(cast_job *job, const cld__candidate *found, interval span) {
    chord piece = {job, found, span, body_at(job, found, span.first), *job->path};
    piece.path.from = position_at(job->path, span.first);
    piece.path.to = position_at(job->path, span.last);
    piece.path.closed_start =
        span.first > 0 && piece.path.radius > 0 && !piece.path.starts_touching;
    piece.path.back = span.first == 0 ? piece.path.back : ORIGIN;
    if (span.last > span.first && job->projectile->until > job->projectile->context->shot.at &&
        cld__candidate_moves(found)) {
        cld_body end = body_at(job, found, span.last);
        piece.path.to = carry(&end, &piece.body, piece.path.to);
        piece.path.tangent_count = 0;
    }
    return piece;
}

static cld_status report(void *user, const cld__shot_impact *hit, double exit_t) {
    const chord *piece = user;
    cast_job *job = piece->job;
    cld__crossing crossing = {*piece->found, piece->body, *hit, INFINITY};
    cld_impact *impact = &crossing.hit.impact;
    impact->t = lerp(piece->span, impact->t);
    crossing.hit.delay *= piece->span.last - piece->span.first;
    /* A fitted AABB changes size from one chord to the next, and must not flicker. */
    bool resizes = piece->body.fit == CLD_FIT_RECT && piece->is_curved;
    crossing.resumes = impact->inside || resizes ? piece->span.first : INFINITY;
    if (resizes && impact->inside && piece->span.first > 0) {
        impact->inside = false;
        impact->normal =
            hit->beside ? vec_unit(vec_sub(piece->path.from, impact->point)) : impact->normal;
    }
    exit_t = resizes ? max_d(exit_t, 1) : exit_t;
    if (exit_t <= 1 || piece->span.last < 1) {
        crossing.exit_t = lerp(piece->span, min_d(exit_t, 1));
    }
    if (job->projectile->until > job->projectile->context->shot.at &&
        cld__candidate_moves(piece->found)) {
        crossing.body = body_at(job, piece->found, impact->t);
        impact->point = carry(&piece->body, &crossing.body, impact->point);
        impact->normal = carry_direction(&piece->body, &crossing.body, impact->normal);
    } else if (hit->at_vertex) {
        CLD_TRY(cld__expose_normal(&job->blockers, &piece->body, NULL,
                                   vec_sub(job->path->to, job->path->from), impact));
    }
    return job->projectile->visit(job->projectile->user, &crossing, &job->max_t);
}

/* The fraction of a part of the path that is still wanted. */
static double wanted_of(const cast_job *job, interval span) {
    return job->max_t >= span.last ? 1 : (job->max_t - span.first) / (span.last - span.first);
}

static cld_status cast_chord(chord *piece) {
    const cast_job *job = piece->job;
    if (job->projectile->exits) {
        return cld__shot_cast_intervals(&piece->path, &piece->body, job->blockers.work, report,
                                        piece);
    }
    cld__shot_impact hit;
    CLD_TRY(cld__shot_cast(&piece->path, &piece->body, wanted_of(job, piece->span),
                           job->blockers.work, &hit));
    return hit.impact.hit ? report(piece, &hit, INFINITY) : CLD_OK;
}

/* A bound on how far the path, relative to the body, strays from the chord. */
static double curve_error(const chord *piece) {
    const cast_job *job = piece->job;
    cld_body end = body_at(job, piece->found, piece->span.last);
    double reach = cld__angular_reach(&(cld__motion){piece->body, end.pose});
    if (reach == 0 || end.fit == CLD_FIT_RECT) {
        return reach;
    }
    /* Its acceleration in the turning frame is centrifugal and Coriolis. */
    double arc = fabs(remainder(end.pose.angle - piece->body.pose.angle, 2 * M_PI));
    cld_vec first = vec_sub(piece->path.from, body_transform(&piece->body).position);
    cld_vec last = vec_sub(position_at(job->path, piece->span.last), body_transform(&end).position);
    double radius = max_d(vec_length(first), vec_length(last));
    return arc * (arc * radius + 2 * vec_length(vec_sub(last, first))) / 8;
}

/* Goes through the halves depth first. Piece `index` at `depth` is that one of 2^depth. */
static cld_status cast_curve(cast_job *job, const cld__candidate *found) {
    for (unsigned depth = 0, index = 0; index < 1U << depth;) {
        double width = 1 / (double)(1U << depth);
        interval span = {lerp(job->within, index * width), lerp(job->within, (index + 1) * width)};
        if (span.first > job->max_t) {
            break;
        }
        chord piece = chord_of(job, found, span);
        double error = depth < HALVINGS ? curve_error(&piece) : 0;
        bool near = false;
        piece.is_curved = depth > 0;
        if (error <= PRECISION * piece.body.shape->reach) {
            CLD_TRY(cast_chord(&piece));
        } else {
            cld_gap gap;
            CLD_TRY(cld__segment_distance(piece.path.from, piece.path.to, &piece.body,
                                          job->blockers.work, &gap));
            near = gap.distance <= error + cld__shot_padding(&piece.path);
        }
        depth += near;
        index = near ? 2 * index : index + 1;
        for (; !near && depth > 0 && index % 2 == 0; depth--) {
            index /= 2;
        }
    }
    return CLD_OK;
}

static cld_status try_candidate(void *user, const cld__candidate *found) {
    cast_job *job = user;
    bool can = false;
    CLD_TRY(cld__can_block(&job->blockers, found, &can));
    if (can && job->projectile->until > job->projectile->context->shot.at &&
        cld__candidate_moves(found)) {
        CLD_TRY(cast_curve(job, found));
    } else if (can) {
        chord piece = chord_of(job, found, job->within);
        CLD_TRY(cast_chord(&piece));
    }
    cld__query_limit(&job->query, clamp(wanted_of(job, job->within), 0, 1));
    return CLD_OK;
}

static cld_status search_slice(cast_job *job) {
    cld_vec from = position_at(job->path, job->within.first);
    job->query = cld__cast_query(bounds_grow(bounds_at(from), cld__shot_padding(job->path)),
                                 vec_sub(position_at(job->path, job->within.last), from),
                                 cld__slice_origin(&job->slice));
    return cld__slice_query(&job->slice, CLD__SOLIDS, &job->query, job->blockers.work,
                            try_candidate, job);
}

cld_status cld__projectile_cast(const cld__projectile *projectile) {
    const cld__shot_context *context = projectile->context;
    cast_job job = {projectile,          &context->path,         1,
                    context->then.slice, context->then.blockers, {0, 1}};
    job.blockers.slice = &job.slice;
    double at = context->shot.at;
    if (!(projectile->until > at)) {
        return search_slice(&job);
    }
    bool more = cld__slice_first_step(context->world, at, &job.slice);
    for (; more && job.within.first < 1 && job.within.first <= job.max_t;
         more = cld__slice_next_step(context->world, &job.slice)) {
        CLD_TRY(cld__spend(context->work, STEP_STEPS));
        job.blockers.exempt[0] = cld__slice_id(&job.slice, context->shot.shooter);
        job.within.last = min_d((job.slice.end - at) / (projectile->until - at), 1);
        CLD_TRY(search_slice(&job));
        job.within.first = job.within.last;
    }
    return CLD_OK;
}
