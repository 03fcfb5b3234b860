// Paddock says who can reach whom in a Kubernetes cluster, from Terraform or manifests, before the apply.
package main

import (
	"os"

	"github.com/paddock-cdk/paddock/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
