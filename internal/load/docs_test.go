package load

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/load/tfconfig"
)

func TestTheManualIsTrue(t *testing.T) {
	data, err := os.ReadFile("../../docs/inputs.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := string(data)
	_, example, _ := strings.Cut(manual, "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	_, err = Bytes([]File{{"policy.yaml", []byte(example)}}, Options{})
	if err == nil {
		t.Fatal("the misspelt policy loads")
	}
	format := message.NewPrinter(language.English).Sprintf
	claims := []string{
		"```text " + err.Error() + " ```",
		"Functions: `" + strings.Join(tfconfig.Functions(), "`, `") + "`.",
		format("one file | %d MiB |", document.MaxBytes>>20), format("an expression | %d |", document.MaxDepth),
		format("file add | %d |", document.MaxAliasNodes), format("JSON | %d |", tfconfig.MaxInstances),
		format("stack make | %d |", tfconfig.MaxValues), format("stack read | %d |", tfconfig.MaxReads), format("the next | %d |", tfconfig.MaxChain),
	}
	for name := range kinds {
		claims = append(claims, " "+name+" ")
	}
	for name := range installers {
		claims = append(claims, "`"+name+"`")
	}
	words := func(text string) string { return strings.NewReplacer("\n", " ", ",", " ").Replace(text) }
	for _, claim := range claims {
		if !strings.Contains(words(manual), words(claim)) {
			t.Errorf("docs/inputs.md lacks %q", claim)
		}
	}
}
