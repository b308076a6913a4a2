/* Plays a transcript against the real daemon, in a scratch folder. Its lines are:
 *
 *   @ NAME TEXT    writes a file, or without TEXT removes it
 *   $ ARGUMENTS    stops the daemon if it runs, starts it anew, and connects
 *   > REQUEST      is sent as it stands
 *   < REPLY        must all be in the reply: lists in full, numbers to 1e-9, null for what is
 *                  absent, and "ok":true unless it has an "error"
 *   = REPLY        must be the reply, byte for byte
 *   ~ TEXT         must be in the last reply
 *
 * Anything else is a comment. A request before any `$` starts a daemon with no arguments.
 * Every reply must also match its type in the operation table.
 */
#ifndef TESTS_PROTOCOL_TRANSCRIPT_H
#define TESTS_PROTOCOL_TRANSCRIPT_H

#include "tests/support/daemon.h"

typedef struct transcript {
    const char *path; /* these two name the place of a failure */
    int line;
    bool running;
    test_daemon server;
    test_peer client;
    const char *reply;
} transcript;

void transcript_play(transcript *script, const char *line);
void transcript_finish(transcript *script);

#endif
