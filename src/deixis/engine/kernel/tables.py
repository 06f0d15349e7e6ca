"""The arrays that the kernel works on, and what all its steps do with them."""

from functools import partial
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from deixis.engine import layout as at
from deixis.system.compiler import Library

Pointer = Any
library = Library()
compiled, inline = library.helper, partial(library.helper, inline=True)


class Tables(NamedTuple):
    marks: Pointer
    state: Pointer
    lane: Pointer
    # The facts
    rows: Pointer
    origins: Pointer
    known: Pointer  # a hash set of the facts
    symbols: Pointer  # which of them are equal
    uses: Pointer  # for each column of each fact, the use of its symbol before this one
    # The search
    steps: Pointer
    entries: Pointer  # the first ones file in the index of the same number
    agenda: Pointer  # where each list of entries starts, and then the lists
    slots: Pointer  # for each symbol, its number among the rules' constants, or 0
    filed: Pointer  # for each shard of each index, how many facts it has seen
    keys: Pointer  # for each symbol, the bits of the indexes that have it in a key
    direct: Pointer  # groups, by index and symbol
    groups: Pointer  # groups, by hash
    links: Pointer  # a fact and the next link; 0 ends a list
    # The lane
    registers: Pointer
    buffer: Pointer


def _part(_: Any, pointer: Any, start: Any) -> Any:
    """`pointer[start:]`"""
    return pointer(pointer, types.int64), lambda _, builder, __, values: builder.gep(values[0], [values[1]])


def _prefetch(_: Any, pointer: Any) -> Any:
    """Ask for memory that will soon be needed, and do not wait for it."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> None:
        signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(values[0], cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(pointer), generate


part, prefetch = intrinsic(_part), intrinsic(_prefetch)


@inline
def mix(a: int, b: int, c: int, d: int) -> int:
    mixed = (a + (b << 32)) * 0x1E3779B97F4A7C15 + (c + (d << 32)) * 0x42B2AE3D27D4EB4F
    return (mixed ^ (mixed >> 31)) * 0x3F58476D1CE4E5B9


@inline
def gather(frame: Pointer, registers: Pointer) -> tuple[int, int, int, int]:
    return frame[registers[0]], frame[registers[1]], frame[registers[2]], frame[registers[3]]


@inline
def matches(step: Pointer, frame: Pointer, row: Pointer, compared: int) -> bool:
    difference = 0
    for column in range(at.WIDTH):
        value = row[column]
        frame[step[at.WRITE + column]] = value
        difference |= frame[step[at.EXPECT + column]] ^ value
    return difference & compared == 0


@inline
def root(t: Tables, symbol: int) -> int:
    """The symbol's representative."""
    while t.symbols[at.SYMBOL * symbol + at.PARENT]:
        symbol = t.symbols[at.SYMBOL * symbol + at.PARENT] - 1
    return types.int32(symbol)


@inline
def ignores(t: Tables, entry: Pointer, fact: int) -> bool:
    row = part(t.rows, at.WIDTH * fact)
    is_loop = entry[at.LOOP] > 0 and row[0] == row[entry[at.LOOP]]
    return is_loop or t.origins[fact] - t.state[at.RULES_BEFORE] == entry[at.SKIP]


@inline
def shard_of(step: Pointer, frame: Pointer) -> int:
    """Shards are numbered through all the indexes."""
    return at.SHARDS * frame[step[at.INDEX]] + (frame[step[at.SHARD]] & at.SHARDS - 1)


@inline
def bit_of(index: int) -> int:
    return 1 << index % at.KEY_BITS


@inline
def keys_of(t: Tables, symbol: int) -> Pointer:
    return part(t.keys, symbol & t.state[at.KEY_MASK])


@inline
def slot_of(t: Tables, fact: int, column: int) -> int:
    symbol = t.rows[at.WIDTH * fact + column] & ~at.RETIRED
    return t.slots[symbol] if symbol < t.state[at.SLOTS] else 0


@inline
def listed(t: Tables, kind: int, column: int, fact: int) -> tuple[int, int]:
    """Where the agenda has the entries that need the fact's symbol in that column."""
    slot = 0 if column == at.ANY_FACT else slot_of(t, fact, column)
    place = (kind + column) * t.state[at.CONSTANTS] + slot
    return t.agenda[place], t.agenda[place + 1]
