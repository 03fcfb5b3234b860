package onprem

import (
	"fmt"
	"math/big"
	"net/netip"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// demands gives, by variable, the validations that stand in for the checks at synth of the pools that the
// app names and of its Services. Services whose pool or address is a token are left out.
func demands(asked []kube.AddressPool, requests []bridge.AddressRequest) map[string][]validation {
	// What needs both variables goes on ingress_vip: validations that refer to each other are a cycle.
	var ofPools, ofIngress []validation
	var names, fixed, floating []string
	for _, pool := range asked {
		names = append(names, tftext.Expression(pool.Name))
	}
	for _, r := range requests {
		if tftext.HasToken(r.Pool + r.Address) {
			continue
		}
		pool := `""`
		if r.Pool != "" {
			pool = tftext.Expression(r.Pool)
			names = append(names, pool)
		}
		if address, err := netip.ParseAddr(r.Address); err == nil {
			fixed = append(fixed, fmt.Sprintf(`{pool = %s, bits = %d, number = %s, text = %s}`,
				pool, address.BitLen(), new(big.Int).SetBytes(address.AsSlice()), tftext.Expression(r.Address+" of "+r.Service)))
		} else {
			floating = append(floating, pool)
		}
	}
	slices.Sort(names)
	slices.Sort(fixed)
	slices.Sort(floating)
	missing := fmt.Sprintf(`[for name in %s : name if !contains(var.%s[*].name, name)]`, tuple(slices.Compact(names)), addressPools)
	if len(names) > 0 {
		ofPools = append(ofPools, validation{missing, addressPools + " has no pool named %s, which the app uses; add it, or mend the name in the app."})
	}
	if len(fixed) > 0 {
		outside := withSpans(fmt.Sprintf(`[for f in %s : f.text if !anytrue([for s in spans : %s && contains(["", s.pool], f.pool)])]`,
			tuple(fixed), holds("s", "f.bits", "f.number")))
		ofPools = append(ofPools, validation{
			"length(" + missing + ") > 0 ? [] : " + outside,
			addressPools + " does not have the address %s in that Service's pool; widen the pool, or give the Service another address.",
		})
		ofIngress = append(ofIngress, validation{
			fmt.Sprintf(`[for f in %s : f.text if f.bits == 32 && f.number == %s]`, tuple(fixed), ipv4Number("var."+ingressVIP)),
			ingressVIP + " is the address %s; give the Service another address.",
		})
	}
	if len(floating) > 0 {
		ofIngress = append(ofIngress, roomValidation(tuple(fixed), tuple(floating)), raceValidation(tuple(fixed), tuple(floating)))
	}
	return map[string][]validation{addressPools: ofPools, ingressVIP: ofIngress}
}

func tuple(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

// free counts the IPv4 addresses in a list of spans, less the fixed ones and the ingress address.
func free(spans, fixed string) string {
	taken := fmt.Sprintf(`concat([%s], [for f in %s : f.number if f.bits == 32])`, ipv4Number("var."+ingressVIP), fixed)
	return fmt.Sprintf(`sum(concat([0], [for t in %s : t.last - t.first + 1 - length([for n in %s : n if %s])]))`, spans, taken, holds("t", "32", "n"))
}

// roomValidation checks each pool, and under the name "" all together.
func roomValidation(fixed, floating string) validation {
	return validation{
		withSpans(fmt.Sprintf(`[for name in distinct(%s) : coalesce(name, "any pool") if %s < length([for other in %[1]s : other if contains(["", other], name)])]`,
			floating, free(`[for s in spans : s if contains(["", s.pool], name)]`, fixed))),
		addressPools + " has fewer addresses than Services in %s, counting the ingress address; widen the pool.",
	}
}

// raceValidation checks that the Services with no fixed address all fit ahead of each fixed one.
func raceValidation(fixed, floating string) validation {
	ahead := `[for j, u in spans : merge(u, {last = j == i ? f.number - 1 : u.last}) if j <= i && u.pool == s.pool && u.bits == 32]`
	return validation{
		withSpans(fmt.Sprintf(`flatten([for f in %s : [for i, s in spans : f.text if f.bits == 32 && %s && %s < length([for name in %s : name if contains(["", s.pool], name)])]])`,
			fixed, holds("s", "32", "f.number"), free(ahead, fixed), floating)),
		addressPools + " has the address %s so near its pool's start that MetalLB could first give it to another Service; fix one nearer the pool's end.",
	}
}
