/* The default hooks. A host that embeds the library may link its own instead. With
 * -DFORESHORE_NO_MALLOC or -DFORESHORE_NO_SYSTEM_RANDOM, they fail and need nothing of the system.
 */
#ifndef FORESHORE_LIB_SYSTEM_H
#define FORESHORE_LIB_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

void *foreshore_system_allocate(void *user, size_t size);
void foreshore_system_release(void *user, void *memory, size_t size);

/* At most 256 bytes. Safe across fork(). */
int foreshore_system_random(void *user, uint8_t *out, size_t size);

#endif
