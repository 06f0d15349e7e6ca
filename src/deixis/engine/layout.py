"""The array layouts that the planner and the kernel share."""

WIDTH = 4  # every row is stored with four columns; unused ones hold 0

# A step is a row of integers. It matches one fact against one premise: each column of the fact is stored in its
# WRITE register and must then equal its EXPECT register, which binds and tests without a branch.
WRITE, EXPECT, KEY, HEAD = 0, 4, 8, 12  # four registers each
TABLE, MASK = 16, 17  # where the step's index starts among the buckets, and its size less one
SKIP = 18  # ignore facts that this rule derived
NEXT, CHOICES = 19, 20  # the steps that may come next; with none, the HEAD is derived
RULE, PREMISE = 21, 22
STEP = 24

WHOLE_ROW = -1  # as TABLE: every column is bound, so look in the set of all facts
GIVEN, NO_RULE = 0, -1  # rules are numbered from 1
ZERO, SCRATCH, FIRST_CONSTANT = 0, 1, 2  # registers; the variables follow the constants

# Facts pass three marks in order: below COUNT they are known, below FILED they are in the indexes, and below DONE
# they have been joined with all earlier ones. Rows from COUNT to PENDING are still to be checked for duplicates.
COUNT, PENDING, FILED, DONE, STOP, CAPACITY, LINKS, LINK_CAPACITY, PROOF_WIDTH = range(9)
STATE = 9

FINISHED, PAUSED, FACTS_FULL, LINKS_FULL = range(4)
MAX_PREMISES = 16
