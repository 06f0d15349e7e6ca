#!/usr/bin/env bash
# Trains both kinds of pointer network from scratch, and uses them. `make demo` runs it.
set -euo pipefail
out=${1:-build/demo}

run() {
    echo
    echo "\$ ${*}"
    "$@"
}

echo "1. The paper's pointer network learns RDFS from descriptions of university data."
run deixis dataset lubm --departments 4 -o "$out/data"
run deixis train --model pointer --data "$out/data" --minutes 1.25 --set validation_examples=100 -o "$out/pointer"
run deixis evaluate "$out/pointer" --data "$out/data" --predictions "$out/predictions.jsonl"
python "$(dirname "$0")/show_prediction.py" "$out/predictions.jsonl"

echo
echo "2. The stepwise network learns single steps, and is proved right for graphs of any size."
run deixis train --model stepwise --logic rdfs -o "$out/rdfs"
run deixis certify "$out/rdfs"
run deixis rules "$out/rdfs"
run deixis reason "$(dirname "$0")/zoo.ttl" --model "$out/rdfs" --explain "ex:rex a ex:Animal"
