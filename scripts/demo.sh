#!/usr/bin/env bash
# Deploys the example app to a throwaway cluster, shows the result, and stops the cluster.
set -euo pipefail
cd "$(dirname "$0")/.."

demo=$PWD/.tools/demo
stack=shop

step() {
	printf '\n==> %s\n' "$*"
}

# The script calls itself with --deploy once the cluster is up.
if [[ ${1:-} == --deploy ]]; then
	step "Deploying the stack \"$stack\" with cdktf"
	echo "No kubelet runs, so pods stay Pending and rollouts are not awaited."
	# The cluster is new, so the last run's state describes nothing.
	rm -rf "$demo/state" "$demo/cdktf.out"
	mkdir "$demo/state"
	export PADDOCK_NO_WAIT=1 PADDOCK_STATE_DIR=$demo/state
	# Otherwise cdktf redraws its status line into pipes and logs.
	[[ -t 1 ]] || export CI=1
	cdktf deploy "$stack" --auto-approve --skip-provider-lock --output .tools/demo/cdktf.out

	step "Asking the API server what it now holds"
	kubectl get ingressclasses,networkpolicies,deployments,statefulsets,services,ingresses --all-namespaces

	step "Stopping the cluster"
	exit
fi

# These could point Terraform or kubectl at the user's own cluster or state.
unset "${!KUBE@}" "${!TF_@}" "${!CDKTF_@}" "${!TERRAFORM_@}"

step "Installing the pinned tools under .tools/"
scripts/install.sh demo
# shellcheck source=/dev/null
. .tools/env.sh

step "Compiling the example app and the paddock command (a few minutes, the first time)"
go build -o .tools/bin/ ./internal/cmd/localcluster ./cmd/paddock
go build -o /dev/null .

step "Starting etcd, kube-apiserver and kube-controller-manager on loopback"
localcluster run "$demo/cluster" scripts/demo.sh --deploy

synthesized=.tools/demo/cdktf.out/stacks/$stack
step "Drawing the map"
paddock graph --out "$demo/map.html" "$synthesized"
echo "Open $demo/map.html in a browser."
echo "The Terraform JSON, the state and the servers' logs are beside it."

step "Who can reach whom: paddock list $synthesized"
paddock list "$synthesized"
