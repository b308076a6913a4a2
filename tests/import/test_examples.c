/* The manual's picture and report are what the daemon gives. */
#include <cjson/cJSON.h>
#include <string.h>

#include "tests/support/daemon.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

START_TEST(the_picture_of_the_shot_is_up_to_date) {
    test_daemon server = daemon_start(ARGS("docs/examples/demo.json"));
    test_peer client = peer_connect(server.port);
    const char *reply = "";
    char *requests = (char *)scratch_read("docs/examples/shot.jsonl");
    for (char *line = strtok(requests, "\n"); line != NULL; line = strtok(NULL, "\n")) {
        reply = peer_ask(&client, line);
        ck_assert_ptr_nonnull(strstr(reply, "\"ok\":true"));
    }
    ck_assert_ptr_nonnull(strstr(reply, "\"valid\":true"));
    cJSON *drawn = cJSON_Parse(
        peer_ask(&client, "{\"op\":\"render\",\"at\":101.5,"
                          "\"shot\":{\"from\":[-19,9],\"to\":[33,10.3],\"shooter\":\"red\"}}"));
    const char *svg = cJSON_GetStringValue(cJSON_GetObjectItem(drawn, "svg"));
    ck_assert_msg(svg != NULL && strncmp(scratch_read("docs/shot.svg"), svg, strlen(svg)) == 0,
                  "docs/shot.svg is stale; make it again as docs/pictures.md says");
    cJSON_Delete(drawn);
    peer_close(&client);
    daemon_stop(&server);
}
END_TEST

START_TEST(the_report_on_the_example_map_is_up_to_date) {
    buffer log = {0};
    const char *manual = scratch_read("docs/levels.md");
    ck_assert_int_eq(daemon_run(ARGS("--check", "docs/examples/level.tmj"), &log), 0);
    ck_assert_ptr_nonnull(strstr(log.bytes, "Tiled map with 7 colliders"));
    for (char *line = strtok(log.bytes, "\n"); line != NULL; line = strtok(NULL, "\n")) {
        ck_assert_msg(strstr(manual, line) != NULL, "docs/levels.md lacks: %s", line);
    }
    buffer_free(&log);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_picture_of_the_shot_is_up_to_date);
    tcase_add_test(tests, the_report_on_the_example_map_is_up_to_date);
}
