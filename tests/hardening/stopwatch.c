/* Times a fixed secret against random ones, in random order, in the manner of dudect.
 * Usage: stopwatch seconds backend target...  A target is a set, or "field:" or "lanes:" and a set.
 * Prints: target, 1 if the secret was random, and the nanoseconds of thread CPU time. */
#include "fixture.h"
#include "lib/system.h"

#include <time.h>

#define FIELD_REPEATS 16

static double now(void)
{
    struct timespec time;
    REQUIRE(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) == 0, "no CPU clock");
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void draw(void *out, size_t size)
{
    SUCCEEDS(foreshore_system_random(NULL, out, size));
}

static uint32_t draw_number(void)
{
    uint32_t number = 0;
    draw(&number, sizeof number);
    return number;
}

static void time_field(const char *target, const char *set, const char *backend_name, double end)
{
    const bool lanes = target[0] == 'l';
    foreshore_ctx *ctx = NULL;
    SUCCEEDS(library_ctx_new(&ctx, set, backend_name, NULL));
    while (now() < end) {
        uint8_t secret[PROBE_BYTES], coin = 0;
        draw(&coin, 1);
        draw(secret, sizeof secret);
        for (size_t i = 0; i < sizeof secret; i++)
            secret[i] &= (uint8_t)ct_from_bit(coin);
        const double start = now();
        SUCCEEDS(library_probe_field(ctx, lanes, FIELD_REPEATS, secret, secret));
        (void)printf("%s %d %.0f\n", target, coin & 1, now() - start);
    }
    foreshore_ctx_free(ctx);
}

/* Both classes prepare alike. A walk that retries draws its points from the key and the curve, so
 * it gets a fresh curve each time. */
static void time_walk(const char *set, const char *backend_name, double end)
{
    static fixture f;
    uint8_t fixed[KEY_BYTES];
    fixture_open(&f, set, backend_name, (foreshore_hooks){0});
    fixture_set_edge(&f, EDGE_LIGHTEST);
    memcpy(fixed, f.in.secret.sk, sizeof fixed);
    while (now() < end) {
        const uint32_t coin = draw_number() & 1;
        if (!f.set->deterministic)
            fixture_move_peer(&f, draw_number());
        fixture_set_secret(&f, draw_number());
        for (size_t i = 0; i < f.set->secret_key_bytes; i++)
            f.in.secret.sk[i] = (uint8_t)ct_select(ct_from_bit(coin), f.in.secret.sk[i], fixed[i]);
        const double start = now();
        SUCCEEDS(fixture_call(&f, CALL_derive));
        (void)printf("%s %u %.0f\n", set, (unsigned)coin, now() - start);
    }
    fixture_close(&f);
}

int main(int argc, char **argv)
{
    for (int i = 3; i < argc; i++) {
        const double end = now() + 1e9 * strtod(argv[1], NULL);
        const char *colon = strchr(argv[i], ':');
        const char *backend_name = strcmp(argv[2], "fastest") ? argv[2] : library_backend_at(0);
        if (colon)
            time_field(argv[i], colon + 1, backend_name, end);
        else
            time_walk(argv[i], backend_name, end);
    }
    return 0;
}
