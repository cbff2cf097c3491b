/* The disk is an image of memory from 0x7C00, where the BIOS loads its first sector. */
SECTIONS {
    .boot 0x7C00 : { *(.boot) }
    .program 0x8000 : { *(.text*) *(.rodata*) *(.data*) *(.got*) }
    ASSERT(. <= 0x98000, "boot.S loads less than this")
    .bss 0x200000 : {
        *(.bss*) *(COMMON)
        . = ALIGN(64) + 1M;
        stack_top = .;
    }
    /DISCARD/ : { *(.eh_frame*) *(.note*) *(.comment) }
}
