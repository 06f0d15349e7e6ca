"""The array layouts that the kernel shares with the code that plans and drives it."""

# A fact is a row of four symbols; a triple ends in 0, or in 1 if its predicate is hidden. Its origin is GIVEN, the
# number of its rule (from 1), or ~source if equality rewrote the fact `source`, which then gets the bit RETIRED in its
# last column and matches nothing.
WIDTH = 4
GIVEN = 0
RETIRED = 1 << 30
CONCLUSION = WIDTH + 1  # in a buffer: a fact and its origin

# The marks of the facts. Those below HASHED are in the set of known facts, those below EQUATED have been checked
# against equality, and those below LISTED are in their symbols' lists of uses.
COUNT, HASHED, EQUATED, LISTED = range(4)
# Joins read these while a merge writes those, so they lie in another cache line. SAME is the symbol of equality.
CAPACITY, SAME, UNIONS, LOSER, WINNER, GUARDED = range(20, 26)
MARKS = 26
NONE = -1

# What equality keeps for each symbol. PARENT, the facts CAUSE and FIRST_CAUSE, and LAST_USE hold a number plus one.
PARENT, CAUSE, FIRST_CAUSE, FOLLOWERS, RANK, LAST_USE = range(6)
SYMBOL = 6

# Each rule has a frame of registers: these, then its constants and variables, then the numbers of its indexes.
ZERO, ONE, RULE, SCRATCH = range(4)
FIRST_NAME = SCRATCH + WIDTH

# A step matches one fact against one premise: each column of the fact is stored in its WRITE register and must then
# equal its EXPECT register, which binds and tests without a branch. Rules of one shape share their steps.
WRITE, EXPECT, KEY, HEAD = 0, 4, 8, 12  # four registers each
INDEX = 16  # the register that holds the number of the index in which KEY is looked up, or else:
WHOLE_ROW, GUARD = -1, -2  # KEY is a fact that must be known; KEY is two symbols that must differ
NEXT, CHOICES = 17, 18  # how far off the steps are that may come next, and how many; with none, the body has matched
PREMISE = 19
SHARD = 20  # the register that holds the predicate, if that is one of several columns in KEY; or else ZERO
STEP = 21

# An entry is something to do with a fact: to file it in an index, or to start a join. It ignores the conclusions of
# the rule in SKIP, and facts that repeat their first symbol in the column LOOP. The agenda lists the entries by their
# kind, and by a column and the constant that they need there.
FIRST_STEP, FRAME, SKIP, LOOP = range(4)
SCOUT, SLOT = 4, 5  # for a member of a family (see `agenda`): its scout's entry, and the constant that tells it apart
FAMILY_END, COLUMN = 4, 5  # for a scout: where its members end in the agenda, and the column in which they differ
NEEDS = 6  # for each column, the bits of the indexes in which a join would look for its symbol, and must find it
ENTRY = NEEDS + WIDTH
KEY_BITS = 31  # indexes share them
NO_RULE = 1 << 30
FILINGS, TRIGGERS = 0, WIDTH + 1
ANY_FACT = WIDTH  # as a column: the trigger has no constant
ON_DEMAND = WIDTH  # as a column: the index is filled only when a join waits for it

# The facts that one index holds under one key are a group: a list of links, oldest first. A key of one symbol
# below DIRECT has a place of its own. Other groups are in a hash table, with their key's hash and their shard.
FIRST, LAST, SIZE, TAG, OWNER = range(5)
DIRECT_GROUP, GROUP = 3, 5
SHARDS = 32  # of an index, by predicate. Each is filled apart, since joins often ask for only a few predicates.
ALWAYS_FILED = 1 << 30  # how far a shard counts as filed if it is kept up to date, and not filled on demand

# The state of a search. Facts below FILED are in the indexes, those below DONE have been handed to a lane to be
# joined with the earlier ones, and those from STOP on are left alone.
FILED, DONE, STOP, LINKS, LINK_CAPACITY, GROUPS, GROUP_CAPACITY = range(7)
MODE, COMPARED, RULES_BEFORE, SLOTS, CONSTANTS, COLUMNS, KEY_MASK, DIRECT = range(7, 15)
STATE = 15
DERIVE, LIST, EXPLAIN = range(3)  # a match gives its conclusion; its premises; the premises of a known conclusion

# A lane joins the facts from CURRENT to END into a buffer of its own, and keeps all that it needs to go on later.
TASK, CURRENT, END, CEILING, WORK = range(5)  # no join looks at a fact above CEILING
PLACE, AT_STEP, AT_LINK, DEPTH, HORIZON = range(5, 10)  # where a join was paused
WANTED, RENT = 10, 11  # a shard, plus one, that the join waits for; the work spent to do without one
RECORD, MERGED, FOUND, ROOM = range(12, 16)  # the buffer: a record's length, and three places in it
STACK = 16  # for each depth of a join: its step, its next link and its fact
LEVEL = 3
RECENT = 1 << 12  # past ROOM, where a lane that sifts keeps the places of its latest conclusions

# What the kernel is asked to do, and how it ends. The last three ask for more room.
SATURATE, SETTLE, JOIN, JOIN_AND_SIFT, FILE_AND_JOIN, MERGE, FIND, REGROUP = range(8)
FINISHED, PAUSED, NEW_EQUATION, MANY_WAITING, FACTS_FULL, LINKS_FULL, GROUPS_FULL = range(7)
MANY = 1 << 14  # enough facts to share among lanes
WORK_BETWEEN_PAUSES = 4_000_000  # then Python gets to see Ctrl-C, and to show progress
