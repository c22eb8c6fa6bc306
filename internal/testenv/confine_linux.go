package testenv

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// Confine makes a server die with the process that starts it. Under root, which
// servers refuse to run as, it also makes it run as nobody.
func Confine(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
}

// HandOver lets a confined server write to a file or folder.
func HandOver(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}
