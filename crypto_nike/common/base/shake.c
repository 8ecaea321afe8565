#include "shake.h"

#define SHAKE_RATE 136

static uint64_t keccak_rotate(uint64_t x, unsigned count)
{
    return x << (count & 63) | x >> (-count & 63);
}

/* A call hashes a few blocks, so the constants are computed from their definitions. */
static void keccak_permute(uint64_t *a)
{
    unsigned lfsr = 1;
    for (unsigned round = 0; round < 24; round++) {
        uint64_t row[5];
        for (unsigned x = 0; x < 5; x++)
            row[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        UNROLL
        for (unsigned i = 0; i < 25; i++)
            a[i] ^= row[(i + 4) % 5] ^ keccak_rotate(row[(i + 1) % 5], 1);

        uint64_t moving = a[1];
        UNROLL
        for (unsigned t = 0, x = 1, y = 0; t < 24; t++) {
            unsigned next_y = (2 * x + 3 * y) % 5;
            x = y;
            y = next_y;
            uint64_t displaced = a[x + 5 * y];
            a[x + 5 * y] = keccak_rotate(moving, (t + 1) * (t + 2) / 2);
            moving = displaced;
        }

        for (unsigned y = 0; y < 25; y += 5) {
            memcpy(row, a + y, sizeof row);
            UNROLL
            for (unsigned x = 0; x < 5; x++)
                a[y + x] ^= ~row[(x + 1) % 5] & row[(x + 2) % 5];
        }

        for (unsigned j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1U << j) - 1);
            lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x171);
        }
    }
}

static void shake_mix(shake *s, unsigned position, uint8_t byte)
{
    s->state[position >> 3] ^= (uint64_t)byte << (8 * (position & 7));
}

INTERNAL void shake_start(shake *s, const char *label, const char *name)
{
    memset(s, 0, sizeof *s);
    shake_absorb(s, label, strlen(label));
    shake_absorb(s, name, strlen(name) + 1);
}

INTERNAL void shake_absorb(shake *s, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        shake_mix(s, s->position++, ((const uint8_t *)data)[i]);
        if (s->position == SHAKE_RATE) {
            keccak_permute(s->state);
            s->position = 0;
        }
    }
}

INTERNAL void shake_squeeze(shake *s, uint8_t *out, size_t size)
{
    if (!s->squeezing) {
        shake_mix(s, s->position, 0x1f);
        shake_mix(s, SHAKE_RATE - 1, 0x80);
        s->position = SHAKE_RATE;
        s->squeezing = true;
    }
    for (size_t i = 0; i < size; i++, s->position++) {
        if (s->position == SHAKE_RATE) {
            keccak_permute(s->state);
            s->position = 0;
        }
        out[i] = (uint8_t)(s->state[s->position >> 3] >> (8 * (s->position & 7)));
    }
}

INTERNAL uint64_t shake_word(shake *s)
{
    uint8_t bytes[8];
    uint64_t word = 0;
    shake_squeeze(s, bytes, sizeof bytes);
    for (unsigned i = 0; i < sizeof bytes; i++)
        word |= (uint64_t)bytes[i] << (8 * i);
    return word;
}
