// Proves the kernels of one back end for some fields: see docs/proofs.md.
//
//   prover BITCODE <FIELDS
//
// A line of input has a name, a prime in hexadecimal, and claims: "mul aab", or "dot abc 5 1 -1"
// for 5 terms with those steps. The moves are always proved, for every mask.
#include "claims.h"
#include "ripple.h"

#include <iostream>
#include <sstream>

static std::vector<Claim> read_claims(std::istream &words, const Shape &shape)
{
    std::vector<Claim> claims;
    for (Claim claim; words >> claim.function; claim = {}) {
        words >> claim.elements;
        if (claim.function == "dot")
            words >> claim.terms >> claim.a_step >> claim.b_step;
        require(words && claim.terms > 0, "a malformed claim");
        // Without kernels of their own, pairs are two single products.
        if (shape.pairs || claim.function.back() != '2')
            claims.push_back(claim);
    }
    for (uint64_t lanes = 0; lanes < uint64_t{1} << shape.lanes; lanes++)
        for (const char *function : {"cmov", "cswap"})
            claims.push_back({function, "ab", 1, 0, 0, shape.lanes == 1 ? 0 - lanes : lanes});
    return claims;
}

// `doing` says how far it got.
static void prove(Machine &machine, const std::string &line, std::string &doing)
{
    std::istringstream words(line);
    std::string name, prime;
    words >> name >> prime;
    doing = name + ": set-up";
    Field field(machine, mpz_class(prime, 16));
    if (field.shape.packed) {
        std::cout << name << ": assembly, not proved" << std::endl;
        return;
    }
    const std::vector<Claim> claims = read_claims(words, field.shape);
    for (size_t i = 0; i < claims.size();) {
        const Claim &claim = claims[i];
        doing = name + ": " + claim.function + " " + claim.elements;
        if (claim.function == "dot")
            doing += " of " + std::to_string(claim.terms);
        i = field.prove(claim) ? i + 1 : 0;
    }
    std::cout << name << ": proved " << claims.size() << " claims; products stay below "
              << static_cast<int>(100 * field.fullest) + 1 << "% of a unit" << std::endl;
}

int main(int argc, char **argv)
{
    std::string doing = "loading";
    std::optional<Machine> machine;
    try {
        require(argc == 2, "usage: prover BITCODE <FIELDS");
        machine.emplace(argv[1]);
        doing = "the ripple";
        ripple::prove_and_replace(*machine);
        for (std::string line; std::getline(std::cin, line);)
            prove(*machine, line, doing);
        return 0;
    } catch (const std::exception &error) {
        std::cout << "unproved: " << doing << ": " << error.what()
                  << (machine ? place_of(machine->w.z.site) : "") << std::endl;
        return 1;
    }
}
