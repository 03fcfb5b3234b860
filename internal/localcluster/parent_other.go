//go:build !linux

package localcluster

import "syscall"

// tiedToParent leaves a child in its parent's process group, where Ctrl-C reaches
// it: only Linux can kill a child when its parent dies.
func tiedToParent() *syscall.SysProcAttr {
	return nil
}
