package addresses

import networkingv1 "k8s.io/api/networking/v1"

// Internet gives the public addresses of both families: no private, shared, loopback, link-local,
// multicast or reserved ones.
func Internet() []networkingv1.IPBlock {
	return []networkingv1.IPBlock{
		{CIDR: "0.0.0.0/0", Except: []string{
			"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12",
			"192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3",
		}},
		{CIDR: "2000::/3"},
	}
}
