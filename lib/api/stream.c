/* Secret keys from a caller's byte stream. */
#include "../../crypto_nike/common/keys/highctidh.h"
#include "../../crypto_nike/common/operations/key_action.h"
#include "internal.h"

typedef struct {
    byte_stream stream;
    const uint8_t *sk; /* in the workspace */
} stream_request;

static int stream_work(workspace *ws, void *job)
{
    stream_request *r = job;
    if (highctidh_has_set(ws->set)) {
        int8_t *exponents = arena_take(&ws->memory, ws->set->exponent_count);
        r->sk = (const uint8_t *)exponents;
        const bool drawn = highctidh_draw_key(ws->set, &ws->memory, exponents, &r->stream);
        return drawn ? FORESHORE_OK : FORESHORE_ERROR_RANDOM;
    }
    uint8_t *seed = arena_take_zeroed(&ws->memory, FORESHORE_SEED_BYTES);
    if (r->stream.read(r->stream.user, seed, FORESHORE_SEED_BYTES))
        return FORESHORE_ERROR_RANDOM;
    r->sk = expand_seed(ws, seed);
    return FORESHORE_OK;
}

int foreshore_secret_key_from_stream(const foreshore_ctx *ctx, uint8_t *sk,
                                     int (*read_bytes)(void *user, uint8_t *out, size_t size),
                                     void *user)
{
    if (!ctx || !sk || !read_bytes)
        return refuse(FORESHORE_ERROR_ARGUMENT, sk, ctx ? ctx->description->secret_key_bytes : 0);
    workspace ws;
    stream_request r = {{read_bytes, user}, NULL};
    const int status = call_run(&ws, &ctx->setup, stream_work, &r);
    deliver(status, sk, r.sk, ctx->description->secret_key_bytes);
    call_end(&ws, &ctx->setup);
    return status;
}
