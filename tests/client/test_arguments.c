/* What collide sends for a command, and what it prints for a reply, seen through a mock. */
#include "tests/client/mock.h"
#include "tests/client/shell.h"
#include "tests/support/macros.h"
#include "tests/support/suite.h"

#include <cjson/cJSON.h>

static mock server;

static void listen_for_collide(void) {
    server = mock_listen(AF_INET);
    shell_point_at(server.address);
}

/* `request` is compared as JSON, unless NULL. */
static void exchange(const char *script, const char *request, const char *reply, int status,
                     const char *output) {
    test_daemon shell = shell_spawn(script);
    test_peer peer = {.socket = accept(server.listener, NULL, NULL)};
    const char *line = peer_read(&peer);
    cJSON *sent = cJSON_Parse(line), *meant = cJSON_Parse(request);
    ck_assert_msg(request == NULL || cJSON_Compare(sent, meant, true), "%s sent %s", script, line);
    cJSON_Delete(sent);
    cJSON_Delete(meant);
    peer_say(&peer, reply);
    shell_await(&shell, status, output);
    peer_close(&peer);
}

/* The requests have single quotes for double ones. */
static const char *const spellings[][2] = {
    {"point-in -a -1,-.5e1", "{'op':'point-in','name':'-a','point':[-1,-5]}"},
    {"point-in a 0,0 -1,2 --margin=.5",
     "{'op':'point-in','name':'a','points':[[0,0],[-1,2]],'margin':0.5}"},
    {"point-in '{\"radius\":1}' '[1, 2]'", "{'op':'point-in','shape':{'radius':1},'point':[1,2]}"},
    {"point-in --shape a 1,2", "{'op':'point-in','shape':'a','point':[1,2]}"},
    {"hull-of a,b c", "{'op':'hull-of','names':['a,b','c']}"},
    {"hull-of 0,0 -1,1", "{'op':'hull-of','points':[[0,0],[-1,1]]}"},
    {"hull-of --name 0,0", "{'op':'hull-of','name':'0,0'}"},
    {"pair-collide --detail a 1,2 --id 7",
     "{'op':'pair-collide','detail':true,'a':'a','b':{'type':'point','x':1,'y':2},'id':7}"},
    {"move a -1 -2", "{'op':'move','name':'a','x':-1,'y':-2}"},
    {"move --name a -1,-2,3", "{'op':'move','name':'a','x':-1,'y':-2,'angle':3}"},
    {"move 1,2 --angle -1", "{'op':'move','name':'1,2','angle':-1}"},
    {"tick 9007199254740991 a=b=1,2 c=3,4,5 --skip_missing=false",
     "{'op':'tick','tick':9007199254740991,'poses':{'a=b':[1,2],'c':[3,4,5]},"
     "'skip_missing':false}"},
    {"nearest 0,0 --cone 1,2 --tags a,b --tags '[\"c,d\"]'",
     "{'op':'nearest','point':[0,0],'cone':{'angle':1,'spread':2},'tags':['a','b','c,d']}"},
    {"render --radius 1 --shot -1,0 2,0 --shooter a --view -1,-2,3,4 --show hull,names --at 1.5",
     "{'op':'render','shot':{'from':[-1,0],'to':[2,0],'radius':1,'shooter':'a'},"
     "'view':{'x':-1,'y':-2,'width':3,'height':4},'show':['hull','names'],'at':1.5}"},
    {"slide a=1,-2 'b={\"to\":[3,4],\"max\":1}' --up 0,1",
     "{'op':'slide','moves':{'a':[1,-2],'b':{'to':[3,4],'max':1}},'up':[0,1]}"},
    {"update a --data '{\"hp\":3}'", "{'op':'update','name':'a','data':{'hp':3}}"},
    {"update a --data null --tags []", "{'op':'update','name':'a','data':null,'tags':[]}"},
    {"update a --data 'a door'", "{'op':'update','name':'a','data':'a door'}"},
    {"render --to 2,0 --from 1,0", "{'op':'render','shot':{'from':[1,0],'to':[2,0]}}"},
    {"--world w get -- --connect", "{'op':'get','world':'w','name':'--connect'}"},
    {"world-create --world w", "{'op':'world-create','world':'w'}"},
    {"put a @/dev/stdin <<END\n\xEF\xBB\xBF{\r\n\"radius\":1}\r\nEND",
     "{'op':'put','name':'a','collider':{'radius':1}}"},
    {"<<'END'\nput 'a b'\\ \"c\" {\"data\": \"} ]\", \"radius\": 1}\nEND",
     "{'op':'put','name':'a b c','collider':{'data':'} ]','radius':1}}"},
};

START_TEST(commands_become_requests) {
    listen_for_collide();
    buffer script = {0}, request = {0};
    buffer_printf(&script, "collide %s", spellings[_i][0]);
    for (const char *at = spellings[_i][1]; *at != '\0'; at++) {
        buffer_add(&request, *at == '\'' ? "\"" : at, 1);
    }
    exchange(buffer_text(&script), buffer_text(&request), "{\"ok\":true}", 0, "ok\n");
    buffer_free(&script);
    buffer_free(&request);
}
END_TEST

START_TEST(each_operations_help_shows_a_command_for_its_example) {
    listen_for_collide();
    buffer log = {0};
    ck_assert_int_eq(daemon_run(ARGS("--operations"), &log), 0);
    cJSON *table = cJSON_Parse(buffer_text(&log)), *operation = NULL;
    ck_assert_int_gt(cJSON_GetArraySize(cJSON_GetObjectItem(table, "operations")), 20);
    cJSON_ArrayForEach (operation, cJSON_GetObjectItem(table, "operations")) {
        buffer_rewind(&log, 0);
        buffer_printf(&log, "eval \"$(collide %s --help | tail -n 1) --json\"",
                      cJSON_GetObjectItem(operation, "name")->valuestring);
        exchange(buffer_text(&log), cJSON_GetObjectItem(operation, "example")->valuestring,
                 "{\"ok\":true}", 0, "{\"ok\":true}\n");
    }
    cJSON_Delete(table);
    buffer_free(&log);
}
END_TEST

static const char *const mistakes[][2] = {
    {"pont-in a 0,0", "*did you mean \"point-in\"?\n"},
    {"help raycats", "*did you mean \"raycast\"?\n"},
    {"point-in a 0,0 --margn 1", "*did you mean --margin?\n"},
    {"point-in a nan,0", "*point takes a point, like 3,-4.5, not \"nan,0\"\n"},
    {"point-in a 1,2,3", "*point takes a point*"},
    {"point-in a 0,0 --at 1e999", "*at takes a finite number*"},
    {"point-in a 0,0 --at 1 --at 2", "*at is given twice\n"},
    {"point-in a 0,0 --fit --json", "*--fit needs *"},
    {"tick 1.5", "*tick takes an integer*"},
    {"tick 9007199254740993", "*tick takes an integer*"},
    {"raycast 0,0", "*raycast needs \"to\"*"},
    {"--world w world-drop", "*world-drop needs \"world\"*"},
    {"get a b", "*\"b\" is one word too many*"},
    {"put a '{\"radius\":1},\"op\":2'", "*collider takes a JSON object*"},
    {"update a --data '{hp:3}'", "*data takes JSON, or plain text*"},
    {"put a @tests/client/absent", "*cannot read tests/client/absent: No such file*"},
    {"ping --prometheus", "*ping has no option --prometheus*"},
    {"ping --timeout -1", "*--timeout takes*"},
    {"ping --connect", "*--connect needs a value\n"},
    {"--frob ping", "*no option --frob*"},
    {"--token-file /dev/null ping", "*the file is empty\n"},
    {"--json frobnicate", "{\"ok\":false,\"error\":{\"code\":\"unknown-op\",*}}\n"},
    {"--timeout 0.02 ping", "collide: timeout: *"},
    {"--help >/dev/full", "*cannot write the output: No space left*"},
};

START_TEST(mistakes_are_explained) {
    listen_for_collide();
    buffer script = {0};
    buffer_printf(&script, "collide %s", mistakes[_i][0]);
    shell_expect(buffer_text(&script), 2, mistakes[_i][1]);
    buffer_free(&script);
}
END_TEST

START_TEST(replies_cannot_command_the_terminal) {
    listen_for_collide();
    exchange("collide list", NULL, "{\"ok\":true,\"names\":[\"\\u001b[2J\\u009bé\"]}", 0,
             "\\u001b[2J\\u009bé\n");
}
END_TEST

START_TEST(a_map_prints_a_line_for_each_name) {
    listen_for_collide();
    exchange("collide slide a=1,0 --tags wal", NULL,
             "{\"ok\":true,\"moves\":{\"a\":{\"to\":[1,0],\"ground\":\"g\"}},"
             "\"unknown_tags\":[\"wal\"]}",
             0, "a\tto=1,0\tground=g\ncollide: no collider has the tag \"wal\"\n");
    exchange("collide '{}'", NULL, "{\"ok\":true,\"sees\":{\"a\":[\"b\",\"c d\"],\"b\":[]}}", 0,
             "a\tb\tc d\nb\n");
}
END_TEST

START_TEST(metrics_are_escaped_and_in_base_units) {
    listen_for_collide();
    exchange("collide stats --prometheus", "{\"op\":\"stats\"}",
             "{\"ok\":true,\"version\":\"1\\\"\\\\\\n\",\"memory\":{\"used\":12345678901},"
             "\"operations\":{\"get\":{\"count\":3,\"p99_us\":2.5}},\"errors\":{},"
             "\"storage\":{\"failing\":true}}",
             0,
             "# HELP collided_build_info The daemon's version.\n"
             "# TYPE collided_build_info gauge\n"
             "collided_build_info{version=\"1\\\"\\\\\\n\"} 1\n"
             "# HELP collided_memory_used_bytes Memory counted against the limit.\n"
             "# TYPE collided_memory_used_bytes gauge\n"
             "collided_memory_used_bytes 12345678901\n"
             "# HELP collided_requests_total Requests by operation.\n"
             "# TYPE collided_requests_total counter\n"
             "collided_requests_total{op=\"get\"} 3\n"
             "# HELP collided_storage_failing 1 while changes cannot be stored.\n"
             "# TYPE collided_storage_failing gauge\n"
             "collided_storage_failing 1\n"
             "# HELP collided_request_duration_seconds Time to carry out a request, since the "
             "start.\n"
             "# TYPE collided_request_duration_seconds summary\n"
             "collided_request_duration_seconds{op=\"get\",quantile=\"0.99\"} 2.5e-06\n");
}
END_TEST

START_TEST(a_script_stops_when_the_connection_fails) {
    listen_for_collide();
    exchange("printf 'use a\\ndelete b\\n' | collide", NULL, "not a reply", 2,
             "collide: line 1: bad-reply: *\n"
             "collide: stopped; the lines after line 1 were not sent\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, commands_become_requests, 0, COUNT(spellings));
    tcase_add_test(tests, each_operations_help_shows_a_command_for_its_example);
    tcase_add_loop_test(tests, mistakes_are_explained, 0, COUNT(mistakes));
    tcase_add_test(tests, replies_cannot_command_the_terminal);
    tcase_add_test(tests, a_map_prints_a_line_for_each_name);
    tcase_add_test(tests, metrics_are_escaped_and_in_base_units);
    tcase_add_test(tests, a_script_stops_when_the_connection_fails);
}
