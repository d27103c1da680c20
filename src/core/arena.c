#include "core/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

/* Stands just before the memory that the caller sees. */
struct mw_block {
    struct mw_block *older, *newer;
    size_t serial, bytes;
    char *raw;
};

enum { OVERHEAD = sizeof(struct mw_block) + MW_ALIGNMENT, PAGE = 4096, HUGE_BLOCK = 4 << 20 };

/* glibc hands freed memory back to the kernel at once, and an iteration that rewinds its scratch
 * then spends longer on page faults than on its work. Having seen one large block freed, glibc
 * keeps blocks up to that size; unlike mallopt, this leaves a host's own settings in force. */
static __attribute__((constructor)) void keep_freed_memory(void)
{
    void *volatile block = malloc(16 << 20);
    free(block);
}

static size_t padding_to(const char *address, size_t alignment)
{
    return -(uintptr_t)address % alignment;
}

static size_t offset_of_memory(const char *raw)
{
    return sizeof(struct mw_block) + padding_to(raw + sizeof(struct mw_block), MW_ALIGNMENT);
}

static struct mw_block *block_of(const void *memory)
{
    return (struct mw_block *)memory - 1;
}

/* Huge pages spare a large array most of its page faults and address translations. */
static void advise_huge_pages(char *memory, size_t bytes)
{
    if (bytes < HUGE_BLOCK)
        return;
    const size_t skipped = padding_to(memory, PAGE);
    madvise(memory + skipped, (bytes - skipped) / PAGE * PAGE, MADV_HUGEPAGE);
}

static void *link_block(mw_arena *arena, struct mw_block header)
{
    const size_t offset = offset_of_memory(header.raw);
    char *memory = header.raw + offset;
    struct mw_block *block = block_of(memory);
    *block = header;
    if (block->older)
        block->older->newer = block;
    *(block->newer ? &block->newer->older : &arena->newest) = block;
    arena->bytes += block->bytes;
    ASAN_POISON_MEMORY_REGION(memory + block->bytes, OVERHEAD - offset);
    return memory;
}

void *mw_arena_allocate(mw_arena *arena, size_t bytes, _Bool zeroed)
{
    if (bytes > PTRDIFF_MAX - OVERHEAD)
        return NULL;
    char *raw = zeroed ? calloc(bytes + OVERHEAD, 1) : malloc(bytes + OVERHEAD);
    if (!raw)
        return NULL;
    advise_huge_pages(raw, bytes);
    return link_block(arena, (struct mw_block){arena->newest, NULL, arena->n_made++, bytes, raw});
}

void *mw_arena_resize(mw_arena *arena, void *memory, size_t bytes)
{
    if (!memory)
        return mw_arena_allocate(arena, bytes, 0);
    if (bytes > PTRDIFF_MAX - OVERHEAD)
        return NULL;
    struct mw_block header = *block_of(memory);
    const size_t old_offset = offset_of_memory(header.raw);
    ASAN_UNPOISON_MEMORY_REGION(header.raw, header.bytes + OVERHEAD);
    header.raw = realloc(header.raw, bytes + OVERHEAD);
    if (!header.raw)
        return NULL;
    const size_t offset = offset_of_memory(header.raw);
    if (offset != old_offset)
        memmove(header.raw + offset, header.raw + old_offset,
                bytes < header.bytes ? bytes : header.bytes);
    arena->bytes -= header.bytes;
    header.bytes = bytes;
    return link_block(arena, header);
}

static const struct mw_block *unlink_block(mw_arena *arena, const void *memory)
{
    const struct mw_block *block = block_of(memory);
    if (block->older)
        block->older->newer = block->newer;
    *(block->newer ? &block->newer->older : &arena->newest) = block->older;
    arena->bytes -= block->bytes;
    return block;
}

void mw_arena_transfer(mw_arena *from, mw_arena *to, const void *memory)
{
    const struct mw_block *block = unlink_block(from, memory);
    link_block(to, (struct mw_block){to->newest, NULL, to->n_made++, block->bytes, block->raw});
}

void mw_arena_release(mw_arena *arena, const void *memory)
{
    if (memory)
        free(unlink_block(arena, memory)->raw);
}

void mw_arena_rewind(mw_arena *arena, size_t mark)
{
    while (arena->newest && arena->newest->serial >= mark)
        mw_arena_release(arena, arena->newest + 1);
}
