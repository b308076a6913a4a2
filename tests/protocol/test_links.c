/* Every link within the manual leads to a file, and to a heading in it if it names one. */
#include <ctype.h>
#include <glob.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static glob_t pages;

/* As GitHub makes anchors: lower case, with dashes for spaces and no other punctuation. */
static bool is_heading_of(const char *line, const char *anchor) {
    if (line[0] != '#') {
        return false;
    }
    for (line += strspn(line, "# "); *line != '\0'; line++) {
        int letter = *line == ' ' ? '-' : tolower((unsigned char)*line);
        if ((isalnum(letter) || letter == '-' || letter == '_') && *anchor++ != letter) {
            return false;
        }
    }
    return *anchor == '\0';
}

static bool has_heading(const char *path, const char *anchor) {
    for (char *rest = strdupa(scratch_read(path)); rest != NULL;) {
        if (is_heading_of(strsep(&rest, "\n"), anchor)) {
            return true;
        }
    }
    return false;
}

static void assert_leads_somewhere(const char *page, char *link) {
    const char *file = strsep(&link, "#");
    const char *folder = dirname(strdupa(page));
    const char *path = file[0] == '\0' ? page : scratch_text("%s/%s", folder, file);
    ck_assert_msg(access(path, R_OK) == 0, "%s: there is no %s", page, path);
    ck_assert_msg(link == NULL || has_heading(path, link), "%s: %s has no #%s", page, path, link);
}

START_TEST(links_lead_somewhere) {
    const char *page = pages.gl_pathv[_i];
    char *rest = strdupa(scratch_read(page));
    while (rest != NULL && (rest = strstr(rest, "](")) != NULL) {
        rest += strlen("](");
        char *link = strsep(&rest, ")");
        if (strstr(link, "://") == NULL) {
            assert_leads_somewhere(page, link);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    if (glob("{README,docs/*,client/*/README}.md", GLOB_BRACE, NULL, &pages) == 0) {
        tcase_add_loop_test(tests, links_lead_somewhere, 0, (int)pages.gl_pathc);
    }
}
