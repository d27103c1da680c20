/* Where a result goes. It is written into a hidden folder beside its destination, and takes the
 * destination's place in one step. */
#pragma once

#include "io/folder/format.h"
#include "manyway/io.h"

#include <sys/types.h>

typedef struct mw_destination {
    const char *shown; /* as the user wrote it */
    const char *path;  /* absolute, with links resolved */
    bool exists;
    mode_t permissions;  /* if it exists */
    json_t *old_files;   /* of the result to be replaced, by name; NULL if there is none */
    const char *staging; /* the hidden folder, while it holds files of ours */
} mw_destination;

/* Fails if a result may not be saved there. Close the destination in either case. */
mw_status mw_open_destination(mw_run *run, const char *folder, const mw_save_options *options,
                              mw_destination *destination);

mw_status mw_make_staging_folder(mw_run *run, mw_destination *destination);

/* Puts the staging folder, which holds `new_files`, in place. */
mw_status mw_publish_staging_folder(mw_run *run, mw_destination *destination, json_t *new_files);

/* Removes a staging folder that was not published. */
void mw_close_destination(mw_destination *destination);
