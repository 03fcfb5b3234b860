package kube

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// Probe is a health check of a container. Make one with HTTPProbe and its kin; the zero value is none.
// Unless told otherwise it starts at once, runs every 10 seconds on the container's first TCP port, waits
// one second for an answer, and fails after three misses.
type Probe struct {
	kind                   probeKind
	path                   string
	command                []string
	headers                []corev1.HTTPHeader
	https                  bool
	port                   Port
	delay, period, timeout time.Duration
	failures               int
}

type probeKind int

const (
	noProbe probeKind = iota
	httpProbe
	tcpProbe
	grpcProbe
	execProbe
)

// HTTPProbe passes when a GET of path answers with a status below 400.
func HTTPProbe(path string) Probe { return Probe{kind: httpProbe, path: path} }

// HTTPSProbe is HTTPProbe over TLS. The certificate is not checked.
func HTTPSProbe(path string) Probe { return Probe{kind: httpProbe, path: path, https: true} }

// TCPProbe passes when the port accepts a connection.
func TCPProbe() Probe { return Probe{kind: tcpProbe} }

// GRPCProbe passes when gRPC's health service says that the server is serving.
func GRPCProbe() Probe { return Probe{kind: grpcProbe} }

// ExecProbe passes when a command in the container exits with 0.
func ExecProbe(command ...string) Probe {
	return Probe{kind: execProbe, command: slices.Clone(command)}
}

// OnPort probes another TCP port, by number or by name. It need not be declared, so that no rule opens it.
func (p Probe) OnPort(port Port) Probe {
	p.port = port
	return p
}

// Header adds a header to an HTTP probe's request.
func (p Probe) Header(name, value string) Probe {
	p.headers = append(slices.Clip(p.headers), corev1.HTTPHeader{Name: name, Value: value})
	return p
}

// After delays the first check.
func (p Probe) After(delay time.Duration) Probe {
	p.delay = delay
	return p
}

// Every sets the time between checks.
func (p Probe) Every(period time.Duration) Probe {
	p.period = period
	return p
}

// Timeout sets how long a check waits for an answer.
func (p Probe) Timeout(timeout time.Duration) Probe {
	p.timeout = timeout
	return p
}

// Failures sets how many misses in a row fail the probe.
func (p Probe) Failures(count int) Probe {
	p.failures = count
	return p
}

func (b *podBuilder) probe(c Container, p Probe) *corev1.Probe {
	if p.kind == noProbe {
		return nil
	}
	probe := &corev1.Probe{
		InitialDelaySeconds: b.seconds("a probe's delay", p.delay), PeriodSeconds: b.seconds("a probe's period", p.period),
		TimeoutSeconds: b.seconds("a probe's timeout", p.timeout), FailureThreshold: b.int32("a probe's count of failures", p.failures),
	}
	if p.kind != httpProbe && p.headers != nil {
		b.errorf("container %s: only an HTTP probe has headers", c.Name)
	}
	if p.kind == execProbe {
		probe.Exec = &corev1.ExecAction{Command: p.command}
		return probe
	}
	var port int32
	if !b.check(func(found *apicheck.Problems) {
		found.Within("container "+c.Name, func() { port = p.number(found, c.Ports) })
	}) {
		return nil
	}
	switch p.kind {
	case httpProbe:
		probe.HTTPGet = &corev1.HTTPGetAction{Path: cmp.Or(p.path, "/"), Port: intstr.FromInt32(port), HTTPHeaders: p.headers}
		if p.https {
			probe.HTTPGet.Scheme = corev1.URISchemeHTTPS
		}
	case tcpProbe:
		probe.TCPSocket = &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}
	default:
		probe.GRPC = &corev1.GRPCAction{Port: port}
	}
	return probe
}

func (p Probe) number(found *apicheck.Problems, declared []Port) int32 {
	port := p.port
	if port.form == byName || port.form == noPort && port.problem == "" {
		i := slices.IndexFunc(declared, func(own Port) bool {
			return own.protocol == ProtocolTCP && (port.form == noPort || own.name == port.name)
		})
		if i < 0 {
			found.Addf("a probe needs a TCP port that the container does not declare; add it to Ports, or give its number with OnPort")
			return 0
		}
		return int32(declared[i].first)
	}
	if port.check(found); len(*found) == 0 && (port.protocol != ProtocolTCP || port.first != port.last) {
		found.Addf("a probe needs one TCP port, and %s is not", port)
	}
	return int32(port.first)
}
