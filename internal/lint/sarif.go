package lint

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// object is a JSON object. SARIF nests too deep to be worth a struct for each level.
type object = map[string]any

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// WriteSARIF writes the report as SARIF 2.1.0. The loader's warnings become notifications. Silenced
// findings are left out, since not every reader of SARIF honours suppressions.
func (r *Report) WriteSARIF(w io.Writer, version string, warnings diag.List) error {
	rules := make([]object, len(Checks))
	for i, check := range Checks {
		rules[i] = object{
			"id":                   check.Name,
			"shortDescription":     object{"text": check.Summary + "."},
			"fullDescription":      object{"text": check.Summary + ". " + check.Help + "."},
			"help":                 object{"text": check.Help + "."},
			"defaultConfiguration": object{"level": check.Severity.String()},
		}
	}
	results, notifications := []object{}, []object{}
	for _, f := range r.Findings {
		if f.Silenced == "" {
			results = append(results, sarifResult(f))
		}
	}
	for _, warning := range warnings {
		notifications = append(notifications, object{"level": "warning", "message": sarifMessage(warning.Error())})
	}
	return writeIndented(w, object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": "paddock", "version": version, "rules": rules}},
		"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
		"results":     results,
	}}})
}

func sarifResult(f Finding) object {
	location := sarifLocation(f.Position)
	location["logicalLocations"] = []object{{"fullyQualifiedName": f.Subject, "kind": "resource"}}
	text := diag.Diagnostic{Subject: f.Subject, Summary: f.Summary, Fix: f.Fix}.Error()
	if f.Cluster != "" {
		text = "cluster " + f.Cluster + ": " + text
	}
	result := object{
		"ruleId":              f.Check.Name,
		"ruleIndex":           slices.Index(Checks, f.Check),
		"level":               f.Severity.String(),
		"message":             sarifMessage(strings.TrimSpace(text + "\n\n" + f.Snippet)),
		"locations":           []object{location},
		"partialFingerprints": object{"paddockFindingId/v1": f.ID},
	}
	var related []object
	for i, other := range f.Related {
		location := sarifLocation(other.Position)
		location["id"], location["message"] = i, sarifMessage(other.Summary)
		related = append(related, location)
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	return result
}

// In a plain message, "[text](target)" is a link and "{0}" a placeholder.
var sarifEscaper = strings.NewReplacer("](", "] (", "{0", "{ 0", "{1", "{ 1", "{2", "{ 2", "{3", "{ 3", "{4", "{ 4",
	"{5", "{ 5", "{6", "{ 6", "{7", "{ 7", "{8", "{ 8", "{9", "{ 9")

func sarifMessage(text string) object { return object{"text": sarifEscaper.Replace(text)} }

func sarifLocation(at diag.Position) object {
	if at.File == "" {
		return object{}
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(at.File))}
	if filepath.IsAbs(at.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": uri.String()},
		"region":           object{"startLine": max(at.Line, 1)},
	}}
}
