#include "core/dictionary.h"

#include "core/hash.h"

#include <endian.h>
#include <string.h>

enum { FIRST_SLOTS = 32, CACHED_SLOTS = 1 << 14, SMALLEST_CHUNK = 512, LARGEST_CHUNK = 1 << 20 };

/* Most labels are short. These stand in the slot itself, so that a look-up misses the cache once.
 */
typedef struct mw_dictionary_slot {
    uint32_t hash;  /* IS_LONG is one of its bits */
    int32_t number; /* the code plus 1, or 0 if the slot is free */
    union {
        uint64_t packed;  /* up to seven bytes, and their count */
        const char *text; /* its length stands just before it */
    };
} slot;

static const uint32_t IS_LONG = 1U << 31U;

/* Reads from both ends, since a loop over so few bytes is mostly mispredicted. */
static inline uint64_t pack(const char *text, size_t length)
{
    const unsigned char *byte = (const unsigned char *)text;
    if (length < sizeof(uint32_t))
        return length ? byte[0] | byte[length / 2] << 8U | byte[length - 1] << 16U : 0;
    uint32_t head, tail;
    memcpy(&head, text, sizeof head);
    memcpy(&tail, text + length - sizeof tail, sizeof tail);
    return head | (uint64_t)(le32toh(tail) >> 8U) << 32U;
}

static inline slot key_of(const char *text, size_t length)
{
    if (length >= sizeof(uint64_t))
        return (slot){(uint32_t)mw_hash(text, length) | IS_LONG, .text = text};
    const uint64_t packed = pack(text, length) | (uint64_t)length << 56U;
    return (slot){(uint32_t)mw_hash(&packed, sizeof packed) & ~IS_LONG, .packed = packed};
}

static inline size_t length_of(const char *stored)
{
    uint32_t length;
    memcpy(&length, stored - sizeof length, sizeof length);
    return length;
}

/* Shorter texts come first, as 9 does before 10. */
static inline int compare(const char *text, size_t length, const char *stored)
{
    if (length != length_of(stored))
        return length < length_of(stored) ? -1 : 1;
    return memcmp(text, stored, length);
}

/* The slot that holds the key, or the free one where it belongs. */
static inline slot *find_slot(const mw_dictionary *dictionary, slot key, size_t length)
{
    for (size_t at = key.hash;; at++) {
        slot *found = &dictionary->slots[at & (dictionary->n_slots - 1)];
        if (!found->number)
            return found;
        if (found->hash == key.hash &&
            (key.hash & IS_LONG ? compare(key.text, length, found->text) == 0
                                : found->packed == key.packed))
            return found;
    }
}

static void place(mw_dictionary *dictionary, slot filled)
{
    size_t at = filled.hash & (dictionary->n_slots - 1);
    while (dictionary->slots[at].number)
        at = (at + 1) & (dictionary->n_slots - 1);
    dictionary->slots[at] = filled;
}

static mw_status make_slots(mw_run *run, mw_dictionary *dictionary)
{
    MW_NEW(run, dictionary->slots, dictionary->n_slots);
    for (size_t code = 0; code < dictionary->count; code++) {
        slot filled = key_of(dictionary->text[code], length_of(dictionary->text[code]));
        filled.number = (int32_t)code + 1;
        place(dictionary, filled);
    }
    return MW_OK;
}

static mw_status grow(mw_run *run, mw_dictionary *dictionary)
{
    const slot *old = dictionary->slots;
    const size_t n_old = dictionary->n_slots, n_slots = n_old ? 2 * n_old : FIRST_SLOTS;
    if (dictionary->count > INT32_MAX / 2)
        return mw_fail(run, MW_BAD_DATA, "there are over a billion distinct labels, the limit");
    MW_RESIZE(run, dictionary->text, n_slots / 2);
    if (old)
        MW_NEW(run, dictionary->slots, n_slots);
    dictionary->n_slots = n_slots;
    for (size_t i = 0; old && i < n_old; i++)
        if (old[i].number)
            place(dictionary, old[i]);
    mw_release(run, old);
    return MW_OK;
}

static mw_status store(mw_run *run, mw_dictionary *dictionary, const char *text, size_t length)
{
    const uint32_t short_length = (uint32_t)length;
    const size_t size = sizeof short_length + length + 1;
    if (size > dictionary->n_spare) {
        const size_t chunk = size + MW_MIN(SMALLEST_CHUNK + 16 * dictionary->count, LARGEST_CHUNK);
        MW_NEW_UNSET(run, dictionary->spare, chunk);
        dictionary->n_spare = chunk;
    }
    char *copy = mempcpy(dictionary->spare, &short_length, sizeof short_length);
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
    /* Identifiers often ascend. While texts do, only the last can recur, and no slots are needed.
     */
    if (!dictionary->slots) {
        const size_t count = dictionary->count;
        const int order = count > 0 ? compare(text, length, dictionary->text[count - 1]) : 1;
        if (order >= 0) {
            *code = (int32_t)count - (order == 0);
            return order == 0 ? MW_OK : store(run, dictionary, text, length);
        }
        MW_TRY(make_slots(run, dictionary));
    }
    slot key = key_of(text, length);
    slot *found = find_slot(dictionary, key, length);
    if (!found->number) {
        MW_TRY(store(run, dictionary, text, length));
        key.number = (int32_t)dictionary->count;
        if (key.hash & IS_LONG)
            key.text = dictionary->text[key.number - 1];
        *found = key;
    }
    *code = found->number - 1;
    return MW_OK;
}

mw_status mw_flush_texts(mw_run *run, mw_text_queue *queue)
{
    for (size_t i = 0; i < queue->count; i++) {
        const struct mw_queued_text *next = &queue->waiting[i];
        MW_TRY(mw_dictionary_add(run, next->dictionary, next->text, next->length, next->code));
    }
    queue->count = 0;
    return MW_OK;
}

mw_status mw_queue_text(mw_run *run, mw_text_queue *queue, mw_dictionary *dictionary,
                        const char *text, size_t length, int32_t *code)
{
    if (!dictionary->slots || dictionary->n_slots <= CACHED_SLOTS)
        return mw_dictionary_add(run, dictionary, text, length, code);
    if (queue->count == MW_QUEUED_TEXTS || length > MW_QUEUED_LENGTH)
        MW_TRY(mw_flush_texts(run, queue));
    if (length > MW_QUEUED_LENGTH)
        return mw_dictionary_add(run, dictionary, text, length, code);
    __builtin_prefetch(&dictionary->slots[key_of(text, length).hash & (dictionary->n_slots - 1)]);
    struct mw_queued_text *last = &queue->waiting[queue->count++];
    last->dictionary = dictionary;
    last->code = code;
    last->length = (unsigned char)length;
    memcpy(last->text, text, length);
    return MW_OK;
}

int32_t mw_dictionary_find(const mw_dictionary *dictionary, const char *text, size_t length)
{
    if (dictionary->slots)
        return find_slot(dictionary, key_of(text, length), length)->number - 1;
    for (size_t low = 0, high = dictionary->count; low < high;) {
        const size_t middle = (low + high) / 2;
        const int order = compare(text, length, dictionary->text[middle]);
        if (order == 0)
            return (int32_t)middle;
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
    }
    return MW_MISSING_CODE;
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
