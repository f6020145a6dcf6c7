package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// longestName bounds the quadratic comparison; a longer text is no typo.
const longestName = 64

// Near returns up to limit candidates that resemble name, the closest first.
func Near(name string, candidates []string, limit int) []string {
	if len(name) > longestName {
		return nil
	}
	name = strings.ToLower(name)
	distances := map[string]int{}
	var near []string
	for _, candidate := range candidates {
		if _, seen := distances[candidate]; seen || len(candidate) > longestName {
			continue
		}
		lower := strings.ToLower(candidate)
		d := distance(name, lower)
		if d <= max(1, len(name)/3) || len(name) >= 3 && strings.HasPrefix(lower, name) {
			distances[candidate] = d
			near = append(near, candidate)
		}
	}
	slices.SortFunc(near, func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
	})
	return near[:min(limit, len(near))]
}

// Hint returns `; did you mean "x"?` for the closest candidate, or "" if none is close.
func Hint(name string, candidates []string) string {
	if near := Near(name, candidates, 1); len(near) > 0 {
		return fmt.Sprintf("; did you mean %q?", near[0])
	}
	return ""
}

// distance counts the insertions, deletions, replacements and swaps that turn a into b.
func distance(a, b string) int {
	var rows [3][longestName + 1]int
	a, b = a[:min(len(a), longestName)], b[:min(len(b), longestName)]
	for i := 0; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		for j := 0; j <= len(b); j++ {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = above[j-1]
			default:
				row[j] = 1 + min(above[j-1], above[j], row[j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					row[j] = min(row[j], twoAbove[j-2]+1)
				}
			}
		}
	}
	return rows[len(a)%3][len(b)]
}
