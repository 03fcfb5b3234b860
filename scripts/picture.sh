#!/usr/bin/env bash
# Redraws docs/shop.svg from the example app. TestTheShopsPictureIsCurrent says when that is due.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh demo
# shellcheck source=/dev/null
. .tools/env.sh

outdir=$(mktemp -d)
trap 'rm -rf "$outdir"' EXIT
CDKTF_OUTDIR=$outdir go run .
go run ./cmd/paddock graph --out docs/shop.svg "$outdir/stacks/shop"
