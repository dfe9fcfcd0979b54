#!/bin/bash
# Make a worksheet of each text in INBOX whose sheet in OUTBOX is missing, or older than the text or the example.
#
#     nightly.sh INBOX EXAMPLE OUTBOX
#
# It prints nothing unless something is wrong, so cron sends mail only then.
set -uo pipefail
if [ $# -ne 3 ]; then
    echo "usage: $0 INBOX EXAMPLE OUTBOX" >&2
    exit 2
fi
inbox=$1 example=$2 outbox=$3

gf-clean --quiet --sheets "$outbox" --depends-on "$example" "$inbox" |
    gf-predict --quiet -e "$example" |
    gf-export --quiet --to html --out-dir "$outbox" --relative-to "$inbox"
