/* collided: the 2D collision-query daemon. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/ops/op_table.h"
#include "server/rpc/service.h"
#include "server/serve.h"
#include "server/tokens.h"

enum { EXIT_USAGE = 2 };

/* jemalloc's options. glibc's malloc keeps what workers have freed; this one gives it back within a
 * second, on a thread of its own. Huge pages would keep free memory resident. */
__attribute__((visibility("default"))) const char *malloc_conf =
    "background_thread:true,max_background_threads:1,dirty_decay_ms:1000,thp:never";

/* A standard descriptor left closed would go to a socket or the journal, and the log with it. */
static bool fill_standard_descriptors(void) {
    bool ok = true;
    for (int standard = STDIN_FILENO; ok && standard <= STDERR_FILENO; standard++) {
        ok = fcntl(standard, F_GETFD) >= 0 || open("/dev/null", O_RDWR) == standard;
    }
    return ok;
}

static bool flush_output(error_info *err) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(err, ERROR_STORAGE, "can't write to standard output: %s", strerror(errno));
}

static bool print_information(const options *chosen, error_info *err) {
    buffer text = {0};
    if (chosen->help) {
        options_write_help(&text);
    } else if (chosen->version) {
        buffer_add_text(&text, "collided " CLD_VERSION "\n");
    } else {
        op_table_describe(&text, &OP_TABLE);
        buffer_add_byte(&text, '\n');
    }
    bool ok = buffer_check(&text, err);
    if (ok) {
        (void)fwrite(text.bytes, 1, text.length, stdout);
    }
    buffer_free(&text);
    return ok && flush_output(err);
}

static bool run(options *chosen, error_info *err) {
    if (chosen->help || chosen->version || chosen->operations) {
        return print_information(chosen, err);
    }
    if (chosen->check) {
        return tokens_load(chosen, err) && service_check(&OP_TABLE, &chosen->config, err) &&
               flush_output(err);
    }
    serve_hold_signals();
    return tokens_load(chosen, err) && serve(chosen, err);
}

int main(int argc, char **argv) {
    /* A closed peer and a file at its size limit are errors to handle, not reasons to die. */
    if (signal(SIGPIPE, SIG_IGN) == SIG_ERR || signal(SIGXFSZ, SIG_IGN) == SIG_ERR ||
        !fill_standard_descriptors()) {
        log_error("can't prepare the process: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    options chosen;
    error_info err;
    int status = EXIT_SUCCESS;
    if (!options_parse(argc, (const char *const *)argv, &chosen, &err)) {
        log_error("%s (see collided --help)", err.message);
        status = EXIT_USAGE;
    } else if (!run(&chosen, &err)) {
        log_error("%s", err.message);
        status = EXIT_FAILURE;
    }
    arena_free(&chosen.memory);
    return status;
}
