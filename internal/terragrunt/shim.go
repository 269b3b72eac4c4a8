package terragrunt

import (
	"encoding/gob"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

const (
	shimName       = "tfwarden-shim"
	socketVariable = "TFWARDEN_SHIM_SOCKET"
)

// call is a start of the tool that Terragrunt, or one of its hooks, has asked for.
type call struct {
	Dir     string
	Args    []string // the command first
	Environ []string
}

// reply is what the shim is to do about a call.
type reply struct {
	Become         string // a program to run in its own place, or "" to end as follows
	Stdout, Stderr []byte
	Status         int
}

// Shim stands in for the tool if Terragrunt has started this process as that, and reports whether it has. main must call it.
func Shim() (status int, isShim bool) {
	if filepath.Base(os.Args[0]) != shimName {
		return 0, false
	}
	answer, err := ask()
	if err == nil && answer.Become != "" {
		err = syscall.Exec(answer.Become, append([]string{answer.Become}, os.Args[1:]...), os.Environ())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tfwarden could not start the tool:", err)
		return 1, true
	}
	_, _ = os.Stdout.Write(answer.Stdout) // nobody is left to tell
	_, _ = os.Stderr.Write(answer.Stderr)
	return answer.Status, true
}

func ask() (reply, error) {
	dir, err := os.Getwd()
	if err != nil {
		return reply{}, err
	}
	connection, err := net.Dial("unix", os.Getenv(socketVariable))
	if err != nil {
		return reply{}, err
	}
	defer connection.Close()
	if err := gob.NewEncoder(connection).Encode(call{Dir: dir, Args: os.Args[1:], Environ: os.Environ()}); err != nil {
		return reply{}, err
	}
	var answer reply
	err = gob.NewDecoder(connection).Decode(&answer)
	return answer, err
}
