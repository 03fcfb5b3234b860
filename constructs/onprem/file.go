package onprem

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tftext"
	"github.com/paddock-cdk/paddock/internal/tfvars"
)

// readFile gives the content of a file in files, or on disk for nil.
func readFile(files fs.FS, name string) (data []byte, err error) {
	if files == nil {
		data, err = os.ReadFile(name)
	} else {
		data, err = fs.ReadFile(files, name)
	}
	if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = ofPath.Err
	}
	return data, err
}

// decode reads and checks a variables file. Each problem has its line. ok is false if nothing could be read.
func decode(name string, data []byte) (d Description, problems findings, ok bool) {
	file, broken := tfvars.Parse(name, data)
	if file == nil {
		return d, findings(broken), false
	}
	text := func(value tfvars.Value) string { return tftext.Redact(value.Text()) } // A file holds no tokens.
	d.setDefaults()
	for _, v := range d.texts() {
		if value := file.Get(v.name); value.Given() || v.fallback == "" {
			*v.value = text(value)
		}
	}
	for _, v := range d.numbers() {
		if value := file.Get(v.name); value.Given() {
			*v.value = value.Int()
		}
	}
	for _, email := range file.Get(adminEmails).List() {
		d.AdminUserEmails = append(d.AdminUserEmails, text(email))
	}
	for _, value := range file.Get(addressPools).List() {
		pool := kube.AddressPool{Name: text(value.Field("name"))}
		for _, address := range value.Field("addresses").List() {
			pool.Addresses = append(pool.Addresses, text(address))
		}
		d.LBAddressPools = append(d.LBAddressPools, pool)
	}

	problems = findings(file.Problems)
	for _, problem := range d.check() {
		// A value that could not be read is empty, and has been reported.
		if !slices.ContainsFunc(file.Problems, func(unread diag.Diagnostic) bool { return within(problem.Subject, unread.Subject) }) {
			problem.Position = file.Places[problem.Subject]
			problems = append(problems, problem)
		}
	}
	return d, problems, true
}
