package cli

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

const (
	shopYAML   = "testdata/reach/shop.yaml"
	adminYAML  = "testdata/reach/admin.yaml"
	officeJSON = "testdata/reach/office.tf.json"
)

// words splits a command line, in which SHOP, ADMIN and OFFICE are the files above.
func words(line string) []string {
	return strings.Fields(strings.NewReplacer("SHOP", shopYAML, "ADMIN", adminYAML, "OFFICE", officeJSON).Replace(line))
}

func TestBadUsage(t *testing.T) {
	for line, want := range map[string]string{
		"lst --format json SHOP":           `paddock has no command "lst"; did you mean "list"?`,
		"help explian":                     `paddock has no command "explian"; did you mean "explain"?`,
		"completion bsh":                   `paddock completion has no command "bsh"; did you mean "bash"?`,
		"--bogus":                          `unknown flag: --bogus; see paddock --help`,
		"version 2":                        `version takes no arguments; see paddock version --help`,
		"list":                             `no input given; name a file, a folder such as cdktf.out, or - for standard input; see paddock list --help`,
		"list --fromat json SHOP":          `paddock list has no flag --fromat; did you mean "--format"?`,
		"list -format json SHOP":           `paddock list has no flag -format; did you mean "--format"?`,
		"list --format jsno SHOP":          `--format cannot be "jsno"; did you mean "json"?`,
		"list --format csv SHOP":           `--format cannot be "csv"; choose from text, json, markdown`,
		"list --port 70000 SHOP":           `--port: port 70000 is outside 1-65535`,
		"list --to shop/webb SHOP":         `--to: the input has no workload "shop/webb"; did you mean "shop/web"?`,
		"list --to webs SHOP":              `--to: the input has no workload "webs"; did you mean "web"?`,
		"list --to store/db SHOP":          `--to: the input has no workload "store/db"; did you mean "shop/db[StatefulSet]"?`,
		"list --to shop SHOP":              `--to: the input has no workload "shop"; it is a namespace, so write shop/NAME`,
		"list --from shp/* SHOP":           `--from: the input has no namespace "shp"; did you mean "shop"?`,
		"list --to a/{b SHOP":              `--to: "a/{b" does not give a pod's labels; write it as kube-system/{k8s-app=kube-dns,tier=dns}`,
		"list --to 10.0.0.9-10.0.0.1 SHOP": `--to: the range "10.0.0.9-10.0.0.1" is reversed; write 10.0.0.1-10.0.0.9`,

		"explain --from web SHOP":                        `explain needs both --from and --to; see paddock explain --help`,
		"explain --from ::1 --to 10.0.0.1 SHOP":          `--from and --to are both addresses, and no policy lies between two addresses; make one a workload`,
		"explain --from web --to db --port sq SHOP":      `--port: shop/db[StatefulSet] has no port named "sq"; did you mean "sql"?`,
		"explain --from web --to db --port sql/udp SHOP": `--port: shop/db[StatefulSet] has no port named "sql/udp"; did you mean "sql/tcp"?`,
		"explain --from web --to ::1 --port http SHOP":   `--port: ::1 has no port named "http"; give its number`,
		"explain --from web --to db --port= SHOP":        `--port: it is empty; give a port, or leave the flag out for any`,
		"explain --from shop/* --to db SHOP":             `--from: shop/* is many pods; name one workload, or a pod's labels as shop/{LABEL=VALUE}, or use paddock list`,
		"explain --from web --to api.example.com SHOP":   `--to: the input has no workload "api.example.com"; a policy cannot hold a host name, so give its address`,

		"diff SHOP":            shopYAML + ` holds no plan; give OLD and NEW, or the output of terraform show -json for a saved plan`,
		"diff - -":             `standard input can be only one of OLD and NEW; save the other to a file`,
		"diff SHOP SHOP ADMIN": `diff takes OLD and NEW, or one plan, and was given 3 inputs; see paddock diff --help`,
	} {
		if got := run(t, "", words(line)...); got != (result{stderr: "error: " + want + "\n", status: 2}) {
			t.Errorf("paddock %s\n got %+v\nwant %s", line, got, want)
		}
	}
}

func TestExitStatus(t *testing.T) {
	for line, want := range map[string]int{
		"":                 2,
		"--help":           0,
		"list missing":     2,
		"list SHOP OFFICE": 0,

		"explain --from web --to db --port 5432 SHOP":                               0,
		"explain --from web --to db SHOP":                                           0,
		"explain --from db --to web SHOP":                                           1,
		"explain --from web --to web --port http SHOP":                              1,
		"explain --from web --to db --port 5432-5433 SHOP":                          1,
		"explain --from web --to 192.0.2.0/24 --port 8091/udp SHOP":                 0,
		"explain --from web --to 192.0.2.0/23 --port 8091/udp SHOP":                 1,
		"explain --from web --to kube-system/{k8s-app=kube-dns} --port 53/udp SHOP": 0,
		"explain --from web --to kube-system/{} --port 53/udp SHOP":                 1,
		"explain --from 10.0.0.1 --to db SHOP OFFICE":                               3,
		"explain --from 10.0.0.1 --to db --port 22 SHOP OFFICE":                     1,
		"explain --from 198.51.100.1 --to db --port 5432 SHOP OFFICE ADMIN":         0,

		"diff SHOP SHOP":           0,
		"diff OFFICE OFFICE":       0,
		"diff SHOP testdata/reach": 1,
	} {
		if got := run(t, "", words(line)...); got.status != want {
			t.Errorf("paddock %s: want status %d, got %+v", line, want, got)
		}
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, command := range newRoot().Commands() {
		if r := run(t, "", command.Name(), "--help"); r.status != 0 || !strings.Contains(r.stdout, "Examples:") {
			t.Errorf("paddock %s --help: %+v", command.Name(), r)
		}
	}
}

func TestVersion(t *testing.T) {
	if r := run(t, "", "version"); r != run(t, "", "--version") || r.stdout != "paddock "+version()+"\n" {
		t.Errorf("got %+v", r)
	}
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"completion bash":                "complete -o default",
		"__complete ex":                  "explain\t",
		"__complete list --format m":     "markdown\n",
		"__complete explain SHOP --to s": "shop/db\nshop/web\n",
	} {
		if r := run(t, "", words(line)...); r.status != 0 || !strings.Contains(r.stdout, want) {
			t.Errorf("paddock %s: want %q in %+v", line, want, r)
		}
	}
}

func TestColourOnlyOnATerminal(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	file, err := os.Open(shopYAML)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	if got := painterFor(terminal).paint(red, "x") + painterFor(file).paint(red, "y"); got != "\x1b[31mx\x1b[0my" {
		t.Errorf("a terminal and a file get %q", got)
	}
	if t.Setenv("NO_COLOR", "1"); painterFor(terminal) {
		t.Error("NO_COLOR is ignored")
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	for _, line := range []string{"list SHOP", "list --format json SHOP", "diff SHOP SHOP", "explain --from web --to db SHOP"} {
		if status := Run(words(line), nil, fullDisk{}, io.Discard); status != 2 {
			t.Errorf("paddock %s: status %d, want 2", line, status)
		}
	}
}
