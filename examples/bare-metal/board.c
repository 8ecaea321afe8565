/* Start-up, and output through the debugger's semihosting. */
#include "board.h"

#include <stdint.h>
#include <string.h>

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, EXIT_NORMALLY = 0x20026, EXIT_IN_ERROR = 0x20023 };

extern char board_bss_start[], board_bss_end[];

static void semihost(uintptr_t operation, uintptr_t argument)
{
    register uintptr_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void board_print(const char *text)
{
    semihost(SYS_WRITE0, (uintptr_t)text);
}

static void board_reset(void)
{
    memset(board_bss_start, 0, (uintptr_t)board_bss_end - (uintptr_t)board_bss_start);
    semihost(SYS_EXIT, main() == 0 ? EXIT_NORMALLY : EXIT_IN_ERROR);
}

static void board_fault(void)
{
    semihost(SYS_EXIT, EXIT_IN_ERROR);
}

/* Reset, NMI and hard fault. */
static void (*const vectors[])(void)
    __attribute__((section(".vectors"), used)) = {board_reset, board_fault, board_fault};
