"""Print one example from `deixis evaluate --predictions FILE`: what was inferred, beside what is true."""

import json
import re
import sys
from pathlib import Path


def short(statement):
    return re.sub(r"<[^>]*[/#]([^>]*)>", r"\1", statement).removesuffix(" .")


examples = map(json.loads, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines())
example = next(example for example in examples if 4 <= len(example["target"]) <= 10)
inferred, true = example["prediction"] or [], example["target"]

print("\nOne test example, which the network has not seen. Given:")
for statement in example["input"]:
    print("  ", short(statement))
print(f"\n{'inferred':>10}{'true':>6}")
for statement in dict.fromkeys(true + inferred):
    print(
        f"{'yes' if statement in inferred else 'no':>10}{'yes' if statement in true else 'no':>6}  ", short(statement)
    )
