/* Pictures are read back with an XML parser, and judged by where their paths lie. */
#include <collide/tick.h>
#include <expat.h>
#include <math.h>
#include <stdlib.h>

#include "server/render/svg.h"
#include "tests/import/loading.h"
#include "tests/support/allocator.h"

static buffer picture;

static void check_attributes(void *user, const XML_Char *name, const XML_Char **attributes) {
    (void)user, (void)name;
    for (; *attributes != NULL; attributes += 2) {
        /* d, x, y, r, cx and cy: no nan, inf or exponent. */
        if (strlen(attributes[0]) <= 2 && strcmp(attributes[0], "id") != 0) {
            ck_assert_uint_eq(strspn(attributes[1], "0123456789.- MLAHVZ"), strlen(attributes[1]));
        }
    }
}

static const char *render(svg_scene scene) {
    scene.view = scene.view.world != NULL ? scene.view : cld_world_now(loaded.world);
    buffer_rewind(&picture, 0);
    bool drawn = svg_render(&scene, &(cld_work){.steps = 10000000}, &picture, &load_error);
    ck_assert_msg(drawn, "%s", load_error.message);
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetStartElementHandler(parser, check_attributes);
    ck_assert_int_eq(XML_Parse(parser, picture.bytes, (int)picture.length, true), XML_STATUS_OK);
    XML_ParserFree(parser);
    return scratch_text("%s", buffer_text(&picture));
}

static bool says(const char *text) {
    return strstr(picture.bytes, text) != NULL;
}

/* The pixels spanned by the corners of the first path after `at`. */
static cld_bounds path_after(const char *at) {
    cld_bounds box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (at = strstr(at, " d=\"") + 4; *at != '"';) {
        char command = *at++;
        double numbers[7] = {0};
        for (int i = command == 'A' ? 0 : 5; command != 'Z' && i < 7; i++) {
            numbers[i] = strtod(at, (char **)&at);
        }
        if (command != 'Z') {
            box = (cld_bounds){{fmin(box.min.x, numbers[5]), fmin(box.min.y, numbers[6])},
                               {fmax(box.max.x, numbers[5]), fmax(box.max.y, numbers[6])}};
        }
    }
    return box;
}

static cld_bounds path_of(const char *title) {
    const char *at = strstr(picture.bytes, scratch_text("<title>%s</title>", title));
    ck_assert_msg(at != NULL, "%s is not drawn", title);
    return path_after(at);
}

static void expect_path(const char *title, double left, double top, double right, double bottom) {
    cld_bounds got = path_of(title);
    ck_assert_msg(fabs(got.min.x - left) + fabs(got.min.y - top) + fabs(got.max.x - right) +
                          fabs(got.max.y - bottom) <
                      0.5,
                  "%s spans (%g, %g) to (%g, %g)", title, got.min.x, got.min.y, got.max.x,
                  got.max.y);
}

/* Ten pixels to a unit. */
static const cld_bounds frame = {{0, 0}, {96, 96}};

START_TEST(every_shape_is_drawn_the_same_each_time) {
    load(FIXTURES "shapes.json");
    svg_scene scene = {.show = SVG_SHOW_NAMES | SVG_SHOW_HULL | SVG_SHOW_RECT | SVG_SHOW_CIRCLE};
    const char *first = render(scene);
    for (char *name = strtok((char *)all_names(), " "); name != NULL; name = strtok(NULL, " ")) {
        ck_assert_double_gt(path_of(name).max.x, path_of(name).min.x);
        ck_assert(says(scratch_text(">%s</text>", name)));
    }
    ck_assert(says("<title>head</title>") && says(">sensor</text>") && says(">round</text>"));
    load(FIXTURES "shapes.json");
    ck_assert(strcmp(render(scene), first) == 0);
    render((svg_scene){0});
    ck_assert(!says(">capsule</text>") && !says(">box</text>") && says("<title>capsule</title>"));
}
END_TEST

START_TEST(y_goes_up_unless_the_level_says_down) {
    load_text("a.json", "{'type':'rect','x':1,'y':2,'width':3,'height':4}");
    render((svg_scene){.frame = &frame});
    expect_path("a", 10, 900, 40, 940);
    render((svg_scene){.frame = &frame, .y_down = true});
    expect_path("a", 10, 20, 40, 60);
}
END_TEST

START_TEST(a_collider_shows_what_it_collides_as) {
    load_text("a.json", "{'type':'polyline','points':[[10,20],[30,20]],'fit':'circle'}");
    render((svg_scene){.frame = &frame, .y_down = true});
    expect_path("a", 100, 100, 300, 300);
    ck_assert(says(">collides as</text>"));
}
END_TEST

START_TEST(names_stay_text) {
    load_text("a.json", "[{'name':'<script>&]]>\\uFFFE\\uFFFF\\u00e9','tags':['</text>@%s'],"
                        "'type':'compound','parts':[{'radius':1,'label':'<!--'}]}]");
    render((svg_scene){.show = SVG_SHOW_NAMES, .shot = &(svg_shot){.from = {-5, 0}}});
    ck_assert(says(">&lt;script&gt;&amp;]]&gt;\xEF\xBF\xBD\xEF\xBF\xBD\xC3\xA9</text>"));
    ck_assert(says(">&lt;/text&gt;@%s</text>") && !says("<script") && !says("<!--"));
}
END_TEST

static const char *const squares[] = {
    "{'width':1,'height':1}",
    "{'width':1e-29,'height':1e-29}",
    "{'type':'box','width':1e12,'height':1e12}",
    "{'x':9e11,'y':-9e11,'width':1024,'height':1024}",
};

START_TEST(a_world_of_any_size_fills_the_picture) {
    load_text("a.json", squares[_i]);
    render((svg_scene){.show = SVG_SHOW_NAMES});
    expect_path("a", 40, 40, 920, 920);
}
END_TEST

START_TEST(a_point_or_nothing_is_a_picture_too) {
    load_text("a.json", "{'type':'point','x':1e12}");
    render((svg_scene){.show = SVG_SHOW_NAMES | SVG_SHOW_CIRCLE | SVG_SHOW_HULL});
    expect_path("a", 317, 117, 323, 123);
    load_text("a.json", "{'type':'point','x':1,'y':2}");
    render((svg_scene){0});
    ck_assert(says(">1.2</text>"));
    load_text("a.json", "[]");
    render((svg_scene){0});
    ck_assert(says("0 colliders"));
    render((svg_scene){.shot = &(svg_shot){.radius = 1}});
    ck_assert(says("touches nothing"));
}
END_TEST

START_TEST(a_close_up_leaves_out_the_rest_and_cuts_huge_shapes_short) {
    load_text("a.json", "{'colliders':{'far':{'radius':1,'x':500},"
                        "'planet':{'radius':1e11,'x':48,'y':100000000048},"
                        "'wire':{'type':'polyline','points':[[-1e11,-1e11],[1e11,1e11]]},"
                        "'pair':{'type':'compound','parts':[{'width':1,'height':1},"
                        "{'width':1,'height':1,'x':900,'label':'unseen'}]}}}");
    render((svg_scene){.frame = &frame, .y_down = true, .show = SVG_SHOW_NAMES});
    ck_assert(!says("far") && !says("unseen") && says("3 colliders"));
    expect_path("planet", -4000, 480, 4000, 4000);
    expect_path("wire", -4000, -4000, 4000, 4000);
    ck_assert_uint_lt(picture.length, 10000);
}
END_TEST

START_TEST(a_close_up_finds_the_parts_of_a_turned_compound) {
    load_text("a.json", "{'type':'compound','x':10,'y':-990,'angle':1.5707963267948966,'parts':["
                        "{'x':1000,'width':2,'height':1,'label':'near'},"
                        "{'x':-5000,'width':1,'height':1,'label':'unseen'},"
                        "{'type':'polyline','points':[[1000,-5],[1010,-5]],'label':'offset'}]}");
    render((svg_scene){.frame = &frame, .y_down = true});
    expect_path("near", 90, 100, 100, 120);
    expect_path("offset", 150, 100, 150, 200);
    ck_assert(!says("unseen"));
}
END_TEST

START_TEST(a_name_sits_on_its_shape) {
    load_text("ring.json", "{'type':'polygon','points':[[0,0],[96,0],[96,96],[0,96]],"
                           "'holes':[[[1,1],[95,1],[95,90],[1,90]]]}");
    render((svg_scene){.frame = &frame, .y_down = true, .show = SVG_SHOW_NAMES});
    ck_assert(says("<text x=\"480\" y=\"904\">ring<"));
}
END_TEST

/* Between ticks 0 and 2, "runner" moves out of the line of fire, "ghost" goes and "new" comes. */
static svg_scene disputed_scene(void) {
    load_text("a.json", "{'colliders':{'me':{'radius':2,'x':5,'y':11},"
                        "'wall':{'x':80,'width':2,'height':50},'ghost':{'radius':1,'x':9,'y':60},"
                        "'runner':{'x':40,'y':0,'width':4,'height':4}}}");
    cld_tick_report report;
    ck_assert_int_eq(cld_world_tick(loaded.world, &(cld_tick){0}, NULL, &report), CLD_OK);
    cld_tick_report_free(&report);
    cld_collider fresh = {.name = "new", .shape = collider_named("me").shape, .pose = {20, 70, 0}};
    ck_assert_int_eq(cld_world_put(loaded.world, &fresh, 1, NULL), CLD_OK);
    ck_assert_int_eq(cld_world_delete(loaded.world, "ghost"), CLD_OK);
    cld_tick tick = {.number = 2,
                     .poses = &(cld_placement){.name = "runner", .pose = {40, 20, 0}},
                     .pose_count = 1};
    ck_assert_int_eq(cld_world_tick(loaded.world, &tick, NULL, &report), CLD_OK);
    cld_tick_report_free(&report);
    static const svg_shot shot = {.from = {5, 11}, .to = {1e9, 11}, .shooter = "me"};
    svg_scene scene = {.frame = &frame, .y_down = true, .show = SVG_SHOW_NAMES, .shot = &shot};
    ck_assert_int_eq(cld_world_at(loaded.world, 1, &scene.view), CLD_OK);
    return scene;
}

START_TEST(the_past_is_drawn_beside_the_present) {
    svg_scene scene = disputed_scene();
    render(scene);
    expect_path("runner", 400, 100, 440, 140);
    expect_path("runner (now)", 400, 200, 440, 240);
    expect_path("shot", 50, 110, 400, 110);
    ck_assert(says("ghost (gone now)") && says("new (only now)") && !says("wall (now)"));
    ck_assert(says("at tick 1; now is tick 2"));
    ck_assert(says("runner</tspan> at (40, 11). Now") && says("wall</tspan> at (80, 11)."));

    scene.frame = NULL;
    render(scene);
    ck_assert_double_gt(path_of("wall").max.y - path_of("wall").min.y, 400);
}
END_TEST

START_TEST(a_shot_has_a_radius_and_a_filter) {
    svg_scene scene = disputed_scene();
    scene.shot = &(svg_shot){.from = {20, 8}, .to = {90, 8}, .radius = 3};
    render(scene);
    ck_assert(says("runner</tspan> at (40, 10)"));
    scene.shot = &(svg_shot){.from = {20, 7}, .to = {90, 7}, .radius = 3};
    render(scene);
    ck_assert_msg(says("runner</tspan> at (40, 10)"), "grazing counts");
    scene.shot = &(svg_shot){
        .from = {20, 11}, .to = {90, 11}, .filter.ignore = {(const char *[]){"runner"}, 1}};
    render(scene);
    ck_assert(!says("runner</tspan>") && says("wall</tspan>"));
}
END_TEST

START_TEST(names_that_would_overlap_are_counted_instead) {
    buffer text = {0};
    for (int i = 0; i < 50; i++) {
        buffer_printf(&text, "%c{'name':'twin%d','radius':1}", i == 0 ? '[' : ',', i);
    }
    buffer_add_text(&text, "]");
    load_text("a.json", buffer_text(&text));
    buffer_free(&text);
    render((svg_scene){.show = SVG_SHOW_NAMES});
    ck_assert(says("50 colliders; no room for 4") && says("<title>twin0</title>"));
}
END_TEST

START_TEST(each_limit_stops_the_picture_cleanly) {
    load(FIXTURES "shapes.json");
    svg_scene scene = {.view = cld_world_now(loaded.world),
                       .show = SVG_SHOW_NAMES | SVG_SHOW_HULL,
                       .frame = _i == 0 ? NULL : &(cld_bounds){{-9, -9}, {30, 9}},
                       .shot = &(svg_shot){.from = {-9, 2}, .to = {9, 2}, .radius = 0.5}};
    static const error_code codes[] = {ERROR_TOO_COSTLY, ERROR_TOO_LARGE, ERROR_OUT_OF_MEMORY};
    for (size_t limit = 0; limit < COUNT(codes); limit++) {
        size_t tries = 0;
        for (bool drawn = false; !drawn; tries++) {
            test_allocator memory = test_allocator_make();
            memory.fail_from = limit == 2 ? tries + 1 : 0;
            cld_work work = {limit == 0 ? (int64_t)tries * 97 : INT32_MAX, &memory.allocator};
            buffer out = {.limit = limit == 1 ? tries * 97 + 1 : 0};
            drawn = svg_render(&scene, &work, &out, &load_error);
            ck_assert(drawn || load_error.code == codes[limit]);
            ck_assert_uint_eq(memory.live_bytes, 0);
            buffer_free(&out);
        }
        ck_assert_uint_gt(tries, 1);
    }
}
END_TEST

START_TEST(markers_are_hatched) {
    load_text("a.json", "{'radius':1}");
    render((svg_scene){0});
    ck_assert(!says("hatch") && !says(">marker<") && !says(">one-way side<"));
    load_text("a.json", "{'radius':1,'solid':false}");
    render((svg_scene){0});
    ck_assert(says("<title>a</title><g fill=\"url(#hatch)\"") && says("<pattern id=\"hatch\"") &&
              says(">marker<"));
}
END_TEST

/* Each is solid from the side with the lowest y, of a box from (10, 20) to (30, 24). */
static const char *const one_ways[] = {
    "{'x':10,'y':20,'width':20,'height':4,'one_way':[0,-1]}",
    "{'x':30,'y':20,'width':4,'height':20,'angle':1.5707963267948966,'one_way':[-2,0]}",
    "{'type':'compound','x':10,'parts':[{'y':20,'width':20,'height':4,'one_way':[0,-1]}]}",
    "{'type':'polygon','points':[[10,24],[30,24],[30,20],[10,20]],'one_way':[0,-1]}",
};

START_TEST(a_one_way_side_is_a_line_with_an_arrowhead) {
    load_text("a.json", one_ways[_i]);
    render((svg_scene){.frame = &frame, .y_down = true});
    ck_assert(says(">one-way side<"));
    cld_bounds side = path_after(strstr(picture.bytes, "stroke-width=\"2.5\""));
    ck_assert_msg(side.min.x == 100 && side.max.x == 300 && side.min.y == 194 && side.max.y == 200,
                  "%s", picture.bytes);
}
END_TEST

START_TEST(like_tiles_share_a_path_and_a_uuid_gives_way_to_a_tag) {
    load_text(
        "a.json",
        "[{'name':'g','type':'compound','parts':[{'width':1,'height':1,'label':'ice'},"
        "{'x':1,'width':1,'height':2,'label':'ice'},{'x':5,'width':1,'height':1,'label':'mud'}]},"
        "{'name':'7b0c1f10-0000-4000-8000-00000000000a','tags':['Miner'],'radius':1,'x':50,'y':50}"
        "]");
    render((svg_scene){.frame = &frame, .y_down = true, .show = SVG_SHOW_NAMES});
    expect_path("ice", 0, 0, 20, 20);
    expect_path("mud", 50, 0, 60, 10);
    ck_assert(says("00a</title>") && !says("00a</text>"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_shape_is_drawn_the_same_each_time);
    tcase_add_test(tests, y_goes_up_unless_the_level_says_down);
    tcase_add_test(tests, a_collider_shows_what_it_collides_as);
    tcase_add_test(tests, names_stay_text);
    tcase_add_loop_test(tests, a_world_of_any_size_fills_the_picture, 0, COUNT(squares));
    tcase_add_test(tests, a_point_or_nothing_is_a_picture_too);
    tcase_add_test(tests, a_close_up_leaves_out_the_rest_and_cuts_huge_shapes_short);
    tcase_add_test(tests, a_close_up_finds_the_parts_of_a_turned_compound);
    tcase_add_test(tests, a_name_sits_on_its_shape);
    tcase_add_test(tests, the_past_is_drawn_beside_the_present);
    tcase_add_test(tests, a_shot_has_a_radius_and_a_filter);
    tcase_add_test(tests, names_that_would_overlap_are_counted_instead);
    tcase_add_loop_test(tests, each_limit_stops_the_picture_cleanly, 0, 2);
    tcase_add_test(tests, markers_are_hatched);
    tcase_add_loop_test(tests, a_one_way_side_is_a_line_with_an_arrowhead, 0, COUNT(one_ways));
    tcase_add_test(tests, like_tiles_share_a_path_and_a_uuid_gives_way_to_a_tag);
}
