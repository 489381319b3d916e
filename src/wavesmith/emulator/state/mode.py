"""The fields of a wave's mode register."""

ROUNDING_SHIFT, DENORMAL_SHIFT, VGPR_BANKS_SHIFT = 0, 4, 12
CLAMPS_NAN, IEEE, SATURATES_HALVES, INDEXES_VGPRS, SKIPS_VECTORS = (1 << bit for bit in (8, 9, 23, 27, 28))
