package reach

import (
	"strconv"
	"strings"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// place is a field of an object, with the gaps at it, around it or within it. Where there are none, as
// in most objects, it costs nothing.
type place struct {
	path string
	gaps []tfblock.Gap
}

func (p place) field(name string) place {
	if len(p.gaps) == 0 {
		return p
	}
	if p.path == "" {
		return p.narrow(name)
	}
	return p.narrow(p.path + "." + name)
}

func (p place) index(i int) place {
	if len(p.gaps) == 0 {
		return p
	}
	return p.narrow(p.path + "[" + strconv.Itoa(i) + "]")
}

func (p place) narrow(path string) place {
	narrowed := place{path: path}
	for _, gap := range p.gaps {
		if within(path, gap.Field) || within(gap.Field, path) {
			narrowed.gaps = append(narrowed.gaps, gap)
		}
	}
	return narrowed
}

// unknown reports whether the whole of the place is unknown.
func (p place) unknown() bool {
	for _, gap := range p.gaps {
		if within(p.path, gap.Field) {
			return true
		}
	}
	return false
}

// text gives a string that lies at the place, or UnknownText.
func (p place) text(value string) string {
	if p.unknown() {
		return unknownText
	}
	return value
}

func within(inner, outer string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && (outer == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

const unknownText = tfblock.UnknownText

// same compares two strings of which either may be unknown.
func same(a, b string) Verdict {
	if a == unknownText || b == unknownText {
		return Maybe
	}
	return truth(a == b)
}
