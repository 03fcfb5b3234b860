package onprem_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
)

// randomRange gives a range within the i-th 256th of a family. Its ends are often on a block's edge.
func randomRange(random *rand.Rand, size, i int) (first, last netip.Addr) {
	ends := [2][]byte{make([]byte, size), make([]byte, size)}
	shared := 1 + random.IntN(size)
	for _, end := range ends {
		end[0] = byte(i)
		for j := 1; j < size; j++ {
			if end[j] = []byte{0, 255, byte(random.Uint32()), byte(random.Uint32())}[random.IntN(4)]; j < shared {
				ends[0][j] = end[j]
			}
		}
	}
	first, _ = netip.AddrFromSlice(ends[0])
	last, _ = netip.AddrFromSlice(ends[1])
	if last.Less(first) {
		return last, first
	}
	return first, last
}

// fewestCIDRs is the obvious way: halve a block until it lies wholly inside the range, or wholly outside.
func fewestCIDRs(start *big.Int, prefix int, first, last netip.Addr) []string {
	number := func(address netip.Addr) *big.Int { return new(big.Int).SetBytes(address.AsSlice()) }
	size := new(big.Int).Lsh(big.NewInt(1), uint(first.BitLen()-prefix))
	end := new(big.Int).Add(start, size)
	end.Sub(end, big.NewInt(1))
	switch {
	case end.Cmp(number(first)) < 0 || start.Cmp(number(last)) > 0:
		return nil
	case start.Cmp(number(first)) >= 0 && end.Cmp(number(last)) <= 0:
		address, _ := netip.AddrFromSlice(start.FillBytes(make([]byte, first.BitLen()/8)))
		return []string{netip.PrefixFrom(address, prefix).String()}
	}
	middle := new(big.Int).Add(start, size.Rsh(size, 1))
	return append(fewestCIDRs(start, prefix+1, first, last), fewestCIDRs(middle, prefix+1, first, last)...)
}

func TestARangeBecomesTheFewestCIDRsThatCoverIt(t *testing.T) {
	for family, test := range map[string]struct{ size, count int }{"IPv4": {4, 200}, "IPv6": {16, 30}} {
		t.Run(family, func(t *testing.T) {
			random, d := rand.New(rand.NewPCG(7, uint64(test.size))), plant()
			pool := kube.AddressPool{Name: "random"}
			var want, got []string
			for i := range test.count {
				first, last := randomRange(random, test.size, 255-i)
				pool.Addresses = append(pool.Addresses, fmt.Sprintf("%s-%s", first, last))
				want = append(want, fewestCIDRs(new(big.Int), 0, first, last)...)
			}
			d.LBAddressPools = append(d.LBAddressPools, pool)
			app := newApp()
			c := onprem.NewCluster(app, "cluster", onprem.ClusterProps{Description: d})
			_, web := stackOn(app, "shop", c.Cluster())
			web.AllowTo(c.Pool("random"), kube.TCP(443))
			for _, policy := range objects[networkingv1.NetworkPolicy](mustSynthesize(t, app)) {
				if policy.Name == "web-to-pool-random-443-tcp-egress" {
					for _, peer := range policy.Spec.Egress[0].To {
						got = append(got, peer.IPBlock.CIDR)
					}
				}
			}
			expectEqual(t, "CIDRs", want, got)
		})
	}
}
