package cli

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paddock-cdk/paddock/internal/escape"
	"github.com/paddock-cdk/paddock/internal/reach"
)

const (
	formatText     = "text"
	formatJSON     = "json"
	formatMarkdown = "markdown"
)

// listing is the output of list or diff: connections, and then exposure.
type listing struct {
	out     *bufio.Writer
	format  string
	painter painter
	// clusters says that there are several, so that each title names its own.
	clusters bool
}

func newListing(cmd *cobra.Command, format string, clusters int) *listing {
	return &listing{bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10), format, painterFor(cmd.OutOrStdout()), clusters > 1}
}

const (
	connectionsTitle = "Connections"
	exposureTitle    = "Exposure to pods outside the input"
)

func (l *listing) table(title string, e *reach.Engine, columns ...string) *table {
	markdown := l.format == formatMarkdown
	switch name := e.Cluster.Name; {
	case !l.clusters:
	case name == "":
		title += ", in the unnamed cluster"
	case markdown:
		title += ", in cluster " + escape.MarkdownCode(name)
	default:
		title += ", in cluster " + escape.Terminal(name)
	}
	return &table{out: l.out, markdown: markdown, painter: l.painter, title: title, columns: columns}
}

// failed reports whether the output can take no more, so that a long listing may stop.
func (l *listing) failed() bool {
	_, err := l.out.Write(nil)
	return err != nil
}

// counted gives "1 connection" or "2 connections".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// sentence joins the parts of a closing line.
func sentence(parts ...string) string { return strings.Join(parts, ", ") + ".\n" }
