/* XML's entities, which GML uses too. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The character that an entity such as &amp; or &#233; at `*at` stands for, or 0; moves past it. */
static inline gunichar mw_take_entity(char **at)
{
    static const char *const names[] = {"&amp;", "&quot;", "&lt;", "&gt;", "&apos;"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_has_prefix(*at, names[i])) {
            *at += strlen(names[i]);
            return (gunichar) "&\"<>'"[i];
        }
    }
    if ((*at)[1] != '#')
        return 0;
    const bool is_hex = (*at)[2] == 'x';
    char *end = NULL;
    const unsigned long code = strtoul(*at + 2 + is_hex, &end, is_hex ? 16 : 10);
    if (*end != ';' || code == 0 || code > G_MAXUINT32 || !g_unichar_validate((gunichar)code))
        return 0;
    *at = end + 1;
    return (gunichar)code;
}
