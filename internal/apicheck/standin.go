package apicheck

import "k8s.io/apimachinery/pkg/api/resource"

// A Quantity cannot hold a token, so a number that no real amount comes near stands in for it.
const firstStandIn, standIns = 7_391_604_852_000_001, 1000

// StandIn gives the nth amount that stands for a token. They are odd, so each prints in full.
func StandIn(n int) resource.Quantity {
	return *resource.NewQuantity(firstStandIn+2*int64(n), resource.DecimalSI)
}

// IsStandIn reports whether an amount came from StandIn.
func IsStandIn(amount resource.Quantity) bool {
	return amount.CmpInt64(firstStandIn) >= 0 && amount.CmpInt64(firstStandIn+2*standIns) < 0
}
