/* A listener on loopback that the test itself answers for, and checks on replies. */
#ifndef TESTS_CLIENT_MOCK_H
#define TESTS_CLIENT_MOCK_H

#include "tests/support/daemon.h"

#include <collide/client.h>

enum { ADDRESS_SIZE = 128, PATIENT_MS = 120000 };

typedef struct mock {
    int listener;
    char address[ADDRESS_SIZE];
} mock;

/* With AF_INET6, the listener is -1 on a machine that has no IPv6. */
mock mock_listen(int family);
/* A client of it that no busy machine will time out, unless the options say so. */
collide_client *mock_client(const mock *server, collide_options options);
/* Lets the client connect and send, and gives the daemon's end. */
test_peer mock_accept(const mock *server, collide_client *client);
/* The next line from the client must be this. */
void mock_expect(test_peer *peer, collide_client *client, const char *line);

/* Each frees the reply. The code "" means ok. */
void expect_code(collide_value *reply, const char *code);
void expect_json(collide_value *reply, const char *json);

/* A file with this text, which lasts as long as the process, and which its children can open. */
const char *file_holding(const char *text, char path[ADDRESS_SIZE]);

#endif
