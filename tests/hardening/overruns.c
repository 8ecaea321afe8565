/* Makes each call run out of workspace, at one depth after another: most of the arena is taken
 * before the walk begins. Usage: overruns set:calls...  Prints a line for each overrun. */
#include "fixture.h"

#define PAINT 0xc3

static nike_set real, crowded;
static size_t room, walks, live_blocks;

/* The guard is as long as the block, so that no overrun passes it. */
static void *allocate(void *user, size_t size)
{
    (void)user;
    live_blocks++;
    return memset(malloc(2 * size), PAINT, 2 * size);
}

static void release(void *user, void *memory, size_t size)
{
    (void)user;
    live_blocks--;
    REQUIRE(all_bytes_are((uint8_t *)memory + size, size, PAINT), "a write past the workspace");
    free(memory);
}

static void crowded_walk(workspace *ws, struct walk *w)
{
    const size_t spare = (ws->memory.size - ws->memory.used) / ARENA_ALIGN * ARENA_ALIGN;
    arena_take(&ws->memory, spare - size_min(room, spare));
    walks++;
    real.walk(ws, w);
}

static void overrun_call(fixture *f, call which)
{
    static call_outputs wanted;
    const call_outputs *out = &f->out;
    foreshore_ctx *peer_ctx = (foreshore_ctx *)f->peer; /* its first member */
    const nike_set *set = f->ctx->setup.set;
    const size_t live = live_blocks;
    SUCCEEDS(fixture_call(f, which));
    wanted = *out;

    real = crowded = *set;
    crowded.walk = crowded_walk;
    f->ctx->setup.set = peer_ctx->setup.set = &crowded;
    int status;
    for (room = walks = 0; (status = fixture_call(f, which)) == FORESHORE_ERROR_MEMORY;
         room += room / 2 + ARENA_ALIGN) {
        REQUIRE(all_bytes_are(out->secret, out->secret_bytes, 0) &&
                    all_bytes_are(out->published, out->published_bytes, 0),
                "%s ran out of workspace, with outputs that are not zero", call_names[which]);
        (void)puts(call_names[which]);
    }
    f->ctx->setup.set = peer_ctx->setup.set = set;

    SUCCEEDS(status);
    REQUIRE(room || !walks, "%s walked with no room", call_names[which]);
    REQUIRE(memcmp(out->secret, wanted.secret, out->secret_bytes) == 0 &&
                memcmp(out->published, wanted.published, out->published_bytes) == 0,
            WHERE ": %s gave a wrong result in a tight workspace", WHERE_IS(f->ctx),
            call_names[which]);
    REQUIRE(live_blocks == live, "%s leaked memory", call_names[which]);
}

int main(int argc, char **argv)
{
    (void)argc;
    each_call(argv + 1, overrun_call, (foreshore_hooks){.allocate = allocate, .release = release});
    return 0;
}
