import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import wavesmith
from tests.references import llvm_tool
from wavesmith.objects.names import demangle, demangle_all

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def doubling(levels, function="f"):
    """Each parameter is a template of the one before it, twice."""
    parameters = "".join(f"S_IS{digit}_S{digit}_E" for digit in _DIGITS[:levels])
    return f"_Z{len(function)}{function}1AIiiE{parameters}"


def test_names_are_those_of_llvm_cxxfilt_here_and_in_the_worker():
    names = ["_Z3addPfS_", "_Z1fIJifEEvDpT_", "_Zinvalid_J", "plain", *map(doubling, range(9))]
    names += [doubling(4, f"f{number}") for number in range(300)]
    expected = subprocess.check_output([llvm_tool("llvm-cxxfilt"), *names], text=True).splitlines()
    assert list(demangle_all(names).values()) == expected


@pytest.mark.parametrize("levels", [17, 36])
@pytest.mark.usefixtures("two_gibibytes")
def test_a_name_that_expands_exponentially_is_refused(levels):
    with pytest.raises(wavesmith.ObjectError, match="expands too far"):
        demangle(doubling(levels))
    assert demangle(doubling(5, f"after{levels}")).startswith(f"after{levels}(A<int, int>, A<A<")


def test_threads_get_their_own_answers():
    functions = [f"thread{number}" for number in range(100)]
    with ThreadPoolExecutor(3) as pool:
        shown = pool.map(demangle, (doubling(5, each) for each in functions))
    assert [each.partition("(")[0] for each in shown] == functions
