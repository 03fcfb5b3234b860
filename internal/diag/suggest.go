package diag

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// DidYouMean gives `did you mean "x"?` for the candidate closest to given, or nothing when none is close.
func DidYouMean(given string, candidates []string) string {
	best, bestDistance := "", max(2, len(given)/4)+1
	for _, candidate := range candidates {
		distance := typos(strings.ToLower(given), strings.ToLower(candidate))
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// typos is the edit distance, in which two swapped neighbours, the commonest slip, count once.
func typos(a, b string) int {
	distance := levenshtein.Distance(a, b, nil)
	for i := 1; distance == 2 && i < len(a); i++ {
		if a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:] == b {
			return 1
		}
	}
	return distance
}
