/* The list of sets. */
#include "../../crypto_nike/common/action/crads.h"
#include "internal.h"

#include "set_table.h"

_Static_assert(sizeof set_table, "FORESHORE_CHOOSE_SETS needs a FORESHORE_SET_<name>");

size_t foreshore_set_count(void)
{
    return sizeof set_table / sizeof *set_table;
}

const foreshore_set *foreshore_set_at(size_t index)
{
    return index < foreshore_set_count() ? &set_table[index].description : NULL;
}

INTERNAL bool name_matches(const char *typed, const char *name)
{
    for (; *name; typed++, name++)
        if (*typed != *name && !(*name >= 'a' && *name <= 'z' && *typed == *name - 'a' + 'A'))
            return false;
    return *typed == '\0';
}

INTERNAL const set_entry *set_entry_by_name(const char *name)
{
    for (size_t i = 0; name && i < foreshore_set_count(); i++)
        if (name_matches(name, set_table[i].description.name))
            return &set_table[i];
    return NULL;
}

const foreshore_set *foreshore_set_by_name(const char *name)
{
    const set_entry *entry = set_entry_by_name(name);
    return entry ? &entry->description : NULL;
}
