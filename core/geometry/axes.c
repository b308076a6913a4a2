#include "core/geometry/axes.h"

/* Tries the normals of the sides of `own`, in its frame, where they are not rounded by a pose. */
static cld__verdict try_sides(const cld__figure *own, const cld__figure *other, double pad) {
    cld__frame relative = {figure_unpose(own, other->whole.shift),
                           vec_unturn(other->whole.turn, own->whole.turn)};
    size_t count = (size_t)abs(other->sides);
    cld_vec vertices[AXIS_LANES];
    for (size_t i = 0; i < count; i++) {
        vertices[i] = frame_apply(&relative, other->points[i]);
    }
    cld__verdict verdict = VERDICT_YES;
    size_t sides = (size_t)abs(own->sides);
    for (size_t i = 0; i < sides; i++) {
        cld_vec edge = vec_sub(own->points[next_around(i, sides)], own->points[i]);
        cld_vec normal = own->sides > 0 ? vec_right(edge) : vec_left(edge);
        double least = INFINITY;
        for (size_t j = 0; j < count; j++) {
            least = lesser(least, vec_dot(normal, vertices[j]));
        }
        double gap = least - vec_dot(normal, own->points[i]);
        if (gap > pad * vec_size(normal)) {
            return VERDICT_NO;
        }
        verdict = gap >= -pad * vec_size(normal) ? VERDICT_UNSURE : verdict;
    }
    return verdict;
}

cld__verdict cld__axes_verdict(const cld__figure *a, const cld__figure *b) {
    double pad = 4 * (a->pad + b->pad);
    cld__verdict first = try_sides(a, b, pad);
    cld__verdict second = first == VERDICT_NO ? first : try_sides(b, a, pad);
    return second == VERDICT_YES ? first : second;
}
