#include "client/web/web.h"

#include "client/cli/file.h"
#include "client/lib/connect.h"
#include "client/web/site.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: collide [OPTION...] web [--listen ADDR] [--web-token-file FILE] [--host NAME]\n"
    "\n"
    "Serves the inspector, a page that shows the daemon's worlds and verdicts, and\n"
    "/metrics for Prometheus. It prints its URL, and only ever reads.\n"
    "\n"
    "  --listen ADDR          HOST:PORT or [V6]:PORT; by default " WEB_DEFAULT_ADDRESS ".\n"
    "                         Port 0 is any free port\n"
    "  --web-token-file FILE  a token that browsers and Prometheus must give; needed\n"
    "                         to listen beyond loopback\n"
    "  --host NAME            a host name by which it may be reached\n";

typedef struct web_options {
    const char *listen, *token_file, *host;
    bool help;
} web_options;

bool web_is_command(char *const *words, size_t count) {
    bool help = count == 2 && strcmp(words[0], "help") == 0;
    return count > 0 && strcmp(words[help], "web") == 0;
}

static bool read_options(web_options *chosen, char *const *words, size_t count) {
    const struct option known[] = {{"listen", required_argument, NULL, 'l'},
                                   {"web-token-file", required_argument, NULL, 't'},
                                   {"host", required_argument, NULL, 'n'},
                                   {"help", no_argument, NULL, 'h'},
                                   {0}};
    opterr = 0;
    for (int found; (found = getopt_long((int)count, words, "+:h", known, NULL)) != -1;) {
        if (found == '?' || found == ':') {
            print_error("%s %s; see \"collide help web\"", words[optind - 1],
                        found == ':' ? "needs a value" : "is no option of web");
            return false;
        }
        chosen->listen = found == 'l' ? optarg : chosen->listen;
        chosen->token_file = found == 't' ? optarg : chosen->token_file;
        chosen->host = found == 'n' ? optarg : chosen->host;
        chosen->help |= found == 'h';
    }
    if ((size_t)optind < count) {
        print_error("web takes only options, not \"%s\"", words[optind]);
    }
    return (size_t)optind >= count;
}

static int listen_on(const struct addrinfo *address, const char *as_given) {
    int on = 1, fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0) {
        return fd;
    }
    print_error("cannot listen on %s: %s", as_given, strerror(errno));
    if (fd >= 0) {
        close(fd);
    }
    return -1;
}

/* Gives a listening socket, or -1 after printing an error. */
static int open_listener(const web_options *chosen, char host[NI_MAXHOST]) {
    const char *port = collide__split_address(chosen->listen, host);
    if (port == NULL) {
        print_error("--listen takes HOST:PORT or [V6]:PORT, not \"%s\"", chosen->listen);
        return -1;
    }
    struct addrinfo *found = NULL;
    int error = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error != 0) {
        print_error("cannot listen on %s: %s", chosen->listen, gai_strerror(error));
        return -1;
    }
    int fd = -1;
    if (chosen->token_file == NULL && !is_loopback(found->ai_addr)) {
        print_error(
            "anyone who can reach %s could watch every world; give --web-token-file FILE, or "
            "listen on loopback",
            chosen->listen);
    } else {
        fd = listen_on(found, chosen->listen);
    }
    freeaddrinfo(found);
    return fd;
}

static bool print_url(int listener, const char *host) {
    struct sockaddr_storage address;
    socklen_t length = sizeof address;
    char port[NI_MAXSERV];
    if (getsockname(listener, (struct sockaddr *)&address, &length) != 0 ||
        getnameinfo((struct sockaddr *)&address, length, NULL, 0, port, sizeof port,
                    NI_NUMERICSERV) != 0) {
        return false;
    }
    printf(strchr(host, ':') != NULL ? "http://[%s]:%s/\n" : "http://%s:%s/\n", host, port);
    return fflush(stdout) == 0;
}

static outcome serve(const collide_options *daemon, const web_options *chosen, const char *token) {
    char host[NI_MAXHOST];
    int listener = open_listener(chosen, host);
    if (listener < 0) {
        return OUTCOME_ERROR;
    }
    /* Blocked before the server's threads start, so that only sigwait takes them. */
    sigset_t stops;
    int signal_number = 0;
    bool blocked = sigemptyset(&stops) == 0 && sigaddset(&stops, SIGINT) == 0 &&
                   sigaddset(&stops, SIGTERM) == 0 && sigprocmask(SIG_BLOCK, &stops, NULL) == 0;
    site served = {*daemon, {token, {host, chosen->host}}};
    struct MHD_Daemon *server = blocked ? site_start(&served, listener) : NULL;
    if (server == NULL) {
        return print_error("cannot start the web server: %s", strerror(errno));
    }
    outcome result = print_url(listener, host) && sigwait(&stops, &signal_number) == 0
                         ? OUTCOME_YES
                         : print_error("cannot print the URL: %s", strerror(errno));
    MHD_stop_daemon(server);
    return result;
}

outcome web_run(const collide_options *daemon, char *const *words, size_t count) {
    web_options chosen = {.listen = WEB_DEFAULT_ADDRESS, .help = strcmp(words[0], "help") == 0};
    if (!chosen.help && !read_options(&chosen, words, count)) {
        return OUTCOME_ERROR;
    }
    if (chosen.help) {
        printf("%s", usage);
        return OUTCOME_YES;
    }
    char *token = NULL;
    if (chosen.token_file != NULL && (token = file_read_token(chosen.token_file)) == NULL) {
        return OUTCOME_ERROR;
    }
    outcome result =
        token != NULL && daemon->token != NULL && strcmp(token, daemon->token) == 0
            ? print_error(
                  "the inspector's token must differ from the daemon's, since browsers hold it")
            : serve(daemon, &chosen, token);
    free(token);
    return result;
}
