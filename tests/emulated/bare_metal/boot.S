/* A boot sector: loads the rest of the disk, enters 64-bit mode, turns the vector registers on and
 * calls the checker. */
#define PAGE_TABLES 0x1000
#define WRITABLE_PAGE 0x03
#define LARGE_PAGE 0x80

    .section .boot, "ax"
    .code16
    cld
    xor %ax, %ax
    mov %ax, %ds
    mov %ax, %es
    mov %ax, %ss
    mov $0x7C00, %sp

    /* Fill memory from 0x8000 to 0x98000, 32 KB at a time. The BIOS left the drive in %dl. */
1:  mov $disk_request, %si
    mov $0x42, %ah
    int $0x13
    addw $64, first_sector
    addw $0x800, segment
    cmpw $0x9800, segment
    jb 1b
    cli

    /* Map the first gigabyte to itself, in 2 MB pages. */
    mov $PAGE_TABLES, %di
    mov $3 * 4096, %cx
    rep stosb
    movl $PAGE_TABLES + 0x1000 + WRITABLE_PAGE, PAGE_TABLES
    movl $PAGE_TABLES + 0x2000 + WRITABLE_PAGE, PAGE_TABLES + 0x1000
    mov $PAGE_TABLES + 0x2000, %di
    mov $LARGE_PAGE + WRITABLE_PAGE, %eax
    mov $512, %cx
1:  mov %eax, (%di)
    add $1 << 21, %eax
    add $8, %di
    loop 1b
    mov $PAGE_TABLES, %eax
    mov %eax, %cr3

    mov $1 << 5 | 1 << 9 | 1 << 18, %eax /* PAE, OSFXSR, OSXSAVE */
    mov %eax, %cr4
    mov $0xC0000080, %ecx /* EFER */
    rdmsr
    or $1 << 8, %eax /* long mode */
    wrmsr
    lgdt descriptors
    mov $1 << 31 | 1 << 1 | 1, %eax /* paging, coprocessor, protection */
    mov %eax, %cr0
    ljmp $8, $long_mode

    .code64
long_mode:
    xor %ecx, %ecx
    xor %edx, %edx
    mov $0xE7, %eax /* the x87, SSE, AVX and AVX-512 registers */
    xsetbv
    mov $stack_top, %esp
    call start

    .balign 8
disk_request:
    .word 16, 64, 0 /* its own size, sectors, offset */
segment:
    .word 0x800
first_sector:
    .quad 2

descriptors: /* The null descriptor doubles as the operand of lgdt. */
    .word 15
    .long descriptors
    .word 0
    .quad 0x00209A0000000000 /* 64-bit code */

    .org 510
    .word 0xAA55

    .section .rodata
    .balign 8
    .globl tables, tables_end
tables:
    .incbin "tables.bin"
tables_end:
