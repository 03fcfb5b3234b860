package load

import (
	"maps"
	"slices"
)

// PairClusters matches two models' clusters, in any form, by name. One that only a side has is paired
// with an empty one. One on each side is a pair whatever they are called, since manifests name none.
func PairClusters[C any](first, second []C, name func(C) string, empty func(*Cluster) C) (pairs [][2]C) {
	if len(first) == 1 && len(second) == 1 {
		return [][2]C{{first[0], second[0]}}
	}
	byName := map[string][2]C{}
	for i, clusters := range [][]C{first, second} {
		for _, cluster := range clusters {
			pair, ok := byName[name(cluster)]
			if !ok {
				pair[1-i] = empty(&Cluster{Name: name(cluster)})
			}
			pair[i] = cluster
			byName[name(cluster)] = pair
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byName)) {
		pairs = append(pairs, byName[key])
	}
	return pairs
}
