package reach

import (
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Verdict is no, unknown or yes. The values are ordered, so min is "and" and max is "or".
type Verdict int8

// The verdicts.
const (
	Denied Verdict = iota
	Unknown
	Allowed
)

// The verdicts again, for questions other than "is it allowed?".
const (
	No    = Denied
	Maybe = Unknown
	Yes   = Allowed
)

// String gives "denied", "unknown" or "allowed".
func (v Verdict) String() string { return [...]string{"denied", "unknown", "allowed"}[v] }

// MarshalText is String for encoding/json.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

func (v Verdict) not() Verdict { return Yes - v }

func truth(holds bool) Verdict {
	if holds {
		return Yes
	}
	return No
}

// Direction is the side of a pod at which a connection is checked.
type Direction int8

// The directions.
const (
	Ingress Direction = iota
	Egress
)

// Directions holds both, for loops.
var Directions = [...]Direction{Ingress, Egress}

// String gives "ingress" or "egress".
func (d Direction) String() string { return [...]string{"ingress", "egress"}[d] }

// PolicyType gives the direction in Kubernetes' words.
func (d Direction) PolicyType() networkingv1.PolicyType {
	return [...]networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress}[d]
}

// Access is the ports that are surely allowed, and those that possibly are. Possible covers Sure.
type Access struct {
	Sure, Possible portset.Set
}

var fullAccess = Access{portset.All(), portset.All()}

// Unknown gives the ports that may or may not be allowed.
func (a Access) Unknown() portset.Set { return a.Possible.Subtract(a.Sure) }

// Verdict says whether all of some ports are allowed.
func (a Access) Verdict(ports portset.Set) Verdict {
	switch {
	case a.Sure.Covers(ports):
		return Allowed
	case a.Possible.Covers(ports):
		return Unknown
	}
	return Denied
}

// listed gives the ports that have a verdict, which is Allowed or Unknown.
func (a Access) listed(verdict Verdict) portset.Set {
	if verdict == Allowed {
		return a.Sure
	}
	return a.Unknown()
}

// listedVerdicts are those that lists show, in their order.
var listedVerdicts = [...]Verdict{Allowed, Unknown}

func (a Access) or(b Access) Access {
	return Access{a.Sure.Union(b.Sure), a.Possible.Union(b.Possible)}
}

func (a Access) and(b Access) Access {
	return Access{a.Sure.Intersect(b.Sure), a.Possible.Intersect(b.Possible)}
}

// when gives the access that holds on a condition.
func (a Access) when(condition Verdict) Access {
	switch condition {
	case Yes:
		return a
	case Maybe:
		return Access{Possible: a.Possible}
	}
	return Access{}
}
