"""The sizes past which a program is refused. docs/compiling.md lists them."""

WIDEST_INTEGER = 1024  # in bits
LONGEST_VECTOR, WIDEST_VECTOR = 1024, 32 * 1024  # in elements, and in bits
DEEPEST_NESTING = 50  # of types, and of constants
MOST_MEMBERS = 4096  # of an array or a struct that is used as a value, at all depths
LARGEST_VARIABLE = 1 << 30
LARGEST_ALIGNMENT = 1 << 16
MOST_ARGUMENT_BYTES = 1 << 20
MOST_SCRATCH = 1 << 17  # bytes of private memory for each lane
DEEPEST_CALLS = 100
MOST_INSTRUCTIONS = 1_000_000  # of a kernel with its calls inlined
MOST_NODES_ADDED = 400_000  # by legalization, beyond forty for each that it is given
MOST_CROSSINGS = 3_000_000  # the registers that are live at the start of a block, summed over the blocks
