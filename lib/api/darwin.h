/* macOS sets XCR0's bits for AVX-512 only after a thread's first use of it, so we ask the kernel.
 */
#ifndef FORESHORE_LIB_DARWIN_H
#define FORESHORE_LIB_DARWIN_H

#include "../../crypto_nike/common/base/config.h"

#include <stdlib.h>
#include <sys/sysctl.h>

INLINE bool darwin_saves_avx512(void)
{
    int has_it = 0;
    char release[64] = {0}, *rest = NULL;
    if (sysctlbyname("hw.optional.avx512f", &has_it, &(size_t){sizeof has_it}, NULL, 0) ||
        sysctlbyname("kern.osrelease", release, &(size_t){sizeof release - 1}, NULL, 0))
        return false;
    /* Before Darwin 21.3, which is macOS 12.2, a signal could corrupt the mask registers. */
    const long major = strtol(release, &rest, 10);
    return has_it && (major > 21 || (major == 21 && *rest && strtol(rest + 1, NULL, 10) >= 3));
}

#endif
