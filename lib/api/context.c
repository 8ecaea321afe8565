/* Contexts. */
#include "../system.h"
#include "internal.h"

static const backend *backend_by_name(const char *name)
{
    const backend *found = backend_at(0);
    for (size_t i = 1; name && found && !name_matches(name, found->name); i++)
        found = backend_at(i);
    return found;
}

int foreshore_ctx_new(foreshore_ctx **ctx, const char *set, const char *backend_name,
                      const foreshore_hooks *hooks)
{
    const foreshore_hooks given = hooks ? *hooks : (foreshore_hooks){0};
    if (ctx)
        *ctx = NULL;
    if (!ctx || !given.allocate != !given.release)
        return FORESHORE_ERROR_ARGUMENT;
    const set_entry *entry = set_entry_by_name(set ? set : FORESHORE_DEFAULT_SET);
    if (!entry)
        return FORESHORE_ERROR_SET;
    const backend *chosen = backend_by_name(backend_name);
    if (!chosen)
        return FORESHORE_ERROR_BACKEND;

    const allocator memory = {given.allocate ? given.allocate : foreshore_system_allocate,
                              given.release ? given.release : foreshore_system_release, given.user};
    *ctx = memory.allocate(memory.user, sizeof **ctx);
    if (!*ctx)
        return FORESHORE_ERROR_MEMORY;
    **ctx = (foreshore_ctx){{entry->set, chosen->single, memory, NULL, chosen->lanes},
                            &entry->description,
                            chosen,
                            given.random ? given.random : foreshore_system_random};
    return FORESHORE_OK;
}

void foreshore_ctx_free(foreshore_ctx *ctx)
{
    if (ctx)
        ctx->setup.memory.release(ctx->setup.memory.user, ctx, sizeof *ctx);
}

const foreshore_set *foreshore_ctx_set(const foreshore_ctx *ctx)
{
    return ctx ? ctx->description : NULL;
}

const char *foreshore_ctx_backend(const foreshore_ctx *ctx)
{
    return ctx ? ctx->backend->name : NULL;
}
