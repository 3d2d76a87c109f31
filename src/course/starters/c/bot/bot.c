/* A whole Night Train player. To make it play better, change choose_vote. */

#define _POSIX_C_SOURCE 200809L /* Asks the headers for sockets, getline and dprintf. */

#include <netdb.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SEATS = 6, MAX_NIGHTS = 4 };

/* What the bot knows when it must vote. Seats are numbered 0 to 5. */
struct turn {
    bool is_night; /* By night we choose a victim. By day we accuse the original ghost. */
    int own_seat;
    int choices[SEATS]; /* The seats that we may vote for. There is at least one. */
    int choice_count;
    bool noise[MAX_NIGHTS]; /* For each night so far: did a ghost walk past our seat? */
    int night_count;
};

/* Returns one of the choices. So far this only takes another seat after each night. */
static int choose_vote(const struct turn *turn) {
    return turn->choices[turn->night_count % turn->choice_count];
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Reads the fields of a vote request: 2$| Anna: 0 || Ben(ghost): 1 || ... | */
static void read_turn(struct turn *turn, char *fields) {
    turn->own_seat = atoi(strtok(fields, "|"));
    turn->choice_count = 0;
    char *text;
    for (int seat = 0; seat < SEATS && (text = strtok(NULL, "|")); seat++) {
        if (seat != turn->own_seat && !strstr(text, "ghost): ") && !strstr(text, "(kicked off): ")) {
            turn->choices[turn->choice_count++] = seat;
        }
    }
}

static void handle_announcement(int server, const char *text, struct turn *turn, bool is_alone) {
    puts(text);
    bool heard_noise = strcmp(text, "You heard some noise") == 0;
    if (heard_noise || strcmp(text, "The night was quiet for you.") == 0) {
        if (turn->night_count < MAX_NIGHTS) {
            turn->noise[turn->night_count++] = heard_noise;
        }
    } else if (starts_with(text, "Please wait, ")) {
        dprintf(server, "READY\n"); /* We have no vote, so nobody needs to wait for us. */
    } else if (starts_with(text, "Game over:")) {
        turn->night_count = 0;
        if (is_alone) {
            dprintf(server, "QUITR\n");
        }
    }
}

/* Plays until the connection ends, and returns whether the server said goodbye.
   With no lobby, it plays one game alone. */
static bool play(int server, const char *lobby) {
    dprintf(server, "LOGIN$CBot\n");
    if (lobby) {
        dprintf(server, "JOINL$%s\n", lobby);
    } else {
        dprintf(server, "CRTLB\nSTGAM\n");
    }

    /* One read may bring half a line, or three lines. getline gives us whole lines. */
    FILE *input = fdopen(server, "r");
    char *line = NULL;
    size_t capacity = 0;
    struct turn turn = {0};
    bool said_goodbye = false;
    while (!said_goodbye && getline(&line, &capacity, input) > 0) {
        line[strcspn(line, "\n")] = '\0';
        char *fields = line + strnlen(line, 6);
        if (starts_with(line, "SPING")) {
            dprintf(server, "PINGB\n");
        } else if (starts_with(line, "CHNAM")) {
            printf("My name is %s\n", fields);
        } else if (starts_with(line, "GVOTR") || starts_with(line, "HVOTR")) {
            turn.is_night = starts_with(line, "GVOTR");
            read_turn(&turn, fields);
            dprintf(server, "CVOTE$%d$%d\n", turn.own_seat, choose_vote(&turn));
        } else if (starts_with(line, "CHATM")) {
            puts(fields);
        } else if (starts_with(line, "CONSM")) {
            handle_announcement(server, fields, &turn, lobby == NULL);
        } else if (starts_with(line, "QUITC")) {
            said_goodbye = true;
        }
    }
    free(line);
    fclose(input); /* This closes the socket too. */
    return said_goodbye;
}

/* Returns a connected socket, or -1. A host can have several addresses, so it tries each. */
static int connect_to(const char *host, const char *port) {
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM}, *addresses;
    if (getaddrinfo(host, port, &wanted, &addresses) != 0) {
        return -1;
    }
    int server = -1;
    for (struct addrinfo *address = addresses; address && server < 0; address = address->ai_next) {
        server = socket(address->ai_family, SOCK_STREAM, 0);
        if (server >= 0 && connect(server, address->ai_addr, address->ai_addrlen) < 0) {
            close(server);
            server = -1;
        }
    }
    freeaddrinfo(addresses);
    return server;
}

int main(int argc, char *argv[]) {
    const char *host = argc > 1 ? argv[1] : getenv("HOST");
    const char *port = argc > 2 ? argv[2] : getenv("PORT");
    const char *lobby = argc > 3 ? argv[3] : getenv("LOBBY");
    host = host ? host : "127.0.0.1";
    port = port ? port : "1873";
    signal(SIGPIPE, SIG_IGN);         /* Or else a write to a closed connection ends the program. */
    setvbuf(stdout, NULL, _IOLBF, 0); /* Prints each line at once, also into a pipe. */

    int server = connect_to(host, port);
    if (server < 0) {
        fprintf(stderr, "%s:%s: cannot connect\n", host, port);
        return EXIT_FAILURE;
    }
    if (!play(server, lobby)) {
        fprintf(stderr, "%s:%s: the server closed the connection\n", host, port);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
