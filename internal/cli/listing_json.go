package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// jsonVersion is the version of the JSON of list, explain and diff. Fields are only ever added.
const jsonVersion = 1

// jsonLists streams an object of lists with a row to a line, which encoding/json cannot do. Write errors
// stay in out, for its Flush to report.
type jsonLists struct {
	out  *bufio.Writer
	rows int
	// row is the one being built.
	row []byte
}

func newJSONLists(out *bufio.Writer) *jsonLists {
	fmt.Fprintf(out, "{\n  \"version\": %d", jsonVersion)
	return &jsonLists{out: out}
}

func (j *jsonLists) list(name string, rows func()) {
	fmt.Fprintf(j.out, ",\n  %q: [", name)
	j.rows = 0
	if rows(); j.rows > 0 {
		fmt.Fprint(j.out, "\n  ")
	}
	fmt.Fprint(j.out, "]")
}

func (j *jsonLists) close() { fmt.Fprint(j.out, "\n}\n") }

func (j *jsonLists) key(name string) {
	switch {
	case len(j.row) > 0:
		j.row = append(j.row, ", "...)
	case j.rows > 0:
		j.row = append(j.row, ",\n    {"...)
	default:
		j.row = append(j.row, "\n    {"...)
	}
	j.row = append(append(append(j.row, '"'), name...), `": `...)
}

// text leaves out a field that is empty.
func (j *jsonLists) text(name, value string) {
	switch {
	case value == "":
	case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }):
		j.value(name, value)
	default:
		j.key(name)
		j.row = append(append(append(j.row, '"'), value...), '"')
	}
}

func (j *jsonLists) value(name string, value any) {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only strings, and lists and maps of them, come here.
	}
	j.key(name)
	j.row = append(j.row, data...)
}

func (j *jsonLists) endRow() {
	_, _ = j.out.Write(append(j.row, '}'))
	j.row = j.row[:0]
	j.rows++
}

// connection starts a row with the fields that all rows have.
func (j *jsonLists) connection(e *reach.Engine, from, to string, ports portset.Set) {
	j.text("cluster", e.Cluster.Name)
	j.text("from", from)
	j.text("to", to)
	j.key("ports")
	j.row = ports.AppendJSON(j.row)
}

func (j *jsonLists) exposure(e *reach.Engine, x reach.Exposure) {
	from, to := x.Ends()
	j.connection(e, from, to, x.Ports)
	if len(x.NamedPorts) > 0 {
		names := map[string][]string{}
		for _, named := range x.NamedPorts {
			protocol := load.Readable(string(named.Protocol))
			names[protocol] = append(names[protocol], named.Name)
		}
		j.value("namedPorts", names)
	}
	j.text("direction", x.Direction.String())
	if x.Peer.IsKnown() {
		j.value("peer", peerOf(x.Peer))
	}
}

// jsonPeer is a NetworkPolicyPeer that means the same in any namespace.
type jsonPeer struct {
	NamespaceSelector metav1.LabelSelector `json:"namespaceSelector"`
	PodSelector       metav1.LabelSelector `json:"podSelector"`
}

func peerOf(set *reach.PodSet) jsonPeer {
	namespaces := set.Namespaces
	if set.Namespace != "" {
		name := metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: []string{set.Namespace}}
		namespaces.Requirements = append(slices.Clone(namespaces.Requirements), name)
	}
	return jsonPeer{namespaces.LabelSelector(), set.Pods.LabelSelector()}
}
