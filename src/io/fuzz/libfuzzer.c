/* libFuzzer's entry into the target that FUZZ_TARGET names. */
#include "manyway/method.h"
#include "tests/targets.h"

#include <stdlib.h>
#include <string.h>

/* The fuzzer is built without the methods. */
const mw_method *const *mw_methods(void)
{
    static const mw_method *const none[] = {NULL};
    return none;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const fuzz_target *target = fuzz_targets;
    while (strcmp(target->name, getenv("FUZZ_TARGET")) != 0)
        target++;
    target->take(bytes, size);
    return 0;
}
