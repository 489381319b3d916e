"""Review a refactor of `.td` files: python review.py before/Toy.td after/Toy.td

The refactor in this folder renames an operand, folds a class into its only user and moves an instruction.
It was meant to change nothing, but its new `let` reaches one `def` too many.
"""

import sys

from wavesmith import explore

before, after = explore.load(sys.argv[1]), explore.load(sys.argv[2])
difference = explore.diff(before, after)

for rename in difference.renames:
    print(f"{'CHECK' if rename.changes_meaning else 'fine'}: {rename.old} is now {rename.new}")
for change in difference.hierarchy:
    print(f"{'CHECK' if change.changes_meaning else 'fine'}: {change.summary}")
for cause in difference.causes:
    for name in (*cause.added, *cause.removed):
        print(f"CHECK: {name} is in only one of the trees")
    for change in cause.changes:
        print(f"CHECK: {change.field} went from {change.old} to {change.new} in {', '.join(change.records)}")
    for edit in cause.edits:
        excerpt = edit.new or edit.old
        print(f"  {excerpt.location}: {excerpt.text}")

sys.exit(difference.changes_meaning)
