#!/usr/bin/env bash
# Installs pinned tools under .tools/ and writes .tools/env.sh, which puts them to use.
# What is there already is left alone.
#
# Usage: scripts/install.sh [bench|cluster|demo|generate|lint|test]...
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
mirror=$tools/env/plugins

# Node stays at 22: jsii warns on 20, and cdktf's pty module has no build for 24.
node=(nodejs=22)
terraform=(terraform=1.15.5 terraform-provider-kubernetes=2.37.1)
opentofu=(opentofu=1.11.5)
kubernetes=(kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16)
linters=(golangci-lint=2.12.2 shellcheck=0.11.0)
newest_provider=3.1.0

die() {
	echo "install: $*" >&2
	exit 1
}

# conda_install PREFIX NAME=VERSION...
conda_install() {
	local prefix=$1 spec missing=() verb=create conda
	shift
	for spec; do
		compgen -G "$prefix/conda-meta/${spec/=/-}[-.]*.json" >/dev/null || missing+=("$spec")
	done
	((${#missing[@]})) || return 0

	# The variables find an installation that the user's shell knows only as a function.
	conda=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
	[[ $conda ]] || die "micromamba, mamba or conda is needed to install ${missing[*]}"
	if [[ -d $prefix/conda-meta ]]; then verb=install; fi
	echo "Installing ${missing[*]} from conda-forge"
	"$conda" "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# npm_install FOLDER: installs the folder's lock file into .tools/npm.
npm_install() {
	local source=$root/$1 target=$tools/npm/${1##*/}
	if cmp -s "$source/package-lock.json" "$target/installed.json"; then return; fi
	echo "Installing the npm packages of $1"
	mkdir -p "$target"
	rm -f "$target/installed.json"
	cp "$source/package.json" "$source/package-lock.json" "$target"
	# The one native module, cdktf's pty, ships its Linux builds in the package.
	(cd "$target" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
	cp "$source/package-lock.json" "$target/installed.json"
}

# An environment holds one version of a package, so this one is installed aside and moved.
install_newest_provider() {
	local path=registry.terraform.io/hashicorp/kubernetes/$newest_provider aside=$tools/provider
	if [[ -d $mirror/$path ]]; then return; fi
	rm -rf "$aside"
	conda_install "$aside" "terraform-provider-kubernetes=$newest_provider"
	mv "$aside/plugins/$path" "$mirror/$path"
	rm -rf "$aside"
}

# Neither conda-forge nor npm holds a Chromium from its makers, so it is the system's.
install_chromium() {
	local browser
	browser=$(find_chromium)
	if [[ ! $browser ]] && ((EUID == 0)) && type -P apt-get >/dev/null; then
		echo "Installing chromium with apt-get"
		apt-get update -qq
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium >/dev/null
		browser=$(find_chromium)
	fi
	[[ $browser ]] || die "the tests need Chromium or Chrome: put one on PATH (on Debian: sudo apt-get install chromium), or set PADDOCK_CHROMIUM"
	mkdir -p "$tools/bin"
	ln -sfn "$browser" "$tools/bin/paddock-chromium"
}

find_chromium() {
	type -P "${PADDOCK_CHROMIUM:-}" chromium chromium-browser google-chrome google-chrome-stable | head -n 1 || true
}

# replace FILE: writes standard input in one step, for a test may be reading the file.
replace() {
	cat >"$1.$$"
	mv "$1.$$" "$1"
}

write_environment() {
	replace "$tools/terraformrc" <<-EOF
		disable_checkpoint = true
		provider_installation {
		  filesystem_mirror { path = "$mirror" }
		}
	EOF
	replace "$tools/env.sh" <<-EOF
		# Written by scripts/install.sh. Source it to use the pinned tools.
		export PADDOCK_TOOLS=$(printf %q "$tools")
		export PATH="\$PADDOCK_TOOLS/env/bin:\$PADDOCK_TOOLS/bin:\$PATH"
		export TF_CLI_CONFIG_FILE="\$PADDOCK_TOOLS/terraformrc"
		export CDKTF_HOME="\$PADDOCK_TOOLS/cdktf-home"
		export KUBECACHEDIR="\$PADDOCK_TOOLS/kubectl-cache"
		# Otherwise cdktf leaves links into the mirror in ~/.terraform.d.
		export CDKTF_DISABLE_PLUGIN_CACHE_ENV=true
		# No update checks and no telemetry.
		export CHECKPOINT_DISABLE=1 DISABLE_VERSION_CHECK=1 JSII_SUPPRESS_UPGRADE_PROMPT=1
		export npm_config_update_notifier=false
	EOF
}

# install_cli NAME: links only the CLI itself, not the commands of its dependencies.
install_cli() {
	npm_install "scripts/npm/$1"
	mkdir -p "$tools/bin"
	ln -sfn "../npm/$1/node_modules/.bin/$1" "$tools/bin/$1"
}

mkdir -p "$tools"
write_environment
# shellcheck source=/dev/null
. "$tools/env.sh"

for purpose; do
	case $purpose in
	bench)
		conda_install "$tools/env" "${node[@]}" "${terraform[@]}" "${kubernetes[@]}"
		npm_install scripts/npm/cdk8s
		;;
	cluster)
		conda_install "$tools/env" "${kubernetes[@]}"
		;;
	demo)
		conda_install "$tools/env" "${node[@]}" "${terraform[@]}" "${kubernetes[@]}"
		install_cli cdktf
		;;
	generate)
		conda_install "$tools/env" "${node[@]}" "${terraform[@]}"
		npm_install scripts/generate
		;;
	lint)
		conda_install "$tools/env" "${node[@]}" "${linters[@]}"
		npm_install scripts/generate
		npm_install scripts/npm/graph
		npm_install scripts/npm/cdk8s
		npm_install scripts/npm/lint
		;;
	test)
		install_chromium
		conda_install "$tools/env" "${node[@]}" "${terraform[@]}" "${opentofu[@]}" "${kubernetes[@]}"
		install_newest_provider
		install_cli cdktf
		install_cli cdktn
		npm_install scripts/npm/graph
		;;
	*)
		die "unknown purpose '$purpose': want bench, cluster, demo, generate, lint or test"
		;;
	esac
done
