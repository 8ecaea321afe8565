/* Prints each set's foreshore_workspace_bytes() on the first back end, whatever the CPU. */
#include "../../lib/foreshore.c"
#include "../../lib/system.c"

#include <stdio.h>

int main(void)
{
    for (size_t i = 0; i < foreshore_set_count(); i++) {
        const foreshore_ctx ctx = ctx_of(&set_table[i], &backends[0], (foreshore_hooks){0});
        (void)printf("%s %zu\n", ctx.description->name, buffer_bytes(&ctx.setup));
    }
    return 0;
}
