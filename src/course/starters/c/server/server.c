/* A Night Train server that has reached stage 1: it answers pings and says goodbye. */

#define _POSIX_C_SOURCE 200809L /* Asks the headers for sockets and dprintf. */

#include <arpa/inet.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Sends one message. Every message ends in a line feed. */
static void send_line(int client, const char *line) {
    dprintf(client, "%s\n", line);
}

/* Talks to one client until it quits or goes away. */
static void serve(int client) {
    char line[1024];
    for (;;) {
        ssize_t count = read(client, line, sizeof line - 1); /* Waits until some bytes arrive. */
        if (count <= 0) { /* The connection is closed (0) or broken (-1). */
            return;
        }
        /* A shortcut: this takes one read for one line. Stage 2 shows why that is wrong. */
        line[count] = '\0';
        if (strncmp(line, "CPING", 5) == 0) {
            send_line(client, "PINGB");
        } else if (strncmp(line, "QUITR", 5) == 0) {
            send_line(client, "QUITC");
            return;
        }
    }
}

/* Returns a socket that listens on the port, or ends the program. */
static int listen_on(int port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(port), /* The network wants the high byte first. */
        /* Only this computer can reach 127.0.0.1. Use "0.0.0.0" to let others in. */
        .sin_addr.s_addr = inet_addr("127.0.0.1"),
    };
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    int yes = 1; /* Without SO_REUSEADDR, the port stays blocked for a minute after a restart. */
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) < 0 ||
        bind(listener, (struct sockaddr *)&address, sizeof address) < 0 ||
        listen(listener, SOMAXCONN) < 0) {
        perror("Cannot listen");
        exit(EXIT_FAILURE);
    }
    return listener;
}

int main(int argc, char *argv[]) {
    const char *port_text = argc > 1 ? argv[1] : getenv("PORT");
    int port = port_text ? atoi(port_text) : 1873;
    signal(SIGPIPE, SIG_IGN); /* Or else a write to a closed connection ends the program. */

    int listener = listen_on(port);
    fprintf(stderr, "Listening on port %d\n", port);
    for (;;) {
        int client = accept(listener, NULL, NULL); /* Waits until a client connects. */
        if (client < 0) {
            perror("accept");
            continue;
        }
        serve(client);
        close(client);
    }
}
