// Exact numbers: nothing here rounds, and what does not fit is refused.
#pragma once

#include <cstdint>
#include <gmpxx.h>
#include <stdexcept>
#include <string>

using i128 = __int128;
using u128 = unsigned __int128;

// The claim may be false, or only beyond the prover.
struct Unproved : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char *otherwise)
{
    if (!holds)
        throw Unproved(otherwise);
}

inline u128 ones(unsigned bits)
{
    return bits < 128 ? (u128{1} << bits) - 1 : ~u128{0};
}

inline i128 sign_extended(u128 x, unsigned bits)
{
    return static_cast<i128>(x << (128 - bits)) >> (128 - bits);
}

template <class Result, class A, class B> Result times(A a, B b)
{
    Result r;
    require(!__builtin_mul_overflow(a, b, &r), "a coefficient outgrows the prover");
    return r;
}

template <class Result, class A, class B> Result plus(A a, B b)
{
    Result r;
    require(!__builtin_add_overflow(a, b, &r), "a coefficient outgrows the prover");
    return r;
}

inline i128 shifted(i128 x, unsigned bits)
{
    require(!x || bits < 127, "a coefficient outgrows the prover");
    return x ? times<i128>(x, i128{1} << bits) : 0;
}

inline mpz_class big(i128 x)
{
    return (mpz_class(static_cast<long>(x >> 64)) << 64) + static_cast<unsigned long>(x);
}

// A sum of products, which stays in two words for as long as it can.
class Total
{
    i128 small;
    mpz_class large;

  public:
    explicit Total(i128 start) : small(start)
    {
    }

    void add(int64_t c, i128 x, i128 y)
    {
        i128 term = 0;
        if (c == 1 && y == 1)
            term = x;
        else if (x == static_cast<int64_t>(x) && y == static_cast<int64_t>(y) && (c == 1 || y == 1))
            term = i128{static_cast<int64_t>(x)} * (c == 1 ? static_cast<int64_t>(y) : c);
        else if (__builtin_mul_overflow(x, y, &term) || __builtin_mul_overflow(term, c, &term))
            term = 0, large += big(x) * big(y) * c;
        i128 sum = 0;
        if (__builtin_add_overflow(small, term, &sum))
            large += big(small), sum = term;
        small = sum;
    }

    // The total over 2^bits, rounded down.
    i128 quotient(unsigned bits) const
    {
        if (sgn(large) == 0)
            return small >> std::min(bits, 127U);
        const mpz_class q = (large + big(small)) >> bits, high = q >> 64, low = q - (high << 64);
        require(high.fits_slong_p(), "a bound outgrows the prover");
        return shifted(high.get_si(), 64) + low.get_ui();
    }
};

// m 2^e. Most weights are one power of two, which this keeps in a word.
struct Dyadic {
    mpz_class m;
    long e = 0;

    bool zero() const
    {
        return sgn(m) == 0;
    }

    Dyadic scaled(long bits) const
    {
        return {m, e + bits};
    }

    // Adds c x 2^bits.
    void add(const Dyadic &x, int64_t c = 1, long bits = 0)
    {
        static mpz_class term;
        const long at = x.e + bits;
        if (x.zero())
            return;
        if (zero()) {
            m = x.m * c;
            e = at;
            return;
        }
        term = x.m * c;
        if (at < e) {
            m <<= e - at;
            e = at;
        } else if (at > e) {
            term <<= at - e;
        }
        m += term;
    }

    // Makes m odd.
    Dyadic &reduce()
    {
        const auto twos = zero() ? 0 : mpz_scan1(m.get_mpz_t(), 0);
        if (twos)
            m >>= twos;
        e += static_cast<long>(twos);
        return *this;
    }

    bool multiple_of_two_to(long bits)
    {
        return zero() || reduce().e >= bits;
    }

    mpz_class floor() const
    {
        return e < 0 ? mpz_class(m >> -e) : mpz_class(m << e);
    }

    mpz_class ceiling() const
    {
        return -Dyadic{-m, e}.floor();
    }
};
