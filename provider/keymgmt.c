/* Key management: what OpenSSL does with an EVP_PKEY of ours, apart from using it. */
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <string.h>

#include "keymgmt.h"

#define SEED_PARAM "seed"

static struct key_slot *slot_new(const struct provider *provider, const struct algorithm *algorithm)
{
    struct key_slot *slot = allocate(provider, sizeof *slot);

    if (slot)
        *slot = (struct key_slot){provider, algorithm, NULL};
    return slot;
}

static void slot_free(void *keydata)
{
    struct key_slot *slot = keydata;

    if (slot)
        key_release(slot->key);
    OPENSSL_free(slot);
}

/* Takes over the reference to key. If key is NULL, fails and changes nothing. */
static bool slot_fill(struct key_slot *slot, struct key *key)
{
    if (!key)
        return false;
    key_release(slot->key);
    slot->key = key;
    return true;
}

/* A new slot of the same type as model, which takes over the reference to key. */
static struct key_slot *slot_holding(const struct key_slot *model, struct key *key)
{
    struct key_slot *slot = key ? slot_new(model->provider, model->algorithm) : NULL;

    if (slot)
        slot->key = key;
    else
        key_release(key);
    return slot;
}

static int has(const void *keydata, int selection)
{
    const struct key_slot *slot = keydata;

    if (!slot)
        return 0;
    if (selection & PRIVATE)
        return slot->key && slot->key->secret;
    return slot->key || !(selection & PUBLIC);
}

static void *duplicate(const void *keydata, int selection)
{
    const struct key_slot *slot = keydata;
    struct key *key = slot->key;

    if (!key || !(selection & (PRIVATE | PUBLIC)))
        return slot_new(slot->provider, slot->algorithm);
    if (!key->secret || (selection & PRIVATE))
        return slot_holding(slot, key_retain(key));

    const struct bytes pk = {key_public(key), algorithm_public_bytes(slot->algorithm)};

    if (!pk.data)
        return NULL;
    return slot_holding(slot, key_from_bytes(slot->provider, slot->algorithm, NO_BYTES, pk));
}

/* The reference is a decoder's slot. */
static void *load(const void *reference, size_t size)
{
    return size == sizeof(struct key_slot) ? duplicate(reference, PRIVATE | PUBLIC) : NULL;
}

static int match(const void *keydata1, const void *keydata2, int selection)
{
    const struct key_slot *a = keydata1;
    const struct key_slot *b = keydata2;

    if (a->algorithm != b->algorithm)
        return 0;
    if (!(selection & (PRIVATE | PUBLIC)))
        return 1;
    if (!a->key || !b->key)
        return 0;
    if (!(selection & PUBLIC))
        return a->key->secret && b->key->secret &&
               !CRYPTO_memcmp(a->key->secret, b->key->secret, algorithm_secret_bytes(a->algorithm));

    const uint8_t *pk_a = key_public(a->key);
    const uint8_t *pk_b = key_public(b->key);

    return pk_a && pk_b && !memcmp(pk_a, pk_b, algorithm_public_bytes(a->algorithm));
}

/* A secret key was checked when it came in. A quick check of a public key is the full one, since
 * any use of the key needs that verdict anyway. */
static int validate(const void *keydata, int selection, int check_type)
{
    struct key *key = NULL;

    (void)check_type;
    if (!(selection & (PRIVATE | PUBLIC)))
        return 1;

    bool ok = key_take(&key, keydata, selection & PRIVATE);

    if (ok && (selection & PUBLIC))
        ok = key_is_valid(key);
    key_release(key);
    return ok;
}

/* ---- Raw bytes ---- */

/* Leaves *out alone if the parameter is absent. */
static bool read_bytes(const struct provider *provider, const OSSL_PARAM params[], const char *name,
                       struct bytes *out)
{
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);

    if (!param)
        return true;
    if (param->data_type != OSSL_PARAM_OCTET_STRING || !param->data)
        return FAIL(provider, REASON_PARAMETER, "%s must be an octet string", name);
    *out = (struct bytes){param->data, param->data_size};
    return true;
}

static int import(void *keydata, int selection, const OSSL_PARAM params[])
{
    struct key_slot *slot = keydata;
    struct bytes sk = NO_BYTES;
    struct bytes pk = NO_BYTES;

    if (!(selection & (PRIVATE | PUBLIC)))
        return 1;
    if ((selection & PRIVATE) && !read_bytes(slot->provider, params, OSSL_PKEY_PARAM_PRIV_KEY, &sk))
        return 0;
    return read_bytes(slot->provider, params, OSSL_PKEY_PARAM_PUB_KEY, &pk) &&
           slot_fill(slot, key_from_bytes(slot->provider, slot->algorithm, sk, pk));
}

int keymgmt_export(void *keydata, int selection, OSSL_CALLBACK *param_cb, void *cbarg)
{
    const struct key_slot *slot = keydata;
    OSSL_PARAM params[] = {OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END};
    OSSL_PARAM *next = params;

    if ((selection & PUBLIC) && slot->key) {
        const uint8_t *pk = key_public(slot->key);

        if (!pk)
            return 0;
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, (void *)pk,
                                                    algorithm_public_bytes(slot->algorithm));
    }
    if ((selection & PRIVATE) && has(slot, PRIVATE))
        *next = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, slot->key->secret,
                                                  algorithm_secret_bytes(slot->algorithm));
    return param_cb(params, cbarg);
}

static const OSSL_PARAM *raw_types(int selection)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
        OSSL_PARAM_END,
    };

    return selection & (PRIVATE | PUBLIC) ? types : NULL;
}

/* ---- Parameters ---- */

static bool report_number(OSSL_PARAM params[], const char *name, size_t value)
{
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

    return !param || OSSL_PARAM_set_size_t(param, value);
}

static bool report_public(OSSL_PARAM params[], const char *name, const struct key_slot *slot)
{
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

    if (!param || !slot->key)
        return true;

    const uint8_t *pk = key_public(slot->key);

    return pk && OSSL_PARAM_set_octet_string(param, pk, algorithm_public_bytes(slot->algorithm));
}

static int get_params(void *keydata, OSSL_PARAM params[])
{
    const struct key_slot *slot = keydata;
    const struct algorithm *algorithm = slot->algorithm;
    OSSL_PARAM *secret = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_PRIV_KEY);

    return report_number(params, OSSL_PKEY_PARAM_BITS, algorithm_set(algorithm)->prime_bits) &&
           report_number(params, OSSL_PKEY_PARAM_SECURITY_BITS,
                         algorithm_security_bits(algorithm)) &&
           report_number(params, OSSL_PKEY_PARAM_MAX_SIZE, algorithm_public_bytes(algorithm)) &&
           report_public(params, OSSL_PKEY_PARAM_PUB_KEY, slot) &&
           report_public(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, slot) &&
           (!secret || !has(slot, PRIVATE) ||
            OSSL_PARAM_set_octet_string(secret, slot->key->secret,
                                        algorithm_secret_bytes(algorithm)));
}

static const OSSL_PARAM *gettable_params(void *provider)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
        OSSL_PARAM_END,
    };

    (void)provider;
    return types;
}

/* A TLS server stores the client's share this way. Validating it here, not when encapsulating,
 * makes libssl answer a bad share with illegal_parameter instead of internal_error. */
static int set_params(void *keydata, const OSSL_PARAM params[])
{
    struct key_slot *slot = keydata;
    struct bytes pk = NO_BYTES;

    if (!read_bytes(slot->provider, params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, &pk))
        return 0;
    if (!pk.data)
        return 1;

    struct key *key = key_from_bytes(slot->provider, slot->algorithm, NO_BYTES, pk);

    if (key && key_peer(key))
        return slot_fill(slot, key);
    key_release(key);
    return 0;
}

static const OSSL_PARAM *settable_params(void *provider)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
        OSSL_PARAM_END,
    };

    (void)provider;
    return types;
}

/* ---- Generation ---- */

struct generator {
    struct key_slot model;
    int selection;
    bool seeded;
    uint8_t seed[FORESHORE_SEED_BYTES];
};

static int gen_set_params(void *context, const OSSL_PARAM params[])
{
    struct generator *generator = context;
    const struct provider *provider = generator->model.provider;
    const struct algorithm *algorithm = generator->model.algorithm;
    const OSSL_PARAM *group = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);
    const char *name = NULL;
    struct bytes seed = NO_BYTES;

    if (group &&
        (!OSSL_PARAM_get_utf8_string_ptr(group, &name) || strcmp(name, algorithm->name) != 0))
        return FAIL(provider, REASON_PARAMETER, "the only group is %s", algorithm->name);
    if (!read_bytes(provider, params, SEED_PARAM, &seed))
        return 0;
    if (!seed.data)
        return 1;
    if (algorithm->x25519_bytes)
        return FAIL(provider, REASON_PARAMETER, "a hybrid key takes no seed");
    if (seed.size != sizeof generator->seed)
        return FAIL(provider, REASON_PARAMETER, "a seed has %zu bytes, not %zu",
                    sizeof generator->seed, seed.size);
    memcpy(generator->seed, seed.data, seed.size);
    generator->seeded = true;
    return 1;
}

static const OSSL_PARAM *gen_settable_params(void *generator, void *provider)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, NULL, 0),
        OSSL_PARAM_octet_string(SEED_PARAM, NULL, 0),
        OSSL_PARAM_END,
    };

    (void)generator;
    (void)provider;
    return types;
}

static void gen_cleanup(void *generator)
{
    OPENSSL_clear_free(generator, sizeof(struct generator));
}

static void *gen_init(const struct provider *provider, const struct algorithm *algorithm,
                      int selection, const OSSL_PARAM params[])
{
    struct generator *generator = allocate(provider, sizeof *generator);

    if (!generator)
        return NULL;
    generator->model = (struct key_slot){provider, algorithm, NULL};
    generator->selection = selection;
    if (gen_set_params(generator, params))
        return generator;
    gen_cleanup(generator);
    return NULL;
}

static void *gen(void *context, OSSL_CALLBACK *progress, void *argument)
{
    const struct generator *generator = context;
    const struct key_slot *model = &generator->model;

    (void)progress;
    (void)argument;
    /* A TLS server asks for parameters alone, to hold the client's share. */
    if (!(generator->selection & (PRIVATE | PUBLIC)))
        return slot_new(model->provider, model->algorithm);
    return slot_holding(model, key_generate(model->provider, model->algorithm,
                                            generator->seeded ? generator->seed : NULL));
}

/* ---- Tables ---- */

/* OpenSSL does not tell a constructor which algorithm it was fetched for: each needs its own. */
#define KEYMGMT(name, ...)                                                                         \
    static void *new_##name(void *provider)                                                        \
    {                                                                                              \
        return slot_new(provider, &algorithm_##name);                                              \
    }                                                                                              \
    static void *gen_init_##name(void *provider, int selection, const OSSL_PARAM params[])         \
    {                                                                                              \
        return gen_init(provider, &algorithm_##name, selection, params);                           \
    }                                                                                              \
    static const OSSL_DISPATCH keymgmt_##name[] = {                                                \
        FUNCTION(KEYMGMT_NEW, new_##name),                                                         \
        FUNCTION(KEYMGMT_FREE, slot_free),                                                         \
        FUNCTION(KEYMGMT_HAS, has),                                                                \
        FUNCTION(KEYMGMT_DUP, duplicate),                                                          \
        FUNCTION(KEYMGMT_LOAD, load),                                                              \
        FUNCTION(KEYMGMT_MATCH, match),                                                            \
        FUNCTION(KEYMGMT_VALIDATE, validate),                                                      \
        FUNCTION(KEYMGMT_IMPORT, import),                                                          \
        FUNCTION(KEYMGMT_IMPORT_TYPES, raw_types),                                                 \
        FUNCTION(KEYMGMT_EXPORT, keymgmt_export),                                                  \
        FUNCTION(KEYMGMT_EXPORT_TYPES, raw_types),                                                 \
        FUNCTION(KEYMGMT_GET_PARAMS, get_params),                                                  \
        FUNCTION(KEYMGMT_GETTABLE_PARAMS, gettable_params),                                        \
        FUNCTION(KEYMGMT_SET_PARAMS, set_params),                                                  \
        FUNCTION(KEYMGMT_SETTABLE_PARAMS, settable_params),                                        \
        FUNCTION(KEYMGMT_GEN_INIT, gen_init_##name),                                               \
        FUNCTION(KEYMGMT_GEN_SET_PARAMS, gen_set_params),                                          \
        FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, gen_settable_params),                                \
        FUNCTION(KEYMGMT_GEN, gen),                                                                \
        FUNCTION(KEYMGMT_GEN_CLEANUP, gen_cleanup),                                                \
        {0, NULL},                                                                                 \
    };
FOR_EACH_ALGORITHM(KEYMGMT)

#define ROW(name, oid, ...) {NAMES(name, oid), PROPERTIES, keymgmt_##name, #name},
const OSSL_ALGORITHM keymgmt_algorithms[] = {FOR_EACH_ALGORITHM(ROW){NULL, NULL, NULL, NULL}};
