#!/usr/bin/env bash
# Runs every static check. `make lint` supplies the tools.
set -euo pipefail
cd "$(dirname "$0")/.."

# The pattern ./... skips folders that start with an underscore.
packages=(./... ./__tests__)

echo "gofmt"
unformatted=$(gofmt -l ./*.go ./*/)
if [[ $unformatted ]]; then
	printf 'not formatted; run gofmt -w on:\n%s\n' "$unformatted" >&2
	exit 1
fi

echo "go vet"
go vet "${packages[@]}"

echo "golangci-lint"
golangci-lint run "${packages[@]}"

echo "shellcheck"
shellcheck scripts/*.sh .ci/run

echo "oxlint"
.tools/npm/lint/node_modules/.bin/oxlint --deny-warnings --ignore-pattern '**/dagre/**' scripts internal constructs __tests__

echo "tsc"
for project in scripts/generate internal/render/web internal/bench/cdk8s constructs/kube/internal/builder; do
	.tools/npm/generate/node_modules/typescript/bin/tsc --project "$project"
done
