package localcluster

import "syscall"

// tiedToParent has the kernel kill a child when its parent dies. The child gets its
// own process group, so that after Ctrl-C it still serves whoever is finishing up.
func tiedToParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
