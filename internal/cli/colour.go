package cli

import (
	"io"
	"os"

	"github.com/mattn/go-isatty"

	"github.com/paddock-cdk/paddock/internal/reach"
)

// colour is the parameter of an ANSI escape sequence.
type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

var verdictColours = [...]colour{reach.Denied: red, reach.Unknown: yellow, reach.Allowed: green}

// painter colours text if it is true.
type painter bool

// painterFor colours only for a terminal, and not when NO_COLOR is set.
func painterFor(w io.Writer) painter {
	return painter(isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}

func (p painter) paint(c colour, text string) string {
	if !p || c == plain {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

func (p painter) verdict(v reach.Verdict) string { return p.paint(verdictColours[v], v.String()) }
