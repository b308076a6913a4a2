/* A viewer that applies every reply of `changes` holds what the world does. */
#include <math.h>

#include "server/json/write.h"
#include "tests/record/match.h"

typedef struct mirror {
    cJSON *colliders;
    double version;
    int pages, fulls;
} mirror;

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* cJSON allocates from an arena only while the daemon parses, so these trees are on the heap. */
static void apply_page(mirror *self, const cJSON *page) {
    const cJSON *each, *item;
    if (member(page, "full") != NULL) {
        cJSON_Delete(self->colliders);
        self->colliders = cJSON_CreateObject();
        self->fulls++;
    }
    cJSON_ArrayForEach (each, member(page, "colliders")) {
        const char *continued = cJSON_GetStringValue(member(page, "continued"));
        const char *list = member(each, "parts") != NULL ? "parts" : "rows";
        if (continued != NULL && strcmp(continued, each->string) == 0) {
            cJSON_ArrayForEach (item, member(each, list)) {
                cJSON_AddItemToArray(member(member(self->colliders, continued), list),
                                     cJSON_Duplicate(item, true));
            }
        } else {
            cJSON_DeleteItemFromObjectCaseSensitive(self->colliders, each->string);
            cJSON_AddItemToObject(self->colliders, each->string, cJSON_Duplicate(each, true));
        }
    }
    cJSON_ArrayForEach (each, member(page, "poses")) {
        static const char *const KEYS[] = {"x", "y", "angle"};
        for (int i = 0; i < 3; i++) {
            member(member(self->colliders, each->string), KEYS[i])->valuedouble =
                cJSON_GetArrayItem(each, i)->valuedouble;
        }
    }
    cJSON_ArrayForEach (each, member(page, "deleted")) {
        ck_assert_ptr_nonnull(member(self->colliders, each->valuestring));
        cJSON_DeleteItemFromObjectCaseSensitive(self->colliders, each->valuestring);
    }
}

/* Returns whether there is more. */
static bool fetch_page(mirror *self, local_service *local, double at) {
    const char *reply = ask(local, "{\"op\":\"changes\",\"world\":\"m\",\"since\":%.0f%s}",
                            self->version, isnan(at) ? "" : scratch_text(",\"at\":%g", at));
    assert_has(reply, REPLY_OK);
    ck_assert_uint_lt(strlen(reply), 600000);
    cJSON *page = cJSON_Parse(reply);
    apply_page(self, page);
    self->version = member(page, "version")->valuedouble;
    self->pages++;
    bool more = member(page, "more") != NULL;
    cJSON_Delete(page);
    return more;
}

START_TEST(differences_add_up_to_the_world_at_present_and_in_the_past) {
    local_service local;
    must_open(&local, match_settings(false));
    play_frames(&local, 0, 20, false);
    mirror viewer = {0};
    for (int frame = 21; frame < 200; frame += 3) {
        play_frames(&local, frame, frame + 2, false);
        double at = frame % 4 == 0 ? match_tick(frame) - 6.5 : NAN;
        ck_assert(local_reconnect(&local));
        mirror fresh = {0};
        ck_assert(!fetch_page(&viewer, &local, at) && !fetch_page(&fresh, &local, at));
        ck_assert_msg(cJSON_Compare(viewer.colliders, fresh.colliders, true), "frame %d", frame);
        cJSON_Delete(fresh.colliders);
    }
    ck_assert_int_eq(viewer.fulls, 1);
    cJSON_Delete(viewer.colliders);
    local_close(&local);
}

static void put_large_level(local_service *local) {
    buffer line = {0};
    buffer_add_text(
        &line,
        "{\"op\":\"put\",\"world\":\"m\",\"colliders\":{\"mask\":{\"type\":\"mask\",\"rows\":[");
    for (int row = 0; row < 700; row++) {
        json_next(&line);
        buffer_printf(&line, "\"%*s%*s\"", 1 + row, "#", 1000 - row, "#");
    }
    buffer_add_text(&line, "]},\"layer\":{\"type\":\"compound\",\"parts\":[");
    for (int part = 0; part < 5000; part++) {
        json_next(&line);
        buffer_printf(&line, "{\"radius\":1,\"x\":%d}", 3 * part);
    }
    buffer_add_text(&line, "]}");
    for (int i = 0; i < 6000; i++) {
        buffer_printf(&line, ",\"c%d\":{\"radius\":1,\"y\":%d}", i, 3 * i);
    }
    buffer_add_text(&line, "}}");
    assert_has(local_ask(local, buffer_text(&line)), REPLY_OK);
    buffer_free(&line);
}

START_TEST(a_large_level_comes_in_pages_of_one_moment) {
    local_service local;
    settings config = settings_default();
    must_open(&local, &config);
    ask(&local, "{\"op\":\"world-create\",\"world\":\"m\"}");
    put_large_level(&local);
    mirror viewer = {0};
    while (fetch_page(&viewer, &local, NAN)) {
        ask(&local, "{\"op\":\"delete\",\"world\":\"m\",\"name\":\"c99%d\"}", viewer.pages - 1);
    }
    int deleted = viewer.pages - 1;
    ck_assert(deleted > 4 && cJSON_GetArraySize(viewer.colliders) == 6002);
    ck_assert(!fetch_page(&viewer, &local, NAN) && viewer.fulls == 1);
    ck_assert_int_eq(cJSON_GetArraySize(viewer.colliders), 6002 - deleted);
    for (int i = 0; i < 2; i++) {
        const char *name = i == 0 ? "mask" : "layer";
        cJSON *whole =
            cJSON_Parse(ask(&local, "{\"op\":\"get\",\"world\":\"m\",\"name\":\"%s\"}", name));
        ck_assert(cJSON_Compare(member(whole, "collider"), member(viewer.colliders, name), true));
        cJSON_Delete(whole);
    }
    cJSON_Delete(viewer.colliders);
    local_close(&local);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, differences_add_up_to_the_world_at_present_and_in_the_past);
    tcase_add_test(tests, a_large_level_comes_in_pages_of_one_moment);
}
