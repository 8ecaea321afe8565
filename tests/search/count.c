/* Counts a derive on the portable back end, for one of the list SETS that "set.h" defines.
 *
 * Reads the set's place in the list as one byte, a public key and a secret key. Prints the back
 * end's prices, then the multiplications plus squarings of the walk alone, and of the derive. */
#define FORESHORE_ONE_UNIT
#define FORESHORE_COUNT
#include "../../crypto_nike/common/unit.c"

#include "../../crypto_nike/common/field/ref/kernels.c"

#include "set.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void *allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

int main(void)
{
    static const nike_set *const sets[] = {SETS, NULL};
    static uint8_t input[4096], out[2048];
    if (fread(input, 1, sizeof input, stdin) == 0)
        return 1;
    const nike_set *set = sets[input[0]];
    const uint8_t *pk = input + 1, *sk = pk + set_public_key_bytes(set);

    field_counts walked = {0}, derived = {0};
    call_setup in = {set, field_shape_ref, {allocate, release, NULL}, &walked, NULL};
    int status = nike_act(&in, out, RESULT_CURVE, NULL, PEER_VALIDATED, sk);
    in.counts = &derived;
    status |= nike_act(&in, out, RESULT_SECRET, pk, PEER_UNCHECKED, sk);

    field_shape shape;
    field_shape_ref(&shape, set->bits, set->two_adicity);
    printf("%u %u %u %" PRIu64 " %" PRIu64 "\n", shape.prices.square, shape.prices.term,
           shape.prices.addition, walked.multiplications + walked.squarings,
           derived.multiplications + derived.squarings);
    return status != STATUS_OK;
}
