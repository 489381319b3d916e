"""What the description says of one GPU: the registers that each instruction touches, and the rules.

It knows single instructions, and nothing of their order.
"""
