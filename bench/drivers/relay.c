// Calls the C interface for bench/drivers/dock_c.py, and times each call here, apart from the pipe.
//
// Reads lines of "ADAPTER COMMAND ARGUMENTS" and writes lines of "SECONDS REPLY". The commands "create" and
// "destroy" stand for those functions.

#define _POSIX_C_SOURCE 200809L

#include <agent_dock.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        void *adapter;
        char command[32], *reply = NULL;
        int arguments;
        if (sscanf(line, "%p %31s %n", &adapter, command, &arguments) != 2) return 1;
        double start = now();
        if (strcmp(command, "create") == 0) {
            adapter = ad_adapter_create();
        } else if (strcmp(command, "destroy") == 0) {
            ad_adapter_destroy(adapter);
        } else {
            ad_call(adapter, command, line + arguments, &reply);
        }
        double seconds = now() - start;
        if (reply) {
            printf("%.9f %s\n", seconds, reply);
        } else {
            printf("%.9f %p\n", seconds, adapter);
        }
        fflush(stdout);
        ad_free_string(reply);
    }
    return 0;
}
