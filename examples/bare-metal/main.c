/* Two parties agree on a secret, with all memory static. -DSET names the parameter set. */
#include "board.h"

#include <foreshore.h>
#include <foreshore_workspace.h>
#include <string.h>

#define QUOTE(name) #name
#define NAME_OF(set) QUOTE(set)

static uint8_t buffer[FORESHORE_REF_WORKSPACE_BYTES(SET)];

static struct {
    uint8_t pk[1200], sk[400]; /* enough for any set */
    uint8_t secret[FORESHORE_SHARED_SECRET_BYTES];
} alice, bob;

/* NOT RANDOM, since this board has no generator. A real device reads its own here. */
static int count_up(void *user, uint8_t *out, size_t size)
{
    uint8_t *counter = user;
    for (size_t i = 0; i < size; i++)
        out[i] = (*counter)++;
    return 0;
}

static void print_secret(const uint8_t *secret)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < FORESHORE_SHARED_SECRET_BYTES; i++)
        board_print((const char[]){digits[secret[i] >> 4], digits[secret[i] & 15], 0});
    board_print("\n");
}

int main(void)
{
    uint8_t counter = 0;
    const foreshore_hooks hooks = {.random = count_up, .user = &counter};
    foreshore_ctx *ctx;
    int status = foreshore_ctx_new_in(&ctx, NAME_OF(SET), NULL, &hooks, buffer, sizeof buffer);
    if (status == FORESHORE_OK)
        status = foreshore_keypair(ctx, alice.pk, alice.sk);
    if (status == FORESHORE_OK)
        status = foreshore_keypair(ctx, bob.pk, bob.sk);
    if (status == FORESHORE_OK)
        status = foreshore_derive(ctx, alice.secret, bob.pk, alice.sk);
    if (status == FORESHORE_OK)
        status = foreshore_derive(ctx, bob.secret, alice.pk, bob.sk);
    if (status != FORESHORE_OK) {
        board_print(foreshore_strerror(status));
        return 1;
    }
    print_secret(alice.secret);
    print_secret(bob.secret);
    return memcmp(alice.secret, bob.secret, sizeof bob.secret) != 0;
}
