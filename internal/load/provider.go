package load

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// argumentReader gives a provider's argument as decoded JSON or tfblock.Unknown, and its expression.
type argumentReader func(name string) (value any, expression string)

// provider gives the unit's one Provider for a key. With no reader, its configuration is unknown.
func (u *unit) provider(key string, read argumentReader) *Provider {
	if p := u.providers[key]; p != nil {
		return p
	}
	p := &Provider{Key: key, Configured: read != nil}
	_, p.Alias, _ = strings.Cut(key[strings.LastIndexByte(key, ':')+1:], ".")
	u.providers[key] = p
	if read == nil {
		unknown := Setting{State: SettingUnknown, Reason: "not in a state, which holds no provider configuration"}
		p.Host, p.Context, p.Kubeconfig = unknown, unknown, unknown
		return p
	}
	for _, argument := range []struct {
		name string
		into *Setting
	}{{"config_path", &p.Kubeconfig}, {"config_context", &p.Context}, {"host", &p.Host}} {
		value, expression := read(argument.name)
		if *argument.into = settingOf(value); argument.into.State > SettingKnown {
			u.expressions[p] += expression + " "
		}
	}
	p.Host.Value = withoutCredentials(p.Host.Value)
	return p
}

// untoldProvider is for resources whose input does not say which provider configuration is theirs.
func (u *unit) untoldProvider() *Provider {
	p := u.provider("", nil)
	p.Key = "kubernetes"
	return p
}

func settingOf(value any) Setting {
	switch value := value.(type) {
	case nil, map[string]any, []any:
		return Setting{}
	case tfblock.Unknown:
		if value.Reason == ReasonSensitive {
			return Setting{State: SettingSensitive, Reason: value.Reason}
		}
		return Setting{State: SettingUnknown, Reason: value.Reason}
	}
	if text := fmt.Sprint(value); text != "" {
		return Setting{State: SettingKnown, Value: text}
	}
	return Setting{}
}

// withoutCredentials works on the text, for a password need not leave a URL that parses.
func withoutCredentials(host string) string {
	scheme, rest, ok := strings.Cut(host, "://")
	if !ok {
		scheme, rest = "", host
	} else {
		scheme += "://"
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	if i := strings.IndexAny(rest, "?#"); i >= 0 {
		rest = rest[:i]
	}
	return scheme + rest
}

// addresses gives what a provider says of where its cluster is, the most telling first. Each is a key
// to compare and a name to show.
func (p *Provider) addresses() (list []address) {
	if p.Host.State == SettingKnown {
		host := strings.TrimSuffix(p.Host.Value, "/")
		if parsed, err := url.Parse(host); err == nil && parsed.Host != "" {
			host = parsed.Host + parsed.Path
		}
		host = strings.TrimSuffix(strings.ToLower(host), ":443")
		list = append(list, address{"host", host})
	}
	// The usual kubeconfig with no context means whichever cluster is current.
	file := p.Kubeconfig.State == SettingKnown && !strings.HasSuffix(p.Kubeconfig.Value, ".kube/config")
	switch {
	case p.Context.State == SettingKnown && (p.Context.Value != "default" || !file): // k3s calls every context "default".
		list = append(list, address{"context", p.Context.Value})
	case file && p.Context.State <= SettingKnown && p.Host.State == SettingNull:
		list = append(list, address{"kubeconfig", p.Kubeconfig.Value})
	}
	return list
}

type address struct{ sort, name string }
