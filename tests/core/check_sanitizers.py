"""AddressSanitizer, LeakSanitizer and UndefinedBehaviorSanitizer: see tour.c."""

from harness import Case, must_fail, run
from harness.build import Build
from harness.library import BACK_ENDS, ROLLED, SETS, TOYS, native_back_ends, require_native

FLAGS = (*ROLLED, "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-DFORESHORE_CHECK")
TOUR = Build("tour", ("tests/core/tour.c",), FLAGS)


def tour(back_end, rounds, names):
    require_native(back_end)
    run(TOUR.path(), back_end, str(rounds), *names)


def planted():
    run(TOUR.path(), "planted", "none")
    for fault, report in (("overflow", "AddressSanitizer"), ("shift", "shift exponent")):
        with must_fail(report):
            run(TOUR.path(), "planted", fault)


def cases(full):
    for back_end in BACK_ENDS:
        yield Case(f"sanitizers/toys/{back_end}", tour, (back_end, 3, list(TOYS)), (TOUR,), 3)
        names = ["highctidh512-"]
        if back_end == native_back_ends()[0]:
            names += ["highctidh1024-", "dctidh2048p194-"]
        if full:
            whole = ("highctidh512", "crads512", "csidh512df")
            names = [*whole, "highctidh1024-", "dctidh2048p194-", "ctidh4096-", "ctidh5120-"]
        for name in names:
            cost = SETS[name.rstrip("-")].bits / 150
            arguments = (back_end, 1, [name])
            yield Case(f"sanitizers/{name.rstrip('-')}/{back_end}", tour, arguments, (TOUR,), cost)
    yield Case("sanitizers/planted", planted, (), (TOUR,))
