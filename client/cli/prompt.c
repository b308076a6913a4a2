#include "client/cli/prompt.h"

#include "client/cli/complete.h"
#include "client/cli/words.h"

#include <errno.h>
#include <histedit.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define NEEDS_ESCAPE SPACES "\\'\"[{"
enum { HISTORY_LINES = 1000, LIST_WIDTH = 80, ESCAPED_SIZE = 1024 };

static char *prompt_text(EditLine *editor) {
    static char text[] = "collide> ";
    (void)editor;
    return text;
}

/* ---- Completion ---- */

/* How many bytes all matches begin with, in whole characters. */
static size_t shared_length(const completion *found) {
    const char *first = completion_next(found, NULL);
    size_t shared = strlen(first);
    for (const char *match = first; match != NULL; match = completion_next(found, match)) {
        while (strncmp(first, match, shared) != 0) {
            shared--;
        }
    }
    while (shared > 0 && (first[shared] & 0xC0) == 0x80) {
        shared--;
    }
    return shared;
}

static void list_matches(const completion *found) {
    size_t used = LIST_WIDTH;
    for (const char *match = NULL; (match = completion_next(found, match)) != NULL;) {
        bool fits = used + 2 + strlen(match) <= LIST_WIDTH;
        printf("%s%s", fits ? "  " : "\n", match);
        used = (fits ? used + 2 : 0) + strlen(match);
    }
    putchar('\n');
}

static unsigned char apply(EditLine *editor, const completion *found, const char *typed) {
    if (found->count == 0) {
        return CC_REFRESH_BEEP;
    }
    size_t shared = shared_length(found), length = 0;
    if (found->count > 1 && shared <= strlen(found->prefix)) {
        list_matches(found);
        return CC_REDISPLAY;
    }
    char word[ESCAPED_SIZE] = {0};
    for (size_t i = 0; i < shared && length + 3 < sizeof word; i++) {
        if (strchr(NEEDS_ESCAPE, found->matches.data[i]) != NULL) {
            word[length++] = '\\';
        }
        word[length++] = found->matches.data[i];
    }
    word[length] = found->count == 1 ? ' ' : '\0';
    size_t characters = mbstowcs(NULL, typed, 0);
    if (characters > INT_MAX || mbstowcs(NULL, word, 0) > INT_MAX) {
        return CC_REFRESH_BEEP; /* the locale has no such character */
    }
    el_deletestr(editor, (int)characters);
    return el_insertstr(editor, word) == 0 ? CC_REFRESH : CC_ERROR;
}

static unsigned char on_tab(EditLine *editor, int key) {
    (void)key;
    runner *run = NULL;
    el_get(editor, EL_CLIENTDATA, &run);
    const LineInfo *info = el_line(editor);
    char *line = strndup(info->buffer, (size_t)(info->cursor - info->buffer));
    words split = line != NULL ? words_split(line) : (words){0};
    unsigned char result = CC_ERROR;
    if (split.items != NULL) {
        size_t finished = split.count - split.last_open;
        completion found = complete(run->operations, run->client, split.items, finished,
                                    split.last_open ? split.items[finished] : "");
        result = apply(editor, &found, split.last_open ? line + split.last_start : "");
        collide__release(&found.matches);
    }
    free(split.items);
    free(line);
    return result;
}

/* ---- History ---- */

/* Leaves the path empty when history is not to be kept. */
static void find_history(char path[PATH_MAX]) {
    const char *chosen = getenv("COLLIDE_HISTORY"), *home = getenv("HOME");
    int length = chosen != NULL ? snprintf(path, PATH_MAX, "%s", chosen)
                 : home != NULL ? snprintf(path, PATH_MAX, "%s/.collide_history", home)
                                : -1;
    if (length < 0 || length >= PATH_MAX) {
        *path = '\0';
    }
}

/* Errs on the safe side, so that a mistyped `auth` is not kept either. */
static bool may_hold_token(const char *line) {
    return strcasestr(line, "auth") != NULL || strcasestr(line, "token") != NULL;
}

static void add_to_history(History *past, char path[PATH_MAX], const char *line) {
    if (line[strspn(line, SPACES)] == '\0' || may_hold_token(line)) {
        return;
    }
    HistEvent event;
    if (history(past, &event, H_ENTER, line) >= 0 && *path != '\0' &&
        history(past, &event, H_SAVE, path) < 0) {
        print_error("cannot keep history in %s: %s", path, strerror(errno));
        *path = '\0';
    }
}

/* ---- The loop ---- */

static void on_interrupt(int signal_number) {
    (void)signal_number;
}

/* Ctrl-C drops the line being typed; at other times it ends the program. NULL at the end. */
static const char *read_line(EditLine *editor) {
    struct sigaction before, interrupt = {.sa_handler = on_interrupt};
    sigaction(SIGINT, &interrupt, &before);
    int count = 0;
    const char *line = el_gets(editor, &count);
    bool interrupted = line == NULL && count < 0 && errno == EINTR;
    sigaction(SIGINT, &before, NULL);
    if (line == NULL) {
        putchar('\n');
    }
    return interrupted ? "" : line;
}

static bool is_quit(const char *line) {
    line += strspn(line, SPACES);
    size_t length = strcspn(line, SPACES);
    return length == strlen("quit") &&
           (strncmp(line, "quit", length) == 0 || strncmp(line, "exit", length) == 0);
}

static void run_editor(runner *run, EditLine *editor, History *past) {
    char path[PATH_MAX];
    find_history(path);
    HistEvent event;
    history(past, &event, H_SETSIZE, HISTORY_LINES);
    history(past, &event, H_SETUNIQUE, 1);
    history(past, &event, H_LOAD, path); /* there is none on the first run */

    el_set(editor, EL_CLIENTDATA, run);
    el_set(editor, EL_PROMPT, prompt_text);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, past);
    el_set(editor, EL_ADDFN, "complete", "Complete a word", on_tab);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_source(editor, NULL);

    puts("Type \"help\" for the operations; Tab completes, and Ctrl-D leaves.");
    for (const char *line; (line = read_line(editor)) != NULL && !is_quit(line);) {
        add_to_history(past, path, line);
        runner_line(run, line);
        runner_finish(run);
    }
}

outcome prompt_run(runner *run) {
    /* libedit drops what the locale cannot encode, and names are UTF-8. */
    if (setlocale(LC_CTYPE, "") == NULL || MB_CUR_MAX == 1) {
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    }
    EditLine *editor = el_init("collide", stdin, stdout, stderr);
    History *past = history_init();
    bool ready = editor != NULL && past != NULL;
    if (ready) {
        run_editor(run, editor, past);
    }
    if (editor != NULL) {
        el_end(editor);
    }
    if (past != NULL) {
        history_end(past);
    }
    return ready ? OUTCOME_YES : print_error("out of memory");
}
