/* The messages between the ranks and the coordinator, which is a thread of rank 0. */
#pragma once

#include "manyway/tasks.h"

#include <glib.h>

typedef enum message_kind {
    TRADE,    /* to the coordinator */
    FINISHED, /* to the coordinator: the rank's fit is over, with its status and error as an output
               */
    REPLY,
} message_kind;

typedef struct message {
    message_kind kind;
    int rank;       /* that sent it */
    mw_trade trade; /* whose `given` are the outputs that it carries, in either direction */
    size_t begin, end;
    void *storage; /* of a received message */
} message;

void send_message(int rank, const message *sent);

/* Waits, without keeping a core busy, for a reply or else for a message to the coordinator. Returns
 * false if none came within a twentieth of a second. */
bool receive_message(bool is_reply, message *received);
void free_message(message *received);

/* From rank 0 to all, in any size. */
void broadcast(void *unused, void *bytes, size_t size);
