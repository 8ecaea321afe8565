// Proves that a result is right and within its bound, by running its splits backwards.
//
// We start from (result - wanted), a weighted sum of atoms. For any w, a split lets us add
//     w (source - quotient 2^shift - remainder) = 0,
// so every choice of w is sound. Latest split first, we choose the w that cancels its atoms, which
// leaves
//  - multiples of p, from the digits of the reduction. Their intervals bound the result;
//  - multiples of X^limbs, from carries that are dropped at the top. That bound shows they vanish;
//  - remainders that Montgomery's step has made zero, which a second balance shows.
// Anything else is something that the kernel loses.
#pragma once

#include "program.h"

#include <climits>

// The powers of two modulo p, to recognise a column's weight in the digit that stands for it.
class Powers
{
    mpz_class p;
    long depth;
    std::unordered_map<unsigned long, long> exponents;

    static unsigned long hash(const mpz_class &x)
    {
        return mpz_fdiv_ui(x.get_mpz_t(), 0xffffffffffffff43);
    }

  public:
    // From 2^-bits to 2^bits.
    Powers(mpz_class modulus, long bits) : p(std::move(modulus)), depth(bits)
    {
        mpz_class power = 1;
        for (long e = -bits; e <= bits; e++, power = 2 * power % p)
            exponents[hash(power)] = e;
    }

    bool divides(const Dyadic &x) const
    {
        return mpz_divisible_p(x.m.get_mpz_t(), p.get_mpz_t());
    }

    // Zero or a power of two that is congruent to x, or else x.
    Dyadic simplest(Dyadic x) const
    {
        if (x.reduce().m == 1 || x.e < -depth)
            return x;
        mpz_class residue = x.m << (x.e + depth);
        mpz_mod(residue.get_mpz_t(), residue.get_mpz_t(), p.get_mpz_t());
        const auto known = exponents.find(hash(residue));
        return residue == 0 ? Dyadic{} : known == exponents.end() ? x : Dyadic{1, known->second};
    }
};

struct Bounds {
    mpz_class low, high;
};

class Balance
{
  public:
    // A result has `top` bits.
    Balance(const Algebra &algebra, const Powers &modulus, long top)
        : z(algebra), powers(modulus), top_bits(top), linear(z.atoms.size()),
          quadratic(z.atoms.size()), merged(z.atoms.size()), zeros(z.atoms.size())
    {
    }

    // Adds weight f.
    void add(const Form &f, const Dyadic &weight)
    {
        if (weight.zero())
            return;
        if (f.constant)
            linear[0].add({weight.m * big(f.constant), weight.e});
        Id kept = 0;
        for (Id i = f.first; i < f.first + f.size; i++) {
            const Term &t = z.terms[i];
            if (!t.v)
                linear[t.u].add(weight, t.c);
            else
                add(t.u, t.v, t.c, kept ? kept : kept = keep(weight));
        }
    }

    // Adds c u v times a weight from keep().
    void add(Id u, Id v, int64_t c, Id weight)
    {
        if (u && v)
            quadratic[std::max(u, v)].push_back({std::min(u, v), weight, c});
        else
            linear[u + v].add(weights[weight], c);
    }

    Id keep(Dyadic weight)
    {
        weights.push_back(std::move(weight.reduce()));
        return weights.size() - 1;
    }

    // Given bounds on the result and on the wanted value, proves that their difference is a
    // multiple of p, and returns bounds on it. The balance is empty again afterwards.
    Bounds settle(const Bounds &result, const Bounds &wanted)
    {
        for (Id u = z.atoms.size() - 1; u; u--) {
            if (const Id split = z.atoms[u].split) {
                settle_products(u--);
                settle_products(u);
                settle_split(z.splits[split]);
            } else {
                settle_products(u);
                leave(linear[u], u, 0);
            }
        }
        Dyadic constant = std::exchange(linear[0], {});
        digits.low.add(constant);
        digits.high.add(constant);
        Bounds surplus = {digits.low.ceiling(), digits.high.floor()};

        // result = wanted + surplus + k 2^dropped_bits, for one integer k only.
        if (dropped_bits != LONG_MAX) {
            const mpz_class from = result.low - wanted.high - surplus.high - 1;
            const mpz_class to = result.high - wanted.low - surplus.low + 1;
            const mpz_class least = std::max(dropped.low.scaled(-dropped_bits).ceiling(),
                                             mpz_class((from >> dropped_bits) + 1));
            const mpz_class most = std::min(dropped.high.scaled(-dropped_bits).floor(),
                                            mpz_class((to - 1) >> dropped_bits));
            require(least == most, "the result may not fit its limbs");
            constant.add({least, dropped_bits});
            surplus = {surplus.low + (least << dropped_bits),
                       surplus.high + (least << dropped_bits)};
        }
        require(powers.divides(constant), "the result is wrong by a constant");
        digits = dropped = {};
        dropped_bits = LONG_MAX;
        weights.resize(1);
        return surplus;
    }

  private:
    struct Entry {
        Id v, weight;
        int64_t c;
    };
    struct Span {
        Dyadic low, high;
    };
    const Algebra &z;
    const Powers &powers;
    long top_bits, dropped_bits = LONG_MAX;
    std::vector<Dyadic> linear, weights{1};
    std::vector<std::vector<Entry>> quadratic; // under the later atom
    std::vector<Dyadic> merged;
    std::vector<bool> zeros;
    Span digits, dropped;

    [[noreturn]] static void lost(const Split &s)
    {
        throw Unproved("bits may be lost in a cut at 2^" + std::to_string(s.shift) +
                       place_of(s.site));
    }

    void widen(Span &span, const Dyadic &weight, Id u, Id v) const
    {
        const Range &a = z.atoms[u].range, &b = z.atoms[v].range;
        require(!v || (a.low >= 0 && b.low >= 0), "a product of signed atoms");
        const bool up = sgn(weight.m) > 0;
        (up ? span.low : span.high).add({weight.m * big(a.low) * big(b.low), weight.e});
        (up ? span.high : span.low).add({weight.m * big(a.high) * big(b.high), weight.e});
    }

    // Accounts for weight u v, which nothing will cancel, and clears the weight.
    void leave(Dyadic &weight, Id u, Id v)
    {
        if (weight.zero())
            return;
        if (weight.multiple_of_two_to(top_bits)) {
            dropped_bits = std::min(dropped_bits, weight.e);
            widen(dropped, weight, u, v);
        } else if (powers.divides(weight)) {
            widen(digits, weight, u, v);
        } else if (v || !is_zero(u)) {
            const Id split = z.atoms[u].split;
            require(split, "the result is wrong: an operand's limb has another weight");
            lost(z.splits[split]);
        }
        weight.m = 0;
    }

    bool is_remainder(Id u) const
    {
        return z.atoms[u].split && u != z.splits[z.atoms[u].split].quotient;
    }

    // Adds weight u v, with the remainder u written as source - quotient 2^shift.
    void substitute(const Dyadic &weight, Id u, Id v)
    {
        const Split &s = z.splits[z.atoms[u].split];
        const Id kept = keep(weight);
        for (Id i = s.source.first; i < s.source.first + s.source.size; i++) {
            if (z.terms[i].v)
                lost(s);
            add(z.terms[i].u, v, z.terms[i].c, kept);
        }
        add(s.quotient, v, -1, keep(weight.scaled(s.shift)));
        if (s.source.constant)
            linear[v].add({weight.m * big(s.source.constant), weight.e});
    }

    // Remainders that are factors, such as the limbs of Karatsuba's sums, give way to their
    // sources.
    void settle_products(Id u)
    {
        while (!quadratic[u].empty()) {
            const std::vector<Entry> entries = std::exchange(quadratic[u], {});
            for (const Entry &e : entries)
                merged[e.v].add(weights[e.weight], e.c);
            const bool more = std::any_of(entries.begin(), entries.end(), [&](const Entry &e) {
                return !merged[e.v].zero() && is_remainder(e.v);
            });
            for (const Entry &e : entries) {
                Dyadic &weight = merged[e.v];
                if (weight.zero())
                    continue;
                if (is_remainder(u))
                    substitute(weight, u, e.v);
                else if (is_remainder(e.v))
                    substitute(weight, e.v, u);
                else if (more)
                    add(u, e.v, 1, keep(weight));
                else
                    leave(weight, u, e.v);
                weight.m = 0;
            }
        }
    }

    void settle_split(const Split &s)
    {
        Dyadic &quotient = linear[s.quotient], &remainder = linear[s.quotient + 1];
        if (quotient.zero() && remainder.zero())
            return;
        const long shift = s.shift;
        quotient.add(remainder.reduce(), -1, shift);
        const bool plain =
            quotient.zero() ? s.half || remainder.m == 1 : quotient.multiple_of_two_to(top_bits);
        if (plain) {
            add(s.source, remainder);
            remainder.m = 0;
        } else {
            quotient.add(remainder, 1, shift);
            const Range &carry = z.atoms[s.quotient].range;
            const bool only_a_name = carry.low == 0 && carry.high == 0;
            const Dyadic w = powers.simplest(only_a_name ? remainder : quotient.scaled(-shift));
            add(s.source, w);
            quotient.add(w, -1, shift);
            if (only_a_name)
                quotient.m = 0;
            remainder.add(w, -1);
        }
        leave(quotient, s.quotient, 0);
        leave(remainder, s.quotient + 1, 0);
    }

    // A remainder is zero if it is a multiple of 2^shift. So we balance remainder / 2^shift, and
    // may drop whatever has an integer weight.
    bool is_zero(Id atom)
    {
        const Split &own = z.splits[z.atoms[atom].split];
        if (!is_remainder(atom) || zeros[atom])
            return zeros[atom];
        std::map<std::pair<Id, Id>, Dyadic> rest;
        const auto take = [&](Id u) {
            const auto found = rest.extract({u, 0});
            return found ? std::move(found.mapped()) : Dyadic{};
        };
        rest[{atom, 0}] = {1, -static_cast<long>(own.shift)};
        while (!rest.empty()) {
            const auto last = std::prev(rest.end());
            const auto [u, v] = last->first;
            if (last->second.multiple_of_two_to(0)) {
                rest.erase(last);
                continue;
            }
            if (v || !z.atoms[u].split)
                return false;
            const Split &s = z.splits[z.atoms[u].split];
            Dyadic w = take(s.quotient + 1), quotient = take(s.quotient), difference = quotient;
            difference.add(w, -1, s.shift);
            if (!difference.multiple_of_two_to(0)) {
                if (s.quotient + 1 == atom || !is_zero(s.quotient + 1))
                    return false;
                w = quotient.scaled(-static_cast<long>(s.shift));
            }
            rest[{0, 0}].add({w.m * big(s.source.constant), w.e});
            for (Id i = s.source.first; i < s.source.first + s.source.size; i++)
                rest[{z.terms[i].u, z.terms[i].v}].add(w, z.terms[i].c);
        }
        return zeros[atom] = true;
    }
};
