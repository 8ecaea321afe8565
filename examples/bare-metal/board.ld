/* The MPS2 AN386, cut down to what a small device has. The stack lies lowest, so that it cannot
 * grow into the data. */
MEMORY {
    flash (rx) : ORIGIN = 0x00000000, LENGTH = 128K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 1024K
}
SECTIONS {
    .text : { LONG(board_stack_top) KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
    .ARM.exidx : { *(.ARM.exidx*) } > flash
    .stack (NOLOAD) : { . += 32K; board_stack_top = .; } > ram
    .data : { *(.data*) } > ram
    .bss (NOLOAD) : { board_bss_start = .; *(.bss*) board_bss_end = .; } > ram
}
ASSERT(SIZEOF(.data) == 0, "board_reset() copies no initial values")
