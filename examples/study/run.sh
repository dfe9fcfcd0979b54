#!/bin/sh
# The study of Meyer, Wojatzki and Zesch (2016) from end to end, with SIMULATED learners.
# Usage: run.sh OUT_DIR [--lm NAME]
set -eu

here=$(cd "$(dirname "$0")" && pwd)
out=${1:?name a directory for the results}
shift
mkdir -p "$out/handouts"

# 1. A sheet for each condition. All three start each bundle with the same sentence.
#    The sheets hold no answers, and are in a directory of their own, apart from the keys.
gf-clean --lang en --lines "$here/sentences.txt" -o "$out/base.jsonl"
for strategy in maximize random minimize; do
    gf-bundle make add want full room --size 4 --strategy $strategy --keep-ambiguous "$@" \
        --from "$out/base.jsonl" -o "$out/$strategy.jsonl"
    gf-export --hide-answers "$out/$strategy.jsonl" --key "$out/$strategy-key.jsonl" -o "$out/handouts/$strategy.html"
done
cat "$out/maximize-key.jsonl" "$out/random-key.jsonl" "$out/minimize-key.jsonl" >"$out/key.jsonl"

# 2. The C-test that measures proficiency.
gf-clean --lang en <"$here/c-test.txt" | gf-predict --c-test |
    gf-export --hide-answers --no-word-bank --key "$out/c-test-key.jsonl" -o "$out/handouts/c-test.html"

# 3. In a real study, people now fill in the sheets and hand in the files that they save.
gf-score "$@" "$out/key.jsonl" -o "$out/ambiguity.json"
python3 "$here/simulate.py" "$out"

# 4. Grading and the paper's analysis.
gf-grade "$out/c-test-key.jsonl" "$out/simulated-c-test.csv" -o "$out/simulated-c-test.jsonl"
gf-grade "$out/key.jsonl" "$out/simulated-answers.csv" -o "$out/simulated-answers.jsonl"
echo "SIMULATED learners: these results show how the analysis works, and say nothing about people."
gf-score "$out/simulated-answers.jsonl" --proficiency "$out/simulated-c-test.jsonl" \
    --table --plot "$out/simulated-figures"
