package onprem

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/addresses"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// emailForm also serves Terraform's regex, which has the same syntax.
var emailForm = regexp.MustCompile(`^[\pL\pN!#&'*+/=?^_~%$|-]+(\.[\pL\pN!#&'*+/=?^_~%$|-]+)*@([\pL\pN]([\pL\pN-]*[\pL\pN])?\.)+\pL[\pL\pN-]*[\pL\pN]$`)

// findings holds problems whose subjects are paths of variables, such as lb_address_pools[0].name.
type findings diag.List

// addf leaves any fix, after "; ", in the summary.
func (f *findings) addf(path, format string, args ...any) {
	*f = append(*f, diag.Diagnostic{Subject: path, Summary: fmt.Sprintf(format, args...)})
}

// about reports whether there is a problem with a value or a part of it.
func (f *findings) about(path string) bool {
	return slices.ContainsFunc(*f, func(problem diag.Diagnostic) bool { return within(problem.Subject, path) })
}

func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '[' || rest[0] == '.')
}

// poolSpan is one entry of a pool's addresses.
type poolSpan struct {
	netipx.IPRange
	pool, text string
}

// check finds every problem of a description that has its defaults. A token passes.
func (d *Description) check() (f findings) {
	for _, v := range d.texts() {
		f.checkText(v.name, *v.value)
	}
	for _, v := range d.numbers() {
		if v.name == replicas && *v.value != 1 && *v.value != 3 {
			f.addf(v.name, "a control plane cannot have %d nodes; give 1 or 3", *v.value)
		} else if *v.value < 1 {
			f.addf(v.name, "it is %d; give a positive number", *v.value)
		}
	}
	if len(d.AdminUserEmails) == 0 {
		f.addf(adminEmails, "it is empty; give at least one e-mail address")
	}
	for i, email := range d.AdminUserEmails {
		if !emailForm.MatchString(email) && !tftext.HasToken(email) {
			f.addf(fmt.Sprintf("%s[%d]", adminEmails, i), "%q is not an e-mail address; write one to an entry, as name@example.com", email)
		}
	}

	spans, complete := f.checkPools(d.LBAddressPools)
	holding := func(address netip.Addr) int {
		return slices.IndexFunc(spans, func(span poolSpan) bool { return span.Contains(address) })
	}
	if address, ok := f.checkVIP(controlPlaneVIP, d.ControlPlaneVIP); ok && holding(address) >= 0 {
		span := spans[holding(address)]
		f.addf(controlPlaneVIP, "%s is in the pool %s (%s), so MetalLB could give it to a Service; take it out of the pool", address, span.pool, span.text)
	}
	if address, ok := f.checkVIP(ingressVIP, d.IngressVIP); ok && complete && holding(address) < 0 {
		f.addf(ingressVIP, "%s is in no pool, so MetalLB cannot give it to the ingress controller; add %[1]s/32 to a pool", address)
	}
	return f
}

func (f *findings) checkText(path, text string) bool {
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		f.addf(path, "it is empty; give it a value")
	case trimmed != text:
		f.addf(path, "%q has spaces around it; write %q", text, trimmed)
	default:
		return true
	}
	return false
}

func (f *findings) checkVIP(path, text string) (netip.Addr, bool) {
	address, _ := netip.ParseAddr(text)
	if !address.Is4() && !f.about(path) && !tftext.HasToken(text) {
		f.addf(path, "%q is not an IPv4 address; write one address, such as 192.0.2.5", text)
	}
	return address, address.Is4()
}

// checkPools gives the addresses that it could read, and whether those are all.
func (f *findings) checkPools(pools []kube.AddressPool) (spans []poolSpan, complete bool) {
	if complete = len(pools) > 0; !complete {
		f.addf(addressPools, "it is empty; give at least the pool that holds the ingress address")
	}
	names := map[string]bool{}
	for i, pool := range pools {
		path := fmt.Sprintf("%s[%d]", addressPools, i)
		switch {
		case !f.checkText(path+".name", pool.Name):
		case tftext.HasToken(pool.Name):
			f.addf(path+".name", "it holds a token; it must be literal")
		case names[pool.Name]:
			f.addf(path+".name", "an earlier pool is also named %q; rename one, or join their addresses", pool.Name)
		}
		names[pool.Name] = true
		if len(pool.Addresses) == 0 {
			f.addf(path+".addresses", "it is empty; give at least one CIDR or range")
			complete = false
		}
		for j, text := range pool.Addresses {
			path := fmt.Sprintf("%s.addresses[%d]", path, j)
			span, ok := f.checkSpan(path, text)
			if complete = complete && ok; !ok {
				continue
			}
			if k := slices.IndexFunc(spans, func(other poolSpan) bool { return other.Overlaps(span) }); k >= 0 {
				f.addf(path, "%s overlaps %s of the pool %s; list each address once", text, spans[k].text, spans[k].pool)
			}
			spans = append(spans, poolSpan{span, pool.Name, text})
		}
	}
	return spans, complete
}

func (f *findings) checkSpan(path, text string) (netipx.IPRange, bool) {
	span, err := addresses.Parse(text)
	switch {
	case tftext.HasToken(text):
	case err != nil && strings.Contains(err.Error(), "is not an address"):
		// Parse would suggest a bare address, which a pool cannot hold.
		f.addf(path, "%q is not a CIDR or a range; write it as 192.0.2.0/24 or 192.0.2.5-192.0.2.9", text)
	case err != nil:
		f.addf(path, "%v", err)
	case !strings.ContainsAny(text, "/-"):
		f.addf(path, "%q is a bare address, which MetalLB refuses; write %s", text, span.Prefixes()[0])
	}
	return span, err == nil
}
