#include "message.h"

#include <mpi.h>
#include <string.h>
#include <unistd.h>

/* MPI counts bytes in an int, so larger blocks travel in pieces. */
enum { LARGEST_PIECE = 1 << 30, NAP_MICROSECONDS = 200, NAPS_BEFORE_GIVING_UP = 200 };
enum { TAG_TO_COORDINATOR, TAG_REPLY, TAG_BODY = 2 };

/* MPI's own waiting spins, which would take the core from a rank that shares it. */
static void await(MPI_Request *request)
{
    int is_done = 0;
    for (int n_tries = 0; MPI_Test(request, &is_done, MPI_STATUS_IGNORE), !is_done; n_tries++)
        if (n_tries > 1000)
            usleep(NAP_MICROSECONDS);
}

static int piece_size(size_t size, size_t offset)
{
    return (int)MIN(size - offset, (size_t)LARGEST_PIECE);
}

void broadcast(void *unused, void *bytes, size_t size)
{
    (void)unused;
    for (size_t offset = 0; offset < size; offset += LARGEST_PIECE) {
        MPI_Request request;
        MPI_Ibcast((char *)bytes + offset, piece_size(size, offset), MPI_BYTE, 0, MPI_COMM_WORLD,
                   &request);
        await(&request);
    }
}

/* A message is its head, then a body: the outputs' descriptions, followed by their bytes. */
typedef struct head {
    message message;
    size_t body_size;
} head;

static void move_body(bool sends, int rank, int tag, char *body, size_t size)
{
    for (size_t offset = 0; offset < size; offset += LARGEST_PIECE) {
        MPI_Request request;
        if (sends)
            MPI_Isend(body + offset, piece_size(size, offset), MPI_BYTE, rank, tag, MPI_COMM_WORLD,
                      &request);
        else
            MPI_Irecv(body + offset, piece_size(size, offset), MPI_BYTE, rank, tag, MPI_COMM_WORLD,
                      &request);
        await(&request);
    }
}

void send_message(int rank, const message *sent)
{
    const mw_task_output *outputs = sent->trade.given;
    head lead = {*sent, sent->trade.n_given * sizeof *outputs};
    for (size_t i = 0; i < sent->trade.n_given; i++)
        lead.body_size += outputs[i].size;
    g_autofree char *body = g_malloc(lead.body_size);
    char *end = body + sent->trade.n_given * sizeof *outputs;
    for (size_t i = 0; i < sent->trade.n_given; i++) {
        ((mw_task_output *)body)[i] = outputs[i];
        end = outputs[i].size ? mempcpy(end, outputs[i].bytes, outputs[i].size) : end;
    }
    const int tag = sent->kind == REPLY ? TAG_REPLY : TAG_TO_COORDINATOR;
    move_body(true, rank, tag, (char *)&lead, sizeof lead);
    move_body(true, rank, tag + TAG_BODY, body, lead.body_size);
}

bool receive_message(bool is_reply, message *received)
{
    const int tag = is_reply ? TAG_REPLY : TAG_TO_COORDINATOR;
    MPI_Status status;
    int has_come = 0;
    for (int n_naps = 0;
         MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &has_come, &status), !has_come;
         usleep(NAP_MICROSECONDS))
        if (n_naps++ == NAPS_BEFORE_GIVING_UP)
            return false;
    head lead;
    move_body(false, status.MPI_SOURCE, tag, (char *)&lead, sizeof lead);
    *received = lead.message;
    received->rank = status.MPI_SOURCE;
    mw_task_output *outputs = received->storage = g_malloc(lead.body_size);
    move_body(false, received->rank, tag + TAG_BODY, received->storage, lead.body_size);
    const char *bytes = (const char *)(outputs + received->trade.n_given);
    for (size_t i = 0; i < received->trade.n_given; bytes += outputs[i++].size)
        outputs[i].bytes = bytes;
    received->trade.given = outputs;
    return true;
}

void free_message(message *received)
{
    g_clear_pointer(&received->storage, g_free);
}
