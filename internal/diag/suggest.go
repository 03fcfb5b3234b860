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
		distance := levenshtein.Distance(strings.ToLower(given), strings.ToLower(candidate), nil)
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", best)
}
