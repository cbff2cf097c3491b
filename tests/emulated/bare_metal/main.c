/* The checker with no operating system, on Bochs, whose memory starts as zeros. */
#include "checker.h"

enum { CONSOLE_PORT = 0xE9, SHUTDOWN_PORT = 0x8900 };
enum { PAGE_DIRECTORY = 0x3000, PAGE_SIZE = 1 << 21, FIRST_FREE_PAGE = 16 };

extern const saved_table tables[], tables_end[];

static void send(uint16_t port, const char *text) {
    for (; *text; text++) __asm__ volatile("outb %0, %1" : : "a"(*text), "d"(port));
}

/* Bochs is slow, so it gets only the kernel that the CPU would be given. */
const zjh_kernel *kernel_to_check(size_t position) {
    return position == 0 ? zjh_usable_kernel(0) : NULL;
}

void say(const char *text) { send(CONSOLE_PORT, text); }

void give_up(void) {
    send(SHUTDOWN_PORT, "Shutdown");
    for (;;) __asm__ volatile("hlt");
}

/* One page, between two that are unmapped before anything has touched them. */
char *fenced_memory(void) {
    _Static_assert((int)FENCED_SIZE == PAGE_SIZE, "both ends must meet an unmapped page");
    static uintptr_t page = FIRST_FREE_PAGE;
    volatile uint64_t *directory = (uint64_t *)PAGE_DIRECTORY;
    page += 2;
    directory[page - 1] = directory[page + 1] = 0;
    return (char *)(page * PAGE_SIZE);
}

void *memcpy(void *to, const void *from, size_t size) {
    void *start = to;
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
    return start;
}

void *memset(void *to, int byte, size_t size) {
    void *start = to;
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
    return start;
}

void start(void) {
    __builtin_cpu_init();
    check_tables(tables, tables_end - tables);
    give_up();
}
