// Objects of words. An address is an object's number above an offset, so none strays into another.
#pragma once

#include "words.h"

class Memory
{
  public:
    using Address = uint64_t;

    Address allocate(size_t size, size_t alignment)
    {
        if (spare.empty()) {
            spare.push_back(objects.size());
            objects.emplace_back();
        }
        const Address number = spare.back();
        spare.pop_back();
        Object &o = objects[number];
        o.bytes.resize(size);
        o.tags.assign(size, JUNK);
        o.uses.clear();
        o.alignment = alignment;
        return number << 32;
    }

    void release(const std::vector<Address> &addresses)
    {
        for (auto at = addresses.rbegin(); at != addresses.rend(); ++at) {
            objects[*at >> 32].tags.clear();
            spare.push_back(*at >> 32);
        }
    }

    void forget(Address at)
    {
        Object &o = reach(at, 0, 1, WRITTEN);
        std::fill(o.tags.begin(), o.tags.end(), JUNK);
    }

    void load(Word *r, size_t lanes, size_t size, Address at, size_t alignment = 1)
    {
        const Object &o = reach(at, lanes * size, alignment, READ);
        for (uint32_t i = at; lanes--; i += size)
            *r++ = join(&o.bytes[i], &o.tags[i], size);
    }

    void store(Address at, const Word *a, size_t lanes, size_t size, size_t alignment = 1)
    {
        Object &o = reach(at, lanes * size, alignment, WRITTEN);
        for (uint32_t i = at; lanes--; i += size)
            spread(&o.bytes[i], &o.tags[i], *a++, size);
    }

    Word limb(Address array, size_t i)
    {
        Word r;
        load(&r, 1, 8, array + 8 * i);
        return r;
    }

    void set_limb(Address array, size_t i, Word a)
    {
        store(array + 8 * i, &a, 1, 8);
    }

    void copy(Address to, Address from, size_t size)
    {
        if (!size)
            return;
        const Object &a = reach(from, size, 1, READ);
        Object &r = reach(to, size, 1, WRITTEN);
        const uint32_t i = from, j = to;
        std::memmove(&r.bytes[j], &a.bytes[i], size);
        std::memmove(&r.tags[j], &a.tags[i], size * sizeof(Id));
    }

    void fill(Address at, uint8_t byte, size_t size)
    {
        Object &o = reach(at, size, 1, WRITTEN);
        std::fill_n(o.bytes.data() + static_cast<uint32_t>(at), size, byte);
        std::fill_n(o.tags.data() + static_cast<uint32_t>(at), size, 0);
    }

    // The same bytes, in lanes of another size.
    static void recast(Word *r, size_t r_lanes, const Word *a, size_t a_lanes, size_t size)
    {
        std::array<uint8_t, 64> bytes{};
        std::array<Id, 64> tags{};
        require(size <= bytes.size(), "a vector above 512 bits");
        for (size_t i = 0, each = size / a_lanes; i < size; i += each)
            spread(&bytes[i], &tags[i], *a++, each);
        for (size_t i = 0, each = size / r_lanes; i < size; i += each)
            *r++ = join(&bytes[i], &tags[i], each);
    }

    // From here on, notes what calls do to the objects that exist: the field and its tables.
    void watch(bool on)
    {
        for (Object &o : objects)
            o.uses.assign(on ? o.tags.size() : 0, 0);
        watched = on;
    }

    bool watching() const
    {
        return watched;
    }

    // Turns what a call has written into junk, for the next. Returns false if some call has read
    // what set-up left there: that proof assumed too much, and must be made again.
    bool end_call()
    {
        bool sound = true;
        for (Object &o : objects) {
            for (size_t at = 0; at < o.uses.size(); at++) {
                if (o.uses[at] & WRITTEN) {
                    sound &= !(o.uses[at] & READ);
                    o.uses[at] = WRITTEN;
                    o.tags[at] = JUNK;
                }
            }
        }
        return sound;
    }

  private:
    static constexpr Id JUNK = Word::JUNK << 4;
    enum Use : uint8_t { READ = 1, WRITTEN = 2 }; // READ only counts before the first write
    struct Object {
        std::vector<uint8_t> bytes, uses;
        std::vector<Id> tags;
        size_t alignment = 1;
    };
    std::vector<Object> objects{1};
    std::vector<size_t> spare;
    bool watched = false;

    Object &reach(Address at, size_t size, size_t alignment, Use use)
    {
        const bool inside = at >> 32 && at >> 32 < objects.size() && size <= UINT32_MAX &&
                            static_cast<uint32_t>(at) + size <= objects[at >> 32].tags.size();
        require(inside, use == READ ? "a read out of bounds" : "a write out of bounds");
        Object &o = objects[at >> 32];
        require(((at | o.alignment) & (alignment - 1)) == 0, "a misaligned access");
        if (!o.uses.empty()) {
            uint8_t *uses = o.uses.data() + static_cast<uint32_t>(at);
            for (size_t i = 0; i < size; i++)
                uses[i] |= uses[i] & WRITTEN ? 0 : use;
        }
        return o;
    }

    static void spread(uint8_t *bytes, Id *tags, Word a, size_t size)
    {
        const Id step = !a.known() && !a.junk();
        if (size == 8)
            std::memcpy(bytes, &a.bits, 8);
        else
            std::memcpy(bytes, &a.bits, size);
        for (Id i = 0; i < size; i++)
            tags[i] = a.tag + i * step;
    }

    static Word join(const uint8_t *bytes, const Id *tags, size_t size)
    {
        Word r{0, tags[0]};
        Id stray = r.tag % 16 + size > 16;
        for (Id i = 1; i < size; i++)
            stray |= tags[i] ^ (r.known() ? 0 : r.tag + i);
        if (stray)
            return Words::junk();
        if (r.known() && size == 8)
            std::memcpy(&r.bits, bytes, 8);
        else if (r.known())
            std::memcpy(&r.bits, bytes, size);
        return r;
    }
};
