"""Print a Markdown table, a row at a time."""

from benchmarks.measure import machine


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def print_head(header):
    print(machine(), end="\n\n")
    print_row(*header)
    print_row(*["---"] * len(header))
