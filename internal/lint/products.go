package lint

import (
	"slices"
	"strings"
)

// productKeys are the labels by which pods say what they are.
var productKeys = []string{"app.kubernetes.io/name", "app", "k8s-app", "istio"}

// controllers holds the values of those labels on well-known ingress controllers, each with a word that
// its classes have in their name or their controller's.
var controllers = map[string]string{
	"ingress-nginx": "nginx", "nginx-ingress": "nginx", "nginx-ingress-controller": "nginx", "rke2-ingress-nginx": "nginx",
	"traefik": "traefik", "haproxy-ingress": "haproxy", "kubernetes-ingress": "haproxy", "kong": "kong",
	"istio-ingressgateway": "istio", "ingressgateway": "istio",
}

var resolvers = []string{"kube-dns", "coredns", "node-local-dns"}

// productOf names the well-known controller or resolver that some labels belong to, if any.
func productOf(values func(key string) []string) string {
	for _, key := range productKeys {
		for _, value := range values(key) {
			if controllers[value] != "" || slices.Contains(resolvers, value) {
				return value
			}
		}
	}
	return ""
}

func productOfLabels(labels map[string]string) string {
	return productOf(func(key string) []string { return []string{labels[key]} })
}

// isHomeOf reports whether a product is likely to run in a namespace.
func isHomeOf(product, namespace string) bool {
	word := controllers[product]
	return namespace == "kube-system" || word != "" && (strings.Contains(namespace, word) || strings.Contains(namespace, "ingress"))
}
