"""Every operation of tests/compiler/test_operations.py, uniform and divergent, against the host.

python -m tools.compiler_operations [GPU...]
"""

import sys

from tests import kernels
from tests.compiler.test_operations import SNIPPETS, check_operations

if __name__ == "__main__":
    for gpu in sys.argv[1:] or kernels.GPUS:
        for is_uniform in (False, True):
            check_operations(gpu, is_uniform, range(len(SNIPPETS)))
        print(f"{gpu}: {2 * len(SNIPPETS)} kernels give the host's answers", flush=True)
