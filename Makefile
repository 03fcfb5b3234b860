# Every target installs the tools that it needs under .tools/. See docs/development.md.

SHELL := bash
ENV := . .tools/env.sh &&

.PHONY: help demo test lint bench generate tools cluster-up cluster-down localcluster

help:
	@cat help

demo:
	@scripts/demo.sh

tools:
	@scripts/install.sh test lint

test: tools lint
	$(ENV) go test -timeout 40m ./... ./__tests__

lint:
	@scripts/install.sh lint
	@$(ENV) scripts/lint.sh

bench:
	@scripts/install.sh bench
	$(ENV) go run ./internal/bench $(ONLY)

generate:
	@scripts/install.sh generate
	$(ENV) NODE_PATH="$$PADDOCK_TOOLS/npm/generate/node_modules" node scripts/generate/main.js

cluster-up: localcluster
	@scripts/install.sh cluster
	@$(ENV) localcluster up .tools/cluster

cluster-down: localcluster
	@.tools/bin/localcluster down .tools/cluster

localcluster:
	@go build -o .tools/bin/localcluster ./internal/cmd/localcluster
