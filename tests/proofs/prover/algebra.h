// Integers that depend on the inputs, held exactly.
//
// A *form* is a polynomial of degree at most 2 in *atoms*, and each atom lies in an interval. An
// atom is an input, or one half of a *split*: source = quotient 2^shift + remainder. Sums are kept
// as a graph of *nodes*, and expanded only when a split or a product needs their form. That is
// where Karatsuba's middle term cancels.
#pragma once

#include "numbers.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

using Id = uint32_t;
using Site = const void *; // an instruction, for messages

// c u v, where u >= v. Atom 0 is the number 1.
struct Term {
    Id u, v;
    int64_t c;
    bool operator==(const Term &t) const
    {
        return u == t.u && v == t.v && c == t.c;
    }
};

struct Form {
    Id first = 0, size = 0; // in the pool of terms
    i128 constant = 0;
};

struct Range {
    i128 low, high;
};

struct Atom {
    Range range;
    Id split; // 0 for an input
};

struct Split {
    Form source;
    uint64_t hash;
    Site site;
    Id quotient; // an atom. The remainder is the next.
    Id nodes;    // likewise
    unsigned shift;
    bool half; // of a multiplier's product
};

struct Parts {
    Id quotient, remainder;
};

class Algebra
{
  public:
    // A sum is a + k b. A real is the bit pattern of the double whose value is a.
    enum Kind : uint8_t { LEAF, SUM, PRODUCT, REAL, XOR };
    struct Node {
        Kind kind;
        Id a, b, form;
        int64_t k;
    };
    static constexpr Id FIRST_NODE = 2, MAX_NODES = 1U << 28;

    std::vector<Node> nodes;
    std::vector<Term> terms;
    std::vector<Atom> atoms;
    std::vector<Split> splits;
    Site site = nullptr;

    void clear()
    {
        nodes.assign(FIRST_NODE, Node{});
        terms.clear();
        atoms.assign(1, Atom{{1, 1}, 0});
        splits.resize(1);
        forms.resize(1);
        known_splits.assign(1U << 12, 0);
        drop_gathered();
    }

    Id node(Kind kind, Id a, Id b = 0, int64_t k = 0)
    {
        require(nodes.size() < MAX_NODES, "too many values");
        nodes.push_back({kind, a, b, 0, k});
        return nodes.size() - 1;
    }

    Id constant(i128 value)
    {
        return leaf({0, 0, value});
    }

    std::optional<i128> as_constant(Id x) const
    {
        const Id known = nodes[x].form;
        return known && !forms[known].size ? std::optional(forms[known].constant) : std::nullopt;
    }

    Id input(Range range, Id split = 0)
    {
        atoms.push_back({range, split});
        terms.push_back({static_cast<Id>(atoms.size() - 1), 0, 1});
        return leaf({static_cast<Id>(terms.size() - 1), 1, 0});
    }

    // a + k b, where a may be 0 for none.
    Id sum(Id a, Id b, int64_t k = 1)
    {
        return node(SUM, a, b, k);
    }

    Id offset(Id a, i128 value)
    {
        return value ? sum(a, constant(value)) : a;
    }

    Id product(Id a, Id b)
    {
        form(a);
        form(b);
        return node(PRODUCT, a, b);
    }

    Form form(Id x)
    {
        if (!nodes[x].form) {
            forms.push_back(expand(x));
            nodes[x].form = forms.size() - 1;
        }
        return forms[nodes[x].form];
    }

    // The range of f / 2^shift, rounded down.
    Range range(const Form &f, unsigned shift = 0) const
    {
        Total low(f.constant), high(f.constant);
        for (Id i = f.first; i < f.first + f.size; i++) {
            const Term &t = terms[i];
            const Range &u = atoms[t.u].range, &v = atoms[t.v].range;
            require(!t.v || (u.low >= 0 && v.low >= 0), "a product of signed atoms");
            if (u.low)
                (t.c > 0 ? low : high).add(t.c, u.low, v.low);
            (t.c > 0 ? high : low).add(t.c, u.high, v.high);
        }
        return {low.quotient(shift), high.quotient(shift)};
    }

    // x = quotient 2^shift + remainder, with the remainder from 0 to 2^shift - 1. Equal forms get
    // the same atoms, and none are made if the quotient is the same for all inputs.
    Parts split(Id x, unsigned shift, bool half = false)
    {
        Form f = form(x);
        const Range r = range(f, shift);
        if (r.low == r.high)
            return {constant(r.low), offset(x, -shifted(r.low, shift))};
        if (!half)
            if (const auto parts = split_even(f, shift))
                return *parts;
        require(shift < 127, "a sum may overflow 128 bits");
        const i128 whole = f.constant >> shift;
        f.constant -= shifted(whole, shift);
        Range quotient = {r.low - whole, r.high - whole};
        if (rounding && shift < 64 && (r.high - r.low) >> (63 - shift))
            quotient = sharper(f, shift, quotient);
        const Id first = shared_split(f, shift, quotient, digit(shift), half);
        return {offset(first, whole), first + 1};
    }

    // x, which is from 0 to 2^bits - 1, as an atom of its own if its coefficients are large.
    Id named(Id x, unsigned bits)
    {
        const Form f = form(x);
        for (Id i = f.first; i < f.first + f.size; i++)
            if (std::abs(terms[i].c) > 16)
                return shared_split(f, bits, {0, 0}, range(f), false) + 1;
        return x;
    }

    // The same with the quotient rounded either way, so that the remainder has either sign.
    Parts split_rounded(Id x, unsigned shift)
    {
        const Form f = form(x);
        const Range r = range(f, shift);
        const i128 most = static_cast<i128>(ones(shift));
        rounding = shift;
        const Id made = new_split(f, shift, {r.low, r.high + 1}, {-most, most}, 0, true);
        return {splits[made].nodes, splits[made].nodes + 1};
    }

  private:
    static constexpr uint64_t MIX = 0x9e3779b97f4a7c15;
    static constexpr unsigned SLOT_BITS = 17;
    std::vector<Form> forms;
    std::vector<Id> known_splits;
    unsigned rounding = 0; // the shift of split_rounded(), if it has been used

    // The terms of the form being expanded, and a hash table of their places plus one.
    std::vector<Term> gathered;
    std::vector<Id> slots = std::vector<Id>(size_t{1} << SLOT_BITS), taken;
    std::vector<std::pair<Id, int64_t>> waiting;

    Id leaf(const Form &f)
    {
        const Id x = node(LEAF, 0);
        forms.push_back(f);
        nodes[x].form = forms.size() - 1;
        return x;
    }

    void gather(Id u, Id v, int64_t c)
    {
        if (u < v)
            std::swap(u, v);
        Id at = (uint64_t{u} << 32 | v) * MIX >> (64 - SLOT_BITS);
        for (; slots[at]; at = (at + 1) % (1U << SLOT_BITS)) {
            Term &t = gathered[slots[at] - 1];
            if (t.u == u && t.v == v) {
                t.c = plus<int64_t>(t.c, c);
                return;
            }
        }
        require(2 * gathered.size() < slots.size(), "a sum has too many terms");
        gathered.push_back({u, v, c});
        taken.push_back(at);
        slots[at] = gathered.size();
    }

    void drop_gathered()
    {
        for (const Id at : taken)
            slots[at] = 0;
        taken.clear();
        gathered.clear();
    }

    void gather_terms(const Form &f, i128 k)
    {
        for (Id i = f.first; k && i < f.first + f.size; i++)
            gather(terms[i].u, terms[i].v, times<int64_t>(k, terms[i].c));
    }

    // Returns the constant term.
    i128 gather_product(const Form &a, const Form &b, int64_t k)
    {
        for (Id i = a.first; i < a.first + a.size; i++) {
            const auto c = times<int64_t>(k, terms[i].c);
            for (Id j = b.first; j < b.first + b.size; j++) {
                require(!terms[i].v && !terms[j].v, "a product of degree 3");
                gather(terms[i].u, terms[j].u, times<int64_t>(c, terms[j].c));
            }
        }
        if (!a.constant && !b.constant)
            return 0;
        gather_terms(a, times<i128>(b.constant, k));
        gather_terms(b, times<i128>(a.constant, k));
        return times<i128>(times<i128>(a.constant, b.constant), k);
    }

    Form expand(Id x)
    {
        i128 constant = 0;
        for (waiting.assign(1, {x, 1}); !waiting.empty();) {
            const auto [at, k] = waiting.back();
            const Node &n = nodes[at];
            waiting.pop_back();
            if (n.form) {
                const Form &f = forms[n.form];
                gather_terms(f, k);
                if (f.constant)
                    constant = plus<i128>(constant, times<i128>(f.constant, k));
            } else if (n.kind == PRODUCT) {
                const Form &a = forms[nodes[n.a].form], &b = forms[nodes[n.b].form];
                constant = plus<i128>(constant, gather_product(a, b, k));
            } else {
                require(n.kind == SUM, "arithmetic on a bit pattern");
                if (n.a)
                    waiting.emplace_back(n.a, k);
                waiting.emplace_back(n.b, times<int64_t>(k, n.k));
            }
        }
        return gathered_form(constant);
    }

    // Karatsuba's products cancel in their high halves too, but only up to the low ones. So we
    // write each high half as (product - low half) / 2^rounding.
    Range sharper(const Form &f, unsigned shift, Range known)
    {
        i128 constant = shifted(f.constant, rounding);
        for (Id i = f.first; i < f.first + f.size; i++) {
            const Term &t = terms[i];
            const Split &s = splits[atoms[t.u].split];
            if (!t.v && t.u == s.quotient && s.half && s.shift == rounding) {
                gather_terms(s.source, t.c);
                gather(t.u + 1, 0, -t.c);
                constant = plus<i128>(constant, times<i128>(s.source.constant, t.c));
            } else {
                gather(t.u, t.v, times<int64_t>(t.c, shifted(1, rounding)));
            }
        }
        const Form scaled = gathered_form(constant);
        const Range r = range(scaled, shift + rounding);
        terms.resize(scaled.first);
        return {std::max(r.low, known.low), std::min(r.high, known.high)};
    }

    Form gathered_form(i128 constant)
    {
        const Id first = terms.size();
        for (const Term &t : gathered)
            if (t.c)
                terms.push_back(t);
        drop_gathered();
        return {first, static_cast<Id>(terms.size() - first), constant};
    }

    // If f = 2^j upper + lower with lower from 0 to 2^j - 1, only upper needs a split. So a limb
    // that is shifted up and masked meets the same limb shifted down.
    std::optional<Parts> split_even(const Form &f, unsigned shift)
    {
        unsigned least = shift, most = 0;
        for (Id i = f.first; i < f.first + f.size; i++) {
            const unsigned twos = std::min<unsigned>(__builtin_ctzll(terms[i].c), shift);
            least = std::min(least, twos);
            most = std::max(most, twos);
        }
        for (const unsigned j : {f.size <= 8 ? most : 0, least}) {
            if (j == 0 || j > 62)
                continue;
            const Form lower = select(f, j, false);
            const Range r = range(lower, j);
            if (r.low || r.high)
                continue;
            const Id upper = leaf(select(f, j, true));
            if (j == shift)
                return Parts{upper, leaf(lower)};
            const Parts parts = split(upper, shift - j);
            return Parts{parts.quotient, sum(leaf(lower), parts.remainder, int64_t{1} << j)};
        }
        return std::nullopt;
    }

    // The terms that 2^j divides, divided by it; or else the rest.
    Form select(const Form &f, unsigned j, bool upper)
    {
        const Id first = terms.size();
        for (Id i = f.first; i < f.first + f.size; i++)
            if (const Term t = terms[i]; (t.c % (int64_t{1} << j) == 0) == upper)
                terms.push_back({t.u, t.v, upper ? t.c >> j : t.c});
        return {first, static_cast<Id>(terms.size() - first),
                upper ? f.constant >> j : f.constant & static_cast<i128>(ones(j))};
    }

    uint64_t hash_of(const Form &f, unsigned shift) const
    {
        uint64_t hash = static_cast<uint64_t>(f.constant) + shift;
        for (Id i = f.first; i < f.first + f.size; i++)
            hash = (hash + (uint64_t{terms[i].u} << 32 | terms[i].v)) * MIX + terms[i].c;
        return (hash ^ hash >> 32) * MIX >> 20 | uint64_t{1} << 63;
    }

    Id &find_split(const Form &f, unsigned shift, uint64_t hash)
    {
        for (uint64_t at = hash;; at++) {
            Id &slot = known_splits[at & (known_splits.size() - 1)];
            const Split &s = splits[slot];
            const Term *own = terms.data() + f.first;
            if (!slot || (s.hash == hash && s.shift == shift && s.source.size == f.size &&
                          s.source.constant == f.constant &&
                          std::equal(own, own + f.size, terms.data() + s.source.first)))
                return slot;
        }
    }

    void grow_known_splits()
    {
        known_splits.assign(4 * known_splits.size(), 0);
        for (Id i = 1; i < splits.size(); i++)
            if (splits[i].hash)
                find_split(splits[i].source, splits[i].shift, splits[i].hash) = i;
    }

    static Range digit(unsigned bits)
    {
        return {0, static_cast<i128>(ones(bits))};
    }

    // Returns the quotient's node.
    Id shared_split(const Form &f, unsigned shift, Range quotient, Range remainder, bool half)
    {
        if (2 * splits.size() > known_splits.size())
            grow_known_splits();
        const uint64_t hash = hash_of(f, shift);
        Id &slot = find_split(f, shift, hash);
        if (!slot)
            slot = new_split(f, shift, quotient, remainder, hash, half);
        return splits[slot].nodes;
    }

    Id new_split(const Form &f, unsigned shift, Range quotient, Range remainder, uint64_t hash,
                 bool half)
    {
        const Id index = splits.size(), atom = atoms.size(), first = input(quotient, index);
        input(remainder, index);
        splits.push_back({f, hash, site, atom, first, shift, half});
        return index;
    }
};
