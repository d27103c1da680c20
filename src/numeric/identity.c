#include "numeric/identity.h"

#include "core/hash.h"

#include <cblas.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <string.h>

/* The linker's name for the start of the library that holds this code. */
extern const char own_image[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));

/* The notes hold the build ID, which the linker hashes from the whole library. */
static uint64_t hash_notes(void)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)own_image;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(own_image + header->e_phoff);
    uint64_t hash = 0;
    for (size_t i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_NOTE)
            hash ^= mw_hash(own_image + segments[i].p_vaddr, segments[i].p_filesz);
    return hash;
}

uint64_t mw_arithmetic_identity(const mw_run *run)
{
    const char *blas = openblas_get_corename(), *libc = gnu_get_libc_version();
    const uint64_t parts[] = {hash_notes(), run->kernels, mw_hash(blas, strlen(blas)),
                              mw_hash(libc, strlen(libc))};
    return mw_hash(parts, sizeof parts);
}
