/* The checker as a Linux program, which reads its tables from standard input. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "checker.h"

enum { MAX_TABLES = 64 };

const zjh_kernel *kernel_to_check(size_t position) { return zjh_usable_kernel(position); }

char *fenced_memory(void) {
    char *all = mmap(NULL, 3 * FENCED_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || mprotect(all + FENCED_SIZE, FENCED_SIZE, PROT_READ | PROT_WRITE)) {
        perror("fenced memory");
        give_up();
    }
    return all + FENCED_SIZE;
}

void say(const char *text) { fputs(text, stdout); }

void give_up(void) { exit(EXIT_FAILURE); }

int main(void) {
    static saved_table tables[MAX_TABLES];
    check_tables(tables, fread(tables, sizeof *tables, MAX_TABLES, stdin));
}
