package onprem

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// validation is a check that Terraform makes of a variable. These mirror Description.check.
type validation struct {
	// culprits is an expression for the list of what is wrong. If it fails, the value is malformed in a
	// way that another validation reports.
	culprits string
	// message names the variable. Any %s stands for the culprits.
	message string
}

func (v validation) block() *cdktf.TerraformVariableValidationConfig {
	culprits := "try(" + v.culprits + ", [])"
	message := strings.Replace(v.message, "%s", `${join(", ", [for culprit in `+culprits+` : jsonencode(culprit)])}`, 1)
	return &cdktf.TerraformVariableValidationConfig{Condition: "${length(" + culprits + ") == 0}", ErrorMessage: &message}
}

// unless gives a variable's value as the culprit, unless a condition holds of "value".
func unless(name, condition string) string {
	return fmt.Sprintf(`[for value in [var.%s] : value if !(%s)]`, name, condition)
}

func isTrim(text string) string { return fmt.Sprintf(`%[1]s != "" && %[1]s == trimspace(%[1]s)`, text) }

func textValidations(name string) []validation {
	if name != controlPlaneVIP && name != ingressVIP {
		return []validation{{unless(name, isTrim("value")), name + " is %s; give it a value, with no spaces around it."}}
	}
	holders := fmt.Sprintf(`[for s in spans : s.pool if %s]`, holds("s", "32", ipv4Number("var."+name)))
	place := validation{withSpans(holders), name + " is in the pool %s, so MetalLB could give it to a Service; take it out of the pool."}
	if name == ingressVIP {
		place = validation{
			withSpans(unless(name, "length("+holders+") > 0")),
			name + " is %s, which is in no pool, so MetalLB cannot give it to the ingress controller; add it to " + addressPools + ".",
		}
	}
	place.culprits = fmt.Sprintf(`%s ? %s : []`, isIPv4("var."+name), place.culprits)
	return []validation{{unless(name, isIPv4("value")), name + " is %s, which is not an IPv4 address; write one address, such as 192.0.2.5."}, place}
}

func numberValidations(name string) []validation {
	if name == replicas {
		return []validation{{unless(name, "value == 1 || value == 3"), name + " is %s; give 1 or 3."}}
	}
	return []validation{{unless(name, "value >= 1 && value == floor(value)"), name + " is %s; give a positive whole number."}}
}

func emailValidations() []validation {
	return []validation{
		{unless(adminEmails, "length(value) > 0"), adminEmails + " is empty; give at least one e-mail address."},
		{
			fmt.Sprintf(`[for email in var.%s : email if !can(regex(%s, email))]`, adminEmails, tftext.Expression(emailForm.String())),
			adminEmails + " holds %s; write one e-mail address to an entry, as name@example.com.",
		},
	}
}

func poolValidations() []validation {
	const pools = "var." + addressPools
	return []validation{
		{unless(addressPools, "length(value) > 0"), addressPools + " is empty; give at least the pool that holds the ingress address."},
		{
			`[for pool in ` + pools + ` : pool if !try(` + isTrim("pool.name") + ` && length(pool.addresses) > 0, false)]`,
			addressPools + " holds %s; give every pool a name, with no spaces around it, and at least one CIDR or range.",
		},
		{
			`distinct([for i, pool in ` + pools + ` : pool.name if index(` + pools + `[*].name, pool.name) < i])`,
			addressPools + " has more than one pool named %s; rename one, or join their addresses.",
		},
		{
			// Not flatten, which refuses a null.
			`concat([], [for pool in ` + pools + ` : [for text in try(concat(pool.addresses), []) : text if !` + isSpan("text") + `]]...)`,
			addressPools + " holds %s; write a CIDR with no host bits set (/32 for one address), or a range such as 192.0.2.5-192.0.2.9.",
		},
		{withSpans(`[for s in spans : s.text if s.first > s.last]`), addressPools + " holds the reversed range %s; write the lower address first."},
		{
			withSpans(`flatten([for i, s in spans : [for j, t in spans : format("%s and %s", t.text, s.text) ` +
				`if j < i && s.bits == t.bits && max(s.first, t.first) <= min(s.last, t.last)]])`),
			addressPools + " holds addresses that overlap, %s; list each address once.",
		},
	}
}
