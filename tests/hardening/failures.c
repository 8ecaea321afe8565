/* Fails each allocation of each call in turn, and then the random source. The default hooks are
 * under test: the linker sends their malloc, free and getrandom here. Usage: failures set:calls...
 */
#include "fixture.h"
#include "lib/system.h"

#include <errno.h>
#include <sys/types.h>

#define UNWRITTEN 0xa5

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size);
void __real_free(void *memory);

static size_t allocations, failing_allocation, live_blocks, draws;
static enum { RANDOM_WORKS, RANDOM_FAILS, RANDOM_STOPS_SHORT } random_source;

void *__wrap_malloc(size_t size)
{
    if (++allocations == failing_allocation)
        return NULL;
    live_blocks++;
    return __real_malloc(size);
}

void __wrap_free(void *memory)
{
    live_blocks -= memory != NULL;
    __real_free(memory);
}

ssize_t __wrap_getrandom(void *out, size_t size, unsigned flags)
{
    (void)flags;
    draws++;
    memset(out, 1, size);
    errno = ENOSYS;
    if (random_source == RANDOM_WORKS)
        return (ssize_t)size;
    return random_source == RANDOM_FAILS ? -1 : (ssize_t)size - 1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void expect(fixture *f, call which, int wanted)
{
    static call_inputs before;
    const size_t live = live_blocks;
    const call_outputs *out = &f->out;
    const char *name = call_names[which];
    before = f->in;
    memset(&f->out, UNWRITTEN, sizeof f->out);
    allocations = draws = 0;

    const int status = fixture_call(f, which);
    REQUIRE(status == wanted, WHERE ": %s returned %d, not %d", WHERE_IS(f->ctx), name, status,
            wanted);
    REQUIRE(live_blocks == live, WHERE ": %s leaked memory", WHERE_IS(f->ctx), name);
    REQUIRE(memcmp(&before, &f->in, sizeof before) == 0, "%s changed its inputs", name);
    REQUIRE(out->secret[out->secret_bytes] == UNWRITTEN &&
                out->published[out->published_bytes] == UNWRITTEN,
            "%s wrote past an output", name);
    if (status == FORESHORE_OK)
        return;
    REQUIRE(all_bytes_are(out->secret, out->secret_bytes, 0) &&
                all_bytes_are(out->published, out->published_bytes, 0),
            WHERE ": %s failed with outputs that are not zero", WHERE_IS(f->ctx), name);
    const size_t keys = out->secret_bytes / FORESHORE_SHARED_SECRET_BYTES;
    for (size_t i = 0; which == CALL_derive_batch && i < keys; i++)
        REQUIRE(out->verdicts[i] == status, "a failed batch gave the verdict %d", out->verdicts[i]);
    (void)printf("%s\n", status == FORESHORE_ERROR_MEMORY ? "allocation" : "draw");
}

/* A batch that is refused the workspace for lanes takes its keys one by one. */
static bool batch_recovers(fixture *f, const call_outputs *right)
{
    allocations = 0;
    return fixture_call(f, CALL_derive_batch) == FORESHORE_OK &&
           memcmp(f->out.secret, right->secret, right->secret_bytes) == 0 &&
           memcmp(f->out.verdicts, right->verdicts, sizeof right->verdicts) == 0;
}

static void fail_call(fixture *f, call which)
{
    static call_outputs right;
    expect(f, which, FORESHORE_OK);
    right = f->out;
    const size_t needed = allocations, drawn = draws;
    const bool has_lanes = which == CALL_derive_batch && library_has_lanes(f->ctx);
    for (failing_allocation = needed; failing_allocation; failing_allocation--) {
        const bool recovers = has_lanes && batch_recovers(f, &right);
        expect(f, which, recovers ? FORESHORE_OK : FORESHORE_ERROR_MEMORY);
    }
    for (random_source = RANDOM_STOPS_SHORT; random_source != RANDOM_WORKS; random_source--)
        if (drawn)
            expect(f, which, FORESHORE_ERROR_RANDOM);
}

int main(int argc, char **argv)
{
    (void)argc;
    foreshore_ctx stale, *ctx = &stale;
    failing_allocation = allocations + 1;
    REQUIRE(foreshore_ctx_new(&ctx, NULL, NULL, NULL) == FORESHORE_ERROR_MEMORY && !ctx,
            "ctx_new ignored a failed allocation");
    failing_allocation = 0;

    each_call(argv + 1, fail_call, (foreshore_hooks){.random = foreshore_system_random});
    REQUIRE(live_blocks == 0, "a context or a peer leaked memory");
    return 0;
}
