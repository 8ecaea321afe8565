/* One secret key against many public keys, with one exchange in each vector lane where that wins.
 */
#include "../field/backends.h"
#include "key_action.h"

/* A walk in all lanes costs about as much as this many single ones. */
#define BATCH_FEWEST_LANES 5

/* Derives for the validated keys at these positions. Spare lanes repeat the first. */
static int batch_run_lanes(const call_setup *setup, uint8_t *secrets, const uint8_t *pks,
                           const size_t *positions, size_t count, const uint8_t *sk)
{
    const uint8_t *keys[FIELD_MAX_LANES];
    for (size_t lane = 0; lane < FIELD_MAX_LANES; lane++)
        keys[lane] = pks + positions[lane < count ? lane : 0] * set_public_key_bytes(setup->set);

    workspace ws;
    request r = {.pks = keys, .sk = sk, .form = RESULT_SECRET, .state = PEER_VALIDATED};
    const int status = call_run(&ws, setup, key_action_work, &r);
    for (size_t lane = 0; status == STATUS_OK && lane < count; lane++)
        memcpy(secrets + positions[lane] * SHARED_SECRET_BYTES,
               r.result + lane * result_spacing(setup->set), SHARED_SECRET_BYTES);
    call_end(&ws, setup);
    return status;
}

static int batch_in_lanes(const call_setup *setup, field_backend *lanes, uint8_t *secrets,
                          int *verdicts, const uint8_t *pks, size_t count, const uint8_t *sk)
{
    const size_t size = set_public_key_bytes(setup->set);
    const call_setup side_by_side = {setup->set, lanes, setup->memory, setup->counts};
    size_t positions[FIELD_MAX_LANES], waiting = 0;
    int status = STATUS_OK;

    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        key_verdict why = KEY_VALID;
        verdicts[i] = nike_validate(setup, &why, pks + i * size);
        if (verdicts[i] == STATUS_MEMORY)
            return STATUS_MEMORY;
        if (verdicts[i] == STATUS_OK)
            positions[waiting++] = i;
        if (waiting == FIELD_MAX_LANES || (i + 1 == count && waiting >= BATCH_FEWEST_LANES)) {
            status = batch_run_lanes(&side_by_side, secrets, pks, positions, waiting, sk);
            waiting = 0;
        }
    }
    for (size_t k = 0; status == STATUS_OK && k < waiting; k++)
        status = nike_act(setup, secrets + positions[k] * SHARED_SECRET_BYTES, RESULT_SECRET,
                          pks + positions[k] * size, PEER_VALIDATED, sk);
    return status;
}

static int batch_one_by_one(const call_setup *setup, uint8_t *secrets, int *verdicts,
                            const uint8_t *pks, size_t count, const uint8_t *sk)
{
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = nike_act(setup, secrets + i * SHARED_SECRET_BYTES, RESULT_SECRET,
                               pks + i * set_public_key_bytes(setup->set), PEER_UNCHECKED, sk);
        if (verdicts[i] == STATUS_MEMORY)
            return STATUS_MEMORY;
    }
    return STATUS_OK;
}

INTERNAL int batch_derive(const call_setup *setup, field_backend *lanes, uint8_t *secrets,
                          int *verdicts, const uint8_t *pks, size_t count, const uint8_t *sk)
{
    const nike_set *set = setup->set;
    const bool lanes_win =
        lanes && set->bits <= FIELD_LANES_MAX_BITS && !set->seed_bytes && !set->surface;
    int status = nike_check_secret_key(setup, sk);
    if (count)
        memset(secrets, 0, count * SHARED_SECRET_BYTES);
    if (status == STATUS_OK)
        status = lanes_win ? batch_in_lanes(setup, lanes, secrets, verdicts, pks, count, sk)
                           : batch_one_by_one(setup, secrets, verdicts, pks, count, sk);
    for (size_t i = 0; status != STATUS_OK && i < count; i++) {
        verdicts[i] = status;
        ct_wipe(secrets + i * SHARED_SECRET_BYTES, SHARED_SECRET_BYTES);
    }
    return status;
}
