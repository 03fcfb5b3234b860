package cli

import (
	"bufio"
	"strings"
	"unicode/utf8"

	"github.com/paddock-cdk/paddock/internal/escape"
)

// heldRows is how many rows a text table measures before it starts to print. A wide-open cluster has a row
// for every pair, so no table may hold them all.
const heldRows = 4096

// table streams rows as aligned text or as Markdown. It prints nothing, not even its title, without a row.
// Write errors stay in out, for its Flush to report.
type table struct {
	out      *bufio.Writer
	markdown bool
	painter  painter
	title    string
	columns  []string
	// words is how many of the first columns hold words of our own, which Markdown need not fence.
	words int

	rows   int
	held   []tableRow
	widths []int
}

type tableRow struct {
	colour colour
	cells  []string
}

func (t *table) add(c colour, cells ...string) {
	t.rows++
	if t.markdown {
		t.addMarkdown(cells)
		return
	}
	for i, cell := range cells {
		cells[i] = escape.Terminal(cell)
	}
	if t.held = append(t.held, tableRow{c, cells}); len(t.held) == heldRows {
		t.flush()
	}
}

func (t *table) addMarkdown(cells []string) {
	if t.rows == 1 {
		t.write("### " + t.title + "\n\n| " + strings.Join(t.columns, " | ") + " |\n" + strings.Repeat("|---", len(t.columns)) + "|\n")
	}
	for i, cell := range cells {
		if i >= t.words && cell != "" {
			cell = escape.MarkdownCell(cell)
		}
		t.write("| " + cell + " ")
	}
	t.write("|\n")
}

// close prints what is held, and a blank line after a table that has rows.
func (t *table) close() {
	if t.flush(); t.rows > 0 {
		t.write("\n")
	}
}

func (t *table) flush() {
	if len(t.held) == 0 {
		return
	}
	if t.widths == nil {
		t.widths = make([]int, len(t.columns))
		t.write(t.painter.paint(bold, t.title) + "\n")
		header := tableRow{cells: make([]string, len(t.columns))}
		for i, column := range t.columns {
			header.cells[i] = strings.ToUpper(column)
		}
		t.held = append([]tableRow{header}, t.held...)
	}
	for _, row := range t.held {
		for i, cell := range row.cells {
			t.widths[i] = max(t.widths[i], utf8.RuneCountInString(cell))
		}
	}
	var line []byte
	for _, row := range t.held {
		line = line[:0]
		gap := 2
		for i, cell := range row.cells {
			for ; gap > 0 && cell != ""; gap-- {
				line = append(line, ' ')
			}
			line = append(line, cell...)
			gap += t.widths[i] - utf8.RuneCountInString(cell) + 2
		}
		t.write(t.painter.paint(row.colour, string(line)))
		t.write("\n")
	}
	t.held = t.held[:0]
}

func (t *table) write(text string) { _, _ = t.out.WriteString(text) }
