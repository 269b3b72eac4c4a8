// Package container does what a container's only program owes its surroundings:
// it reaps orphans, and leaves no file that only root can remove.
package container

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// Supervise does nothing unless this is process 1. Then it runs the program
// again as its child, forwards signals to it, reaps every process that ends,
// and returns the child's exit status.
//
// One process cannot do both jobs: a wait for any child would take the exit
// statuses that os/exec is waiting for.
func Supervise() (status int, supervised bool) {
	if os.Getpid() != 1 {
		return 0, false
	}
	program, err := os.Executable()
	if err != nil {
		return 0, false // a run that leaves zombies is better than none
	}
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	child, err := os.StartProcess(program, os.Args, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		return 0, false
	}
	go func() {
		for received := range signals {
			_ = child.Signal(received) // fails only once the child has ended
		}
	}()
	return reapUntil(child.Pid), true
}

// reapUntil returns the child's exit status as a shell would give it.
func reapUntil(child int) int {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
			continue
		case err != nil:
			return 1
		case pid == child && status.Signaled():
			return 128 + int(status.Signal())
		case pid == child:
			return status.ExitStatus()
		}
	}
}
