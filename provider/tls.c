/* Tells libssl of our TLS 1.3 groups. */
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/prov_ssl.h>
#include <string.h>

#include "algorithm.h"

static int announce(const struct algorithm *algorithm, unsigned id, OSSL_CALLBACK *callback,
                    void *argument)
{
    char *name = (char *)algorithm->name;
    const size_t size = strlen(name) + 1;
    unsigned security_bits = algorithm_security_bits(algorithm);
    unsigned is_kem = 1;
    int oldest = TLS1_3_VERSION;
    int no_limit = 0;
    int never = -1;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME, name, size),
        OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, name, size),
        OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_ALG, name, size),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &id),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &security_bits),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_IS_KEM, &is_kem),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &oldest),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &no_limit),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &never),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &never),
        OSSL_PARAM_END,
    };

    return callback(params, argument);
}

#define GROUPS(set, plain_id, hybrid_id)                                                           \
    {&algorithm_##set, plain_id}, {&algorithm_x25519_##set, hybrid_id},
static const struct group {
    const struct algorithm *algorithm;
    unsigned id;
} groups[] = {FOR_EACH_TLS_SET(GROUPS){NULL, 0}};

int tls_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *cb, void *arg)
{
    (void)provctx;
    if (strcmp(capability, "TLS-GROUP") != 0)
        return 0;
    for (const struct group *group = groups; group->algorithm; group++)
        if (!announce(group->algorithm, group->id, cb, arg))
            return 0;
    return 1;
}
