#include "core/dictionary.h"

#include "core/hash.h"

#include <string.h>

enum { FIRST_SLOTS = 32, SMALLEST_CHUNK = 512, LARGEST_CHUNK = 1 << 20 };

struct mw_dictionary_slot {
    uint32_t hash, length;
    const char *text; /* NULL if the slot is free; its code stands just before it */
};

static int32_t code_of(const struct mw_dictionary_slot *slot)
{
    int32_t code;
    memcpy(&code, slot->text - sizeof code, sizeof code);
    return code;
}

/* The slot that holds the text, or the free one where it belongs. */
static struct mw_dictionary_slot *find_slot(const mw_dictionary *dictionary, const char *text,
                                            size_t length, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct mw_dictionary_slot *slot = &dictionary->slots[at & (dictionary->n_slots - 1)];
        if (!slot->text ||
            (slot->hash == hash && slot->length == length && memcmp(slot->text, text, length) == 0))
            return slot;
    }
}

static mw_status grow(mw_run *run, mw_dictionary *dictionary)
{
    const struct mw_dictionary_slot *old = dictionary->slots;
    const size_t n_old = dictionary->n_slots, n_slots = n_old ? 2 * n_old : FIRST_SLOTS;
    if (dictionary->count > INT32_MAX / 2)
        return mw_fail(run, MW_BAD_DATA, "there are over a billion distinct labels, the limit");
    MW_RESIZE(run, dictionary->text, n_slots / 2);
    MW_NEW(run, dictionary->slots, n_slots);
    dictionary->n_slots = n_slots;
    for (size_t i = 0; i < n_old; i++)
        if (old[i].text)
            *find_slot(dictionary, old[i].text, old[i].length, old[i].hash) = old[i];
    mw_release(run, old);
    return MW_OK;
}

static mw_status store(mw_run *run, mw_dictionary *dictionary, const char *text, size_t length)
{
    const int32_t code = (int32_t)dictionary->count;
    const size_t size = sizeof code + length + 1;
    if (size > dictionary->n_spare) {
        const size_t chunk = size + MW_MIN(SMALLEST_CHUNK + 16 * dictionary->count, LARGEST_CHUNK);
        MW_NEW_UNSET(run, dictionary->spare, chunk);
        dictionary->n_spare = chunk;
    }
    char *copy = mempcpy(dictionary->spare, &code, sizeof code);
    memcpy(copy, text, length);
    copy[length] = '\0';
    dictionary->spare += size;
    dictionary->n_spare -= size;
    dictionary->text[dictionary->count++] = copy;
    return MW_OK;
}

mw_status mw_dictionary_add(mw_run *run, mw_dictionary *dictionary, const char *text, size_t length,
                            int32_t *code)
{
    if (2 * dictionary->count == dictionary->n_slots)
        MW_TRY(grow(run, dictionary));
    const uint32_t hash = (uint32_t)mw_hash(text, length);
    struct mw_dictionary_slot *slot = find_slot(dictionary, text, length, hash);
    if (!slot->text) {
        MW_TRY(store(run, dictionary, text, length));
        *slot = (struct mw_dictionary_slot){hash, (uint32_t)length,
                                            dictionary->text[dictionary->count - 1]};
    }
    *code = code_of(slot);
    return MW_OK;
}

int32_t mw_dictionary_find(const mw_dictionary *dictionary, const char *text, size_t length)
{
    if (dictionary->count == 0)
        return MW_MISSING_CODE;
    const struct mw_dictionary_slot *slot =
        find_slot(dictionary, text, length, (uint32_t)mw_hash(text, length));
    return slot->text ? code_of(slot) : MW_MISSING_CODE;
}

mw_status mw_match_labels(mw_run *run, mw_labels labels, mw_labels known, int32_t **positions)
{
    MW_NEW_UNSET(run, *positions, labels.count);
    const size_t mark = mw_mark(run);
    mw_dictionary dictionary = {0};
    int32_t *first_position;
    MW_NEW_UNSET(run, first_position, known.count);
    for (size_t i = known.count; i-- > 0;) {
        int32_t code;
        MW_TRY(mw_dictionary_add(run, &dictionary, known.text[i], strlen(known.text[i]), &code));
        first_position[code] = (int32_t)i;
    }
    for (size_t i = 0; i < labels.count; i++) {
        const int32_t code =
            mw_dictionary_find(&dictionary, labels.text[i], strlen(labels.text[i]));
        (*positions)[i] = code == MW_MISSING_CODE ? code : first_position[code];
    }
    mw_rewind(run, mark);
    return MW_OK;
}
