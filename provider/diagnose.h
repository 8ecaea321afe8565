/* A decoder that never gives a result, and fails on a bad key of ours to say what is wrong.
 *
 * OSSL_STORE, through which the openssl program reads keys, drops the errors of key decoders and
 * says only "unsupported". It keeps those of the decoders that come before them, and tries first
 * one from PEM to PEM. The key decoders refuse the same files, except for two-block hybrids: they
 * see one block at a time. */
#ifndef FORESHORE_PROVIDER_DIAGNOSE_H
#define FORESHORE_PROVIDER_DIAGNOSE_H

#include "provider.h"

extern const OSSL_DISPATCH diagnose_functions[];

#endif
