/* lib/api/darwin.h, on a made-up kernel. Usage: kernel RELEASE AVX512F; "-" is a missing entry.
 * Exits with 1 if AVX-512 may be used. */
#include "../../../lib/api/darwin.h"

static const char *release, *avx512f;

int sysctlbyname(const char *name, void *value, size_t *size, void *new_value, size_t new_size)
{
    const int flag = avx512f[0] == '1';
    const bool is_release = strcmp(name, "kern.osrelease") == 0 && release[0] != '-',
               is_flag = strcmp(name, "hw.optional.avx512f") == 0 && avx512f[0] != '-';
    const size_t needed = is_release ? strlen(release) + 1 : sizeof flag;
    if (!(is_release || is_flag) || new_value || new_size || *size < needed)
        return -1;
    memcpy(value, is_release ? (const void *)release : &flag, *size = needed);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    release = argv[1];
    avx512f = argv[2];
    return darwin_saves_avx512();
}
