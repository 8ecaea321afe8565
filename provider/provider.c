/* The module's entry point. */
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/opensslv.h>
#include <openssl/params.h>

#include "foreshore.h"
#include "provider.h"

static const OSSL_ALGORITHM *query_operation(void *provider, int operation, int *no_cache)
{
    (void)provider;
    *no_cache = 0;
    switch (operation) {
    case OSSL_OP_KEYMGMT:
        return keymgmt_algorithms;
    case OSSL_OP_KEYEXCH:
        return exchange_algorithms;
    case OSSL_OP_KEM:
        return kem_algorithms;
    case OSSL_OP_ENCODER:
        return encoder_algorithms;
    case OSSL_OP_DECODER:
        return decoder_algorithms;
    default:
        return NULL;
    }
}

static const OSSL_PARAM *gettable_params(void *provider)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };

    (void)provider;
    return types;
}

static bool report_text(OSSL_PARAM params[], const char *name, const char *text)
{
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

    return !param || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *provider, OSSL_PARAM params[])
{
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);

    (void)provider;
    return report_text(params, OSSL_PROV_PARAM_NAME, "foreshore") &&
           report_text(params, OSSL_PROV_PARAM_VERSION, foreshore_version()) &&
           report_text(params, OSSL_PROV_PARAM_BUILDINFO, OPENSSL_VERSION_TEXT) &&
           (!status || OSSL_PARAM_set_int(status, 1));
}

static const OSSL_ITEM *get_reason_strings(void *provider)
{
    (void)provider;
    return reason_strings;
}

static void teardown(void *context)
{
    struct provider *provider = context;

    OSSL_LIB_CTX_free(provider->libctx);
    OPENSSL_free(provider);
}

static const OSSL_DISPATCH provider_functions[] = {
    FUNCTION(PROVIDER_QUERY_OPERATION, query_operation),
    FUNCTION(PROVIDER_GET_CAPABILITIES, tls_capabilities),
    FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable_params),
    FUNCTION(PROVIDER_GET_PARAMS, get_params),
    FUNCTION(PROVIDER_GET_REASON_STRINGS, get_reason_strings),
    FUNCTION(PROVIDER_TEARDOWN, teardown),
    {0, NULL},
};

static const OSSL_DISPATCH *find(const OSSL_DISPATCH *functions, int id)
{
    while (functions->function_id && functions->function_id != id)
        functions++;
    return functions;
}

/* Lets `x509 -text` and `asn1parse` print a key type's name, and tells the files in config/ that we
 * are loaded. A name that the application has taken is no error. */
static void name_oids(const OSSL_CORE_HANDLE *core, OSSL_FUNC_core_obj_create_fn *create)
{
    ERR_set_mark();
#define NAME_OID(name, oid, ...) create(core, oid, #name, #name);
    FOR_EACH_ALGORITHM(NAME_OID)
    ERR_pop_to_mark();
}

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
    int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                           const OSSL_DISPATCH **out, void **provctx)
{
    /* If the application runs on another libcrypto, ours must still work when that one unloads us
     * at exit. If the two are one, it is initialised already and this changes nothing. */
    if (!OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL))
        return 0;

    struct provider *provider = OPENSSL_zalloc(sizeof *provider);

    if (!provider)
        return 0;
    provider->core = handle;
    provider->new_error = OSSL_FUNC_core_new_error(find(in, OSSL_FUNC_CORE_NEW_ERROR));
    provider->set_error_debug =
        OSSL_FUNC_core_set_error_debug(find(in, OSSL_FUNC_CORE_SET_ERROR_DEBUG));
    provider->vset_error = OSSL_FUNC_core_vset_error(find(in, OSSL_FUNC_CORE_VSET_ERROR));
    provider->libctx = OSSL_LIB_CTX_new_child(handle, in);
    if (!provider->libctx) {
        teardown(provider);
        return 0;
    }
    name_oids(handle, OSSL_FUNC_core_obj_create(find(in, OSSL_FUNC_CORE_OBJ_CREATE)));
    *out = provider_functions;
    *provctx = provider;
    return 1;
}
